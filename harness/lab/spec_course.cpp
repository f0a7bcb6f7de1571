// The parts of lab.yaml that people apply after the machine: manual items and the deadline.

#include <fmt/core.h>

#include "base/text.h"
#include "calendar/calendar.h"
#include "lab/spec_sections.h"
#include "lab/vocabulary.h"

namespace warpgrade::lab {
namespace {

model::Deadline read_deadline(const SpecNode& node) {
  node.allow_keys(kDeadlineKeys);
  model::Deadline deadline{.zone = node.at("zone").text()};
  if (!calendar::is_zone(deadline.zone)) {
    node.at("zone").fail(
        fmt::format("'{}' is no time zone: write UTC, or one such as Europe/Moscow",
                    printable_line(deadline.zone)));
  }
  const SpecNode due = node.at("due");
  try {
    deadline.due =
        calendar::format_time(calendar::parse_time(due.text(), deadline.zone), deadline.zone);
  } catch (const calendar::BadTime& bad) {
    due.fail(fmt::format("'{}' {}", printable_line(due.text()), bad.what()));
  }
  if (const auto grace = node.find("grace")) {
    // Seconds, as elsewhere in the file, are not what anyone means here.
    if (grace->text().find_first_not_of("0123456789.") == std::string::npos &&
        grace->number() > 0) {
      grace->fail("'grace' needs a unit, as in 15min or 2h");
    }
    deadline.grace_seconds = grace->seconds();
  }
  if (const auto share = node.find("per_day")) deadline.per_day = share->share();
  if (const auto share = node.find("at_most")) deadline.most = share->share();
  return deadline;
}

}  // namespace

void read_course(const SpecNode& root, Lab& lab) {
  UniqueNames names;
  for (const SpecNode& node : root.items("manual")) {
    node.allow_keys(kManualKeys);
    lab.manual.push_back(
        {names.read(node.at("name")), node.text_or("about"), node.at("points").number()});
  }
  if (const auto deadline = root.find("deadline")) lab.deadline = read_deadline(*deadline);
}

}  // namespace warpgrade::lab
