#pragma once

// How course platforms name each student's files in a download.

#include <optional>
#include <string>
#include <string_view>

namespace warpgrade::intake {

enum class Platform { none, moodle, canvas, blackboard, gradescope };

std::string_view name_of(Platform platform);

struct PlatformName {
  Platform platform = Platform::none;
  std::string person;   ///< for Blackboard, with the assignment's title before it
  std::string number;   ///< Moodle's participant number or Canvas's user id; may be empty
  std::string file;     ///< the student's own name for the file; empty for a folder or a receipt
  std::string version;  ///< Canvas's attachment id or Blackboard's time stamp: later is greater
  bool late = false;
  std::string attempt_word;  ///< Blackboard's "attempt", in the course's language
};

std::optional<PlatformName> parse_platform_name(std::string_view name);

}  // namespace warpgrade::intake
