// Lists each cell's neighbours, merges their moments, and writes the `ShapeFeature` values.
#if defined(TUSSOCK_OBSTACLES_SHAPE_DESCRIBE_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_SHAPE_DESCRIBE_CELLS_INL_H
#undef TUSSOCK_OBSTACLES_SHAPE_DESCRIBE_CELLS_INL_H
#else
#define TUSSOCK_OBSTACLES_SHAPE_DESCRIBE_CELLS_INL_H
#endif

#include <cstddef>
#include <cstdint>

#include "kernels/common/forest-inl.h"
#include "kernels/obstacles/shape/accumulate_moments-inl.h"
#include "kernels/obstacles/shape/covariance_features-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::shape {

/// Writes the moments about the seed to a column of a tile, where floats are precise enough for them.
TUSSOCK_DEVICE_INLINE void write_centered_moments(const VoxelMoments& moments, const CellSeed& seed, float* column) {
  const auto write = [&](int moment, std::int64_t value) {
    column[moment * kTileSampleCount] = static_cast<float>(value);
  };
  const std::int64_t center[] = {quantize_coordinate(seed.x), quantize_coordinate(seed.y), quantize_coordinate(seed.z)};
  std::int64_t centered[3];
  write(Moment::kPointCount, moments.sums[Moment::kPointCount]);
  TUSSOCK_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    centered[axis] = moments.sums[Moment::kX + axis] - moments.sums[Moment::kPointCount] * center[axis];
    write(Moment::kX + axis, centered[axis]);
  }
  const auto write_product = [&](int moment, int first_axis, int second_axis) {
    write(moment, moments.sums[moment] - center[first_axis] * centered[second_axis] -
                      center[second_axis] * moments.sums[Moment::kX + first_axis]);
  };
  write_product(Moment::kXX, 0, 0);
  write_product(Moment::kYY, 1, 1);
  write_product(Moment::kZZ, 2, 2);
  write_product(Moment::kXY, 0, 1);
  write_product(Moment::kXZ, 0, 2);
  write_product(Moment::kYZ, 1, 2);
}

TUSSOCK_DEVICE_INLINE int get_group_begin(const NeighborList& list, int group) {
  return group > 0 ? list.group_ends[group - 1] : 0;
}

/// Builds a `NeighborList` without branches, which a CPU could not predict.
class NeighborCollector {
 public:
  TUSSOCK_DEVICE_INLINE NeighborCollector(const CellView& cells, int voxel, NeighborList& list)
      : column_(cells.lattice + (voxel & -kLatticeLayerCount)),
        row_stride_(cells.params.voxels_per_side * kLatticeLayerCount),
        layer_(voxel & (kLatticeLayerCount - 1)),
        list_(list) {}

  TUSSOCK_DEVICE_INLINE void add_square(int dz) {
    TUSSOCK_UNROLL
    for (int position = 0; position < 9; ++position) {
      if (dz != 0 || position != 4) add(position % 3 - 1, position / 3 - 1, dz);
    }
  }

  TUSSOCK_DEVICE_INLINE void add_column(int direction) {
    TUSSOCK_UNROLL
    for (int distance = 2; distance <= 4; ++distance) add(0, 0, direction * distance);
  }

  TUSSOCK_DEVICE_INLINE void add_circle() {
    TUSSOCK_UNROLL
    for (int step = -1; step <= 2; ++step) {
      const int radius = step == 2 ? 2 : kMaxNeighborDistance;
      add(radius, step, 0);
      add(-step, radius, 0);
      add(-radius, -step, 0);
      add(step, -radius, 0);
    }
  }

  TUSSOCK_DEVICE_INLINE void end_group(int group) { list_.group_ends[group] = static_cast<std::uint8_t>(size_); }
  TUSSOCK_DEVICE_INLINE int size() const { return size_; }

 private:
  TUSSOCK_DEVICE_INLINE void add(int dx, int dy, int dz) {
    const int entry = column_[dy * row_stride_ + dx * kLatticeLayerCount + ((layer_ + dz) & (kLatticeLayerCount - 1))];
    list_.seeds[size_] = entry - 1;
    size_ += entry != 0 ? 1 : 0;
  }

  const int* column_;
  std::ptrdiff_t row_stride_;
  int layer_;
  NeighborList& list_;
  int size_ = 0;
};

struct DescribeCellsKernel : SeedKernelBase<kTileSampleCount> {
  static constexpr int kThreadCount = Policy::kFeatureThreadCount;
  enum Scale { kVoxel, kLayer, kCube, kScaleCount };
  struct Shared {
    float moments[kScaleCount][Moment::kCount * kTileSampleCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const ShapeArgs& args, const Block& block, Shared& shared, int tile) {
    const int first = tile * kTileSampleCount;
    const int seed_count = min(kTileSampleCount, get_seed_count(args.cells) - first);
    for (int i = block.thread_index(); i < kTileSampleCount; i += block.kThreadCount) {
      if (i < seed_count) {
        visit_neighbors(args, first + i, shared, i);
      } else {
        for (float* moments : shared.moments) write_centered_moments({}, {}, moments + i);
      }
    }
    for (int i = block.first_lane(); i < seed_count; i += block.kLaneStride) write_features(args, shared, first, i);
  }

  /// Writes the seed's `NeighborList`, its neighbour counts, and the moments of each `Scale` to `column` of `shared`.
  static TUSSOCK_DEVICE_INLINE void visit_neighbors(const ShapeArgs& args, int seed, Shared& shared, int column) {
    NeighborList& list = args.buffers.neighbors[seed];
    NeighborCollector collector(args.cells, args.cells.seeds[seed].voxel, list);
    int square_ends[3];
    TUSSOCK_UNROLL
    for (int dz = -1; dz <= 1; ++dz) {
      collector.add_square(dz);
      square_ends[NeighborGroup::kBeside + dz] = collector.size();
      if (dz != 0) collector.add_column(dz);
      collector.end_group(NeighborGroup::kBeside + dz);
    }
    collector.add_circle();
    collector.end_group(NeighborGroup::kDistant);

    std::uint8_t* samples = get_sample_features(args.buffers.samples, seed);
    for (int group = 0; group < NeighborGroup::kCount; ++group) {
      const int count = list.group_ends[group] - get_group_begin(list, group);
      samples[(ShapeFeature::kNeighborCounts + group) * kTileSampleCount] = static_cast<std::uint8_t>(15 * count);
    }

    VoxelMoments total = args.buffers.moments[seed];
    const auto add_square = [&](int group) {
      for (int i = get_group_begin(list, group); i < square_ends[group]; ++i) {
        TUSSOCK_UNROLL
        for (int moment = 0; moment < Moment::kCount; ++moment)
          total.sums[moment] += args.buffers.moments[list.seeds[i]].sums[moment];
      }
    };
    const CellSeed& center = args.cells.seeds[seed];
    write_centered_moments(total, center, shared.moments[kVoxel] + column);
    add_square(NeighborGroup::kBeside);
    write_centered_moments(total, center, shared.moments[kLayer] + column);
    add_square(NeighborGroup::kBelow);
    add_square(NeighborGroup::kAbove);
    write_centered_moments(total, center, shared.moments[kCube] + column);
  }

  static TUSSOCK_DEVICE_INLINE void write_features(const ShapeArgs& args, const Shared& shared, int first, int column) {
    const Ints index = get_seed_indices(*args.cells.counters, first + column);
    const Points seed = gather_seed_positions(args.cells, index);
    const Floats squared_range = dot(seed, seed);
    const Floats to_unit = 1.0F / sqrt(squared_range);
    const Points beam{seed.x * to_unit, seed.y * to_unit, seed.z * to_unit};

    std::uint8_t* samples = get_sample_features(args.buffers.samples, first + column);
    // The moments are about the rounded seed.
    const auto round_to_step = [](Floats value_m) {
      return to_float(quantize_coordinate(value_m)) * (1 / kMomentStepsPerM);
    };
    const Points from_center = Points{round_to_step(seed.x), round_to_step(seed.y), round_to_step(seed.z)} -
                               compute_voxels(args.cells.params, seed).center;
    const auto write_scale = [&](Scale scale, int first_feature) {
      return write_covariance_features(shared.moments[scale] + column, from_center, beam,
                                       samples + first_feature * kTileSampleCount);
    };
    const Floats above_seed_m = write_scale(kVoxel, ShapeFeature::kVoxel);
    write_scale(kLayer, ShapeFeature::kLayer);
    write_scale(kCube, ShapeFeature::kCube);

    const Floats height_m = gather_seed_heights_m(args.cells, index) + above_seed_m;
    write_feature(samples, ShapeFeature::kHeight, height_m * 80.0F);
    const LocalFeatureView& local_features = args.local_features;
    const Floats pixel_area_mm2 =
        squared_range * (1e6F * local_features.radians_per_column * local_features.radians_per_row);
    write_feature(samples, ShapeFeature::kPixelArea, log2_approx(max(pixel_area_mm2, 1.0F)) * 13.0F);
    write_feature(samples, ShapeFeature::kRangeNoise, to_float(args.noise.counters->feature));
    write_feature(samples, ShapeFeature::kIsGrid, local_features.is_grid ? 255.0F : 0.0F);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::shape
TUSSOCK_END_TARGET

#endif
