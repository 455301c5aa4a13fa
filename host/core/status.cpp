#include "tussock/result.h"

namespace tussock {
namespace {

struct StatusText {
  const char* name;
  const char* description;
};

StatusText get_status_text(Status status) {
  switch (status) {
    case Status::kOk:
      return {"ok", "The frame was labelled."};
    case Status::kEmpty:
      return {"empty",
              "The scan has no returns within 1 km of its origin; check that the lidar is running and not covered, and "
              "that the points are not in a map or UTM frame."};
    case Status::kTooFewPoints:
      return {"too_few_points", "The scan has too few returns to estimate the beam layout; pass complete sweeps."};
    case Status::kNoBeamPattern:
      return {
          "no_beam_pattern",
          "The points do not lie on surfaces as seen from the origin; pass a scan in the lidar's frame, or configure "
          "the mounting and set lidar.points_in_robot_frame. To label the cloud regardless, set lidar.ignore_rings."};
    case Status::kWrongUnits:
      return {"wrong_units",
              "The ranges are too large to be metres from the lidar; if they are millimetres, divide them by 1000, and "
              "if the points are in a map or UTM frame, transform them into the lidar's frame."};
    case Status::kNoGround:
      return {"no_ground",
              "No ground was found below the lidar; if it is not upright, set lidar.roll_deg and lidar.pitch_deg."};
    case Status::kConfined:
      return {"confined",
              "Nearly all returns lie within 3 m and few are ground, so the detected ground may be furniture; move to "
              "an open area, or set lidar.height_m."};
    case Status::kBlocked:
      return {
          "blocked",
          "Most returns are within 0.3 m, or the return count dropped suddenly; clean or uncover the lidar, and list "
          "parts of the robot in robot.body_boxes."};
    case Status::kWrongMounting:
      return {"wrong_mounting",
              "The dominant plane is overhead or steeply tilted; check lidar.roll_deg, lidar.pitch_deg, and that the "
              "pose has z up."};
    case Status::kWrongHeight:
      return {
          "wrong_height",
          "The measured height above the ground differs from lidar.height_m; correct that setting, or leave it empty."};
    case Status::kOffCentre:
      return {
          "off_centre",
          "The beams do not originate at the configured position; if the cloud is in the robot's frame, configure the "
          "detected mounting and set lidar.points_in_robot_frame."};
  }
  return {"invalid", "The value is not a valid status."};
}

StatusText get_status_text(CameraStatus status) {
  switch (status) {
    case CameraStatus::kMissing:
      return {"missing", "The frame had no image from this camera."};
    case CameraStatus::kOk:
      return {"ok", "The image was used."};
    case CameraStatus::kBlind:
      return {"blind", "The image is black, saturated or uniform; check the camera's exposure and lens."};
    case CameraStatus::kNoGroundInView:
      return {"no_ground_in_view",
              "No ground projects into the image; check that T_camera_lidar transforms lidar coordinates into camera "
              "coordinates, and is not the inverse."};
  }
  return {"invalid", "The value is not a valid status."};
}

StatusText get_status_text(MapStatus status) {
  switch (status) {
    case MapStatus::kOff:
      return {"off", "The map is disabled; set map.enabled to enable it."};
    case MapStatus::kSingleFrame:
      return {"single_frame",
              "The frame had no pose, so the map holds only this frame; supply poses to accumulate frames."};
    case MapStatus::kStarted:
      return {"started", "The map started with this frame."};
    case MapStatus::kUpdated:
      return {"updated", "The frame was added to the map."};
    case MapStatus::kPoseJumped:
      return {"pose_jumped",
              "The pose had a step, or moved faster than map.max_speed_m_per_s or map.max_turn_deg_per_s, so the map "
              "was reset; "
              "supply a timestamp with each frame, and poses from a continuous frame such as odom."};
    case MapStatus::kTimeRanBack:
      return {"time_ran_back", "The frame is older than the last one of its lidar, so the map was reset."};
    case MapStatus::kPoseMismatch:
      return {"pose_mismatch",
              "The pose contradicts the ground in the map, so the map was reset; check that the poses are those of "
              "the robot's frame with x forward and z up, not of a camera, and that they have no steps."};
  }
  return {"invalid", "The value is not a valid status."};
}

}  // namespace

const char* name_of(Status status) { return get_status_text(status).name; }
const char* describe(Status status) { return get_status_text(status).description; }
const char* name_of(CameraStatus status) { return get_status_text(status).name; }
const char* describe(CameraStatus status) { return get_status_text(status).description; }
const char* name_of(MapStatus status) { return get_status_text(status).name; }
const char* describe(MapStatus status) { return get_status_text(status).description; }

}  // namespace tussock
