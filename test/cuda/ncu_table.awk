# Converts the output of `ncu --csv --print-units base`, which has one line per launch and metric, to a table with one
# row per kernel, in launch order. Each value is the mean over the kernel's launches. It fails if there is no launch.
#
#   awk -v metrics="METRIC:HEADING:DIVISOR ..." -f ncu_table.awk FILE
BEGIN {
  FS = "\",\""
  column_count = split(metrics, entries, " ")
  for (column = 1; column <= column_count; ++column) {
    split(entries[column], parts, ":")
    metric_names[column] = parts[1]
    headings[column] = parts[2]
    divisors[column] = parts[3]
  }
}

!/^"/ { next }

{ gsub(/^"|",?\r?$/, "") }

$1 == "ID" {
  for (field = 1; field <= NF; ++field) field_index[$field] = field
  next
}

{
  kernel = $field_index["Kernel Name"]
  sub(/^void /, "", kernel)
  sub(/\([^()]*\)$/, "", kernel)
  gsub(/tussock::/, "", kernel)
  if (!(kernel in launch_counts)) kernels[++kernel_count] = kernel
  if (!($1 in launch_ids)) ++launch_counts[kernel]
  launch_ids[$1] = 1

  value = $field_index["Metric Value"]
  gsub(/,/, "", value)  # Thousands separators.
  if (value ~ /^[0-9]/) sums[kernel, $field_index["Metric Name"]] += value
}

END {
  if (kernel_count == 0) exit 1
  printf "%8s", "launches"
  for (column = 1; column <= column_count; ++column) printf " %11s", headings[column]
  print "  kernel"
  for (row = 1; row <= kernel_count; ++row) {
    kernel = kernels[row]
    printf "%8d", launch_counts[kernel]
    for (column = 1; column <= column_count; ++column) {
      key = kernel SUBSEP metric_names[column]
      if (key in sums) printf " %11.1f", sums[key] / launch_counts[kernel] / divisors[column]
      else printf " %11s", "n/a"
    }
    print "  " kernel
  }
}
