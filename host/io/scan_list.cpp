#include "io/scan_list.h"

#include <algorithm>
#include <format>
#include <set>
#include <system_error>

#include "io/config/text.h"
#include "io/file.h"
#include "io/pcd_writer.h"
#include "io/scan.h"

namespace tussock::io {

namespace fs = std::filesystem;

std::vector<ScanFile> list_scans_in_directory(const fs::path& directory) {
  std::vector<ScanFile> scans = list_files(directory, get_scan_stem);
  const auto has_extension = [](const ScanFile& scan, const char* extension) {
    return to_lower_case(scan.path.extension().string()) == extension;
  };
  std::set<std::string> bin_stems;
  std::set<std::string> ply_stems;
  for (const ScanFile& scan : scans) {
    if (has_extension(scan, ".bin")) bin_stems.insert(scan.stem);
    if (has_extension(scan, ".ply")) ply_stems.insert(scan.stem);
  }
  const auto is_copy = [&](const ScanFile& scan) {
    if (bin_stems.contains(scan.stem)) return !has_extension(scan, ".bin");
    return ply_stems.contains(scan.stem) && has_extension(scan, ".pcd") && is_labelled_pcd(scan.path);
  };
  std::erase_if(scans, is_copy);
  return scans;
}

std::vector<ScanFile> list_scans(const fs::path& input) {
  std::error_code error;
  const fs::file_status status = fs::status(input, error);
  if (error) throw make_file_error(input, "cannot read the file: " + error.message());
  if (!fs::is_directory(status)) return {{input, get_scan_stem(input).value_or(input.stem().string())}};

  const fs::path directory = fs::is_directory(input / "velodyne", error) ? input / "velodyne" : input;
  std::vector<ScanFile> scans = list_scans_in_directory(directory);
  if (scans.empty()) {
    throw make_file_error(
        directory, std::format("no scans found; expected a {} file, a directory of them, or a sequence with velodyne/",
                               kScanExtensions));
  }
  return scans;
}

}  // namespace tussock::io
