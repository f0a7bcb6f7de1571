#include "batch/join.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "batch/shards.h"
#include "intake/listing.h"

namespace warpgrade::batch {
namespace {

[[noreturn]] void refuse_to_join(const std::string& folder, std::string_view what_it_holds) {
  throw UsageError(
      fmt::format("{0} holds {1}. Choose another --out, or remove {0}/results.json to replace them",
                  folder, printable(what_it_holds)));
}

/// An id can change when a namesake arrives, and namesakes in two downloads can share one.
void drop_regraded(model::Result& stored, const model::Result& fresh, const std::string& folder) {
  std::map<std::string, std::string> numbers_by_id;
  std::set<std::pair<std::string, std::string>> people;
  for (const model::Submission& one : fresh.submissions) {
    numbers_by_id[one.id] = one.student_id;
    if (!one.student_id.empty()) people.emplace(one.name, one.student_id);
  }
  std::erase_if(stored.submissions, [&](const model::Submission& one) {
    if (people.contains({one.name, one.student_id})) return true;
    const auto same = numbers_by_id.find(one.id);
    if (same == numbers_by_id.end()) return false;
    if (one.student_id.empty() || same->second.empty() || one.student_id == same->second)
      return true;
    refuse_to_join(folder, fmt::format("the results of another '{}', number {} and not {}", one.id,
                                       one.student_id, same->second));
  });
}

bool is_whole_class(const model::Result& result) {
  std::vector<intake::Student> everyone(result.submissions.size());
  for (size_t i = 0; i < everyone.size(); ++i) everyone[i].id = result.submissions[i].id;
  return class_digest(everyone) == result.shard->class_digest;
}

}  // namespace

model::Result join(model::Result stored, model::Result fresh, const std::string& folder) {
  // Scores from some of the cases are no grades, so nothing is lost with them.
  if (!stored.only_cases.empty() && stored.only_cases != fresh.only_cases) return fresh;
  if (stored.lab != fresh.lab) refuse_to_join(folder, "a class's results for " + stored.lab);
  if (stored.only_cases != fresh.only_cases) {
    refuse_to_join(folder, "a class's results for the whole lab, and these are of --case");
  }
  drop_regraded(stored, fresh, folder);
  if (stored.submissions.empty()) return fresh;
  if (stored.lab_digest != fresh.lab_digest || stored.backend != fresh.backend) {
    refuse_to_join(folder, fmt::format("the results of {}, such as '{}', from other cases, points, "
                                       "seed or back end",
                                       counted(stored.submissions.size(), "further student"),
                                       stored.submissions.front().id));
  }
  std::ranges::move(stored.submissions, std::back_inserter(fresh.submissions));
  std::ranges::sort(fresh.submissions, intake::id_less, &model::Submission::id);
  if (fresh.shard && (!stored.shard || is_whole_class(fresh))) fresh.shard.reset();
  return fresh;
}

}  // namespace warpgrade::batch
