#include "eval/beam_decimation.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include <gtest/gtest.h>

#include "support/scan_files.h"

namespace tussock::eval {
namespace {

TEST(BeamDecimation, KeepsAllPointsAndLabelsOfEverySecondBeam) {
  LabelledFrame frame;
  for (const sim::Point& point : test::get_demo_scan().points) {
    for (int copy = 0; copy < 2; ++copy) {  // The second copy collides with the first, so it has no pixel.
      frame.data.scan.values.insert(frame.data.scan.values.end(), {point.x, point.y, point.z, 1.0F * point.ring});
      frame.point_ids.push_back(point.ring);
    }
  }
  Config config;
  config.threads = 1;
  config.lidar.columns = 512;
  Pipeline pipeline(config);
  const BeamLayout beams = pipeline.process(frame.data.view()).beams;
  const LabelledFrame decimated = drop_odd_beams(frame, beams, pipeline.details());

  ASSERT_FALSE(decimated.point_ids.empty());
  std::vector<std::uint16_t> expected;
  std::ranges::copy_if(frame.point_ids, std::back_inserter(expected),
                       [&](std::uint16_t ring) { return ring % 2 == decimated.point_ids[0] % 2; });
  ASSERT_TRUE(decimated.point_ids == expected);
  for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(decimated.data.scan.point(i)[3], expected[i]);
}

TEST(BeamDecimation, KeepsEverySecondConfiguredElevationFromTheTop) {
  LidarConfig lidar;
  lidar.beam_elevations_deg = {-4, 2, 0, -6, -2};
  EXPECT_EQ(drop_odd_beams(lidar).beam_elevations_deg, (std::vector<float>{2, -2, -6}));
}

}  // namespace
}  // namespace tussock::eval
