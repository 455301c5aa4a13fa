// Tests the life cycle of tracks, with synthetic detections.
#include "core/map/object_tracker.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace tussock::test {
namespace {

constexpr double kTrackerPeriodS = 0.1;

Detection make_detection(double x_m, double y_m = 0, float height_m = 1) {
  return {.center_m = {x_m, y_m}, .radius_m = 0.3, .height_m = height_m, .cell_count = 4, .is_certain = true};
}

/// The grid has cells of 1 m and its origin at 0, so positions are in metres.
MapTracks get_tracks(const ObjectTracker& tracker) { return tracker.predict_tracks({{0, 0}, 1, 64}, kTrackerPeriodS); }

void add_frame(ObjectTracker& tracker, const std::vector<Detection>& detections, int hidden_cell_count = 1) {
  tracker.update_tracks(detections, std::vector(kMaxTrackCount, hidden_cell_count), kTrackerPeriodS, {0, 0});
}

/// Moves `detection` by 1 m along x, at 2 m/s.
void add_walk(ObjectTracker& tracker, Detection detection) {
  for (int frame = 0; frame < 6; ++frame, detection.center_m.x() += 0.2) add_frame(tracker, {detection});
}

/// The object was lost 2 s ago, at x = 6 m.
ObjectTracker make_tracker_with_hidden_object() {
  ObjectTracker tracker(1);
  add_walk(tracker, make_detection(5));
  for (int frame = 0; frame < 20; ++frame) add_frame(tracker, {});
  EXPECT_EQ(get_tracks(tracker).hidden_count, 1);
  return tracker;
}

TEST(ObjectTracker, ConfirmsDisplacedObjectAndPredictsItsPosition) {
  ObjectTracker tracker(1);
  add_walk(tracker, make_detection(5));
  const MapTracks tracks = get_tracks(tracker);
  ASSERT_EQ(tracks.visible_count, 1);
  EXPECT_TRUE(tracks.visible[0].is_moving);
  EXPECT_NEAR(tracks.visible[0].extent.x, 6, 1e-4);
  EXPECT_NEAR(tracks.visible[0].gate.x, 6.2, 1e-4);
}

TEST(ObjectTracker, DropsJitteringObjectWithoutConfirmingIt) {
  ObjectTracker tracker(1);
  for (int frame = 0; frame < 20; ++frame) add_frame(tracker, {make_detection(5 + 0.2 * (frame % 2))});
  ASSERT_EQ(get_tracks(tracker).visible_count, 1);
  EXPECT_FALSE(get_tracks(tracker).visible[0].is_moving);
  for (int frame = 0; frame < 2; ++frame) add_frame(tracker, {});
  EXPECT_EQ(get_tracks(tracker).visible_count + get_tracks(tracker).hidden_count, 0);
}

TEST(ObjectTracker, IgnoresLowOrUncertainObjectsAndExtensionsOfStaticObstacles) {
  Detection fence_end = make_detection(5);
  fence_end.touches_static = true;
  Detection uncertain = make_detection(5);
  uncertain.is_certain = false;
  for (const Detection& detection : {fence_end, uncertain, make_detection(5, 0, 0.2F)}) {
    ObjectTracker tracker(1);
    add_walk(tracker, detection);
    EXPECT_EQ(get_tracks(tracker).visible_count, 0);
  }
}

TEST(ObjectTracker, HidesObjectAfterEveryLidarHasMissedIt) {
  for (const int lidar_count : {1, 3}) {
    ObjectTracker tracker(lidar_count);
    add_walk(tracker, make_detection(5));
    for (int frame = 0; frame < lidar_count; ++frame) {
      EXPECT_EQ(get_tracks(tracker).hidden_count, 0);
      add_frame(tracker, {});
    }
    EXPECT_EQ(get_tracks(tracker).hidden_count, 1) << lidar_count;
  }
}

TEST(ObjectTracker, DropsHiddenObjectWhenNoCellCanContainIt) {
  ObjectTracker tracker = make_tracker_with_hidden_object();
  add_frame(tracker, {}, 0);
  EXPECT_EQ(get_tracks(tracker).hidden_count, 0);
}

TEST(ObjectTracker, KeepsHiddenObjectBeyondTimeoutOnlyNearRobot) {
  for (const double x_m : {2.0, 8.0}) {
    ObjectTracker tracker(1);
    add_walk(tracker, make_detection(x_m));
    for (int frame = 0; frame < 100; ++frame) add_frame(tracker, {});
    EXPECT_EQ(get_tracks(tracker).hidden_count, x_m < 5 ? 1 : 0) << x_m;
  }
}

TEST(ObjectTracker, ReleasesHiddenObjectOnlyIfObjectOfSimilarHeightEmerges) {
  for (const float height_m : {1.0F, 1.8F}) {
    ObjectTracker tracker = make_tracker_with_hidden_object();
    Detection emerged = make_detection(7, 1, height_m);
    emerged.touches_hidden = true;
    add_walk(tracker, emerged);
    EXPECT_EQ(get_tracks(tracker).hidden_count, height_m > 1 ? 1 : 0) << height_m;
  }
}

TEST(ObjectTracker, KeepsNearestObjectsInAnyOrderWhenCapacityIsExceeded) {
  std::vector<Detection> detections(2UZ * kMaxTrackCount);
  for (int i = 0; i < 2 * kMaxTrackCount; ++i) detections[i] = make_detection(2 * (i + 1));
  for (int order = 0; order < 2; ++order) {
    ObjectTracker tracker(1);
    add_frame(tracker, detections);
    const MapTracks tracks = get_tracks(tracker);
    ASSERT_EQ(tracks.visible_count, kMaxTrackCount);
    for (const VisibleTrack& track : tracks.visible) EXPECT_LE(track.extent.x, 2 * kMaxTrackCount);
    std::ranges::reverse(detections);
  }
}

}  // namespace
}  // namespace tussock::test
