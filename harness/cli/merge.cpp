#include "batch/shards.h"
#include "cli/grading.h"
#include "cli/stored_results.h"

namespace warpgrade::cli {
namespace {

int run_merge(const Arguments& arguments) {
  check_result_options(arguments);
  std::vector<batch::Part> parts;
  for (const std::string& path : arguments.values("RESULT")) {
    parts.push_back({path, read_stored_result(path)});
  }
  return deliver(batch::merge(std::move(parts)), Audience::instructor, arguments);
}

const Registration merge_registration({
    .name = "merge",
    .summary = "Join the results of a class's shards",
    .options = std::vector<Option>{{"RESULT...", "Each shard's JSON file or --out folder",
                                    Need::required}} +
               result_options(),
    .examples = {{"grade merge shard-*.json --out results", "Join them, and write the reports"}},
    .run = run_merge,
});

}  // namespace
}  // namespace warpgrade::cli
