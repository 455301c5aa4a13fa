// The map's part of a frame's input.
#pragma once

namespace tussock {

/// The plane that is added to a scan's heights to align them with the map. It stands for a small rotation.
struct HeightCorrection {
  float height_m;  ///< At the lidar.
  float slope[2];  ///< Along the map's x and y.
};

/// What the earlier frames imply for the alignment of this one.
struct AlignmentPrior {
  float slope[2];         ///< The previous frame's `HeightCorrection::slope`.
  float slope_gain;       ///< Multiplies the fitted slope. Below 1, it stops the map from drifting against gravity.
  float height_offset_m;  ///< The sum of the earlier height corrections. `MapPlacement::lidar_z_m` includes it.
  // A height correction outside this interval is a pose mismatch.
  float min_height_m;
  float max_height_m;
};

inline constexpr int kMaxTrackCount = 32;

/// A disc in the map, in cells.
struct MapDisc {
  float x;
  float y;
  float radius;
};

/// A tracked object that the previous frame observed.
struct VisibleTrack {
  MapDisc extent;  ///< Contains the cells that it occupied in that frame.
  MapDisc gate;    ///< Contains the cells that it is expected to occupy in this frame.
  MapDisc trail;   ///< Swept to the centre of `extent`, this contains the cells that it has left.
  bool is_moving;  ///< False until it has been seen to move.
};

/// A moving object that was lost from view.
struct HiddenTrack {
  MapDisc reach;      ///< Contains every position that it can have reached.
  float seed_radius;  ///< In cells. It may be in any unobserved cell this near the centre of `reach`. 0 after a frame.
  int step_cells;     ///< How far it can move between two frames; from 1 to `kMaxLaneCount`.
  float height_m;
};

struct MapTracks {
  int visible_count;
  int hidden_count;
  VisibleTrack visible[kMaxTrackCount];
  HiddenTrack hidden[kMaxTrackCount];
};

/// The pose of a frame in the map. Positions are measured from the outer corner of the map's first cell.
struct MapPlacement {
  int previous_buffer;  ///< The index in `RollingMap::buffers` of the map so far. The frame writes the other buffer.
  /// The cell at (row, column) was at (row + row_shift, column + column_shift). A shift of `side` clears the map.
  int column_shift;
  int row_shift;
  float elapsed_s;       ///< Since the previous buffer was written; never negative.
  float clear_radius_m;  ///< Unobserved cells this near the robot are assumed free. 0 except at the start.
  bool has_moved;        ///< Whether the beams take other paths than in the previous frame.
  float lidar_motion_m;  ///< The distance from the pose of this lidar's previous frame.

  // The level frame has its origin in the lidar, and differs from the map frame by a rotation about z.
  float lidar_x_m;
  float lidar_y_m;
  float lidar_z_m;
  float level_cos;
  float level_sin;

  float robot_x_m;
  float robot_y_m;
  float heading_cos;
  float heading_sin;

  bool needs_deskew;  ///< Whether the points have times and the velocity is known.
  // The lidar's velocity, in the level frame.
  float linear_velocity_m_per_s[3];
  float angular_velocity_rad_per_s[3];

  AlignmentPrior prior;
  MapTracks tracks;
};

}  // namespace tussock
