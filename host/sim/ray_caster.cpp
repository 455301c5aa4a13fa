#include "sim/ray_caster.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "sim/noise.h"
#include "sim/random.h"

namespace tussock::sim {
namespace {

constexpr int kSectorCount = 1024;
constexpr double kMaxRoughnessSigmas = 3.5;  // The bound of RandomGenerator::normal().

/// Returns a pseudo-angle: an index that increases with azimuth, computed without trigonometry. Opposite directions
/// differ by `kSectorCount / 2`.
int compute_sector(Vec2 direction) {
  const double l1_norm = std::abs(direction.x) + std::abs(direction.y);
  const double pseudo_cosine = l1_norm > 0 ? direction.x / l1_norm : 1;
  const double quadrants = direction.y >= 0 ? 1 - pseudo_cosine : 3 + pseudo_cosine;
  return static_cast<int>(quadrants * kSectorCount / 4) % kSectorCount;
}

/// An inclusive range of sector indices, which are taken modulo `kSectorCount`.
struct SectorSpan {
  int first = 0;
  int last = kSectorCount - 1;
};

/// Returns the sectors that `box` covers. The origin must be outside the box.
SectorSpan compute_sector_span(const Box& box) {
  const int center_sector = compute_sector(xy(box.center));
  SectorSpan span{center_sector, center_sector};
  for (const Vec2 sign : {Vec2{1, 1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{-1, -1}}) {
    const Vec2 corner =
        xy(box.center) + rotate_2d({sign.x * box.half_size_m.x, sign.y * box.half_size_m.y}, box.heading);
    const int sector = center_sector + (compute_sector(corner) - center_sector + kSectorCount * 3 / 2) % kSectorCount -
                       kSectorCount / 2;
    span = {std::min(span.first, sector), std::max(span.last, sector)};
  }
  return span;
}

double compute_elevation_sine(double height_m, double distance_m) {
  return height_m == 0 ? 0 : height_m / length(Vec2{height_m, distance_m});
}

RandomGenerator make_cell_generator(ObjectId object_id, Vec3 position, double cells_per_m, double layers_per_m) {
  return {object_id, floor_to_int64(position.x * cells_per_m), floor_to_int64(position.y * cells_per_m),
          floor_to_int64(position.z * layers_per_m)};
}

/// Returns the range of the first leaf in `interval`, or `interval.exit_m` if there is none. Leaves are random cells of
/// a lattice in the world frame, so neighbouring beams hit the same leaf. Their density varies on a coarser lattice,
/// which forms clusters with gaps between them.
double find_first_leaf_m(const Part& part, const Ray& ray, RayInterval interval) {
  constexpr double kMaxDensity = 2;  // Relative to the mean.
  const Leaves& leaves = part.leaves;
  const double clusters_per_m = 1 / leaves.cluster_size_m;
  const double cells_per_m = 1 / leaves.width_m;
  const double layers_per_m = 1 / leaves.height_m;
  for (int step = 0;; ++step) {
    const double range_m = interval.enter_m + (step + 0.5) * leaves.width_m;
    if (range_m >= interval.exit_m) return interval.exit_m;
    const Vec3 position = ray.get_point(range_m);
    RandomGenerator rng = make_cell_generator(part.object_id, position, cells_per_m, layers_per_m);
    const double threshold = rng.uniform();
    // Most cells are empty at any density, which avoids hashing their cluster.
    if (threshold >= kMaxDensity * leaves.hits_per_m * leaves.width_m) continue;
    const double density =
        kMaxDensity * make_cell_generator(~part.object_id, position, clusters_per_m, clusters_per_m).uniform();
    if (threshold < density * leaves.hits_per_m * leaves.width_m) {
      return range_m + rng.uniform(-0.5, 0.5) * leaves.width_m;
    }
  }
}

/// Returns how far the surface of `part` recedes at `position`, from two octaves of noise.
double compute_undulation_m(const Part& part, Vec3 position) {
  const Vec3 lattice_position = (1 / part.surface.undulation_size_m) * position;
  const std::uint64_t seed = std::uint64_t{part.object_id} << 32;
  return part.surface.undulation_m * (0.5 + 0.35 * sample_value_noise_3d(seed, lattice_position) +
                                      0.15 * sample_value_noise_3d(~seed, 2.7 * lattice_position));
}

bool is_transmitted(const Part& part, Vec3 position) {
  constexpr double kCellsPerM = 1 / 0.015;
  return part.surface.transmittance > 0 &&
         make_cell_generator(~part.object_id, position, kCellsPerM, kCellsPerM).bernoulli(part.surface.transmittance);
}

/// Returns the range at which `ray` hits `part`, or a value of at least `max_range_m` if there is no nearer hit.
double intersect_part(const Part& part, const Ray& ray, double max_range_m) {
  constexpr double kRoughnessCellsPerM = 1 / 0.04;
  const RayInterval line_interval = intersect(part.shape, ray);
  RayInterval interval{std::max(line_interval.enter_m, 0.0), std::min(line_interval.exit_m, max_range_m)};
  if (interval.empty() || is_transmitted(part, ray.get_point(interval.enter_m))) return max_range_m;
  if (part.surface.undulation_m > 0) interval.enter_m += compute_undulation_m(part, ray.get_point(interval.enter_m));
  if (part.leaves.hits_per_m > 0) {
    const double range_m = find_first_leaf_m(part, ray, interval);
    return range_m < interval.exit_m ? range_m : max_range_m;
  }
  RandomGenerator rng =
      make_cell_generator(part.object_id, ray.get_point(interval.enter_m), kRoughnessCellsPerM, kRoughnessCellsPerM);
  return interval.enter_m + part.roughness_m * rng.normal();
}

Hit intersect_ground(const Ground& ground, const Ray& ray, double max_range_m) {
  constexpr double kTurfCellsPerM = 1 / 0.04;
  constexpr double kMinDescentRate = 0.05;  // Limits the path length of a grazing ray in the turf.
  const double range_m = ground.intersect(ray, max_range_m);
  if (range_m >= max_range_m) return {max_range_m};
  const Vec3 position = ray.get_point(range_m);
  const ClassId class_id = ground.get_class_id(xy(position));
  if (class_id != ClassId::kTerrain) return {range_m, class_id};
  const double fraction = make_cell_generator(0, position, kTurfCellsPerM, 0).uniform();
  const double turf_height_m = ground.turf_height_m * fraction * fraction * fraction;  // The cube biases heights to 0.
  return {std::max(0.0, range_m - turf_height_m / std::max(-ray.direction.z, kMinDescentRate)), class_id};
}

}  // namespace

RayCaster::RayCaster(const Scene& scene, Vec3 origin, double max_range_m, double max_shift_m)
    : ground_(scene.ground), origin_(origin), max_range_m_(max_range_m), sectors_(kSectorCount) {
  for (const Part& part : scene.parts) {
    Box box = compute_bounding_box(part.shape);
    box.center = box.center - origin;
    box.half_size_m = box.half_size_m + max_shift_m * Vec3{1, 1, 1};
    const Vec2 local = rotate_2d(xy(box.center), {box.heading.x, -box.heading.y});
    const Vec2 offset{std::abs(local.x), std::abs(local.y)};
    const Vec2 outside = offset - xy(box.half_size_m);
    const double min_distance_m = length(Vec2{std::max(outside.x, 0.0), std::max(outside.y, 0.0)});
    const double max_distance_m = length(offset + xy(box.half_size_m));
    if (min_distance_m > max_range_m) continue;

    const double bottom_m = box.center.z - box.half_size_m.z;
    const double top_m = box.center.z + box.half_size_m.z;
    const Candidate candidate{&part, min_distance_m - kMaxRoughnessSigmas * part.roughness_m,
                              compute_elevation_sine(bottom_m, bottom_m < 0 ? min_distance_m : max_distance_m),
                              compute_elevation_sine(top_m, top_m > 0 ? min_distance_m : max_distance_m)};
    const SectorSpan span = min_distance_m > 0.1 ? compute_sector_span(box) : SectorSpan{};
    for (int sector = span.first; sector <= span.last; ++sector) {
      sectors_[(sector + kSectorCount) % kSectorCount].push_back(candidate);
    }
  }
  for (std::vector<Candidate>& sector : sectors_) {
    std::ranges::stable_sort(sector, {}, &Candidate::min_range_m);
  }
}

[[gnu::flatten]] Hit RayCaster::cast_ray(Vec3 direction, Vec3 shift_m) const {
  const Ray ray{origin_ + shift_m, direction};
  return intersect_parts(ray, intersect_ground(ground_, ray, max_range_m_));
}

Hit RayCaster::cast_ray_at_parts(Vec3 direction, Vec3 shift_m, double max_range_m) const {
  return intersect_parts({origin_ + shift_m, direction}, {max_range_m});
}

[[gnu::flatten]] Hit RayCaster::intersect_parts(const Ray& ray, Hit hit) const {
  const Vec3 direction = ray.direction;
  for (const Candidate& candidate : sectors_[compute_sector(xy(direction))]) {
    if (candidate.min_range_m >= hit.range_m) break;
    if (direction.z < candidate.min_elevation_sine || direction.z > candidate.max_elevation_sine) continue;
    const double range_m = intersect_part(*candidate.part, ray, hit.range_m);
    if (range_m < hit.range_m) hit = {range_m, candidate.part->class_id, candidate.part->object_id, candidate.part};
  }
  return hit;
}

}  // namespace tussock::sim
