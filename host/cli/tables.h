// Formats aligned text tables for the obstacle and terrain reports.
#pragma once

#include <string>
#include <vector>

#include "eval/rate.h"
#include "report/json.h"

namespace tussock::cli {

using report::Json;
using report::to_rounded_json;
using TextRows = std::vector<std::vector<std::string>>;

/// Left-aligns the first column, and right-aligns the others.
std::string format_table(const TextRows& rows);

/// Returns "-" for an empty rate.
std::string format_rate(eval::Rate rate, int decimal_count = 3);

/// `rows` is an object whose values are objects of numbers. Column headings are the inner keys, wrapped at their
/// underscores. `row_heading` is the heading of the first column.
std::string format_json_table(const std::string& row_heading, const Json& rows, int decimal_count = 3);

}  // namespace tussock::cli
