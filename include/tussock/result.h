#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "tussock/beam_layout.h"
#include "tussock/image.h"
#include "tussock/label.h"
#include "tussock/map.h"
#include "tussock/span.h"
#include "tussock/stage.h"
#include "tussock/transform.h"

namespace tussock {

/// The quality of a frame. No status prevents the next frame from being processed.
enum class Status {
  kOk,
  kEmpty,          ///< The scan has no returns.
  kTooFewPoints,   ///< Too few returns to estimate the beam layout. Every label is unknown.
  kNoBeamPattern,  ///< The points are not a range scan from the origin. Every label is unknown.
  kWrongUnits,     ///< The ranges are not metres. Every label is unknown.
  kNoGround,       ///< No ground was found below the lidar. Obstacle and foliage labels are still computed.
  /// The beams originate at `Result::found_mounting`, which contradicts the configuration. Every label is unknown.
  kOffCentre,
  kConfined,       ///< The lidar is enclosed, and the little ground found may be furniture. Labels are computed.
  kBlocked,        ///< The lidar is covered, or has lost most of its returns. The rest may have labels.
  kWrongMounting,  ///< The ground plane contradicts the mounting and the pose. Labels are computed, but unreliable.
  /// The ground is `Result::lidar_height_m` below the lidar, which contradicts `LidarConfig::height_m`. Labels are
  /// computed, but unreliable.
  kWrongHeight,
};

/// The state of a camera's image in a frame. Unless it is `kOk`, the camera does not contribute to the terrain.
enum class CameraStatus {
  kMissing,  ///< The frame had no image from this camera.
  kOk,
  kBlind,           ///< The image was black, saturated or uniform.
  kNoGroundInView,  ///< No cell of the terrain grid projects into the image.
};

/// Returns a short name such as "no_ground".
const char* name_of(Status status);
const char* name_of(CameraStatus status);
/// Returns a human-readable description, with the likely cause and fix.
const char* describe(Status status);
const char* describe(CameraStatus status);

/// The terrain class of each cell, in row-major order.
///
/// With a scan, the cells lie on the ground in the level frame, with columns along x and rows along y, and sizes are
/// metres. For an image without a scan they tile the image, and sizes are pixels.
struct TerrainGrid {
  int rows = 0;
  int columns = 0;
  float cell_size = 0;
  float origin_x = 0;  ///< The outer corner of the first cell.
  float origin_y = 0;
  Span<std::uint8_t> terrain;     ///< 0 is unknown, and `k` is `Pipeline::terrain_classes()[k - 1]`.
  Span<std::uint8_t> confidence;  ///< Confidence in `terrain`, from 0 to 255 (certain).
  Span<std::uint8_t> obstacle;    ///< 1 if the cell contains a solid obstacle.
};

/// The arrays of a result, which all lie in `memory`. The first three have one element per point, in input order.
struct ResultArrays {
  Span<Label> label;
  Span<float> score;           ///< The probability that the point is solid.
  Span<std::uint8_t> terrain;  ///< The terrain id of the cell that contains the point.
  TerrainGrid terrain_grid;    ///< Empty if terrain is disabled.
  Memory memory = Memory::kHost;
  Map map;  ///< Empty if the map is disabled.
};

/// The result of one frame. It is owned by the `Pipeline`, and valid until the next frame is submitted.
struct Result : ResultArrays {
  Status status = Status::kEmpty;
  MapStatus map_status = MapStatus::kOff;
  std::array<CameraStatus, kMaxCameras> cameras{};
  std::array<std::size_t, kLabelCount> label_counts{};  ///< Indexed by `Label`.
  BeamLayout beams;                                     ///< As configured or estimated.
  std::optional<Mounting> found_mounting;               ///< Set if the cloud was detected to be in a vehicle's frame.
  Transform T_lidar_cloud;                              ///< The identity for a cloud in the lidar's own frame.
  Transform T_level_lidar;                              ///< The rotation that levelled this frame.
  std::optional<float> lidar_height_m;                  ///< Height above the ground estimated in this frame.
  /// Median ground intensity, by which terrain features are normalised. Empty if intensity was not used.
  std::optional<float> ground_intensity;
  StageTimes stage_ms{};                          ///< On CUDA, zeros unless `Config::time_gpu_stages` is set.
  std::optional<PoseCorrection> pose_correction;  ///< Empty if the scan shares too little ground with the map.
  /// The standard deviation of the range on the smoothest surfaces of this frame. Empty if it has too few surfaces.
  std::optional<float> range_noise_m;
  /// The factor by which a scene of mostly foliage has lowered the odds of its obstacles' scores; 1 if it has not.
  float score_odds_factor = 1;
};

}  // namespace tussock
