// The files are read again and compared. Unlike inotify, that also works on network folders, on
// Windows drives under WSL, and with editors that save by renaming.

#include "cli/watch.h"

#include <unistd.h>

#include <chrono>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/hash.h"
#include "cli/console.h"

namespace warpgrade::cli {
namespace {

std::string digest_of(const intake::Submission& submission) {
  Hasher hasher;
  for (const source::SourceFile& file : submission.files) hasher.add(file.name).add(file.bytes);
  return hasher.add(submission.explanation).hex();
}

/// A change counts once two readings agree, so that half of a save is never graded.
intake::Submission next_version(const ReadSubmission& read, const std::string& graded) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration kShortestPause = std::chrono::milliseconds(100);
  Clock::duration pause = kShortestPause;
  for (std::string last = graded;;) {
    std::this_thread::sleep_for(pause);
    const Clock::time_point start = Clock::now();
    try {
      intake::Submission now = read();
      const std::string before = std::exchange(last, digest_of(now));
      if (last != graded && last == before) return now;
    } catch (const UsageError&) {
      last = graded;  // a file is away for the moment
    }
    pause = std::max(kShortestPause, 20 * (Clock::now() - start));
  }
}

}  // namespace

void watch(const ReadSubmission& read,
           const std::function<void(const intake::Submission&)>& grade) {
  for (intake::Submission submission = read();;
       submission = next_version(read, digest_of(submission))) {
    if (::isatty(STDOUT_FILENO) != 0) print("\x1b[H\x1b[2J");
    grade(submission);
    note("watching for changes; Ctrl-C stops");
  }
}

}  // namespace warpgrade::cli
