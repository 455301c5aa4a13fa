/// @file
/// Images from `cv::cuda::GpuMat`, and results as `GpuMat`. Also link OpenCV's cudaimgproc, where it has one.
#pragma once

#include <cstdint>
#include <opencv2/core/cuda.hpp>
#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>
#endif

#include "tussock/adapters/opencv.h"
#include "tussock/pipeline.h"

namespace tussock {

/// Whether this build of OpenCV converts `format` on the device. Its cudaimgproc has no YUV 4:2:2 or 4:2:0.
constexpr bool converts_on_device([[maybe_unused]] RawFormat format) {
#ifdef HAVE_OPENCV_CUDAIMGPROC
  return format <= RawFormat::kYuv444;
#else
  return false;
#endif
}

/// Holds a converted image. Keep one for each camera.
struct GpuImageBuffer {
  cv::cuda::GpuMat device_raw;
  cv::cuda::GpuMat device_bgr;
  cv::Mat host_raw;
  cv::Mat host_bgr;
};

/// Returns options that queue a frame on `stream`, after the work that produces its images.
inline SubmitOptions on_stream(const cv::cuda::Stream& stream, Memory results = Memory::kHost) {
  // In OpenCV, null is the default stream. In `SubmitOptions` it is the pipeline's stream, which would not wait for it.
  auto* const legacy = reinterpret_cast<CudaStream>(0x1);  // cudaStreamLegacy
  return {stream.cudaPtr() != nullptr ? static_cast<CudaStream>(stream.cudaPtr()) : legacy, results};
}

/// Returns a view, without copying, of an 8-bit matrix or region. An empty matrix yields a missing image.
inline ImageView image_view(const cv::cuda::GpuMat& image, PixelFormat format) {
  return detail::make_matrix_view(image, format, Memory::kDevice);
}

/// Returns a view in OpenCV's default format for the channel count: grey, BGR or BGRA.
inline ImageView image_view(const cv::cuda::GpuMat& image) {
  return image_view(image, detail::get_default_format(image));
}

/// Converts `raw` into `buffer`, and returns a view of that. Submit the frame with `on_stream(stream)`.
///
/// Where `converts_on_device(format)`, the work is only queued. Otherwise this waits for the stream, and converts on
/// the CPU. A failed CUDA call within OpenCV throws `cv::Exception`.
inline ImageView image_view(const cv::cuda::GpuMat& raw, RawFormat format, GpuImageBuffer& buffer,
                            cv::cuda::Stream& stream) {
  if (raw.empty()) return {};
  [[maybe_unused]] const int code = detail::get_checked_conversion(raw, format).code;
#ifdef HAVE_OPENCV_CUDAIMGPROC
  if (converts_on_device(format)) {
    // The Bayer kernel reads four bytes at a time, and a misaligned read would invalidate the CUDA context.
    const bool is_aligned = (reinterpret_cast<std::uintptr_t>(raw.data) | raw.step) % 4 == 0;
    if (!is_aligned) raw.copyTo(buffer.device_raw, stream);
    cv::cuda::cvtColor(is_aligned ? raw : buffer.device_raw, buffer.device_bgr, code, 3, stream);
    return image_view(buffer.device_bgr);
  }
#endif
  raw.download(buffer.host_raw, stream);
  stream.waitForCompletion();
  return image_view(buffer.host_raw, format, buffer.host_bgr);
}

/// Like `mat_view()`, for results in device memory.
template <class T, class Owner>
cv::cuda::GpuMat gpu_mat_view(const ResultArrays& result, Span<T> Owner::* member) {
  detail::check_result_memory(Memory::kDevice, result);
  return detail::wrap_result_array<cv::cuda::GpuMat>(result, member);
}

/// @cond
// A view of a temporary would dangle, and so would a queued conversion.
ImageView image_view(const cv::cuda::GpuMat&&) = delete;
ImageView image_view(const cv::cuda::GpuMat&&, PixelFormat) = delete;
ImageView image_view(const cv::cuda::GpuMat&&, RawFormat, GpuImageBuffer&, cv::cuda::Stream&) = delete;
SubmitOptions on_stream(const cv::cuda::Stream&&, Memory = Memory::kHost) = delete;
/// @endcond

}  // namespace tussock
