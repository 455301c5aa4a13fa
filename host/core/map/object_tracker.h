#pragma once

#include <Eigen/Core>
#include <array>
#include <span>

#include "core/map/detections.h"
#include "kernels/map/placement.h"

namespace tussock {

/// Follows detections from frame to frame, and decides which are moving and which have been lost from view. It never
/// allocates. Positions are in the map frame.
class ObjectTracker {
 public:
  /// An object counts as lost after one frame of each lidar without a detection.
  explicit ObjectTracker(int lidar_count) : lidar_count_(lidar_count) {}

  /// Returns the tracks for a frame that follows the last update by `elapsed_s`.
  MapTracks predict_tracks(const MapGrid& grid, double elapsed_s) const;
  /// `hidden_cell_counts` is that frame's count for each element of `MapTracks::hidden`.
  void update_tracks(std::span<const Detection> detections, std::span<const int> hidden_cell_counts, double elapsed_s,
                     const Eigen::Vector2d& robot_position_m);
  void reset() { tracks_ = {}; }

 private:
  enum class State { kUnused, kTentative, kMoving, kHidden };

  struct Track {
    State state = State::kUnused;
    Detection detection;  ///< The most recent one.
    Eigen::Vector2d velocity_m_per_s = Eigen::Vector2d::Zero();
    Eigen::Vector2d trail_start_m = Eigen::Vector2d::Zero();
    Eigen::Vector2d anchor_m = Eigen::Vector2d::Zero();  ///< The position from which a displacement is measured.
    double anchored_s = 0;                               ///< The time since it was at `anchor_m`.
    double unobserved_s = 0;
    int detection_count = 0;
    int missed_frame_count = 0;
    float max_height_m = 0;
    bool emerged_from_hidden = false;  ///< Its first detection touched the cells of a hidden track.

    Eigen::Vector2d predict_position_m(double elapsed_s) const;
    double compute_gate_radius_m() const;
    double compute_max_speed_m_per_s() const;
    double compute_reach_m(double elapsed_s) const;
  };

  using DetectionFlags = std::array<bool, kMaxAppearedCellCount>;

  void associate_detections(State state, std::span<const Detection> detections, DetectionFlags& is_assigned);
  void add_detection(Track& track, const Detection& detection);
  void handle_missed_detection(Track& track, const Eigen::Vector2d& robot_position_m) const;
  void release_hidden_track(const Track& emerged);
  void start_track(const Detection& detection, const Eigen::Vector2d& robot_position_m);

  int lidar_count_;
  std::array<Track, kMaxTrackCount> tracks_;
};

}  // namespace tussock
