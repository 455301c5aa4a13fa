#include "cli/obstacle_plots.h"

#include <algorithm>
#include <array>
#include <format>

#include "cli/labelled_data.h"
#include "io/file.h"
#include "visualization/line_plot.h"

namespace tussock::cli {
namespace {

using eval::PositiveClass;
using visualization::LinePlot;
using visualization::PlotLine;

constexpr std::array kPlotFileNames{"precision-recall-points.svg", "precision-recall-cells.svg", "trade-off.svg"};

PlotLine& add_plot_line(LinePlot& plot, const eval::ObstacleEvaluation& evaluation, const char* name, int color_index) {
  const bool is_decimated = evaluation.beams == eval::BeamSelection::kHalf;
  plot.lines.push_back(
      {std::format("{}{}", name, is_decimated ? ", half the beams" : ""), color_index, is_decimated, {}, {}});
  return plot.lines.back();
}

LinePlot make_precision_recall_plot(const ObstacleReport& obstacles, bool is_per_cell) {
  LinePlot plot{.title = std::format("Obstacles against foliage, per {}", is_per_cell ? "cell" : "point"),
                .subtitle = format_heading(obstacles),
                .x = {"Recall"},
                .y = {"Precision"},
                .lines = {},
                .marker_name = {}};
  for (const eval::ObstacleEvaluation& evaluation : obstacles.evaluations) {
    const eval::RankingHistogram& ranking =
        is_per_cell ? evaluation.overall.cell_ranking() : evaluation.overall.point_ranking();
    for (const PositiveClass positive_class : {PositiveClass::kAllSolid, PositiveClass::kCurved}) {
      const eval::Rate average_precision = ranking.compute_average_precision(positive_class);
      if (!average_precision) continue;
      const bool is_curved = positive_class == PositiveClass::kCurved;
      PlotLine& line =
          add_plot_line(plot, evaluation, is_curved ? "Trunks and poles" : "All obstacles", is_curved ? 1 : 0);
      line.name += std::format(": average precision {:.3f}", *average_precision);
      // The line is a step function, so that the area under it equals the average precision.
      double previous_recall = 0;
      for (const eval::PrecisionRecall& point : ranking.compute_curve(positive_class)) {
        line.points.insert(line.points.end(), {{previous_recall, point.precision}, {point.recall, point.precision}});
        previous_recall = point.recall;
      }
    }
  }
  return plot;
}

LinePlot make_trade_off_plot(const ObstacleReport& obstacles) {
  LinePlot plot{.title = "Missed obstacles against passable foliage",
                .subtitle = format_heading(obstacles),
                .x = {"Fraction of foliage labelled passable", 0.5, 1},
                .y = {"Fraction labelled foliage", 0, 0.1},
                .lines = {},
                .marker_name = "Configured threshold: " + obstacles.threshold_setting};
  for (const eval::ObstacleEvaluation& evaluation : obstacles.evaluations) {
    const eval::ObstacleMetrics metrics = evaluation.overall.compute_metrics();
    for (const bool is_person : {false, true}) {
      const eval::Rate miss_rate = is_person ? metrics.person_called_foliage : metrics.solid_called_foliage;
      if (!metrics.foliage_passable || !miss_rate) continue;
      PlotLine& line = add_plot_line(plot, evaluation, is_person ? "People" : "All obstacles", is_person ? 1 : 0);
      for (const eval::OperatingPoint& point : evaluation.overall.compute_trade_off()) {
        const eval::Rate point_miss_rate = is_person ? point.person_called_foliage : point.solid_called_foliage;
        line.points.push_back({point.foliage_passable.value_or(0), point_miss_rate.value_or(0)});
      }
      line.marker = {*metrics.foliage_passable, *miss_rate};
      // The axes cover only the region of useful thresholds, unless the marker is outside it.
      if (*metrics.foliage_passable < 0.7) plot.x.min = 0;
      if (*miss_rate > 0.08) plot.y.max = std::max(plot.y.max, *miss_rate > 0.4 ? 1 : 0.5);
    }
  }
  return plot;
}

}  // namespace

void prepare_plot_files(const std::filesystem::path& directory, io::OutputGuard& guard) {
  for (const char* name : kPlotFileNames) prepare_output_file(directory / name, guard);
}

void write_plots(const ObstacleReport& obstacles, const std::filesystem::path& directory) {
  const std::array plots{make_precision_recall_plot(obstacles, false), make_precision_recall_plot(obstacles, true),
                         make_trade_off_plot(obstacles)};
  for (std::size_t i = 0; i < plots.size(); ++i) io::write_file(directory / kPlotFileNames[i], to_svg(plots[i]));
}

}  // namespace tussock::cli
