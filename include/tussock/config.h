#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "tussock/camera.h"
#include "tussock/detector.h"
#include "tussock/ground_config.h"
#include "tussock/map_config.h"
#include "tussock/terrain_config.h"

namespace tussock {

/// The processor that runs the pipeline. All back ends give bit-identical results.
enum class Backend {
  kAuto,  ///< CUDA where a usable GPU is present, else the CPU.
  kCpu,
  kCuda,
};

struct ObstacleModel;

/// The classifier that separates solid obstacles from foliage.
enum class Method {
  kLearned,  ///< Decision forests over features of the range image.
  kPaper,    ///< The Hough detector bank of Morris (2016), compared with its response to foliage.
  kScatter,  ///< The baseline of Morris (2016): a cell's smallest eigenvalue divided by its largest.
};

/// A lidar and its mounting. Empty members are estimated from the scans.
struct LidarConfig {
  float roll_deg = 0;                      ///< Mounting rotation about x; 180 is upside down.
  float pitch_deg = 0;                     ///< Mounting rotation about y; positive points down.
  std::optional<float> height_m;           ///< Height of the lidar above the ground.
  std::vector<float> beam_elevations_deg;  ///< Elevation of each beam, in any order.
  std::optional<int> columns;              ///< Column count of the range image over 360 degrees.
  float yaw_deg = 0;                       ///< Mounting rotation about z, applied after roll and pitch.
  std::array<float, 3> position_m{};       ///< Position of the lidar in the robot's frame.
  bool points_in_robot_frame = false;      ///< Clouds are in the robot's frame, so the mounting is undone.
  bool ignore_rings = false;               ///< Use `RowSource::kGrid` even if the cloud has usable rings.
  /// The number of earlier frames whose points support the classification. Estimated from the density if empty.
  std::optional<int> history_frames{};
};

/// Thresholds that decide whether adjacent pixels lie on one surface (Morris 2016, section 4.2).
struct ConnectivityConfig {
  float connect_below_m = 0.2F;              ///< tr1: a smaller range difference connects two pixels.
  float separate_above_m = 1.2F;             ///< tr2: a larger range difference separates them.
  float midpoint_tolerance_m = 0.05F;        ///< tr3 at range zero: tolerance of the midpoint test.
  float midpoint_tolerance_per_m = 0.0125F;  ///< Increase of tr3 per metre of range.
};

/// Edge extension and steepness classes (Morris 2016, sections 4.3 and 4.4).
struct EdgeConfig {
  float roughness_m = 0.04F;          ///< tr4: maximum distance of an edge from the pixels that it spans.
  float horizontal_span_deg = 1.44F;  ///< Maximum horizontal edge length, which sets Ne in columns.
  float vertical_span_deg = 3.0F;     ///< Maximum vertical edge length, which sets Ne in rows.
  float steep_below_deg = 12.5F;      ///< Steep pixels vote. A wall is 0 degrees, and level ground 90.
  float sloped_below_deg = 45.0F;     ///< Sloped pixels can be cell centres.
};

/// The overlapping cylindrical cells that accumulate evidence (Morris 2016, section 5.1).
struct CellConfig {
  float radius_m = 0.5F;
  float height_m = 1.0F;
  float spacing_m = 0.35F;  ///< Side of the voxels, each of which seeds one cell.
  int min_pixels = 4;       ///< A cell with fewer pixels is discarded.
  int max_voters = 32;      ///< A cell with more pixels is subsampled uniformly for voting.
};

/// The Hough detector bank (Morris 2016, sections 5.2 and 5.3).
struct HoughConfig {
  std::array<float, kCurvedDetectorCount> radii_m{0.1F, 0.2F, 0.3F, 0.4F};
  float max_edge_per_radius = 1.41421356F;  ///< Maximum length of an edge that votes for a circle, in radii.
  float bin_per_radius = 0.5F;              ///< Bin size of a curved detector, as a multiple of its radius.
  float line_bin_deg = 10.0F;               ///< Orientation bin size of the linear detectors.
  float line_bin_m = 0.1F;                  ///< Distance bin size of the linear detectors.
  float parallel_within_deg = 10.0F;        ///< Maximum angle between edges that count as parallel.
  /// Each detector's mean response to foliage. `tussock train foliage` fitted the defaults on SemanticKITTI scans.
  std::array<ResponseCurve, kDetectorCount> foliage_response{{
      {0.0300F, 0.0198F, 0.0188F, 0.0171F, 0.0183F, 0.0198F, 0.0235F},
      {0.0385F, 0.0380F, 0.0325F, 0.0262F, 0.0308F, 0.0365F, 0.0352F},
      {0.0416F, 0.0486F, 0.0457F, 0.0359F, 0.0404F, 0.0492F, 0.0475F},
      {0.0464F, 0.0555F, 0.0570F, 0.0440F, 0.0476F, 0.0585F, 0.0563F},
      {0.0309F, 0.0337F, 0.0663F, 0.0527F, 0.0496F, 0.0589F, 0.0535F},
      {0.0276F, 0.0354F, 0.0746F, 0.0541F, 0.0411F, 0.0534F, 0.0304F},
  }};
};

/// The conversion of evidence to labels (Morris 2016, section 5.4).
struct ObstacleConfig {
  Method method = Method::kLearned;
  float max_range_m = 30.0F;                   ///< A more distant point is labelled ground or unknown.
  float solid_above_probability = 0.3F;        ///< Decision threshold of `Method::kLearned`.
  float solid_above_log_ratio = 0.02F;         ///< Decision threshold of `Method::kPaper`, on equation 3.
  float solid_below_scatter = 0.15F;           ///< Decision threshold of `Method::kScatter`.
  std::shared_ptr<const ObstacleModel> model;  ///< Model of `Method::kLearned`. Null selects the built-in one.
  bool keep_samples = false;                   ///< Retain features for `Pipeline::obstacle_samples()`.
};

/// All settings of a `Pipeline`. The defaults suit any upright lidar.
struct Config {
  Backend backend = Backend::kAuto;
  int threads = 0;               ///< Thread count of the CPU back end; 0 selects one per core, up to eight.
  bool time_gpu_stages = false;  ///< Record timing events in the CUDA graph, at a small cost per frame.
  LidarConfig lidar;
  GroundConfig ground;
  ConnectivityConfig connectivity;
  EdgeConfig edges;
  CellConfig cells;
  HoughConfig hough;
  ObstacleConfig obstacles;
  std::vector<Camera> cameras;  ///< Up to `kMaxCameras`. If empty, terrain uses lidar features only.
  TerrainConfig terrain;
  std::vector<LidarConfig> more_lidars;  ///< Additional lidars that update the same map; see `Frame::lidar`.
  RobotConfig robot;
  MapConfig map;
};

/// Throws `Error`, naming the first setting that is out of range.
void validate(const Config& config);

}  // namespace tussock
