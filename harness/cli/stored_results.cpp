#include "cli/stored_results.h"

#include "base/error.h"
#include "base/files.h"
#include "model/json.h"
#include "store/output.h"

namespace warpgrade::cli {

namespace {

fs::path result_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) ? fs::path(path) / "results.json" : fs::path(path);
}

}  // namespace

void protect_stored_result(const std::string& path, const std::optional<std::string>& out) {
  std::error_code ignored;
  if (out && fs::equivalent(result_file(path), result_file(*out), ignored)) return;
  store::protect_input(result_file(path));
}

model::Result read_stored_result(const std::string& path) {
  std::error_code ignored;
  const fs::path file = result_file(path);
  if (!fs::exists(file, ignored)) throw UsageError("there is no result " + file.string());
  return model::parse_result(read_file(file), file.string());
}

}  // namespace warpgrade::cli
