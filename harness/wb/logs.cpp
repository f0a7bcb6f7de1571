// Logs and timers. They are printed, unless the program is being graded and `grade` shows them.

#include <atomic>
#include <chrono>
#include <mutex>

#include "channel/reader.h"
#include "channel/writer.h"
#include "wb/support.h"

namespace warpgrade::wb {
namespace {

using Clock = std::chrono::steady_clock;

/// A program that starts timers in a loop and never stops them must not slow down or grow.
constexpr size_t kMaxOpenTimers = 1000;

struct OpenTimer {
  channel::Timer record;
  Clock::time_point start;
};

struct OpenTimers {
  std::mutex mutex;
  std::list<OpenTimer> newest_first;
};

/// Never destroyed, since a program may stop a timer in a destructor of its own.
OpenTimers& open_timers() {
  static auto& timers = *new OpenTimers;
  return timers;
}

std::optional<OpenTimer> take_timer(std::string_view kind, std::string_view text) {
  OpenTimers& open = open_timers();
  const std::lock_guard lock(open.mutex);
  const auto match =
      std::find_if(open.newest_first.begin(), open.newest_first.end(), [&](const OpenTimer& timer) {
        return timer.record.kind == kind && timer.record.text == text;
      });
  if (match == open.newest_first.end()) return std::nullopt;
  OpenTimer timer = std::move(*match);
  open.newest_first.erase(match);
  return timer;
}

}  // namespace
}  // namespace warpgrade::wb

using namespace warpgrade;

void wb_detail::write_log(const char* level, const char* text, Caller caller) {
  static std::atomic<size_t> sent = 0;
  if (std::string_view(level) == "OFF") return;
  if (!wb::is_graded()) {
    std::puts(text);
  } else if (sent++ < channel::kMaxLogLines) {
    // Past what `grade` keeps, logging every value would only trip its limit on output.
    constexpr size_t kLongestLine = 1000;
    channel::send(channel::LogLine{level,
                                   std::string(std::string_view(text).substr(0, kLongestLine)),
                                   {caller.file, caller.line}});
  }
}

void wb_detail::start_timer(const char* kind, const char* text, Caller caller) {
  wb::OpenTimers& open = wb::open_timers();
  const std::lock_guard lock(open.mutex);
  if (open.newest_first.size() == wb::kMaxOpenTimers) open.newest_first.pop_back();
  open.newest_first.push_front({{kind, text, 0, {caller.file, caller.line}}, wb::Clock::now()});
}

void wb_detail::stop_timer(const char* kind, const char* text) {
  static std::atomic<size_t> sent = 0;
  const wb::Clock::time_point now = wb::Clock::now();
  std::optional<wb::OpenTimer> timer = wb::take_timer(kind, text);
  if (!timer) return;
  timer->record.nanoseconds = std::chrono::nanoseconds(now - timer->start).count();
  if (!wb::is_graded()) {
    std::printf("[%s] %.9f %s\n", kind, static_cast<double>(timer->record.nanoseconds) / 1e9, text);
  } else if (sent++ < channel::kMaxTimers) {
    channel::send(timer->record);
  }
}
