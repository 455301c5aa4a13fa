#include "cli/signals.h"

#include <csignal>
#include <thread>

#include "io/file.h"

namespace tussock::cli {

void install_signal_handling() {
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t termination_signals;
  sigemptyset(&termination_signals);
  for (const int signal_number : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction inherited_action{};
    sigaction(signal_number, nullptr, &inherited_action);
    // A signal that the parent process ignores, as `nohup` does SIGHUP, stays ignored.
    if (inherited_action.sa_handler != SIG_IGN) sigaddset(&termination_signals, signal_number);
  }
  // A dedicated thread receives the signals, because the clean-up takes a lock, which is not async-signal-safe.
  // It blocks until the process ends, so it is detached.
  pthread_sigmask(SIG_BLOCK, &termination_signals, nullptr);
  std::thread([termination_signals] {
    int signal_number = 0;
    sigwait(&termination_signals, &signal_number);
    io::remove_pending_files_at_exit();
    pthread_sigmask(SIG_UNBLOCK, &termination_signals, nullptr);
    std::raise(signal_number);  // A calling shell stops its script only if the signal itself terminated the process.
  }).detach();
}

}  // namespace tussock::cli
