#include "batch/shards.h"
#include "cli/delivery.h"
#include "cli/stored_results.h"

namespace warpgrade::cli {
namespace {

struct MergeArguments : ResultArguments {
  std::vector<std::string> results;

  Options options() {
    return Options{
               {"RESULT...", &results, "Each shard's JSON file or --out folder", Need::required}} +
           result_options();
  }
};

int run_merge(const MergeArguments& arguments) {
  for (const std::string& path : arguments.results) protect_stored_result(path, arguments.out);
  check_result_options(arguments);
  std::vector<batch::Part> parts;
  for (const std::string& path : arguments.results) {
    parts.push_back({path, read_stored_result(path)});
  }
  return deliver(batch::merge(std::move(parts)), Audience::instructor, arguments);
}

const Registration merge_registration(run_merge,
                                      {
                                          .name = "merge",
                                          .summary = "Join the results of a class's shards",
                                          .examples = {{"grade merge shard-*.json --out results",
                                                        "Join them, and write the reports"}},
                                      });

}  // namespace
}  // namespace warpgrade::cli
