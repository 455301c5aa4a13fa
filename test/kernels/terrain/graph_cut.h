#pragma once

#include "reference/crf.h"

namespace tussock::test {

/// Returns the exact minimum energy of `field`, which must have two classes, as the capacity of a minimum graph cut.
double compute_min_energy(const reference::RandomField& field);

}  // namespace tussock::test
