// The earlier frames whose object points the shape stage adds to those of the current frame.
#pragma once

namespace tussock {

inline constexpr int kMaxHistoryFrameCount = 9;

struct HistoryFrame {
  int slot;  ///< Where `ShapeBuffers::history` holds the frame's points.
  int point_count;
  // From the earlier frame's level frame to the current one.
  float rotation[3][3];
  float translation_m[3];
};

struct PointHistoryInput {
  int current_slot;  ///< Receives the points of the current frame.
  int frame_count;   ///< At most `ShapeParams::history_frame_count`.
  HistoryFrame frames[kMaxHistoryFrameCount];
};

}  // namespace tussock
