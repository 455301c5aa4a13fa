// Property tests on seeded random clouds, configurations and poses.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "support/camera_frames.h"
#include "support/capture_error.h"
#include "support/poses.h"
#include "support/scans.h"
#include "tussock/settings.h"

namespace tussock::test {
namespace {

/// Avoids the standard distributions, whose output differs between standard libraries.
class PortableRandomGenerator {
 public:
  explicit PortableRandomGenerator(unsigned seed) : engine_(seed) {}

  int draw_index(std::size_t count) { return static_cast<int>(engine_() % count); }
  bool draw_one_in(int count) { return draw_index(count) == 0; }
  double draw_uniform(double min_value, double max_value) {
    return min_value + (max_value - min_value) * std::ldexp(engine_(), -32);
  }
  /// Returns one of the limits with probability 0.5, else a uniform value.
  double draw_limit_biased(double min_value, double max_value) {
    return draw_one_in(2) ? draw_uniform(min_value, max_value) : draw_one_in(2) ? min_value : max_value;
  }

 private:
  std::mt19937 engine_;
};

/// A visitor that sets a setting to a random value within its range.
struct SettingRandomizer {
  PortableRandomGenerator& rng;
  const Setting& setting;

  double draw() const { return rng.draw_limit_biased(setting.min_value, setting.max_value); }
  void operator()(float* value) const { *value = static_cast<float>(draw()); }
  void operator()(Setting::Array values) const { (*this)(values.data + rng.draw_index(values.size)); }
  void operator()(std::vector<float>* values) const {
    values->resize(1 + rng.draw_index(20));
    for (float& value : *values) (*this)(&value);
  }
  template <class Integer>
  void operator()(Integer* value) const {
    *value = static_cast<Integer>(std::lround(draw()));
  }
  template <class Number>
  void operator()(std::optional<Number>* value) const {
    (*this)(&value->emplace());
  }
};

Config make_random_config(PortableRandomGenerator& rng) {
  Config config = make_cpu_config(static_cast<Method>(rng.draw_index(kMethodNames.size())));
  for (int change = rng.draw_index(30); change > 0; --change) {
    Config changed = config;
    const std::vector<Setting> settings = list_settings(changed);
    const Setting& setting = settings[rng.draw_index(settings.size())];
    std::visit(SettingRandomizer{rng, setting}, setting.value);
    if (capture_error([&] { validate(changed); }) == "no error") config = changed;
  }
  config.backend = Backend::kCpu;
  // Larger values of these settings would only slow the test.
  config.terrain.grid.reach_m = static_cast<float>(rng.draw_limit_biased(1, 8));
  config.map.size_m = static_cast<float>(rng.draw_limit_biased(4, 12));
  config.terrain.sampler.sweeps %= 16;
  if (config.terrain.sampler.message_passes) *config.terrain.sampler.message_passes %= 16;
  const int width = 3 + rng.draw_index(90);
  if (rng.draw_one_in(2)) config.cameras = {sim::pinhole_camera(width, 1 + rng.draw_index(60), 90)};
  return config;
}

sim::Lidar make_random_lidar(PortableRandomGenerator& rng) {
  const int beam_count = 2 + rng.draw_index(20);
  const double top_deg = rng.draw_uniform(-5, 20);
  const double bottom_deg = rng.draw_uniform(-45, -10);
  sim::Lidar lidar = sim::make_uniform_lidar(beam_count, top_deg, bottom_deg, 60 + rng.draw_index(200));
  if (rng.draw_one_in(4)) lidar.sector_deg = rng.draw_uniform(60, 360);
  lidar.dropout_probability = rng.draw_uniform(0, 0.2);
  return lidar;
}

/// A scan in records of a random layout, among random bytes, in a buffer that ends with its last field.
class RandomCloud {
 public:
  RandomCloud(PortableRandomGenerator& rng, sim::Scan scan) {
    std::vector<sim::Point>& points = scan.points;
    if (rng.draw_one_in(6)) points.resize(rng.draw_index(std::min<std::size_t>(points.size(), 300) + 1));
    if (rng.draw_one_in(4)) {
      for (std::size_t i = points.size(); i > 1; --i) std::swap(points[i - 1], points[rng.draw_index(i)]);
    }
    randomize_layout(rng, points);
    const int corruption_period = 2 + rng.draw_index(100);
    for (std::size_t i = 0; i < points.size(); ++i) {
      sim::Point& point = points[i];
      for (float* value : {&point.x, &point.y, &point.z}) {
        if (rng.draw_one_in(3 * corruption_period)) *value = kExtremeValues[rng.draw_index(std::size(kExtremeValues))];
      }
      write(i, view_.x, point.x);
      write(i, view_.y, point.y);
      write(i, view_.z, point.z);
      if (!rng.draw_one_in(corruption_period)) write(i, view_.ring, point.ring);
      const float squared = point.x * point.x + point.y * point.y + point.z * point.z;
      no_return_.push_back(squared == 0 || !std::isfinite(squared));
    }
  }

  const CloudView& view() const { return view_; }
  bool is_no_return(std::size_t point) const { return no_return_[point]; }

 private:
  using Floats = std::numeric_limits<float>;
  static constexpr float kExtremeValues[] = {Floats::quiet_NaN(),
                                             Floats::infinity(),
                                             -Floats::infinity(),
                                             Floats::max(),
                                             Floats::denorm_min(),
                                             -0.0F,
                                             999,
                                             -1e6F};

  /// Intensities and times stay random bytes, which include NaN and infinity.
  void randomize_layout(PortableRandomGenerator& rng, const std::vector<sim::Point>& points) {
    constexpr int kFieldTypeCount = static_cast<int>(FieldType::kUint64) + 1;
    std::vector<Field*> fields{&view_.x, &view_.y, &view_.z, &view_.intensity, &view_.ring, &view_.time};
    const bool is_packed = rng.draw_one_in(2);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const FieldType coordinate = is_packed || rng.draw_one_in(2) ? FieldType::kFloat32 : FieldType::kFloat64;
      fields[i]->type =
          i < 3 ? coordinate : static_cast<FieldType>(rng.draw_one_in(4) ? 0 : rng.draw_index(kFieldTypeCount));
      if (!is_packed) std::swap(fields[i], fields[rng.draw_index(i + 1)]);
    }
    view_.stride_bytes = rng.draw_index(4);
    for (Field* field : fields) {
      field->offset_bytes = static_cast<std::uint32_t>(view_.stride_bytes);
      view_.stride_bytes += get_field_size(field->type) + (is_packed ? 0 : rng.draw_index(4));
    }
    view_.size = points.size();
    bytes_.resize(bytes_of(view_));
    for (unsigned char& byte : bytes_) byte = static_cast<unsigned char>(rng.draw_index(256));
    view_.data = bytes_.data();
  }

  void write(std::size_t point, Field field, float value) {
    unsigned char* address = bytes_.data() + point * view_.stride_bytes + field.offset_bytes;
    const auto put = [&](auto typed) { std::memcpy(address, &typed, get_field_size(field.type)); };
    if (field.type == FieldType::kFloat32) return put(value);
    if (field.type == FieldType::kFloat64) return put(static_cast<double>(value));
    // Little-endian, so this truncates.
    if (field.type != FieldType::kAbsent) put(static_cast<std::int64_t>(value));
  }

  CloudView view_;
  std::vector<unsigned char> bytes_;
  std::vector<bool> no_return_;
};

void expect_valid_points(const Result& result, const RandomCloud& cloud, std::size_t class_count) {
  const std::size_t size = cloud.view().size;
  ASSERT_TRUE(result.label.size() == size && result.score.size() == size && result.terrain.size() == size);
  std::array<std::size_t, kLabelCount> counts{};
  for (std::size_t i = 0; i < size; ++i) {
    const int label = static_cast<int>(result.label[i]);
    const bool in_range =
        label < kLabelCount && result.score[i] >= 0 && result.score[i] <= 1 && result.terrain[i] <= class_count;
    ASSERT_TRUE(in_range) << "point " << i << " has label " << label << " and score " << result.score[i];
    ASSERT_TRUE(!cloud.is_no_return(i) || (label == 0 && result.terrain[i] == 0)) << "no-return " << i;
    ++counts[label];
  }
  EXPECT_TRUE(counts == result.label_counts);
}

void expect_valid_cells(const Result& result, std::size_t class_count) {
  for (const std::uint8_t terrain : result.terrain_grid.terrain) ASSERT_TRUE(terrain <= class_count);
  const Map& map = result.map;
  for (std::size_t i = 0; i < map.cost.size(); ++i) {
    const std::int8_t cost = map.cost[i];
    ASSERT_TRUE(cost == kUnknownCost || is_free(cost) || cost == kLethalCost) << "cell " << i;
    ASSERT_TRUE(!is_free(cost) || map.solid[i] < kLethalSolid) << "cell " << i;
    ASSERT_TRUE(map.moving[i] <= kPossibleMovingObject && (map.moving[i] == kNoMovingObject || cost == kLethalCost))
        << "cell " << i;
    ASSERT_TRUE(map.terrain[i] <= class_count && map.age_s[i] >= 0 && !std::isinf(map.ground_z_m[i])) << "cell " << i;
  }
}

/// Returns the number of frames with `Status::kOk`.
int check_random_drive(unsigned seed) {
  static const sim::Scene kScene = sim::demo_scene();
  PortableRandomGenerator rng(seed);
  Config config = make_random_config(rng);
  config.threads = 1;
  Pipeline pipeline(config);
  config.threads = 2 + rng.draw_index(2);
  Pipeline threaded(config);
  const std::size_t class_count = pipeline.terrain_classes().size();

  sim::Lidar lidar = make_random_lidar(rng);
  const double world_offset_m = rng.draw_one_in(3) ? rng.draw_uniform(-1e7, 1e7) : 0;
  int usable_frame_count = 0;
  for (int step = 0; step < 3; ++step) {
    if (rng.draw_one_in(5)) lidar = make_random_lidar(rng);
    sim::Pose pose = sim::pose_above(kScene.ground, kScene.ground.get_track_center(step));
    for (double* angle_deg : {&pose.roll_deg, &pose.pitch_deg, &pose.yaw_deg}) *angle_deg = rng.draw_uniform(-10, 10);
    const auto order = static_cast<sim::PointOrder>(rng.draw_index(2));
    const RandomCloud cloud(rng, sim::scan(kScene, lidar, pose, {order, rng.draw_one_in(2)}));

    Frame frame{cloud.view()};
    pose.position_m.x += world_offset_m;
    if (rng.draw_one_in(8)) pose.pitch_deg = rng.draw_limit_biased(-90, 90);
    if (!rng.draw_one_in(5)) frame.T_world_robot = to_world_pose(pose);
    if (!rng.draw_one_in(3)) frame.time_s = rng.draw_one_in(8) ? rng.draw_uniform(-1e9, 1e9) : 0.1 * step;
    if (rng.draw_one_in(3))
      frame.velocity = Twist{{static_cast<float>(rng.draw_limit_biased(-1000, 1000)), 0, 0}, {0, 0, 1}};
    sim::Photo image;
    if (!config.cameras.empty()) {
      image = make_textured_photo(config.cameras[0].width, config.cameras[0].height, seed);
      frame.images[0] = image.view();
    }

    const Result& result = pipeline.process(frame);
    expect_valid_points(result, cloud, class_count);
    expect_valid_cells(result, class_count);
    const Result& other = threaded.process(frame);
    EXPECT_TRUE(have_equal_bytes(result, other) && have_equal_bytes(result.map.cost, other.map.cost) &&
                have_equal_bytes(result.map.ground_z_m, other.map.ground_z_m) &&
                have_equal_bytes(result.map.solid, other.map.solid))
        << "frame " << step << " differs with " << config.threads << " threads";
    usable_frame_count += result.status == Status::kOk ? 1 : 0;
  }
  return usable_frame_count;
}

/// TUSSOCK_SEEDS sets the number of drives, for a longer search.
TEST(Properties, InvariantsHoldOnRandomDrives) {
  const char* seed_count_text = std::getenv("TUSSOCK_SEEDS");
  const int seed_count = seed_count_text != nullptr ? std::stoi(seed_count_text) : 16;
  int usable_frame_count = 0;
  for (int seed = 0; seed < seed_count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    usable_frame_count += check_random_drive(seed);
  }
  EXPECT_GT(usable_frame_count, seed_count) << "too few frames had a beam layout to test the stages";
}

}  // namespace
}  // namespace tussock::test
