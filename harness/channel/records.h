#pragma once

// What a student's process tells `grade`, over the descriptor that WARPGRADE_CHANNEL names.
// Everything here is a claim by code that the student controls.

#include <cstdint>
#include <map>
#include <string>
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

/// For anything else, such as the timing probe's figures.
struct NamedRecord {
  std::string name;
  std::map<std::string, std::string> fields;

  bool operator==(const NamedRecord&) const = default;
};

}  // namespace warpgrade::channel
