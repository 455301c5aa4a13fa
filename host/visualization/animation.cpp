#include "visualization/animation.h"

#include <gif_lib.h>

#include <array>
#include <string_view>
#include <vector>

namespace tussock::visualization {
namespace {

/// giflib's output callback. `PendingFile` records a write error and throws it later, outside giflib's C code.
int append_to_file(GifFileType* gif, const GifByteType* bytes, int size) {
  static_cast<io::PendingFile*>(gif->UserData)
      ->append({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)});
  return size;
}

void close_gif(GifFileType* gif) { EGifCloseFile(gif, nullptr); }

}  // namespace

Animation::Animation(const std::filesystem::path& path, int frame_period_ms)
    : file_(path), frame_period_ms_(frame_period_ms), gif_(nullptr, close_gif) {}

void Animation::check_status(int status) const {
  if (status == GIF_ERROR) throw io::make_file_error(file_.path(), "cannot encode the animation");
}

void Animation::write_header(int width, int height) {
  gif_.reset(EGifOpen(&file_, append_to_file, nullptr));
  check_status(gif_ ? GIF_OK : GIF_ERROR);
  EGifSetGifVersion(gif_.get(), true);

  constexpr int kBitsPerPixel = 8;
  std::vector<GifColorType> colors;
  for (const Rgb& color : make_palette()) colors.push_back({color[0], color[1], color[2]});
  const ColorMapObject color_map{static_cast<int>(colors.size()), kBitsPerPixel, false, colors.data()};
  check_status(EGifPutScreenDesc(gif_.get(), width, height, kBitsPerPixel, kBackgroundColor, &color_map));

  constexpr std::string_view kLoopExtension = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kInfiniteLoopBlock{1, 0, 0};
  check_status(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
  check_status(EGifPutExtensionBlock(gif_.get(), kLoopExtension.size(), kLoopExtension.data()));
  check_status(EGifPutExtensionBlock(gif_.get(), kInfiniteLoopBlock.size(), kInfiniteLoopBlock.data()));
  check_status(EGifPutExtensionTrailer(gif_.get()));
}

void Animation::add_frame(const Canvas& frame) {
  if (!gif_) write_header(frame.width(), frame.height());
  if (frame.width() != gif_->SWidth || frame.height() != gif_->SHeight) {
    throw io::make_file_error(file_.path(), "all frames of an animation must have the same size");
  }
  const GraphicsControlBlock timing{DISPOSE_DO_NOT, false, frame_period_ms_ / 10, NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> encoded{};
  EGifGCBToExtension(&timing, encoded.data());
  check_status(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, encoded.size(), encoded.data()));

  check_status(EGifPutImageDesc(gif_.get(), 0, 0, frame.width(), frame.height(), false, nullptr));
  std::vector<PaletteIndex> pixels = frame.pixels();  // giflib modifies its input.
  check_status(EGifPutLine(gif_.get(), pixels.data(), static_cast<int>(pixels.size())));
}

void Animation::finish() {
  if (!gif_) return;
  gif_.reset();
  file_.commit();
}

}  // namespace tussock::visualization
