#include "tussock/point_times.h"

#include <gmock/gmock.h>

#include <cstdint>
#include <limits>
#include <vector>

#include "support/capture_error.h"

namespace tussock::test {
namespace {

constexpr double kEpochTimeS = 1'700'000'000.25;

/// Returns the times of a row-major scan whose 1,024 columns run from `first` to `last`.
template <class Time>
std::vector<Time> make_sweep_times(double first, double last, std::size_t row_count = 16) {
  std::vector<Time> times(row_count * 1024);
  for (std::size_t i = 0; i < times.size(); ++i)
    times[i] = static_cast<Time>(first + (last - first) * static_cast<double>(i % 1024) / 1023);
  return times;
}

template <class Time>
CloudView infer_from_times(const std::vector<Time>& times, FieldType type,
                           std::optional<double> pose_time_s = kEpochTimeS) {
  CloudView cloud;
  cloud.data = times.data();
  cloud.size = times.size();
  cloud.stride_bytes = sizeof(Time);
  cloud.time = {type, 0};
  infer_time_base(cloud, pose_time_s);
  return cloud;
}

CloudView infer_from_sweep(double first, double last, std::optional<double> pose_time_s = kEpochTimeS) {
  return infer_from_times(make_sweep_times<double>(first, last), FieldType::kFloat64, pose_time_s);
}

void expect_time_base(const CloudView& cloud, double origin, double unit_s) {
  EXPECT_NE(cloud.time.type, FieldType::kAbsent);
  EXPECT_DOUBLE_EQ(cloud.time_origin, origin);
  EXPECT_EQ(cloud.time_unit_s, unit_s);
}

TEST(TimeBase, RelativeTimesKeepTheirOriginInEveryUnit) {
  for (const double unit_s : {1.0, 1e-3, 1e-6, 1e-9}) {
    // The stamp is at the start, the end or the middle of the sweep; the last three sweeps are cropped or slow.
    for (const auto& [first_s, last_s] :
         {std::pair{0.0, 0.1}, {-0.1, 0.0}, {-0.05, 0.05}, {0.066, 0.1}, {0.15, 0.2}, {0.0, 0.9}}) {
      SCOPED_TRACE(testing::Message() << first_s << " to " << last_s << " s in units of " << unit_s << " s");
      expect_time_base(infer_from_sweep(first_s / unit_s, last_s / unit_s), 0, unit_s);
    }
  }
}

TEST(TimeBase, UnitDoesNotDependOnTheFieldType) {
  expect_time_base(infer_from_times(make_sweep_times<std::uint8_t>(0, 100), FieldType::kUint8), 0, 1e-3);
  expect_time_base(infer_from_times(make_sweep_times<std::uint16_t>(0, 5e4), FieldType::kUint16), 0, 1e-6);
  expect_time_base(infer_from_times(make_sweep_times<std::int32_t>(-1e8, 0), FieldType::kInt32), 0, 1e-9);
  expect_time_base(infer_from_times(make_sweep_times<float>(0, 1e8), FieldType::kFloat32), 0, 1e-9);
}

TEST(TimeBase, AbsoluteTimesCountFromThePose) {
  for (const double unit_s : {1.0, 1e-3, 1e-6, 1e-9}) {
    for (const double pose_time_s : {kEpochTimeS, 12.0, 0.5}) {
      const CloudView cloud = infer_from_sweep((pose_time_s - 0.1) / unit_s, pose_time_s / unit_s, pose_time_s);
      expect_time_base(cloud, pose_time_s / unit_s, unit_s);
    }
  }
}

TEST(TimeBase, PoseTimeWithinRelativeTimesIsNotTheirOrigin) {
  expect_time_base(infer_from_sweep(0.066, 0.1, 0.1), 0, 1);
}

TEST(TimeBase, TimesOnAnotherClockCountFromTheStartOfTheSweep) {
  expect_time_base(infer_from_sweep(5000, 5000.1), 5000, 1);
  expect_time_base(infer_from_sweep(5e9, 5.0001e9, std::nullopt), 5e9, 1e-6);
}

TEST(TimeBase, SkipsNoReturnsAndOutliers) {
  std::vector<double> times = make_sweep_times<double>(kEpochTimeS, kEpochTimeS + 0.1);
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (i % 3 == 1) times[i] = 0;
    if (i % 3 == 2) times[i] = std::numeric_limits<double>::quiet_NaN();
    if (i % 150 == 0) times[i] = i % 300 == 0 ? 4e18 : -1;
  }
  expect_time_base(infer_from_times(times, FieldType::kFloat64), kEpochTimeS, 1);
}

TEST(TimeBase, SamplesTheEntireSweepOfEveryRowCount) {
  for (std::size_t row_count = 1; row_count <= 256; row_count *= 2) {
    // In under two thirds of this sweep, the unit would be seconds.
    expect_time_base(infer_from_times(make_sweep_times<float>(0, 1.5, row_count), FieldType::kFloat32), 0, 1e-3);
  }
}

TEST(TimeBase, RemovesTimesThatDescribeNoSweep) {
  for (const double time : {0.0, 0.05, std::numeric_limits<double>::quiet_NaN()})
    EXPECT_EQ(infer_from_sweep(time, time).time.type, FieldType::kAbsent) << time;
  EXPECT_EQ(infer_from_sweep(0, 1e12).time.type, FieldType::kAbsent);
  EXPECT_EQ(infer_from_times(std::vector<float>{}, FieldType::kFloat32).time.type, FieldType::kAbsent);
  // These round to two floats that are 128 s apart.
  const std::vector<float> rounded_times = make_sweep_times<float>(1'700'000'063.95, 1'700'000'064.05);
  ASSERT_NE(rounded_times.front(), rounded_times.back());
  EXPECT_EQ(infer_from_times(rounded_times, FieldType::kFloat32).time.type, FieldType::kAbsent);
}

TEST(TimeBase, RejectsTimesInDeviceMemory) {
  CloudView cloud;
  cloud.memory = Memory::kDevice;
  infer_time_base(cloud, std::nullopt);
  cloud.time = {FieldType::kFloat32, 12};
  EXPECT_THAT(capture_error([&] { infer_time_base(cloud, std::nullopt); }), testing::HasSubstr("time_unit_s"));
}

}  // namespace
}  // namespace tussock::test
