#include "cli/out_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "batch/join.h"
#include "cli/decisions.h"
#include "intake/names.h"
#include "model/json.h"

namespace warpgrade::cli {
namespace {

std::set<std::string> ids_in(const model::Result& result) {
  std::set<std::string> ids;
  for (const model::Submission& submission : result.submissions) ids.insert(submission.id);
  return ids;
}

}  // namespace

std::optional<model::Result> stored_class(const store::OutputFolder& folder, Audience audience) {
  const fs::path file = folder.path() / "results.json";
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || fs::is_empty(file, ignored)) return std::nullopt;
  model::Result stored;
  try {
    stored = model::parse_result(read_file(file), file.string());
  } catch (const UsageError& error) {
    if (folder.was_written("results.json") && !folder.is_ours("results.json")) return std::nullopt;
    throw UsageError(fmt::format("{}. Choose another --out, or move that file away", error.what()));
  }
  const bool is_class = stored.shard || stored.submissions.size() > 1 ||
                        (stored.submissions.size() == 1 && stored.submissions.front().hand_in);
  if (!is_class) return std::nullopt;
  if (audience == Audience::instructor) return stored;
  throw UsageError(fmt::format(
      "one submission's reports would replace the class's in {}: choose another --out, or put the "
      "submission with the others and grade them with --class, which runs only what is new",
      folder.path().string()));
}

void check_out_folder(const FileReportArguments& arguments, Audience audience) {
  std::error_code ignored;
  if (!arguments.out || !fs::exists(fs::path(*arguments.out) / "results.json", ignored)) return;
  stored_class(store::OutputFolder(*arguments.out), audience);
}

model::Result with_stored_class(const model::Result& result,
                                const std::optional<model::Result>& stored,
                                const store::OutputFolder& folder, FileRemarks& remarks) {
  if (!stored) return result;
  model::Result whole = batch::join(*stored, result, folder.path());
  std::vector<std::string> kept;
  std::ranges::set_difference(ids_in(whole), ids_in(result), std::back_inserter(kept));
  if (kept.empty()) return whole;
  // Nothing here would put right a score that has been damaged.
  if (folder.was_written("results.json") && !folder.is_ours("results.json")) {
    throw UsageError(fmt::format(
        "{}/results.json has been changed since grade wrote it, so its scores for {} cannot be "
        "kept: grade the whole class again, or move that file away",
        folder.path().string(), intake::list_names(kept)));
  }
  remarks.notes.push_back(fmt::format("{} keeps {} from earlier: {}", folder.path().string(),
                                      counted(kept.size(), "student"), intake::list_names(kept)));
  return whole;
}

model::Result part_of(model::Result whole, const model::Result& graded) {
  const std::set<std::string> ids = ids_in(graded);
  std::erase_if(whole.submissions, [&](const auto& one) { return !ids.contains(one.id); });
  whole.shard = graded.shard;
  forget_absent_students(whole);
  return whole;
}

}  // namespace warpgrade::cli
