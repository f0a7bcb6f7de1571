#include "sandbox/supervisor/census.h"

#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <set>
#include <vector>

#include "sandbox/supervisor/system.h"

namespace warpgrade::sandbox {
namespace {

struct TaskState {
  char letter = 'X';
  int parent = 0;
  uint64_t ticks = 0;
  uint64_t threads = 0;
};

TaskState read_state(int folder, const std::string& task) {
  const std::string text = read_all(open_at(folder, (task + "/stat").c_str()));
  // The name before it is the program's to choose, brackets included.
  const size_t name_end = text.rfind(')');
  TaskState state;
  if (name_end == std::string::npos) return state;
  std::array<unsigned long, 5> numbers{};
  std::sscanf(&text[name_end + 1],
              " %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu %lu %lu %lu %*s %*s %lu",
              &state.letter, &state.parent, &numbers[0], &numbers[1], &numbers[2], &numbers[3],
              &numbers[4]);
  state.ticks = numbers[0] + numbers[1] + numbers[2] + numbers[3];
  state.threads = numbers[4];
  return state;
}

/// Pages of libraries are left out: they are shared, and their number depends on the disk cache.
uint64_t read_memory(int folder, const std::string& task) {
  const std::string text = read_all(open_at(folder, (task + "/status").c_str()));
  const bool itemised = text.find("\nRssAnon:") != std::string::npos;
  uint64_t kib = number_after(text, itemised ? "\nRssAnon:" : "\nVmRSS:");
  for (const char* label : {"\nRssShmem:", "\nVmSwap:", "\nVmPTE:"}) {
    kib += number_after(text, label);
  }
  return kib * 1024;
}

Activity activity_of(char letter) {
  if (letter == 'R') return Activity::runnable;
  if (letter == 'T') return Activity::stopped;
  return letter == 'D' ? Activity::waiting_for_disk : Activity::asleep;
}

template <class Visit>
void for_each_process(Visit visit) {
  for_each_entry(open_at(AT_FDCWD, "/proc"), [&](int, const char* name) {
    const pid_t pid = std::atoi(name);
    return pid <= 0 || visit(pid);
  });
}

uint64_t unlinked_bytes(const std::string& process, std::set<ino_t>& counted) {
  uint64_t bytes = 0;
  for_each_entry(open_at(AT_FDCWD, (process + "/fd").c_str()), [&](int folder, const char* name) {
    struct stat file{};
    if (::fstatat(folder, name, &file, 0) == 0 && S_ISREG(file.st_mode) && file.st_nlink == 0 &&
        counted.insert(file.st_ino).second) {
      bytes += file.st_blocks * 512;
    }
    return true;
  });
  return bytes;
}

/// Our own standard streams are not the program's doing.
std::set<ino_t> inherited_files() {
  std::set<ino_t> files;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    struct stat file{};
    if (::fstat(stream, &file) == 0) files.insert(file.st_ino);
  }
  return files;
}

void count_process(const std::string& process, Census& census) {
  static const double ticks_per_second = ::sysconf(_SC_CLK_TCK);
  const TaskState state = read_state(AT_FDCWD, process);
  census.threads += state.threads;
  census.cpu_seconds += state.ticks / ticks_per_second;
  // The first thread may sleep while others work, or have ended and so show no memory.
  uint64_t memory = 0;
  for_each_entry(open_at(AT_FDCWD, (process + "/task").c_str()), [&](int tasks, const char* task) {
    if (memory == 0) memory = read_memory(tasks, task);
    census.activity = std::max(census.activity, activity_of(read_state(tasks, task).letter));
    return memory == 0 || census.activity != Activity::runnable;
  });
  census.memory_bytes += memory;
  census.largest_memory_bytes = std::max(census.largest_memory_bytes, memory);
}

}  // namespace

Census take_census(pid_t session, uint64_t max_processes) {
  std::vector<pid_t> members;
  const auto within_limit = [&] { return max_processes == 0 || members.size() <= max_processes; };
  for_each_process([&](pid_t pid) {
    if (::getsid(pid) == session) members.push_back(pid);
    return within_limit();
  });
  Census census;
  census.processes = members.size();
  if (!within_limit()) return census;
  std::set<ino_t> counted = inherited_files();
  for (const pid_t pid : members) {
    const std::string process = "/proc/" + std::to_string(pid);
    count_process(process, census);
    census.unlinked_bytes += unlinked_bytes(process, counted);
  }
  return census;
}

void kill_children() {
  const pid_t self = ::getpid();
  for_each_process([&](pid_t pid) {
    if (read_state(AT_FDCWD, "/proc/" + std::to_string(pid)).parent == self) ::kill(pid, SIGKILL);
    return true;
  });
}

}  // namespace warpgrade::sandbox
