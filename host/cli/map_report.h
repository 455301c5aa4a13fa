// Formats the map's scores as text tables and as JSON.
#pragma once

#include <span>
#include <string>

#include "cli/drives.h"
#include "cli/tables.h"

namespace tussock::cli {

/// Returns the tables `sequences`, `all_scans` and `last_scan`, each with one row per drive.
Json make_map_tables(std::span<const DriveEvaluation> drives);

std::string format_map_tables(const Json& tables);

}  // namespace tussock::cli
