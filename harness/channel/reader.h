#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "channel/records.h"

namespace warpgrade::channel {

// Records past a count are dropped, and longer texts are cut.
inline constexpr size_t kMaxTextBytes = 16 << 10;
inline constexpr size_t kMaxLogLines = 1'000;
inline constexpr size_t kMaxTimers = 1'000;
inline constexpr size_t kMaxFindings = 1'000;
inline constexpr size_t kMaxNamedRecords = 100'000;
/// Items in the lists of one record: related lines, fields, or a profile's kernels and lines.
inline constexpr size_t kMaxListItems = 100'000;

/// All that one process sent. Texts are as sent: pass them through `printable` to show them.
struct Transcript {
  std::optional<Answer> answer;  ///< the first one, so that a program cannot try several
  uint64_t answers_sent = 0;
  std::vector<LogLine> logs;
  std::vector<Timer> timers;
  /// In the order first seen. A finding replaces an earlier one with the same key.
  std::vector<Finding> findings;
  std::vector<uint64_t> moments;  ///< of each finding
  std::optional<Profile> profile;
  std::vector<NamedRecord> records;
  uint64_t records_dropped = 0;
  /// Empty, or why reading stopped early. The records before that point are kept.
  std::string damage;
};

/// Accepts any bytes. The caller bounds their number; time and memory are linear in it.
Transcript read_transcript(std::string_view bytes);

}  // namespace warpgrade::channel
