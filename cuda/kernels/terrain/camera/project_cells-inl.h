// Gives each eligible cell its mean colour and the patch for its features, from the camera that shows it largest.
#if defined(TUSSOCK_TERRAIN_CAMERA_PROJECT_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_PROJECT_CELLS_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_PROJECT_CELLS_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_PROJECT_CELLS_INL_H
#endif

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/terrain/camera/cell_footprint-inl.h"
#include "kernels/terrain/camera/common-inl.h"
#include "kernels/terrain/camera/lens-inl.h"
#include "kernels/terrain/camera/occluders-inl.h"
#include "kernels/terrain/camera/patch-inl.h"
#include "kernels/terrain/grid/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

/// An item is `kCellCount` consecutive candidate cells.
struct ProjectCellsKernel {
  static constexpr int kThreadCount = Policy::kProjectionThreadCount;
  static constexpr int kCellCount = Policy::kProjectedCellCount;
  static constexpr int kNoSample = -1;

  struct CellProjection {
    ImagePatch cell_patch;   ///< The cell itself. It has no rows if no camera shows the cell.
    ImagePatch grown_patch;  ///< Scaled by `growth`, to reach `PatchConfig::min_pixels`.
    int depth_key;           ///< Of the cell's centre.
    int grown_depth_key;     ///< Of the far side of the ground that the grown patch shows.
    float growth;
    int sample;          ///< The index within the block, or `kNoSample`.
    bool reuses_sample;  ///< Whether `sample` belongs to an earlier cell of the quad.
  };
  struct Shared {
    CellProjection projections[kCellCount];
    int sample_count;
    int first_sample;
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const CameraArgs& args) {
    return divide_round_up(args.params.candidate_count, kCellCount);
  }

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, const Block& block, Shared& shared, int item) {
    const int* cells = args.params.candidate_cells + item * kCellCount;
    const int size = min(args.params.candidate_count - item * kCellCount, int{kCellCount});
    for (int i = block.thread_index(); i < size; i += block.kThreadCount)
      shared.projections[i].cell_patch.row_count = 0;
    if (block.thread_index() == 0) shared.sample_count = 0;
    for (int i = block.first_lane(); i < size; i += block.kLaneStride) select_cameras(args, cells, i, size, shared);
    for (int i = block.thread_index(); i < size; i += block.kThreadCount) crop_patches(args, shared.projections[i]);
    block.sync();
    for (int i = block.thread_index() * kQuadCellCount; i < size; i += block.kThreadCount * kQuadCellCount) {
      assign_quad_samples(args, block, shared.projections + i, shared.sample_count);
    }
    block.sync();
    if (block.thread_index() == 0) shared.first_sample = atomic_add(args.counters->sample_count, shared.sample_count);
    block.sync();
    for (int i = block.thread_index(); i < size; i += block.kThreadCount) {
      const CellProjection& projection = shared.projections[i];
      const bool is_observed = projection.sample != kNoSample;
      const int sample = shared.first_sample + projection.sample;
      args.buffers.cell_to_sample[cells[i]] = is_observed ? sample + 1 : 0;
      args.buffers.cell_colors[cells[i]] =
          is_observed ? compute_mean_color(projection.cell_patch, args.cameras->images[projection.cell_patch.camera])
                      : 0;
      if (is_observed && !projection.reuses_sample) assign_sample_patch(args, sample, cells[i], projection.grown_patch);
    }
  }

  /// Projects the `kLaneCount` cells from index `first`. Between equal areas, the first camera wins.
  static TUSSOCK_DEVICE_INLINE void select_cameras(const CameraArgs& args, const int* cells, int first, int size,
                                                   Shared& shared) {
    const CameraParams& params = args.params;
    const Ints index = iota(first);
    const Ints cell = load(cells + first);
    const Ints eligibility = zero_unless(index < size, gather(args.grid.eligibility, cell));
    if (all(eligibility == int{kIneligible})) return;
    const Points center = compute_cell_center(args.grid, args.ground, cell);
    const Mask is_eligible = is_cell_eligible(args.grid, args.ground, eligibility, center);
    if (!any(is_eligible)) return;
    Floats max_area = 0.0F;
    for (int camera = 0; camera < params.camera_count; ++camera) {
      if (!has_usable_image(args, camera)) continue;
      const CameraLayout& layout = params.layouts[camera];
      const Optics& optics = args.cameras->optics[camera];
      const Points ray = to_camera_frame(optics, center);
      const Floats distance_m = compute_range(ray);
      const Vector2<Floats> pixel = project_to_pixel(optics, ray);
      const Vector2<Floats> clamped{clamp(pixel.x, 0.0F, to_float(layout.width - 1)),
                                    clamp(pixel.y, 0.0F, to_float(layout.height - 1))};
      const Mask is_in_view =
          is_eligible && is_within_lens_model(optics, ray, distance_m) && pixel.x == clamped.x && pixel.y == clamped.y;
      if (!any(is_in_view)) continue;
      set_flag(args.buffers.ground_in_view[camera]);

      const CellFootprint footprint = compute_cell_footprint(optics, ray, clamped, params.shape.cell_size);
      const Floats growth = max(sqrt(to_float(params.patches.min_pixels) / footprint.area), Floats(1.0F));
      const Ints bin = get_depth_bin(layout, pixel.y, layout.height) * layout.bins_per_row +
                       get_depth_bin(layout, pixel.x, layout.width);
      const Mask is_better = is_in_view && footprint.area > max_area && growth <= params.patches.max_growth &&
                             gather(args.buffers.depth_keys + layout.first_bin, bin) >= to_depth_key(distance_m);
      if (!any(is_better)) continue;
      max_area = select(is_better, footprint.area, max_area);

      const BasicPatch<Ints> cell_patches = make_patch(footprint, 1.0F, layout, camera);
      const BasicPatch<Ints> grown_patches = make_patch(footprint, growth, layout, camera);
      const auto store_patches = [&](ImagePatch CellProjection::* member, const BasicPatch<Ints>& patches) {
        const auto store_patch = [&](int i, int top, int row_count, int column_count, int left, int shear) {
          shared.projections[i].*member = {camera, top, row_count, column_count, left, shear};
        };
        for_each_lane(is_better, store_patch, index, patches.top, patches.row_count, patches.column_count, patches.left,
                      patches.shear);
      };
      store_patches(&CellProjection::cell_patch, cell_patches);
      store_patches(&CellProjection::grown_patch, grown_patches);
      const auto store_depths = [&](int i, int depth_key, int grown_depth_key, float cell_growth) {
        shared.projections[i].depth_key = depth_key;
        shared.projections[i].grown_depth_key = grown_depth_key;
        shared.projections[i].growth = cell_growth;
      };
      const Floats far_side_m = distance_m + (growth - 1.0F) * (0.5F * params.shape.cell_size);
      for_each_lane(is_better, store_depths, index, to_depth_key(distance_m), to_depth_key(far_side_m), growth);
    }
  }

  /// Defers cropping a shareable grown patch to `assign_quad_samples`, since most of those are never used.
  static TUSSOCK_DEVICE_INLINE void crop_patches(const CameraArgs& args, CellProjection& projection) {
    projection.sample = kNoSample;
    ImagePatch& cell_patch = projection.cell_patch;
    if (cell_patch.row_count == 0) return;
    const CameraLayout& layout = args.params.layouts[cell_patch.camera];
    cell_patch = crop_occluded_sides(cell_patch, args.buffers, layout, projection.depth_key);
    if (cell_patch.column_count == 0) return;
    prefetch_colors(cell_patch, args.cameras->images[cell_patch.camera]);
    if (!is_shareable(args.params.patches, projection)) {
      projection.grown_patch =
          crop_occluded_sides(projection.grown_patch, args.buffers, layout, projection.grown_depth_key);
    }
  }

  /// At long range the grown patches of a quad mostly overlap, so the first one's sample also serves the other cells.
  static TUSSOCK_DEVICE_INLINE bool is_shareable(const PatchConfig& config, const CellProjection& projection) {
    return projection.growth >= config.share_from_growth;
  }

  static TUSSOCK_DEVICE_INLINE void assign_quad_samples(const CameraArgs& args, const Block& block,
                                                        CellProjection* quad, int& sample_count) {
    const PatchConfig& config = args.params.patches;
    // A grown patch may lose half of its pixels to the image's border and to occluders. Without growth, as in Laible et
    // al. (2013), it must have all of `min_pixels`.
    const int min_pixel_count = config.max_growth > 1 ? (config.min_pixels + 1) / 2 : config.min_pixels;
    const CellProjection* sample_owner = nullptr;
    for (CellProjection* projection = quad; projection < quad + kQuadCellCount; ++projection) {
      const ImagePatch& cell_patch = projection->cell_patch;
      if (cell_patch.row_count == 0 || cell_patch.column_count == 0) continue;
      projection->reuses_sample = sample_owner != nullptr && sample_owner->cell_patch.camera == cell_patch.camera;
      if (projection->reuses_sample) {
        projection->sample = sample_owner->sample;
        continue;
      }
      if (is_shareable(config, *projection)) {
        projection->grown_patch = crop_occluded_sides(
            projection->grown_patch, args.buffers, args.params.layouts[cell_patch.camera], projection->grown_depth_key);
      }
      if (get_pixel_count(projection->grown_patch) < min_pixel_count) continue;
      projection->sample = block.atomic_add(sample_count, 1);
      if (is_shareable(config, *projection)) sample_owner = projection;
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
