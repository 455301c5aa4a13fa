#include "core/models/model_file.h"

#include <cstdint>
#include <functional>
#include <utility>

#include <gtest/gtest.h>

#include "support/capture_error.h"
#include "support/random_network.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

TerrainModel make_small_model() {
  TerrainModel model;
  model.classes = {"mud", "snow", "sand"};
  model.training_data = "made up";
  model.features.cell_size_m = 0.4F;
  model.crf_lambda = 3;
  const int features = lidar_feature_count(model.features);
  model.lidar = {
      {0, 2},
      {features, 4, 1, 0.01F, {0.5F, -1}, std::vector<Forest::Split>(30, {1, 7}), std::vector<std::uint8_t>(32, 9)},
      std::vector<float>(2 * features, 100),
      std::vector<float>(2 * features, 5)};
  return model;
}

std::string capture_decode_error(const std::string& bytes) {
  return capture_error([&] { decode_terrain_model(bytes); });
}

TEST(ModelFile, RoundTrips) {
  const std::string bytes = encode(make_small_model());
  const TerrainModel model = decode_terrain_model(bytes);
  EXPECT_EQ(model.classes, make_small_model().classes);
  EXPECT_EQ(model.training_data, "made up");
  EXPECT_EQ(model.features.cell_size_m, 0.4F);
  EXPECT_EQ(model.crf_lambda, 3);
  EXPECT_EQ(model.lidar.forest.splits.back().threshold, 7);
  EXPECT_EQ(model.lidar.forest.bias, make_small_model().lidar.forest.bias);
  EXPECT_EQ(model.lidar.means, make_small_model().lidar.means);
  EXPECT_EQ(encode(model), bytes);
}

TEST(ModelFile, AnyChangedOrMissingByteIsRejected) {
  constexpr std::size_t kHeaderBytes = 20;
  const std::string bytes = encode(make_small_model());
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    std::string corrupted = bytes;
    corrupted[offset] ^= 0x10;
    ASSERT_NE(capture_decode_error(corrupted), "no error") << offset;
    if (offset >= kHeaderBytes) {
      ASSERT_PRED_FORMAT2(testing::IsSubstring, "corrupt", capture_decode_error(corrupted));
    }
    ASSERT_PRED_FORMAT2(testing::IsSubstring, offset == 0 ? "empty" : "truncated",
                        capture_decode_error(bytes.substr(0, offset)));
  }
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "corrupt", capture_decode_error(bytes + "x"));
}

TEST(ModelFile, ErrorNamesWhyAFileIsRejected) {
  const std::string bytes = encode(make_small_model());
  const UnpackedModelFile unpacked = unpack_model_file({"TERR", "terrain", 1000}, bytes);
  const auto capture_repacked_error = [&](const char* fourcc, std::uint32_t version,
                                          std::size_t size = std::string::npos) {
    return capture_decode_error(pack_model_file({fourcc, "", version}, unpacked.payload.substr(0, size)));
  };
  EXPECT_EQ(capture_repacked_error("TERR", unpacked.version), "no error");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "newer release", capture_repacked_error("TERR", unpacked.version + 1));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "wrong model kind: expected terrain",
                      capture_repacked_error("OBST", unpacked.version));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "past the end of the payload",
                      capture_repacked_error("TERR", unpacked.version, 100));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "not a Tussock model", capture_decode_error("road: [40]"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "absent.model: cannot read",
                      capture_error([] { load_terrain_model("absent.model"); }));
}

TEST(ModelFile, InconsistentModelIsRejected) {
  const std::function<void(TerrainModel&)> changes[] = {
      [](TerrainModel& model) { model.classes[1] = "mud"; },
      [](TerrainModel& model) { model.lidar.classes[1] = 3; },
      [](TerrainModel& model) { model.lidar.forest.splits[3].feature = 1000; },
      [](TerrainModel& model) { model.lidar.forest.leaves.pop_back(); },
      [](TerrainModel& model) { model.lidar.deviations[0] = 0; },
  };
  for (const auto& change : changes) {
    TerrainModel model = make_small_model();
    change(model);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "not valid", capture_error([&] { validate(model); }));
  }
}

TEST(ModelFile, NetworkWithExtremeValuesRoundTrips) {
  CellNetwork network = make_random_network();
  network.layers.front().weights.front() = -kMaxWeight;
  network.layers.back().weights.back() = kMaxWeight;
  network.layers.back().biases = {-kMaxBias, kMaxBias};
  const CellNetwork decoded = decode_obstacle_model(encode(make_network_only_model(network))).network;
  ASSERT_EQ(decoded.layers.size(), network.layers.size());
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    EXPECT_EQ(decoded.layers[i].weights, network.layers[i].weights) << "layer " << i;
    EXPECT_EQ(decoded.layers[i].biases, network.layers[i].biases) << "layer " << i;
  }
}

TEST(ModelFile, InvalidNetworkIsRejected) {
  using Layers = std::vector<CellNetwork::Layer>;
  const std::pair<std::function<void(Layers&)>, const char*> changes[] = {
      {[](Layers& layers) { layers.pop_back(); }, "number of layers"},
      {[](Layers& layers) { layers.push_back(layers.back()); }, "number of layers"},
      {[](Layers& layers) { layers[2].weights.pop_back(); }, "size"},
      {[](Layers& layers) { layers.back().biases.push_back(0); }, "size"},
      {[](Layers& layers) { std::swap(layers[0], layers[1]); }, "size"},
      {[](Layers& layers) { layers[0].weights[5] = kMaxWeight + 1; }, "range"},
      {[](Layers& layers) { layers.back().weights.back() = INT16_MIN; }, "range"},
      {[](Layers& layers) { layers[1].biases[0] = kMaxBias + 1; }, "range"},
      {[](Layers& layers) { layers[3].biases[0] = INT32_MIN; }, "range"},
  };
  for (const auto& [change, reason] : changes) {
    ObstacleModel model = make_network_only_model();
    change(model.network.layers);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, reason, capture_error([&] { validate(model); }));
  }
}

TEST(ModelFile, NetworkIsValidatedWhenDecoded) {
  constexpr ModelKind kKind{"OBST", "obstacles", 2};
  const std::string bytes = encode(make_network_only_model());
  std::string payload(unpack_model_file(kKind, bytes).payload);
  payload.back() = 0x7F;  // The most significant byte of the last bias.
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "range",
                      capture_error([&] { decode_obstacle_model(pack_model_file(kKind, payload)); }));
}

TEST(ModelFile, Version1TerrainModelAcceptsAnyLidar) {
  constexpr ModelKind kKind{"TERR", "terrain", 2};
  TerrainModel model;
  model.classes = {"road", "verge"};
  model.lidar_domain = {1, 2, true};
  const std::string bytes = encode(model);
  EXPECT_EQ(decode_terrain_model(bytes).lidar_domain.max_height_m, 2);
  EXPECT_TRUE(decode_terrain_model(bytes).lidar_domain.rejects_outliers);

  const auto released = load_terrain_model(TUSSOCK_SOURCE_DIR "/test/released/terrain-0.1.0.model");
  EXPECT_EQ(released->lidar_domain.min_height_m, 0);
  EXPECT_GT(released->lidar_domain.max_height_m, 1e6F);
  EXPECT_FALSE(released->lidar_domain.rejects_outliers);
  const std::string released_bytes = read_model_file(TUSSOCK_SOURCE_DIR "/test/released/terrain-0.1.0.model");
  EXPECT_TRUE(unpack_model_file(kKind, encode(*released))
                  .payload.starts_with(unpack_model_file(kKind, released_bytes).payload));
}

TEST(BuiltInModel, HasEightTerrainClassesUnlessExcludedFromTheBuild) {
  const auto model = built_in_terrain_model();
  ASSERT_EQ(model != nullptr, TUSSOCK_REAL_DATA_MODELS == 1);
  if (!model) return;
  EXPECT_EQ(model->classes,
            (std::vector<std::string>{"asphalt", "cobblestones", "grass", "gravel", "dirt", "water", "snow", "sand"}));
  EXPECT_LT(encode(*model).size(), 1000000U);
}

}  // namespace
}  // namespace tussock::test
