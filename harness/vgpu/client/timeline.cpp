#include "vgpu/client/timeline.h"

#include <algorithm>

namespace warpgrade::vgpu::host {
namespace {

/// Bounds the cost of a program that never waits. Forgetting work can only miss a clash.
constexpr size_t kMaxPendingInStream = 256;

void join(StreamClock& clock, const StreamClock& other) {
  for (const auto& [stream, tick] : other) clock[stream] = std::max(clock[stream], tick);
}

uint64_t tick_of(const StreamClock& clock, uint64_t stream) {
  const auto found = clock.find(stream);
  return found == clock.end() ? 0 : found->second;
}

bool surely_touches(const Touch& touch, uint64_t address) {
  if (touch.dense) return touch.range.holds(address);
  return address == touch.range.begin || address == touch.range.end - 1;
}

/// Of a kernel we know only the ends of what it used, so two may interleave without meeting.
bool surely_meet(const Touch& a, const Touch& b) {
  return surely_touches(a, b.range.begin) || surely_touches(a, b.range.end - 1) ||
         surely_touches(b, a.range.begin) || surely_touches(b, a.range.end - 1);
}

std::string verb_of(const Touch& touch) { return touch.mode == Touch::read ? "reads" : "writes"; }

}  // namespace

Stream& Timeline::create_stream(bool blocking) {
  const uint64_t id = next_stream_++;
  return streams_[id] = {.id = id, .blocking = blocking};
}

Stream* Timeline::find_stream(uint64_t id) {
  const auto found = streams_.find(id);
  return found == streams_.end() ? nullptr : &found->second;
}

void Timeline::destroy_stream(const Stream& stream) { streams_.erase(uint64_t{stream.id}); }

const StreamClock& Timeline::mark(Stream& stream) {
  if (stream.id == kDefault) {
    join(stream.clock, blocking_work_);
    blocking_work_.clear();
  } else if (stream.blocking) {
    join(stream.clock, default_stream().clock);
  }
  return stream.clock;
}

void Timeline::wait(Stream& stream, const StreamClock& point) {
  join(stream.clock, point);
  if (stream.blocking) join(blocking_work_, point);
}

void Timeline::add(Stream& stream, const std::string& work, const Place& place,
                   const std::vector<Touch>& touches) {
  mark(stream);
  const uint64_t tick = ++stream.clock[stream.id];
  if (stream.blocking && stream.id != kDefault) join(blocking_work_, stream.clock);
  for (const Touch& touch : touches) {
    PendingTouch added{touch, tick, work, place};
    report_clashes(stream, added);
    std::deque<PendingTouch>& pending = pending_[stream.id];
    std::erase_if(pending, [&](const Touch& old) {
      return old.range == touch.range && old.mode == touch.mode;
    });
    if (pending.size() == kMaxPendingInStream) pending.pop_front();
    pending.push_back(std::move(added));
  }
}

void Timeline::report_clashes(const Stream& stream, const PendingTouch& touch) {
  for (const auto& [other_stream, pending] : pending_) {
    const uint64_t ordered = tick_of(stream.clock, other_stream);
    for (auto other = pending.rbegin(); other != pending.rend() && other->tick > ordered; ++other) {
      if (!other->range.overlaps(touch.range)) continue;
      if (other->mode == touch.mode && touch.mode != Touch::write) continue;
      // Two plain writes may well store the same values.
      const bool harmful = other->mode != touch.mode && other->changes && touch.changes;
      log_.add(
          {.kind = Kind::missing_sync,
           .severity = harmful && surely_meet(*other, touch) ? Severity::error : Severity::warning,
           .place = touch.place,
           .message = touch.work + " " + verb_of(touch) + " memory that " + other->work + " " +
                      verb_of(*other) + " in another stream, and nothing orders the two",
           .hint = "Work in different streams can run in any order. Put both in one stream, or "
                   "make this one wait with cudaEventRecord and cudaStreamWaitEvent.",
           .related = {{other->place, "the work in the other stream"}}});
    }
  }
}

void Timeline::host_waits(const StreamClock& point) {
  for (auto& [stream, pending] : pending_) {
    const uint64_t finished = tick_of(point, stream);
    while (!pending.empty() && pending.front().tick <= finished) pending.pop_front();
  }
  std::erase_if(pending_, [](const auto& entry) { return entry.second.empty(); });
}

void Timeline::host_waits_for_all() { pending_.clear(); }

bool Timeline::has_work_before(const StreamClock& point) const {
  return std::ranges::any_of(pending_, [&](const auto& entry) {
    return entry.second.front().tick <= tick_of(point, entry.first);
  });
}

std::vector<Range> Timeline::watched() const {
  std::vector<Range> ranges;
  for (const auto& [stream, pending] : pending_) {
    for (const PendingTouch& touch : pending) {
      if (touch.on_host) ranges.push_back(touch.range);
    }
  }
  return ranges;
}

const PendingTouch* Timeline::clash_with_host(Range range, bool writes) const {
  for (const auto& [stream, pending] : pending_) {
    for (auto touch = pending.rbegin(); touch != pending.rend(); ++touch) {
      if (touch->on_host && touch->range.overlaps(range) && (writes || touch->mode != Touch::read))
        return &*touch;
    }
  }
  return nullptr;
}

bool Timeline::unwatch(Range range) {
  bool found = false;
  for (auto& [stream, pending] : pending_) {
    for (PendingTouch& touch : pending) {
      if (!touch.on_host || !touch.range.overlaps(range)) continue;
      touch.on_host = false;
      found = true;
    }
  }
  return found;
}

}  // namespace warpgrade::vgpu::host
