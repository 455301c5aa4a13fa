// Plots obstacle scores as SVG files: two precision-recall curves and the threshold trade-off.
#pragma once

#include <filesystem>

#include "cli/obstacle_report.h"
#include "io/output_guard.h"

namespace tussock::cli {

/// Calls `prepare_output_file` for each plot file in `directory`.
void prepare_plot_files(const std::filesystem::path& directory, io::OutputGuard& guard);
void write_plots(const ObstacleReport& obstacles, const std::filesystem::path& directory);

}  // namespace tussock::cli
