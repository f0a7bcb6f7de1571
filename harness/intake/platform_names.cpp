#include "intake/platform_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "base/text.h"

namespace warpgrade::intake {
namespace {

using Fields = std::span<const std::string_view>;

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string rejoin(Fields fields) { return fmt::format("{}", fmt::join(fields, "_")); }

/// NAME[_NUMBER]_assignsubmission_PLUGIN[_[FILE]]. The default group has no number.
std::optional<PlatformName> parse_moodle(Fields fields) {
  const size_t mark = std::ranges::find(fields, "assignsubmission") - fields.begin();
  if (mark == 0 || mark + 1 >= fields.size()) return std::nullopt;
  const bool numbered = mark > 1 && is_number(fields[mark - 1]);
  return PlatformName{.platform = Platform::moodle,
                      .person = rejoin(fields.first(numbered ? mark - 1 : mark)),
                      .number = std::string(numbered ? fields[mark - 1] : ""),
                      .file = rejoin(fields.subspan(mark + 2))};
}

/// TITLE_USER_attempt_YYYY-MM-DD-HH-MM-SS, then _FILE or ".txt". Only the time is a sure mark: the
/// word is translated, and a title may hold it too.
std::optional<PlatformName> parse_blackboard(Fields fields) {
  constexpr size_t kStampLength = 19;
  for (size_t at = 3; at < fields.size(); ++at) {
    const std::string_view stamp = fields[at].substr(0, kStampLength);
    const std::vector<std::string_view> numbers = split(stamp, '-');
    if (numbers.size() != 6 || !std::ranges::all_of(numbers, is_number) ||
        is_number(fields[at - 1]))
      continue;
    const std::string_view rest = fields[at].substr(stamp.size());
    if (rest != (at + 1 == fields.size() ? ".txt" : "") && fields[at - 1] != "attempt") continue;
    return PlatformName{.platform = Platform::blackboard,
                        .person = rejoin(fields.first(at - 1)),
                        .file = rejoin(fields.subspan(at + 1)),
                        .version = std::string(stamp),
                        .attempt_word = std::string(fields[at - 1])};
  }
  return std::nullopt;
}

/// NAME[_LATE]_USER or [LATE_]anon_CODE, then _ATTACHMENT_FILE, _text.html or _link.html.
std::optional<PlatformName> parse_canvas(Fields fields) {
  for (size_t user = 1; user + 1 < fields.size(); ++user) {
    const Fields rest = fields.subspan(user + 1);
    const bool typed = rest.size() == 1 && (rest[0] == "text.html" || rest[0] == "link.html");
    if (!typed && (rest.size() < 2 || !is_number(rest[0]))) continue;
    PlatformName name{.platform = Platform::canvas,
                      .file = rejoin(rest.subspan(typed ? 0 : 1)),
                      .version = std::string(typed ? "" : rest[0])};
    if (fields[user - 1] == "anon" && (user == 1 || (user == 2 && fields[0] == "LATE"))) {
      name.late = user == 2;
      name.person = rejoin(fields.subspan(user - 1, 2));
      return name;
    }
    if (!is_number(fields[user])) continue;
    name.late = user > 1 && to_lower(fields[user - 1]) == "late";
    name.person = rejoin(fields.first(name.late ? user - 1 : user));
    name.number = fields[user];
    return name;
  }
  return std::nullopt;
}

}  // namespace

std::string_view name_of(Platform platform) {
  switch (platform) {
    case Platform::moodle:
      return "Moodle";
    case Platform::canvas:
      return "Canvas";
    case Platform::blackboard:
      return "Blackboard";
    case Platform::gradescope:
      return "Gradescope";
    case Platform::none:
      break;
  }
  return "";
}

std::optional<PlatformName> parse_platform_name(std::string_view name) {
  const std::vector<std::string_view> fields = split(name, '_');
  if (auto moodle = parse_moodle(fields)) return moodle;
  if (auto blackboard = parse_blackboard(fields)) return blackboard;
  return parse_canvas(fields);
}

}  // namespace warpgrade::intake
