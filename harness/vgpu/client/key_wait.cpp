#include "vgpu/client/key_wait.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <iostream>
#include <utility>

namespace warpgrade::vgpu::host {
namespace {

/// A program that tests for the end of its input has done so long before this many ticks.
constexpr int kTicksBeforeAsking = 4;
constexpr int kTicksOfReading = 3;

int ticks_since_end = 0;
int tries_left = 3;
bool cin_had_ended = false;
bool has_pressed_enter = false;

void forget_end_of_input() {
  cin_had_ended = cin_had_ended || std::cin.eof();
  ::clearerr_unlocked(stdin);
  if (cin_had_ended) std::cin.clear();
}

void restore_end_of_input() {
  stdin->_flags |= _IO_EOF_SEEN;
  if (cin_had_ended) std::cin.setstate(std::ios::eofbit | std::ios::failbit);
}

bool has_unread_keys() {
  int count = 0;
  return has_pressed_enter && ::ioctl(STDIN_FILENO, FIONREAD, &count) == 0 && count > 0;
}

void press_enter() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) return;
  constexpr std::string_view kKeys = "\n\n\n\n\n\n\n\n";
  if (::write(ends[1], kKeys.data(), kKeys.size()) > 0) ::dup2(ends[0], STDIN_FILENO);
  for (const int end : ends) ::close(end);
}

}  // namespace

/// Only another read sets the mark of the end again, so clearing it shows whether one was made.
bool spins_on_ended_input() {
  if (tries_left == 0) return false;
  // An interrupted call can write the old marks back, so they are cleared until the keys are read.
  if (has_unread_keys()) {
    forget_end_of_input();
    return false;
  }
  // A read of std::cin that the last tick interrupted fails, but does not mark the end again.
  const bool has_ended =
      ::feof_unlocked(stdin) != 0 || std::cin.eof() || (cin_had_ended && std::cin.fail());
  if (!has_ended && ticks_since_end >= kTicksBeforeAsking) {
    restore_end_of_input();
    ticks_since_end = 0;
    --tries_left;
  }
  if (!has_ended || ++ticks_since_end < kTicksBeforeAsking) return false;
  if (ticks_since_end == kTicksBeforeAsking + kTicksOfReading) {
    if (std::exchange(has_pressed_enter, true)) return true;
    press_enter();
    ticks_since_end = 0;
  }
  forget_end_of_input();
  return false;
}

}  // namespace warpgrade::vgpu::host
