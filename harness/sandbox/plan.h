#pragma once

// What passes between `run` and the supervisor. Both come from one build, so plain structs travel
// as their bytes.

#include <array>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sandbox/limits.h"

namespace warpgrade::sandbox {

inline constexpr int kChannelDescriptor = 3;
inline constexpr int kPlanDescriptor = 4;
/// A socket. Its end of file tells the supervisor to stop the program; the Report goes back on it.
inline constexpr int kControlDescriptor = 5;
inline constexpr int kLinkDescriptor = 6;

/// Stands for the program's process id in a seccomp filter, until the supervisor knows it.
inline constexpr uint32_t kOwnPidPlaceholder = 0x7e57'1d00;

/// The user and group "nobody".
inline constexpr unsigned kUnprivilegedId = 65534;

struct Plan {
  struct Settings {
    Limits limits;
    bool uniform = false;  ///< the same stack, addresses and so on, whoever started us
    bool landlock = false;
    unsigned user = 0;  ///< whom the program must run as, if not zero
    bool channel = false;
    bool link = false;
    bool is_tame = false;
  } settings;
  std::string program;
  std::string folder;
  std::string filter;  ///< a seccomp program, if confined
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::vector<std::string> readable;  ///< for Landlock, like the next
  std::vector<std::string> writable;
};

struct Report {
  End end = End::exited;
  int status = 0;  ///< from wait
  double cpu_seconds = 0;
  uint64_t peak_memory_bytes = 0;
  std::array<char, 512> failure{};  ///< not empty if the fault is ours or the machine's
};

class PlanWriter {
 public:
  void field(const std::string& text) {
    field(text.size());
    bytes += text;
  }
  void field(const std::vector<std::string>& list) {
    field(list.size());
    for (const std::string& text : list) field(text);
  }
  template <class Plain>
  void field(const Plain& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  std::string bytes;
};

class PlanReader {
 public:
  explicit PlanReader(std::string_view bytes) : bytes_(bytes) {}

  void field(std::string& text) { text = take(count()); }
  void field(std::vector<std::string>& list) {
    list.resize(count());
    for (std::string& text : list) field(text);
  }
  template <class Plain>
  void field(Plain& value) {
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  }

 private:
  size_t count() {
    size_t value = 0;
    field(value);
    return value;
  }
  std::string_view take(size_t size) {
    if (size > bytes_.size()) throw std::runtime_error("the supervisor is from another build");
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  std::string_view bytes_;
};

/// Writes a plan with a PlanWriter, or fills it with a PlanReader.
template <class Archive, class SomePlan>
void transfer_plan(Archive& archive, SomePlan& plan) {
  archive.field(plan.settings);
  for (auto* text : {&plan.program, &plan.folder, &plan.filter}) archive.field(*text);
  for (auto* list : {&plan.arguments, &plan.environment, &plan.readable, &plan.writable}) {
    archive.field(*list);
  }
}

/// The null-terminated array that exec takes. It points into `texts`.
inline std::vector<char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace warpgrade::sandbox
