#include <algorithm>
#include <cstddef>
#include <memory>
#include <ranges>
#include <utility>

#include "io/sequence.h"
#include "workloads.h"

namespace tussock::bench {
namespace {

Workload make_sequence_workload(const std::string& name, const io::Sequence& sequence) {
  static constexpr std::size_t kMaxFrameCount = 6;
  const auto get_frames = [sequence, cache = std::make_shared<std::vector<io::FrameData>>()] {
    if (cache->empty()) {
      // The cache is assigned last, so that it stays empty if a file is corrupt.
      std::vector<io::FrameData> frames(std::min(sequence.frames.size(), kMaxFrameCount));
      for (std::size_t i = 0; i < frames.size(); ++i) io::read_frame(sequence.frames[i], sequence.cameras, frames[i]);
      *cache = std::move(frames);
    }
    return *cache | std::views::transform(&io::FrameData::view) | std::ranges::to<std::vector>();
  };
  return {.name = name, .get_frames = get_frames, .cameras = sequence.cameras};
}

}  // namespace

std::vector<Workload> make_sequence_workloads(const std::string& name, const std::filesystem::path& directory) {
  std::vector<Workload> workloads{make_sequence_workload(name, io::list_sequence(directory / "velodyne"))};
  io::Sequence sequence = io::list_sequence(directory);
  io::drop_image_only_frames(sequence);
  if (!sequence.cameras.empty()) workloads.push_back(make_sequence_workload(name + "_camera", sequence));
  return workloads;
}

}  // namespace tussock::bench
