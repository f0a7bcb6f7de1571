#include "cli/stored_results.h"

#include "base/error.h"
#include "base/files.h"
#include "model/json.h"

namespace warpgrade::cli {

model::Result read_stored_result(const std::string& path) {
  std::error_code ignored;
  const fs::path file =
      fs::is_directory(path, ignored) ? fs::path(path) / "results.json" : fs::path(path);
  if (!fs::exists(file, ignored)) throw UsageError("there is no result " + file.string());
  return model::parse_result(read_file(file), file.string());
}

}  // namespace warpgrade::cli
