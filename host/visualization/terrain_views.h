// Draws the terrain grid, and the overlay for checking a calibration. Results and images must be in host memory.
#pragma once

#include <string>
#include <vector>

#include "io/image.h"
#include "tussock/cloud.h"
#include "tussock/config.h"
#include "tussock/result.h"
#include "visualization/canvas.h"

namespace tussock::visualization {

using ClassNames = std::vector<std::string>;

/// Draws a top view of a scan's terrain grid, with the x axis up.
Canvas draw_grid(const TerrainGrid& grid, const ClassNames& classes);

/// Projects a scan's terrain grid into a camera image, at the cell heights `TerrainSamples::ground_z_m`.
io::Image draw_grid_overlay(const io::Image& image, const Camera& camera, const Transform& T_level_lidar,
                            const std::vector<float>& ground_z_m, const TerrainGrid& grid, const ClassNames& classes);

/// Returns a grey image with the terrain id of every pixel of an image-only frame.
io::Image make_terrain_id_image(const TerrainGrid& grid, int width, int height);

/// Blends the colours of `terrain_ids`, from `make_terrain_id_image`, into `image`.
io::Image draw_terrain_overlay(const io::Image& image, const io::Image& terrain_ids, const ClassNames& classes);

/// Projects a scan's points into a camera image, coloured by range. With a correct calibration, the colours change at
/// object boundaries.
io::Image draw_point_overlay(const io::Image& image, const Camera& camera, const CloudView& cloud,
                             const Transform& T_lidar_cloud = {});

}  // namespace tussock::visualization
