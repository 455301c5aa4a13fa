#pragma once

namespace tussock::cli {

/// Makes SIGHUP, SIGINT and SIGTERM remove temporary files before they terminate the process, and turns an exceeded
/// file size limit into a write error. Call it before any thread starts, because threads inherit the signal mask.
void install_signal_handling();

}  // namespace tussock::cli
