#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "core/beam_layout/rig.h"

namespace tussock::test {
namespace {

using sim::RingField;

template <class T>
void write_value(std::vector<char>& bytes, std::size_t offset, float value) {
  const auto converted = static_cast<T>(value);
  std::memcpy(&bytes.at(offset + sizeof(T) - 1) - (sizeof(T) - 1), &converted, sizeof(T));
}

void write_field(std::vector<char>& bytes, std::size_t record, Field field, float value) {
  const std::size_t offset = record + field.offset_bytes;
  if (field.type == FieldType::kUint8) write_value<std::uint8_t>(bytes, offset, value);
  if (field.type == FieldType::kUint16) write_value<std::uint16_t>(bytes, offset, value);
  if (field.type == FieldType::kUint32) write_value<std::uint32_t>(bytes, offset, value);
  if (field.type == FieldType::kFloat32) write_value<float>(bytes, offset, value);
  if (field.type == FieldType::kFloat64) write_value<double>(bytes, offset, value);
}

TEST(RangeImage, IsTheSameForEveryLayoutOfTheFields) {
  constexpr FieldType kSingle = FieldType::kFloat32;
  constexpr FieldType kDouble = FieldType::kFloat64;
  struct Layout {
    std::size_t stride_bytes;
    std::size_t used_bytes;  ///< The buffer ends there in the last record, so that a sanitizer sees any overrun.
    Field x, y, z, ring;
  };
  const Cloud cloud = scan_yard(reduce_columns(sim::vlp16()));
  const std::string expected = RangeImageRig(make_view(cloud)).get_channel_bytes();
  for (const Layout& layout : {
           Layout{12, 12, {kSingle, 0}, {kSingle, 4}, {kSingle, 8}, {}},
           Layout{13, 13, {kSingle, 1}, {kSingle, 5}, {kSingle, 9}, {FieldType::kUint8, 0}},
           Layout{22, 18, {kSingle, 0}, {kSingle, 4}, {kSingle, 8}, {FieldType::kUint16, 16}},
           Layout{48, 20, {kSingle, 16}, {kSingle, 8}, {kSingle, 4}, {kSingle, 0}},
           Layout{33, 33, {kDouble, 9}, {kDouble, 17}, {kDouble, 25}, {kDouble, 1}},
           Layout{21, 21, {kDouble, 0}, {kSingle, 8}, {kSingle, 12}, {FieldType::kUint32, 17}},
       }) {
    std::vector<char> bytes((cloud.size() - 1) * layout.stride_bytes + layout.used_bytes, '\xff');
    for (std::size_t i = 0; i < cloud.size(); ++i) {
      write_field(bytes, i * layout.stride_bytes, layout.x, cloud[i].position_m[0]);
      write_field(bytes, i * layout.stride_bytes, layout.y, cloud[i].position_m[1]);
      write_field(bytes, i * layout.stride_bytes, layout.z, cloud[i].position_m[2]);
      write_field(bytes, i * layout.stride_bytes, layout.ring, static_cast<float>(cloud[i].ring));
    }
    const RangeImageRig rig({bytes.data(),
                             cloud.size(),
                             layout.stride_bytes,
                             layout.x,
                             layout.y,
                             layout.z,
                             {},
                             layout.ring,
                             Memory::kHost,
                             {}});
    EXPECT_EQ(rig.estimate().layout.row_source == RowSource::kRingField, layout.ring.type != FieldType::kAbsent);
    EXPECT_TRUE(rig.get_channel_bytes() == expected) << "stride " << layout.stride_bytes;
  }
}

TEST(RangeImage, SkipsEveryKindOfNoReturn) {
  for (const Cloud& cloud : {scan_yard(reduce_columns(sim::vlp16())), scan_with_offset_beams()}) {
    const Cloud padded_cloud = insert_no_returns(cloud);
    const RangeImageRig rig(make_view(padded_cloud));
    EXPECT_EQ(static_cast<std::size_t>(rig.counters().return_count), cloud.size());
    EXPECT_TRUE(rig.get_channel_bytes() == RangeImageRig(make_view(cloud)).get_channel_bytes());
    rig.expect_image_matches(padded_cloud);
  }
}

TEST(RangeImage, StoresTheNearestPointAndBreaksTiesByIndex) {
  const Cloud scan = scan_yard(reduce_columns(sim::vlp16()));
  Cloud returns;
  for (const reference::LidarPoint& point : scan) {
    for (const float factor : {1.5F, 1.0F, 1.0F, 1.2F}) returns.push_back(scale_points({point}, factor).front());
  }
  for (const Cloud& cloud : {returns, shuffle_points(returns)}) {
    for (const int threads : {1, 3}) {
      Config config = RangeImageRig::make_config();
      config.threads = threads;
      const RangeImageRig rig(make_view(cloud), config);
      EXPECT_TRUE(rig.get_channel_bytes() == RangeImageRig(make_view(scan)).get_channel_bytes());
      rig.expect_image_matches(cloud);
    }
  }
}

TEST(RangeImage, RetainsNoDataFromThePreviousFrame) {
  for (const Cloud& scan : {scan_yard(reduce_columns(sim::vlp16())), scan_with_offset_beams()}) {
    RangeImageRig rig(make_view(scan));
    for (const int size : {kChunkPointCount + 1, kChunkPointCount, 13, 1, 0}) {
      const Cloud part(scan.end() - size, scan.end());
      rig.run(make_view(part));
      rig.expect_image_matches(part);
    }
  }
}

TEST(RangeImage, KeepsRowsWhenTopRingsSeeOnlySky) {
  const Cloud scan = scan_with_offset_beams();
  RangeImageRig rig(make_view(scan));
  const Cloud lower_rings = filter_points(scan, [](const auto& point, auto) { return point.ring >= 5; });
  rig.run(make_view(lower_rings));
  for (std::size_t i = 0; i < lower_rings.size(); ++i) ASSERT_EQ(rig.get_row(i), lower_rings[i].ring);
}

TEST(RangeImage, CancelsJitterAtTheSeam) {
  Cloud cloud = scan_with_offset_beams();
  RangeImageRig rig(make_view(cloud));
  for (std::size_t i = 1; i < cloud.size(); ++i) {
    if (cloud[i].ring > cloud[i - 1].ring) std::swap(cloud[i], cloud[i - 1]), ++i;
  }
  rig.run(make_view(cloud));
  for (std::size_t i = 0; i < cloud.size(); ++i) ASSERT_EQ(rig.get_row(i), cloud[i].ring);
}

TEST(RangeImage, AssignsAnUnknownRingByElevation) {
  const Cloud scan = scan_yard(reduce_columns(sim::vlp16()));
  RangeImageRig rig(make_view(scan, RingField::kPresent));
  const std::string expected = rig.get_channel_bytes();
  Cloud cloud = scan;
  for (std::size_t i = 0; i < cloud.size(); i += 5) cloud[i].ring = i % 2 == 0 ? 500 : 70000;
  rig.run(make_view(cloud, RingField::kPresent));
  EXPECT_TRUE(rig.get_channel_bytes() == expected);
  EXPECT_GT(rig.counters().unmatched_count, 0);
}

TEST(RangeImage, LevelsPositionsButNotRows) {
  for (const float roll_deg : {8.0F, 180.0F}) {
    Config config = RangeImageRig::make_config();
    config.lidar.roll_deg = roll_deg;
    config.lidar.pitch_deg = 12;
    const Cloud cloud = scan_yard(reduce_columns(sim::vlp16()), {}, {{0, 0, 1.5}, roll_deg, 12});
    const RangeImageRig rig(make_view(cloud), config);
    for (std::size_t i = 0; i < cloud.size(); ++i) ASSERT_EQ(rig.get_row(i), cloud[i].ring);
    const float* z = rig.image().z;
    const float* end = z + rig.image().shape.channel_size;
    EXPECT_NEAR(*std::min_element(z, end), -1.5, 0.03);
    EXPECT_GT(std::count_if(z, end, [](float height) { return height < -1.47F; }), 1000);
  }
}

TEST(LayoutFit, IsStableAcrossPoses) {
  RangeImageRig rig(make_view(scan_yard(reduce_columns(sim::hdl32e()))));
  const double initial_fraction = rig.compute_fit_fraction();
  EXPECT_GT(initial_fraction, 0.9);
  rig.run(make_view(scan_yard(reduce_columns(sim::hdl32e()), {sim::PointOrder::kFiring}, {{6, 4, 0.8}, 5, -5, 40})));
  EXPECT_NEAR(rig.compute_fit_fraction(), initial_fraction, 0.05);
}

TEST(LayoutFit, FallsForAnotherSensorResolutionOrUnit) {
  const Cloud scan = scan_yard(reduce_columns(sim::hdl32e()));
  const Cloud fewer_beams = filter_points(scan, [](const auto& point, auto) { return point.ring % 2 == 0; });
  for (const RingField ring : {RingField::kAbsent, RingField::kPresent}) {
    RangeImageRig rig(make_view(scan, ring));
    for (const Cloud& other : {scan_yard(reduce_columns(sim::vlp16())), scan_yard(reduce_columns(sim::vlp32c())),
                               scan_yard(reduce_columns(sim::hdl64())), scan_yard(reduce_columns(sim::hdl32e(), 180)),
                               scan_yard(reduce_columns(sim::hdl32e(), 720)), fewer_beams, scale_points(scan, 1000)}) {
      rig.run(make_view(other, ring));
      EXPECT_LT(rig.compute_fit_fraction(), 0.55);
    }
  }
}

TEST(LayoutFit, FallsForAnotherOrder) {
  const Cloud scan = scan_with_offset_beams();
  RangeImageRig rig(make_view(scan));
  for (const Cloud& other : {shuffle_points(scan), Cloud(scan.rbegin(), scan.rend())}) {
    rig.run(make_view(other));
    EXPECT_LT(rig.compute_fit_fraction(), 0.3);
  }
}

TEST(LayoutFit, IsZeroForBeamsMissingFromTheLayout) {
  for (const Cloud& scan : {scan_yard(reduce_columns(sim::hdl32e())), scan_with_offset_beams()}) {
    const Cloud under_open_sky = filter_points(scan, [](const auto& point, auto) { return point.ring >= 2; });
    for (const RingField ring : {RingField::kAbsent, RingField::kPresent}) {
      RangeImageRig rig(make_view(under_open_sky, ring));
      EXPECT_GT(rig.compute_fit_fraction(), 0.8);
      rig.run(make_view(scan, ring));
      EXPECT_EQ(rig.compute_fit_fraction(), 0);
    }
  }
}

}  // namespace
}  // namespace tussock::test
