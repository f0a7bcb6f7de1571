#pragma once

// The layout of records. A frame is the byte 'W', a Tag byte, the payload's length and the payload.
// A number is 8 bytes, least significant first; a text or list is its length and then its contents.
//
// Each record's fields are listed once, in `fields`, which both the encoder and the decoder walk.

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
};

/// T or const T.
template <class Given, class T>
concept Is = std::same_as<std::remove_const_t<Given>, T>;

void fields(auto& io, Is<Place> auto& r) { io(r.file, r.line, r.column); }
void fields(auto& io, Is<Related> auto& r) { io(r.place, r.note); }
void fields(auto& io, Is<BufferDescription> auto& r) { io(r.name, r.bytes, r.allocated_at); }
void fields(auto& io, Is<LineCounters> auto& r) { io(r.place, r.counters); }
void fields(auto& io, Is<Profile> auto& r) { io(r.kernels, r.transfers); }
void fields(auto& io, Is<LogLine> auto& r) { io(r.level, r.text, r.place); }
void fields(auto& io, Is<Timer> auto& r) { io(r.kind, r.text, r.nanoseconds, r.place); }
void fields(auto& io, Is<NamedRecord> auto& r) { io(r.name, r.fields); }

void fields(auto& io, Is<ThreadPosition> auto& r) {
  io(r.kernel, r.block[0], r.block[1], r.block[2], r.thread[0], r.thread[1], r.thread[2]);
}

void fields(auto& io, Is<Finding> auto& r) {
  io(r.kind, r.severity, r.place, r.message, r.hint, r.related, r.thread, r.buffer, r.count);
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

}  // namespace warpgrade::channel::wire
