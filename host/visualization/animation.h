#pragma once

#include <filesystem>
#include <memory>

#include "io/file.h"
#include "visualization/canvas.h"

struct GifFileType;

namespace tussock::visualization {

/// A looping GIF that is written incrementally, so that memory use does not grow with the frame count.
/// `finish()` commits the file. Every failure throws an `Error` whose message starts with the path.
class Animation {
 public:
  explicit Animation(const std::filesystem::path& path, int frame_period_ms = 100);

  /// Every frame must have the size of the first.
  void add_frame(const Canvas& frame);
  /// Must be called at most once. It writes no file if no frame was added.
  void finish();

 private:
  void write_header(int width, int height);
  void check_status(int status) const;

  io::PendingFile file_;
  int frame_period_ms_;
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_;
};

}  // namespace tussock::visualization
