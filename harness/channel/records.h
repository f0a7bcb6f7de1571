#pragma once

// What a student's process and its device process each tell `grade`, over a descriptor of their own
// that WARPGRADE_CHANNEL names. From the student's, all of it is a claim by code that they control.

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "formats/element_type.h"
#include "model/counters.h"
#include "model/finding.h"

namespace warpgrade::channel {

inline constexpr const char* kChannelVariable = "WARPGRADE_CHANNEL";

/// What wbSolution was given, apart from the data.
struct AnswerInfo {
  /// The pointer's C++ type or, for void*, the type that the lab named. It may differ from the
  /// expected answer's type: compare by value.
  formats::ElementType type = formats::ElementType::float32;
  bool type_from_source = false;
  std::vector<uint64_t> shape;  ///< {length}, {rows, columns} or {height, width, channels}
  bool is_image = false;
  Place place;  ///< of the call; the file is the compiler's __FILE__

  bool operator==(const AnswerInfo&) const = default;
};

/// The reader has checked that the bytes fit the type and shape.
struct Answer : AnswerInfo {
  std::string bytes;

  bool operator==(const Answer&) const = default;
};

struct LogLine {
  std::string level;  ///< "TRACE", "ERROR"
  std::string text;
  Place place;

  bool operator==(const LogLine&) const = default;
};

/// A wbTime_start and its stop.
struct Timer {
  std::string kind;  ///< "Compute", "Copy"
  std::string text;
  uint64_t nanoseconds = 0;
  Place place;  ///< of the start

  bool operator==(const Timer&) const = default;
};

/// Dates the findings that follow by the requests that have reached the device, so that the two
/// processes' findings can be put in order.
struct Moment {
  uint64_t requests = 0;
};

/// Findings with the same kind, severity, line and first related line are one finding.
using FindingKey = std::tuple<Kind, Severity, std::string, int, std::string, int>;

inline FindingKey key_of(const Finding& finding) {
  const Place other = finding.related.empty() ? Place{} : finding.related.front().place;
  return {finding.kind,       finding.severity, finding.place.file,
          finding.place.line, other.file,       other.line};
}

/// Names the record in which the runtime library tells of its own failure, as `message`.
inline constexpr const char* kRuntimeFailure = "runtime-failure";
/// From the device: its `unsupported` finding is about a launch's size.
inline constexpr const char* kTooLarge = "too-large";
/// From the runtime library: it closed a window, and says so in a finding with this `message`.
inline constexpr const char* kWindowClosed = "window-closed";

/// For anything else, such as the timing probe's figures.
struct NamedRecord {
  std::string name;
  std::map<std::string, std::string> fields;

  bool operator==(const NamedRecord&) const = default;
};

}  // namespace warpgrade::channel
