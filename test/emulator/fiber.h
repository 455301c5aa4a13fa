// A fiber that reports its stack switches to the sanitizers.
//
// It uses Boost's low-level API, because the constructor of Boost's `fiber` switches stacks without reporting it.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstddef>

#ifdef TUSSOCK_ADDRESS_SANITIZER
#include <sanitizer/common_interface_defs.h>
#endif
#ifdef TUSSOCK_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace tussock::emulator {

/// A happens-before edge for ThreadSanitizer, which treats each fiber as a thread and a switch as no synchronization.
struct Ordering {
#ifdef TUSSOCK_THREAD_SANITIZER
  void release() { __tsan_release(this); }
  void acquire() { __tsan_acquire(this); }
#else
  void release() {}
  void acquire() {}
#endif
};

/// A fiber's stack is never freed, and its function must not return.
class Fiber {
 public:
  /// Runs the fiber until it yields. The first call starts `function`.
  void resume(void (*function)()) {
    if (fiber_context_.handle == nullptr) create_context(function);
#ifdef TUSSOCK_THREAD_SANITIZER
    caller_context_.tsan_fiber = __tsan_get_current_fiber();
#endif
    switch_to(fiber_context_);
  }

  void yield() { switch_to(caller_context_); }

 private:
  static constexpr std::size_t kStackBytes = std::size_t{256} * 1024;

  struct Context {
    boost::context::detail::fcontext_t handle = nullptr;
    const void* stack_bottom = nullptr;
    std::size_t stack_bytes = 0;
    void* tsan_fiber = nullptr;
  };

  void create_context(void (*function)()) {
    const boost::context::stack_context stack = boost::context::protected_fixedsize_stack(kStackBytes).allocate();
    function_ = function;
    fiber_context_ = {boost::context::detail::make_fcontext(stack.sp, stack.size, run_entry_point),
                      static_cast<char*>(stack.sp) - stack.size, stack.size};
#ifdef TUSSOCK_THREAD_SANITIZER
    fiber_context_.tsan_fiber = __tsan_create_fiber(0);
#endif
  }

  static void run_entry_point(boost::context::detail::transfer_t transfer) {
    auto* fiber = static_cast<Fiber*>(transfer.data);
    finish_switch(fiber->caller_context_, transfer.fctx, nullptr);
    fiber->function_();
  }

  void switch_to(Context& target) {
    void* fake_stack = nullptr;
#ifdef TUSSOCK_ADDRESS_SANITIZER
    __sanitizer_start_switch_fiber(&fake_stack, target.stack_bottom, target.stack_bytes);
#endif
#ifdef TUSSOCK_THREAD_SANITIZER
    __tsan_switch_to_fiber(target.tsan_fiber, __tsan_switch_to_fiber_no_sync);
#endif
    const boost::context::detail::transfer_t transfer = boost::context::detail::jump_fcontext(target.handle, this);
    finish_switch(target, transfer.fctx, fake_stack);
  }

  static void finish_switch(Context& from, boost::context::detail::fcontext_t handle,
                            [[maybe_unused]] void* fake_stack) {
    from.handle = handle;
#ifdef TUSSOCK_ADDRESS_SANITIZER
    __sanitizer_finish_switch_fiber(fake_stack, &from.stack_bottom, &from.stack_bytes);
#endif
  }

  Context fiber_context_;
  Context caller_context_;
  void (*function_)() = nullptr;
};

}  // namespace tussock::emulator
