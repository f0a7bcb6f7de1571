#include "batch/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace warpgrade::batch {
namespace {

constexpr size_t kBarCells = 24;

bool errors_go_to_terminal() {
  const char* type = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 && (type == nullptr || std::string_view(type) != "dumb");
}

}  // namespace

std::string describe_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  if (whole < 100) return fmt::format("{} s", whole);
  const long minutes = std::lround(seconds / 60);
  if (minutes < 100) return fmt::format("{} min", minutes);
  return fmt::format("{} h {:02} min", minutes / 60, minutes % 60);
}

Progress::Progress(size_t total, std::string unit)
    : total_(total), unit_(std::move(unit)), on_terminal_(errors_go_to_terminal()) {
  if (on_terminal_) {
    draw();
  } else {
    last_drawn_ = start_;
  }
}

Progress::~Progress() {
  if (on_terminal_) std::fputs("\r\x1b[K", stderr);
}

void Progress::advance(bool reused) {
  const std::lock_guard lock(mutex_);
  ++done_;
  if (reused) ++reused_;
  draw();
}

void Progress::set_remark(const std::string& remark) {
  const std::lock_guard lock(mutex_);
  if (remark == remark_) return;
  remark_ = remark;
  draw();
}

void Progress::draw() {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  if (now - last_drawn_ < (on_terminal_ ? 50ms : 15'000ms) || total_ == 0) return;
  last_drawn_ = now;

  std::string text = fmt::format("{}/{} {}", done_, total_, unit_);
  if (const size_t worked = done_ - reused_; worked > 2 && done_ < total_) {
    const double each = std::chrono::duration<double>(now - start_).count() / worked;
    text += fmt::format(", about {} left", describe_duration(each * (total_ - done_)));
  }
  if (!remark_.empty()) text += fmt::format(" ({})", remark_);
  if (!on_terminal_) {
    std::fputs((text + '\n').c_str(), stderr);
    return;
  }
  std::string bar;
  for (size_t i = 0; i < kBarCells; ++i) bar += i < done_ * kBarCells / total_ ? "█" : "░";
  // Wrapping is off meanwhile, or a narrow terminal would keep every old bar.
  std::fputs(fmt::format("\r\x1b[?7l{} {}\x1b[K\x1b[?7h", bar, text).c_str(), stderr);
}

}  // namespace warpgrade::batch
