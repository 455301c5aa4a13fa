// Selects what the kernel headers (*-inl.h) are compiled for, and defines the macros that they use.
//
//   gpu     under nvcc, or with TUSSOCK_TARGET_GPU (the emulator). A lane is a thread.
//   scalar  after "kernels/common/scalar_target.h". It has one lane and no blocks, for host code that shares a formula.
//   N_AVX2, N_NEON, ...  otherwise. Highway compiles a stage once per instruction set.
//
// Kernel headers declare everything in `tussock::TUSSOCK_TARGET`, and have Highway's toggle guard, which admits them
// once per instruction set.
#pragma once

#if defined(__CUDACC__) && !defined(TUSSOCK_TARGET_GPU)
#define TUSSOCK_TARGET_GPU
#endif

#if defined(TUSSOCK_TARGET_GPU)
#define TUSSOCK_TARGET gpu
#define TUSSOCK_DEVICE_INLINE __device__ __forceinline__
#elif defined(TUSSOCK_TARGET_SCALAR)
#define TUSSOCK_TARGET scalar
#define TUSSOCK_DEVICE_INLINE inline
#else
#define TUSSOCK_TARGET_SIMD
#define TUSSOCK_TARGET HWY_NAMESPACE
#ifdef TUSSOCK_SANITIZED  // Instrumented code takes minutes to inline and unroll.
#define TUSSOCK_DEVICE_INLINE inline
#else
#define TUSSOCK_DEVICE_INLINE HWY_INLINE
#endif
#endif

#ifdef TUSSOCK_TARGET_SIMD
#define TUSSOCK_BEGIN_TARGET HWY_BEFORE_NAMESPACE();
#define TUSSOCK_END_TARGET HWY_AFTER_NAMESPACE();
#else
#define TUSSOCK_BEGIN_TARGET
#define TUSSOCK_END_TARGET
#endif

#if defined(__CUDACC__)
#define TUSSOCK_UNROLL _Pragma("unroll")
#elif defined(TUSSOCK_TARGET_SIMD) && !defined(TUSSOCK_SANITIZED)
#define TUSSOCK_UNROLL _Pragma("GCC unroll 16")
#else
#define TUSSOCK_UNROLL
#endif
