// Runs the pipeline on labelled frames and scores its terrain grid.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "eval/confusion_matrix.h"
#include "eval/frame_batch.h"
#include "eval/labelled_sequence.h"
#include "eval/task_runner.h"
#include "io/class_file.h"
#include "tussock/config.h"

namespace tussock::eval {

/// Labelled sequences, and the settings with which they are processed and scored.
struct TerrainDataset {
  std::vector<LabelledSequence> sequences;
  io::ClassTable class_table;  ///< Its names equal the classes of the evaluated models, in order.
  Config config;               ///< Its cameras are replaced by those of each sequence.
  bool only_in_view = false;   ///< Whether to score only the cells that a camera observed.
};

/// A configuration to evaluate. It returns the terrain settings and the model for the frames of a fold.
using TerrainCandidate = std::function<TerrainConfig(int fold)>;

/// Returns one confusion matrix per candidate. Each frame is read once. `activity` names the progress display.
std::vector<ConfusionMatrix> evaluate_terrain(const TerrainDataset& dataset, std::span<const FrameBatch> batches,
                                              const std::vector<TerrainCandidate>& candidates,
                                              const std::string& activity, TaskRunner& runner);

/// Renumbers `class_table` to the order of `model_classes`. Throws `Error` if it has a class that the model lacks.
io::ClassTable remap_class_table(const std::vector<std::string>& model_classes, io::ClassTable class_table);

}  // namespace tussock::eval
