// A line protocol through which bench/measure.py runs the cases, so that it can interleave them with its own timings.
#pragma once

#include <iosfwd>
#include <vector>

#include "cases.h"

namespace tussock::bench {

/// Serves one request per line of `input`, until its end. A response is zero or more lines of a key, a tab and a value,
/// followed by an empty line. The response to a failed request has the key `error`.
///
///     describe                  Returns the version, the usable back ends, and the workload and stage names.
///     run CASE STEP_COUNT       Returns the samples of STEP_COUNT steps. The case stays set up until `close`.
///     close                     Frees every case that is set up.
///     save WORKLOAD DIRECTORY   Writes the workload's scans as 0.bin, 1.bin and so on, in KITTI's format.
void serve_requests(const std::vector<Workload>& workloads, const Cases& cases, std::istream& input,
                    std::ostream& output);

}  // namespace tussock::bench
