#include "report/frame_loop.h"

#include <array>
#include <future>
#include <new>
#include <utility>

#include "report/progress.h"
#include "report/status_warnings.h"
#include "tussock/error.h"

namespace tussock::report {

FrameErrors for_each_frame(const io::Sequence& sequence, const std::string& activity, ReadMode read_mode,
                           const FrameCallback& callback) {
  const std::vector<io::FrameFiles>& files = sequence.frames;
  FrameErrors errors;
  const auto catch_frame_error = [&](std::size_t index, const auto& operation) {
    try {
      operation();
    } catch (const Error& error) {
      errors[index] = print_failure(files[index], error.what());
    } catch (const std::bad_alloc&) {
      errors[index] = print_failure(files[index], "there is not enough memory to process this frame");
    }
  };

  // Decoding an image can take longer than labelling its frame, so several frames are read in parallel.
  constexpr std::size_t kPrefetchCount = 3;
  // The ring buffer also holds the frame being processed and the frame whose outputs are being written.
  std::array<io::FrameData, kPrefetchCount + 2> frames;
  std::array<std::future<void>, kPrefetchCount> pending_reads;
  const auto start_read = [&](std::size_t index) {
    if (index >= files.size()) return std::future<void>{};
    return std::async(read_mode == ReadMode::kPrefetch ? std::launch::async : std::launch::deferred,
                      [&, index] { io::read_frame(files[index], sequence.cameras, frames[index % frames.size()]); });
  };
  for (std::size_t index = 0; index < kPrefetchCount; ++index) pending_reads[index] = start_read(index);
  std::future<void> pending_write;
  StatusWarnings warnings;
  Progress progress(activity, files.size());
  for (std::size_t index = 0; index < files.size(); ++index) {
    std::future<void> current_read =
        std::exchange(pending_reads[index % kPrefetchCount], start_read(index + kPrefetchCount));
    FrameOutcome outcome;
    catch_frame_error(index, [&] {
      current_read.get();
      outcome = callback(index, frames[index % frames.size()]);
    });
    if (pending_write.valid()) catch_frame_error(index - 1, [&] { pending_write.get(); });
    warnings.record_frame(files[index], outcome.status, outcome.cameras, outcome.map_status);
    if (outcome.write_outputs) pending_write = std::async(std::launch::async, std::move(outcome.write_outputs));
    progress.advance();
  }
  if (pending_write.valid()) catch_frame_error(files.size() - 1, [&] { pending_write.get(); });
  warnings.print_counts();
  return errors;
}

}  // namespace tussock::report
