#pragma once

#include "kernels/terrain/camera/stage.h"
#include "kernels/terrain/classifier/stage.h"
#include "kernels/terrain/crf/stage.h"
#include "kernels/terrain/grid/stage.h"
#include "kernels/terrain/grid_shape.h"

namespace tussock {

/// All stages of terrain classification. core/terrain/create_stages.h creates them.
struct TerrainStages {
  bool is_enabled;  ///< False without a terrain model. No terrain entry function may then be called.
  GridShape shape;
  TerrainGridStage grid;  ///< Zeroed for image-only frames.
  CameraStage camera;
  TerrainClassifierStage classifier;
  CrfStage crf;
};

}  // namespace tussock
