#include "cli/stored_results.h"

#include "base/error.h"
#include "base/files.h"
#include "cli/decisions.h"
#include "model/json.h"
#include "store/output.h"

namespace warpgrade::cli {

fs::path result_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) ? fs::path(path) / "results.json" : fs::path(path);
}

void protect_stored_result(const std::string& path, const std::optional<std::string>& out) {
  std::error_code ignored;
  if (out && fs::equivalent(result_file(path), result_file(*out), ignored)) return;
  store::protect_input(result_file(path));
}

model::Result read_stored_result(const std::string& path, std::vector<std::string>* warnings) {
  std::error_code ignored;
  const fs::path file = result_file(path);
  if (!fs::exists(file, ignored)) throw UsageError("there is no result " + file.string());
  model::Result result = model::parse_result(read_file(file), file.string());
  std::vector<std::string> doubts = decide_stored(result, file);
  if (warnings != nullptr) *warnings = std::move(doubts);
  return result;
}

}  // namespace warpgrade::cli
