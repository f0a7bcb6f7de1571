#pragma once

// The layout of records. A frame is the byte 'W', a Tag byte, the payload's length and the payload.
// codec.h says how the fields that are listed here become bytes.

#include <concepts>
#include <type_traits>

#include "channel/records.h"

namespace warpgrade::channel::wire {

inline constexpr char kMark = 'W';
inline constexpr size_t kNumberBytes = 8;

enum class Tag : char {
  answer = 'A',  ///< the data follows the fields, to the end of the payload
  log = 'L',
  timer = 'T',
  finding = 'F',
  profile = 'P',
  named = 'N',
  moment = 'M',
};

constexpr uint64_t greatest(Kind) { return kKindNames.size() - 1; }
constexpr uint64_t greatest(Severity) { return static_cast<uint64_t>(Severity::error); }
constexpr uint64_t greatest(formats::ElementType) { return formats::kElementTypeNames.size() - 1; }

/// T or const T.
template <class Given, class T>
concept Is = std::same_as<std::remove_const_t<Given>, T>;

void fields(auto& io, Is<Place> auto& r) { io(r.file, r.line, r.column); }
void fields(auto& io, Is<Related> auto& r) { io(r.place, r.note); }
void fields(auto& io, Is<BufferDescription> auto& r) { io(r.name, r.bytes, r.allocated_at); }
void fields(auto& io, Is<LineCounters> auto& r) { io(r.place, r.counters, r.worst); }
void fields(auto& io, Is<Profile> auto& r) { io(r.kernels, r.transfers, r.launches); }
void fields(auto& io, Is<Moment> auto& r) { io(r.requests); }
void fields(auto& io, Is<LaunchProfile> auto& r) {
  io(r.figures, r.place, r.times, r.feeds_answer);
}
void fields(auto& io, Is<LogLine> auto& r) { io(r.level, r.text, r.place); }
void fields(auto& io, Is<Timer> auto& r) { io(r.kind, r.text, r.nanoseconds, r.place); }
void fields(auto& io, Is<NamedRecord> auto& r) { io(r.name, r.fields); }

void fields(auto& io, Is<ThreadPosition> auto& r) {
  io(r.kernel, r.block[0], r.block[1], r.block[2], r.thread[0], r.thread[1], r.thread[2]);
}

void fields(auto& io, Is<WarpAccess> auto& r) {
  io(r.space, r.action, r.bytes, r.block, r.line, r.threads, r.offsets);
}

void fields(auto& io, Is<Finding> auto& r) {
  io(r.kind, r.severity, r.place, r.message, r.hint, r.related, r.thread, r.buffer, r.count,
     r.accesses);
}

void fields(auto& io, Is<Counters> auto& r) {
  for (const auto& field : kCounterFields) io(r.*field.member);
}

void fields(auto& io, Is<Transfers> auto& r) {
  for (const auto& field : kTransferFields) io(r.*field.member);
}

void fields(auto& io, Is<KernelProfile> auto& r) {
  io(r.name, r.launches, r.blocks, r.warps, r.threads, r.instructions, r.shared_bytes, r.counters,
     r.lines);
}

void fields(auto& io, Is<AnswerInfo> auto& r) {
  io(r.type, r.type_from_source, r.shape, r.is_image, r.place);
}

template <class Struct>
void walk(auto& io, Struct& value) {
  if constexpr (requires { value.fields(io); }) {
    value.fields(io);
  } else {
    fields(io, value);
  }
}

}  // namespace warpgrade::channel::wire
