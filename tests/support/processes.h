#pragma once

#include <sys/types.h>

#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace warpgrade::test {

struct Process {
  pid_t id = 0;
  std::string name;
};

/// So that a test signals only what it started.
inline std::vector<Process> descendants_of(pid_t ancestor) {
  std::multimap<pid_t, Process> by_parent;
  std::error_code gone;
  for (fs::directory_iterator entry("/proc", gone), end; entry != end; entry.increment(gone)) {
    std::string line;
    std::getline(std::ifstream(entry->path() / "stat"), line);
    const size_t open = line.find('(');
    const size_t close = line.rfind(')');
    if (close == std::string::npos || std::isdigit(entry->path().filename().c_str()[0]) == 0)
      continue;
    by_parent.emplace(std::stoi(line.substr(close + 4)),
                      Process{std::stoi(line), line.substr(open + 1, close - open - 1)});
  }
  std::vector<Process> found{{ancestor}};
  for (size_t i = 0; i < found.size(); ++i) {
    const auto [first, last] = by_parent.equal_range(found[i].id);
    for (auto child = first; child != last; ++child) found.push_back(child->second);
  }
  found.erase(found.begin());
  return found;
}

}  // namespace warpgrade::test
