#include "batch/shards.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "intake/listing.h"

namespace warpgrade::batch {
namespace {

constexpr int kMostShards = 100'000;

int whole_number_or_zero(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? number : 0;
}

std::string describe_share(const model::Result& result) {
  return result.shard ? fmt::format("one of {} shards", result.shard->count) : "a whole class";
}

void check_same_grading(const Part& first, const Part& other) {
  const auto require_equal = [&](std::string_view what, const std::string& a,
                                 const std::string& b) {
    if (a == b) return;
    throw UsageError(fmt::format("cannot merge different {}: {} is {}, but {} is {}", what,
                                 first.origin, printable_line(a), other.origin, printable_line(b)));
  };
  const model::Result& a = first.result;
  const model::Result& b = other.result;
  require_equal("labs", a.lab, b.lab);
  require_equal("back ends", a.backend, b.backend);
  require_equal("versions of Warpgrade", a.grader, b.grader);
  if (a.lab_digest != b.lab_digest) {
    throw UsageError(fmt::format(
        "cannot merge {} and {}: they were graded with different versions of the lab {} (its "
        "cases, points or secret seed differ)",
        first.origin, other.origin, printable_line(a.lab)));
  }
  require_equal("divisions of a class", describe_share(a), describe_share(b));
  if (a.shard && a.shard->class_digest != b.shard->class_digest) {
    throw UsageError(
        fmt::format("cannot merge {} and {}: they are shards of different lists of students",
                    first.origin, other.origin));
  }
}

void check_all_shards_present(const std::vector<Part>& parts) {
  const int count = parts.front().result.shard->count;
  std::map<int, const Part*> by_index;
  for (const Part& part : parts) {
    const int index = part.result.shard->index;
    if (index < 1 || index > count || count > kMostShards) {
      throw UsageError(fmt::format("{} claims to be shard {}/{}", part.origin, index, count));
    }
    if (const auto [earlier, added] = by_index.emplace(index, &part); !added) {
      throw UsageError(fmt::format("shard {}/{} is given twice: {} and {}", index, count,
                                   earlier->second->origin, part.origin));
    }
  }
  std::vector<std::string> missing;
  for (int index = 1; index <= count; ++index) {
    if (!by_index.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (missing.empty()) return;
  throw UsageError(fmt::format("cannot merge: missing shard{} {}", missing.size() > 1 ? "s" : "",
                               fmt::join(missing, ", ")));
}

}  // namespace

model::Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> numbers = split(text, '/');
  const model::Shard shard{.index = whole_number_or_zero(numbers.front()),
                           .count = whole_number_or_zero(numbers.back())};
  if (numbers.size() != 2 || shard.index < 1 || shard.index > shard.count ||
      shard.count > kMostShards) {
    throw UsageError(fmt::format("--shard takes I/N with I from 1 to N, such as 2/4, not '{}'",
                                 printable_line(text)));
  }
  return shard;
}

std::vector<const intake::Student*> students_of(const model::Shard& shard,
                                                const std::vector<intake::Student>& everyone) {
  std::vector<const intake::Student*> students;
  for (size_t i = shard.index - 1; i < everyone.size(); i += shard.count) {
    students.push_back(&everyone[i]);
  }
  return students;
}

std::string class_digest(const std::vector<intake::Student>& everyone) {
  Hasher hasher;
  for (const intake::Student& student : everyone) hasher.add(student.id);
  return hasher.hex();
}

model::Result merge(std::vector<Part> parts) {
  if (parts.empty()) throw UsageError("there are no results to merge");
  for (const Part& part : parts) check_same_grading(parts.front(), part);
  if (parts.front().result.shard) check_all_shards_present(parts);

  std::vector<model::Submission> everyone;
  std::map<std::string, const Part*> homes;
  std::vector<std::string> devices;
  for (Part& part : parts) {
    if (std::ranges::count(devices, part.result.device) == 0) devices.push_back(part.result.device);
    for (model::Submission& submission : part.result.submissions) {
      if (const auto [home, added] = homes.emplace(submission.id, &part); !added) {
        throw UsageError(fmt::format("cannot merge: '{}' is in both {} and {}",
                                     printable_line(submission.id), home->second->origin,
                                     part.origin));
      }
      everyone.push_back(std::move(submission));
    }
  }
  std::ranges::sort(everyone, intake::id_less, &model::Submission::id);
  std::ranges::sort(devices);
  model::Result merged = std::move(parts.front().result);
  merged.shard.reset();
  merged.device = fmt::format("{}", fmt::join(devices, ", "));
  merged.submissions = std::move(everyone);
  return merged;
}

}  // namespace warpgrade::batch
