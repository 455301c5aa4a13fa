// Groups SemanticKITTI's class ids into the classes that obstacle training and evaluation distinguish.
#pragma once

#include <cstdint>

namespace tussock::eval {

/// `kCurved` is trunks and poles. `kBulky` is every solid class other than those and people.
enum class TruthClass : std::uint8_t { kUnlabelled, kGround, kFoliage, kBulky, kCurved, kPerson };

/// The id of vegetation that includes trunks and branches, which only a `LabelMap` assigns. Its class is `kFoliage`,
/// although some of its points are solid.
inline constexpr std::uint32_t kMixedVegetationId = 65070;

constexpr TruthClass get_truth_class(std::uint32_t id) {
  if (id <= 1) return TruthClass::kUnlabelled;
  if (id == 40 || id == 44 || id == 48 || id == 49 || id == 60 || id == 72) return TruthClass::kGround;
  if (id == 70 || id == kMixedVegetationId) return TruthClass::kFoliage;
  if (id == 71 || id == 80) return TruthClass::kCurved;
  return (id >= 30 && id <= 32) || (id >= 253 && id <= 255) ? TruthClass::kPerson : TruthClass::kBulky;
}

constexpr bool is_solid(TruthClass truth) { return truth >= TruthClass::kBulky; }
constexpr bool is_slender(TruthClass truth) { return truth >= TruthClass::kCurved; }
constexpr bool is_foliage_or_solid(TruthClass truth) { return truth >= TruthClass::kFoliage; }

inline constexpr std::uint32_t kRoadId = 40;

/// People count whether or not they are labelled as moving, because most data sets do not make that distinction.
constexpr bool is_moving_or_person(std::uint32_t id) {
  return (id >= 252 && id <= 259) || get_truth_class(id) == TruthClass::kPerson;
}

/// Every unknown id maps to a solid class, so only these ids indicate that labels follow SemanticKITTI's numbering.
constexpr bool is_ground_or_foliage(std::uint32_t id) {
  return get_truth_class(id) == TruthClass::kGround || get_truth_class(id) == TruthClass::kFoliage;
}

}  // namespace tussock::eval
