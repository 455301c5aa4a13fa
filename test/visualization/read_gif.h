#pragma once

#include <gif_lib.h>

#include <cstddef>
#include <vector>

#include <gtest/gtest.h>

#include "visualization/palette.h"

namespace tussock::test {

/// Returns the pixels of each frame, or no frames if the file cannot be opened.
inline std::vector<std::vector<visualization::PaletteIndex>> read_gif_frames(const char* path) {
  std::vector<std::vector<visualization::PaletteIndex>> frames;
  GifFileType* gif = DGifOpenFileName(path, nullptr);
  if (gif == nullptr) return frames;
  EXPECT_EQ(DGifSlurp(gif), GIF_OK);
  for (int i = 0; i < gif->ImageCount; ++i) {
    const GifByteType* pixels = gif->SavedImages[i].RasterBits;
    frames.emplace_back(pixels, pixels + static_cast<std::size_t>(gif->SWidth) * gif->SHeight);
  }
  DGifCloseFile(gif, nullptr);
  return frames;
}

}  // namespace tussock::test
