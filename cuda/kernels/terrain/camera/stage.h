// The camera stage: projects the cells of the terrain grid into the images, and computes features of the pixels there
// (Laible et al., 2013, section IV-A). In an image-only frame, the cells are squares of the image.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/common/executors.h"
#include "kernels/common/forest.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/range_image/view.h"
#include "kernels/terrain/camera/camera_inputs.h"
#include "kernels/terrain/camera/view.h"
#include "kernels/terrain/grid/view.h"
#include "tussock/terrain_config.h"
#include "tussock/terrain_model.h"

namespace tussock {

/// Images are processed in tiles of pixels, and only in the tiles that a patch overlaps.
inline constexpr int kImageTileColumnCount = 128;
inline constexpr int kImageTileRowCount = 16;

/// Candidate cells are listed in quads: squares of 2 x 2 cells, which may share a sample.
inline constexpr int kQuadCellCount = 4;

inline constexpr int kPatchFractionBits = 8;

/// A parallelogram in one image: rows of equal length, each shifted against the one above.
template <class Integer>
struct BasicPatch {
  int camera;
  Integer top;
  Integer row_count;
  Integer column_count;
  Integer left;   ///< Of the top row, in pixels with `kPatchFractionBits` of fraction.
  Integer shear;  ///< The shift per row, in the same unit.
};
using ImagePatch = BasicPatch<int>;

/// The layout of one camera's image, and its buffers.
struct CameraLayout {
  int width;
  int height;

  // The depth buffer has a bin for each square with a side of `1 << bin_bits` pixels.
  int bin_bits;
  int bins_per_row;
  int first_bin;  ///< In `CameraBuffers::depth_keys`.

  int tiles_per_row;
  int first_tile;  ///< In `CameraBuffers::tile_requests`.

  // For local ternary patterns. Per pixel: a bit for each of its neighbours.
  int code_stride;
  std::uint8_t* brighter_codes;
  std::uint8_t* darker_codes;

  int* texture_blocks;  ///< For the extended features: `kTextureChannelCount` bytes per block.
};

struct CameraParams {
  GridShape shape;
  bool is_image_only;
  TerrainFeatures features;
  PatchConfig patches;

  int camera_count;
  const CameraLayout* layouts;
  // Over all cameras.
  int bin_count;
  int tile_count;

  int candidate_count;
  const int* candidate_cells;  ///< The cells that a camera could observe, at any height, quad by quad.
};

/// `CameraFeaturesView` documents the members that it shares.
struct CameraBuffers {
  int* cell_colors;
  SampleBuffers samples;  ///< Without margins.
  int* cell_to_sample;

  // Per sample.
  ImagePatch* sample_patches;
  int* sample_to_cell;  ///< The first of the cells that share the sample.
  int* patch_channels;  ///< For the extended features: the means of the texture channels, in sixteenths.
  // As in `SampledProbabilityView`.
  int* has_class_probabilities;
  float* class_probabilities;

  // These are all zeros between frames.
  int* depth_keys;      ///< Per bin: that of the nearest occluder; see `to_depth_key`.
  int* tile_requests;   ///< Per tile: nonzero if a patch overlaps it.
  int* ground_in_view;  ///< Per camera: nonzero if its image contains an eligible cell.
};

struct CameraStage {
  CameraParams params;
  CameraBuffers buffers;
};

/// The argument of the stage's entry functions and of their kernels.
struct CameraArgs {
  const CameraInputs* cameras;
  // These are zeroed in an image-only frame.
  RangeImageView image;
  GroundView ground;
  const int* pixel_labels;  ///< As in `LabelView`.
  TerrainGridView grid;

  CameraParams params;
  CameraBuffers buffers;
  CameraCounters* counters;
};

struct CameraSetup {
  int width;
  int height;
  Optics optics;  ///< For the level frame of a robot that stands level.
};

/// For frames with a scan. `cameras` may be empty; the entry functions then do nothing.
CameraStage create_camera_stage(std::span<const CameraSetup> cameras, const PatchConfig& patches,
                                const TerrainModel& model, const GridShape& shape, MemoryResource& memory);

/// For image-only frames of `width` x `height` pixels, which `shape` tiles.
CameraStage create_image_only_camera_stage(int width, int height, const PatchConfig& patches, const TerrainModel& model,
                                           const GridShape& shape, MemoryResource& memory);

CameraFeaturesView make_view(const CameraStage& stage, const CameraInputs* inputs, const CameraCounters* counters);

/// Finds the missing and the blind cameras. It needs only the images.
void check_images(CpuExecutor& executor, const CameraArgs& args);
void check_images(CudaExecutor& executor, const CameraArgs& args);

/// Fills the depth buffers. It needs the ground stage and the pixel labels. An image-only frame skips it.
void rasterize_occluders(CpuExecutor& executor, const CameraArgs& args);
void rasterize_occluders(CudaExecutor& executor, const CameraArgs& args);

/// Needs `check_images`, and with a scan also `rasterize_occluders` and `build_terrain_grid`.
void extract_image_features(CpuExecutor& executor, const CameraArgs& args);
void extract_image_features(CudaExecutor& executor, const CameraArgs& args);

}  // namespace tussock
