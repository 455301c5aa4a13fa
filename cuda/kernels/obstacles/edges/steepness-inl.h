// The steepness of a pixel, from its facets and its vertical edges (Morris 2016, section 4.4).
#if defined(TUSSOCK_OBSTACLES_EDGES_STEEPNESS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_EDGES_STEEPNESS_INL_H
#undef TUSSOCK_OBSTACLES_EDGES_STEEPNESS_INL_H
#else
#define TUSSOCK_OBSTACLES_EDGES_STEEPNESS_INL_H
#endif

#include "kernels/common/math-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::edges {

/// The four extended edges of a pixel. A missing edge is zero.
struct EdgeVectors {
  Points left, right, up, down;
};

struct Steepness {
  Floats squared_sine;  ///< Of the min angle between a normal and the horizontal plane.
  Points normal;        ///< Of the steepest facet.
};

/// A vector with a smaller squared length has no direction. Facets with short or parallel edges have such a normal.
constexpr float kMinSquaredLength = 1e-14F;

TUSSOCK_DEVICE_INLINE void add_facet(Steepness& steepest, const Points& first_edge, const Points& second_edge) {
  const Points normal = cross(first_edge, second_edge);
  const Floats squared_length = dot(normal, normal);
  const Floats squared_sine = square(normal.z) / max(squared_length, kMinSquaredLength);
  const Mask is_steeper = squared_length > kMinSquaredLength && squared_sine <= steepest.squared_sine;
  steepest.squared_sine = select(is_steeper, squared_sine, steepest.squared_sine);
  steepest.normal = select(is_steeper, normal, steepest.normal);
}

/// An edge's angle to the vertical equals its normal's angle to the horizontal. A thin pole has no facets, so this is
/// its only source of steepness.
TUSSOCK_DEVICE_INLINE void add_vertical_edge(Steepness& steepest, const Points& edge) {
  const Floats squared_length = dot(edge, edge);
  const Floats squared_sine = (square(edge.x) + square(edge.y)) / max(squared_length, kMinSquaredLength);
  steepest.squared_sine =
      select(squared_length > kMinSquaredLength, min(squared_sine, steepest.squared_sine), steepest.squared_sine);
}

TUSSOCK_DEVICE_INLINE Steepness compute_steepness(const EdgeVectors& edges) {
  Steepness steepest{1.0F, {0.0F, 0.0F, 0.0F}};
  add_facet(steepest, edges.left, edges.up);
  add_facet(steepest, edges.up, edges.right);
  add_facet(steepest, edges.right, edges.down);
  add_facet(steepest, edges.down, edges.left);
  add_vertical_edge(steepest, edges.up);
  add_vertical_edge(steepest, edges.down);
  return steepest;
}

}  // namespace tussock::TUSSOCK_TARGET::edges
TUSSOCK_END_TARGET

#endif
