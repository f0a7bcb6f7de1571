#include <algorithm>

#include "batch/class_seed.h"
#include "batch/shards.h"
#include "cli/delivery.h"
#include "cli/hand_ins.h"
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
  std::vector<model::Adjustment> adjustments;
  for (const std::string& path : arguments.results) {
    const model::Result& part =
        parts.emplace_back(batch::Part{path, read_stored_result(path)}).result;
    copy_documents(part, fs::absolute(result_file(path)).parent_path(), arguments.out);
    for (const model::Adjustment& row : part.adjustments) {
      if (std::ranges::count(adjustments, row) == 0) adjustments.push_back(row);
    }
  }
  model::Result merged = batch::merge(std::move(parts));
  merged.adjustments = std::move(adjustments);
  merged.moves.clear();
  if (arguments.out) {
    const fs::path first = arguments.results.front();
    batch::pass_on_seed(fs::is_directory(first)
                            ? first / store::kWorkFolder
                            : first.parent_path() / store::kWorkFolder / first.filename(),
                        store::work_folder(*arguments.out));
  }
  return deliver(std::move(merged), Audience::instructor, arguments);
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
