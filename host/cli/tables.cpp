#include "cli/tables.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace tussock::cli {
namespace {

/// Puts each word of a key in its own row, aligned to the bottom.
TextRows make_heading_rows(const std::string& row_heading, const Json& first_row) {
  TextRows rows{std::vector<std::string>(first_row.size() + 1)};
  rows[0][0] = row_heading;
  std::size_t column = 0;
  for (const auto& cell : first_row.items()) {
    ++column;
    const auto words = cell.key() | std::views::split('_') | std::ranges::to<std::vector<std::string>>();
    while (rows.size() < words.size()) rows.emplace(rows.begin(), first_row.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) rows[rows.size() - words.size() + i][column] = words[i];
  }
  return rows;
}

}  // namespace

std::string format_table(const TextRows& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += std::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += std::format("  {:>{}}", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string format_rate(eval::Rate rate, int decimal_count) {
  return rate ? std::format("{:.{}f}", *rate, decimal_count) : "-";
}

std::string format_json_table(const std::string& row_heading, const Json& rows, int decimal_count) {
  if (rows.empty()) return "";
  TextRows lines = make_heading_rows(row_heading, rows.front());
  for (const auto& row : rows.items()) {
    std::vector<std::string>& line = lines.emplace_back(1, row.key());
    for (const Json& cell : row.value()) {
      line.push_back(cell.is_number_float() ? format_rate(cell.get<double>(), decimal_count)
                     : cell.is_null()       ? "-"
                                            : cell.dump());
    }
  }
  return format_table(lines);
}

}  // namespace tussock::cli
