// The extended features of a cell's own points, and the sums per strip row from which the context features follow.
#if defined(TUSSOCK_TERRAIN_GRID_SURFACE_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_SURFACE_FEATURES_INL_H
#undef TUSSOCK_TERRAIN_GRID_SURFACE_FEATURES_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_SURFACE_FEATURES_INL_H
#endif

#include <cstdint>

#include "kernels/common/forest-inl.h"
#include "kernels/terrain/grid/cell_features-inl.h"
#include "kernels/terrain/grid/common-inl.h"
#include "kernels/terrain/grid/features.h"
#include "kernels/terrain/grid/level_statistics-inl.h"
#include "kernels/terrain/grid/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// Measures the z of the base surface along the robot's centre line.
struct MeasureCenterLineKernel : SingleBlockKernelBase {
  struct Shared {};

  static TUSSOCK_DEVICE_INLINE void run(const TerrainGridArgs& args, const Block& block, Shared& /*shared*/,
                                        int /*item*/) {
    const GridShape& shape = args.params.shape;
    for (int column = block.first_lane(); column < shape.column_count; column += block.kLaneStride) {
      store(args.buffers.strips.center_line_z + column,
            compute_cell_center(shape, args.params.base, args.ground, shape.row_count / 2, iota(column)).z);
    }
  }
};

/// A feature set for `ExtractCellFeaturesKernel`.
struct SurfaceFeatures {
  static constexpr int kCellCountBits = 3;
  static_assert(kStripColumnCount < 1 << kCellCountBits);

  struct Accumulator {
    LevelStatistics heights;
    LevelStatistics intensities;
    Ints interior_count;  ///< Points with a return on both sides in their ring. Only these add to the next two sums.
    Ints curvature_sum;
    Ints intensity_change_sum;

    TUSSOCK_DEVICE_INLINE void add(const PointBatch& batch) {
      heights.add(batch, [](PointFeatures point) { return point.height(); });
      intensities.add(batch, [](PointFeatures point) { return point.intensity(); });
      interior_count = interior_count + batch.sum([](PointFeatures point) { return min(point.curvature(), Ints(1)); });
      curvature_sum = curvature_sum + batch.sum([](PointFeatures point) { return point.curvature(); });
      intensity_change_sum =
          intensity_change_sum + batch.sum([](PointFeatures point) { return point.intensity_change(); });
    }
    TUSSOCK_DEVICE_INLINE void carry() {
      heights.carry();
      intensities.carry();
      curvature_sum = saturate_sum(curvature_sum);
      intensity_change_sum = saturate_sum(intensity_change_sum);
    }
  };
  struct Shared {
    /// Like `StripBuffers::sums`, but `kCellCountSum` also has the sum of the cells' elevations above `kCellCountBits`.
    int sums[kStripRowSumCount][kMaxBandStripRowCount];
    float base_rise_m[kMaxGridColumnCount];  ///< Per sample: the z of the base surface, minus that on the centre line.
  };

  /// Collective.
  static TUSSOCK_DEVICE_INLINE void extract_features(const TerrainGridArgs& args, const Block& block, Shared& shared,
                                                     const Band& band) {
    const StripBuffers& strips = args.buffers.strips;
    const int first_strip_row = band.first_row * args.params.strip_stride;
    const int strip_row_count = band.row_count * args.params.strip_stride;
    for (int i = block.first_lane(); i < strip_row_count; i += block.kLaneStride) {
      for (auto& sums : shared.sums) store(sums + i, Ints(0));
    }
    band.for_each_sample(block, [&](Ints cell, Ints /*first_run*/, int sample) {
      store(shared.base_rise_m + sample - band.first_sample, write_position_features(args, cell, sample));
    });
    block.sync();
    band.for_each_sample(block, [&](Ints /*cell*/, Ints first_run, int sample) {
      write_point_statistics(args, block, shared, first_strip_row,
                             load(shared.base_rise_m + sample - band.first_sample), first_run, sample);
    });
    block.sync();
    for (int i = block.first_lane(); i < strip_row_count; i += block.kLaneStride) {
      const Ints cell_count = load(shared.sums[kCellCountSum] + i) & ((1 << kCellCountBits) - 1);
      const Floats elevation_steps =
          to_float(load(shared.sums[kCellCountSum] + i) >> kCellCountBits) / to_float(max(cell_count, Ints(1)));
      store(strips.elevations_mm + first_strip_row + i,
            select(cell_count > 0, to_int(elevation_steps * (1000 / kZStepsPerM)), Ints(int{kNoElevation})));
      for (int word = 0; word < kStripRowSumCount; ++word) {
        store(strips.sums[word] + first_strip_row + i,
              word == kCellCountSum ? cell_count : load(shared.sums[word] + i));
      }
    }
  }

  /// Writes what depends only on the cells' positions, and returns their `base_rise_m`.
  static TUSSOCK_DEVICE_INLINE Floats write_position_features(const TerrainGridArgs& args, Ints cell, int sample) {
    constexpr float kRangeLevelsPerM = 4;
    const TerrainGridParams& params = args.params;
    const Ints row = divide_floor(cell, params.shape.column_count);
    const Ints column = cell - row * params.shape.column_count;
    const Points center = compute_cell_center(params.shape, params.base, args.ground, row, column);
    store(args.buffers.strips.sample_to_strip_row + sample, row * params.strip_stride + (column >> kStripColumnBits));
    store(get_sample_features(args.buffers.samples, sample) + kSurfaceRange * kTileSampleCount,
          round_to_byte(sqrt(square(center.x) + square(center.y)) * float{kRangeLevelsPerM}));
    return center.z - gather(args.buffers.strips.center_line_z, column);
  }

  /// Also adds the cells to the sums of their strip rows.
  static TUSSOCK_DEVICE_INLINE void write_point_statistics(const TerrainGridArgs& args, const Block& block,
                                                           Shared& shared, int first_strip_row, Floats base_rise_m,
                                                           Ints first_run, int sample) {
    constexpr float kFineGain = 4;  // For values that are mostly a few levels.
    Accumulator totals{LevelStatistics::make_empty(), LevelStatistics::make_empty(), 0, 0, 0};
    const Ints point_count = accumulate_points(args.buffers, first_run, totals);
    const Floats inverse_count = 1.0F / to_float(max(point_count, Ints(1)));
    const Floats inverse_interior_count = 1.0F / to_float(max(totals.interior_count, Ints(1)));
    const Floats height = to_float(totals.heights.sum) * inverse_count;
    const Ints intensity = round_to_byte(to_float(totals.intensities.sum) * inverse_count);
    const Ints roughness =
        round_to_byte(to_float(totals.curvature_sum - totals.interior_count) * inverse_interior_count);

    std::uint8_t* features = get_sample_features(args.buffers.samples, sample);
    const auto set_feature = [&](int feature, Ints value) { store(features + feature * kTileSampleCount, value); };
    set_feature(kSurfacePointCount, min(point_count, Ints(255)));
    set_feature(kSurfaceHeight, round_to_byte(height));
    set_feature(kSurfaceHeightRange, totals.heights.compute_level_range());
    set_feature(kSurfaceHeightDeviation, round_to_byte(totals.heights.compute_scaled_deviation(point_count) *
                                                       inverse_count * square(float{kFineGain})));
    set_feature(kSurfaceIntensity, intensity);
    set_feature(kSurfaceIntensityDeviation, round_to_byte(totals.intensities.compute_scaled_deviation(point_count) *
                                                          inverse_count * float{kFineGain}));
    set_feature(kSurfaceRoughness, roughness);

    const Ints intensity_change =
        round_to_byte(to_float(totals.intensity_change_sum) * inverse_interior_count * float{kFineGain});
    const Ints height_variation = round_to_byte(abs(height - to_float(kBaseHeightLevel)) * float{kFineGain});
    const Floats min_height_m = to_float(totals.heights.min_level - int{kBaseHeightLevel}) * (1 / kHeightLevelsPerM);
    const Ints elevation_steps = quantize_z(base_rise_m + min_height_m);
    const Ints strip_row = load(args.buffers.strips.sample_to_strip_row + sample);
    const auto add_to_strip_row = [&](int index, int first_word, int second_word, int count_word) {
      block.atomic_add(shared.sums[kIntensityAndRoughnessSum][index], first_word);
      block.atomic_add(shared.sums[kIntensityChangeAndHeightVariationSum][index], second_word);
      block.atomic_add(shared.sums[kCellCountSum][index], count_word);
    };
    for_each_lane(point_count > 0, add_to_strip_row, strip_row - first_strip_row, intensity | roughness << 16,
                  intensity_change | height_variation << 16, elevation_steps << kCellCountBits | 1);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
