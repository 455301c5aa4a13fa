#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tussock/config.h"

namespace tussock {

/// One member of a `Config` by name, for code that reads, writes or checks configurations.
struct Setting {
  /// A fixed number of floats.
  struct Array {
    float* data;
    int size;
  };
  using Value = std::variant<bool*, int*, float*, std::optional<int>*, std::optional<float>*, std::vector<float>*,
                             Array, Backend*, Method*, GridBase*, Smoothing*>;

  std::string key;      ///< The path to the member, such as "edges.roughness_m".
  Value value;          ///< Points into the `Config`.
  double min_value;     ///< Inclusive lower bound of a number, or of each number in a list.
  double max_value;     ///< Inclusive upper bound.
  const char* meaning;  ///< Help text that states the quantity and its unit.
};

/// Returns every setting of `config` except cameras and models, ordered by section.
std::vector<Setting> list_settings(Config& config);

/// The names that files and the command line use, in the order of the enumerators.
inline constexpr std::array<const char*, 3> kBackendNames{"auto", "cpu", "cuda"};
inline constexpr std::array<const char*, 3> kMethodNames{"learned", "paper", "scatter"};
inline constexpr std::array<const char*, 2> kGridBaseNames{"ground_surface", "plane"};
inline constexpr std::array<const char*, 3> kSmoothingNames{"crf", "mrf", "none"};

/// Returns the names of all enumerators of the argument's type.
constexpr const auto& get_choice_names(Backend /*choice*/) { return kBackendNames; }
constexpr const auto& get_choice_names(Method /*choice*/) { return kMethodNames; }
constexpr const auto& get_choice_names(GridBase /*choice*/) { return kGridBaseNames; }
constexpr const auto& get_choice_names(Smoothing /*choice*/) { return kSmoothingNames; }

}  // namespace tussock
