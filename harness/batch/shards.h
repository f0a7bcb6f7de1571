#pragma once

// Splitting a class among machines, and joining their results.

#include <string>
#include <string_view>
#include <vector>

#include "intake/student.h"
#include "model/result.h"

namespace warpgrade::batch {

/// Reads "I/N". Throws UsageError.
model::Shard parse_shard(std::string_view text);

/// Students are dealt out in turn, so shards differ in size by one at most.
std::vector<const intake::Student*> students_of(const model::Shard& shard,
                                                const std::vector<intake::Student>& everyone);

/// Shards fit together only if they were dealt from the same list of students.
std::string class_digest(const std::vector<intake::Student>& everyone);

struct Part {
  std::string origin;  ///< for messages
  model::Result result;
};

/// Joins all the shards of one class, or whole results with no student in common. Throws
/// UsageError, naming the parts, if they do not belong together or some are missing.
model::Result merge(std::vector<Part> parts);

}  // namespace warpgrade::batch
