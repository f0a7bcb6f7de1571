#include "vgpu/device/server/timeline.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace warpgrade::vgpu::server {
namespace {

void join(StreamClock& clock, const StreamClock& other) {
  for (const auto& [stream, tick] : other) clock[stream] = std::max(clock[stream], tick);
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

/// On a GPU, a kernel met stale data after most staged copies of a megabyte, and none of 64 KiB.
/// That was with the launch straight after the copy.
bool usually_arrives(const PendingTouch& copy, const PendingTouch& later) {
  return copy.staged && (copy.range.size() < 1 << 20 || copy.lingerings < later.lingerings);
}

std::string hint_for_clash(const Touch& earlier, bool on_one_device) {
  if (!on_one_device) {
    return "Each device runs by itself, and cudaDeviceSynchronize waits only for the current one. "
           "Wait for the other device first, or use cudaEventRecord and cudaStreamWaitEvent.";
  }
  if (earlier.staged) {
    return "A copy from ordinary host memory may return before its data has reached the device, "
           "and a non-blocking stream does not wait for it. Copy in the same stream, or call "
           "cudaDeviceSynchronize after the copy.";
  }
  return "Work in different streams can run in any order. Put both in one stream, or make this "
         "one wait with cudaEventRecord and cudaStreamWaitEvent.";
}

}  // namespace

uint64_t tick_of(const StreamClock& clock, uint64_t stream) {
  const auto found = clock.find(stream);
  return found == clock.end() ? 0 : found->second;
}

Timeline::Timeline(FindingLog& log, uint32_t devices) : log_(log), devices_(devices) {
  for (uint32_t device = 0; device < devices; ++device)
    streams_[device] = {.id = device, .device = device};
}

Stream& Timeline::create_stream(bool blocking, uint32_t device) {
  const uint64_t id = next_stream_++;
  return streams_[id] = {
             .id = id, .blocking = blocking, .device = device, .clock = devices_[device].start};
}

Stream* Timeline::find_stream(uint64_t id) {
  const auto found = streams_.find(id);
  return found == streams_.end() || found->second.is_default() ? nullptr : &found->second;
}

void Timeline::destroy_stream(const Stream& stream) {
  StreamClock& ended = devices_[stream.device].ended_streams;
  join(ended, stream.clock);
  std::erase_if(ended, [&](const auto& entry) { return !pending_.contains(entry.first); });
  streams_.erase(uint64_t{stream.id});
}

const StreamClock& Timeline::mark(Stream& stream) {
  if (stream.is_default()) {
    join(stream.clock, std::exchange(devices_[stream.device].blocking_work, {}));
  } else if (stream.blocking) {
    join(stream.clock, default_stream(stream.device).clock);
  }
  return stream.clock;
}

void Timeline::wait(Stream& stream, const StreamClock& point) {
  join(stream.clock, point);
  if (stream.blocking) join(devices_[stream.device].blocking_work, point);
}

StreamClock Timeline::work_on(uint32_t device) const {
  StreamClock point = devices_[device].ended_streams;
  for (const auto& [id, stream] : streams_) {
    if (stream.device == device) join(point, stream.clock);
  }
  return point;
}

void Timeline::hold_back(uint32_t device, const StreamClock& point) {
  join(devices_[device].start, point);
  for (auto& [id, stream] : streams_) {
    if (stream.device == device) join(stream.clock, point);
  }
}

uint64_t Timeline::advance(Stream& stream) {
  mark(stream);
  const uint64_t tick = ++stream.clock[stream.id];
  if (stream.blocking && !stream.is_default())
    join(devices_[stream.device].blocking_work, stream.clock);
  return tick;
}

void Timeline::note(const Stream& stream, const std::string& work, const Place& place,
                    const std::vector<Touch>& touches) {
  for (const Touch& touch : touches) {
    PendingTouch added{touch, tick_of(stream.clock, stream.id), work, place, lingerings_};
    report_clashes(stream, added);
    Pending& pending = pending_[stream.id];
    pending.device = stream.device;
    const auto [entry, is_new] = pending.latest.try_emplace({touch.range, touch.mode});
    const bool was_watched = !is_new && entry->second->on_host;
    if (!is_new) pending.touches.erase(entry->second);
    entry->second = pending.touches.insert(pending.touches.end(), std::move(added));
    if (touch.on_host && !was_watched && new_watches_) new_watches_->push_back(touch.range);
  }
}

void Timeline::add(Stream& stream, const std::string& work, const Place& place,
                   const std::vector<Touch>& touches) {
  advance(stream);
  note(stream, work, place, touches);
}

void Timeline::report_clashes(const Stream& stream, const PendingTouch& touch) {
  for (const auto& [other_stream, pending] : pending_) {
    const uint64_t ordered = tick_of(stream.clock, other_stream);
    const bool on_one_device = pending.device == stream.device;
    for (const PendingTouch& other : pending.touches | std::views::reverse) {
      if (other.tick <= ordered) break;
      if (!other.range.overlaps(touch.range)) continue;
      if (other.mode == touch.mode && touch.mode != Touch::write) continue;
      // Two plain writes may well store the same values.
      const bool harmful = other.mode != touch.mode && other.changes && touch.changes &&
                           !usually_arrives(other, touch);
      log_.add(
          {.kind = Kind::missing_sync,
           .severity = harmful && surely_meet(other, touch) ? Severity::error : Severity::warning,
           .place = touch.place,
           .message = touch.work + " " + verb_of(touch) + " memory that " + other.work + " " +
                      verb_of(other) +
                      (on_one_device ? " in another stream" : " on another device") +
                      ", and nothing orders the two",
           .hint = hint_for_clash(other, on_one_device),
           .related = {{other.place, "the work in the other stream"}}});
    }
  }
}

void Timeline::host_waits(const StreamClock& point) {
  for (auto& [stream, pending] : pending_) {
    const uint64_t finished = tick_of(point, stream);
    std::list<PendingTouch>& touches = pending.touches;
    for (; !touches.empty() && touches.front().tick <= finished; touches.pop_front()) {
      if (touches.front().on_host) new_watches_.reset();
      pending.latest.erase({touches.front().range, touches.front().mode});
    }
  }
  std::erase_if(pending_, [](const auto& entry) { return entry.second.touches.empty(); });
}

void Timeline::host_waits_for_all() {
  if (!watched().empty()) new_watches_.reset();
  pending_.clear();
}

bool Timeline::has_work_before(const StreamClock& point) const {
  return std::ranges::any_of(pending_, [&](const auto& entry) {
    return entry.second.touches.front().tick <= tick_of(point, entry.first);
  });
}

bool Timeline::is_first_query(const StreamClock& point) {
  const StreamClock before = queried_;
  join(queried_, point);
  return queried_ != before && has_work_before(point);
}

std::vector<Range> Timeline::watched() const {
  std::vector<Range> ranges;
  for (const auto& [stream, pending] : pending_) {
    for (const PendingTouch& touch : pending.touches) {
      if (touch.on_host) ranges.push_back(touch.range);
    }
  }
  return ranges;
}

std::optional<std::vector<Range>> Timeline::take_new_watches() {
  return std::exchange(new_watches_, std::vector<Range>());
}

const PendingTouch* Timeline::clash_with_host(Range range, bool writes) const {
  for (const auto& [stream, pending] : pending_) {
    for (const PendingTouch& touch : pending.touches | std::views::reverse) {
      if (touch.on_host && touch.range.overlaps(range) && (writes || touch.mode != Touch::read))
        return &touch;
    }
  }
  return nullptr;
}

void Timeline::unwatch(Range range) {
  for (auto& [stream, pending] : pending_) {
    for (PendingTouch& touch : pending.touches) {
      if (!touch.on_host || !touch.range.overlaps(range)) continue;
      touch.on_host = false;
      new_watches_.reset();
    }
  }
}

}  // namespace warpgrade::vgpu::server
