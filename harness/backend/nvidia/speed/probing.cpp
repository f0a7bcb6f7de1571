#include "backend/nvidia/speed/probing.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "backend/nvidia/speed/probe/protocol.h"
#include "base/installation.h"
#include "base/text.h"

namespace warpgrade::speed {
namespace {

/// Remembers whether any field that was asked for is missing or malformed.
class ProbeFields {
 public:
  explicit ProbeFields(const channel::NamedRecord& record) : record_(record) {}

  double count(const std::string& name) {
    const auto field = record_.fields.find(name);
    const std::string text = field == record_.fields.end() ? "" : field->second;
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) damaged = true;
    return static_cast<double>(value);
  }
  double seconds(const std::string& name) { return count(name) / 1e9; }

  bool damaged = false;

 private:
  const channel::NamedRecord& record_;
};

Run run_from(const channel::NamedRecord& times) {
  ProbeFields fields(times);
  const Sample sample{.kernel_seconds = fields.seconds("kernel_ns"),
                      .to_device_seconds = fields.seconds("to_device_ns"),
                      .to_device_bytes = fields.count("to_device_bytes"),
                      .to_host_seconds = fields.seconds("to_host_ns"),
                      .to_host_bytes = fields.count("to_host_bytes"),
                      .host_seconds = fields.seconds("host_ns")};
  const bool ran_kernels = fields.count("launches") > 0 && sample.kernel_seconds > 0;
  const bool unfinished = fields.count("unfinished") > 0;
  const bool dropped = fields.count("dropped") > 0;
  if (fields.damaged) return {Ending::failed, "the program overwrote the grader's timing record"};
  if (dropped) return {Ending::unavailable, "CUPTI dropped some of its records"};
  if (unfinished) {
    return {Ending::failed, "the program ended with work still running on the GPU; wait for it"};
  }
  if (!ran_kernels) return {Ending::failed, "no kernel ran, so the host did the work"};
  return {.sample = sample};
}

}  // namespace

std::optional<fs::path> find_cupti(const fs::path& toolkit) {
  if (const char* chosen = std::getenv(kCuptiVariable); chosen != nullptr && *chosen != '\0') {
    return fs::absolute(chosen);
  }
  for (const char* folder :
       {"lib64", "lib", "extras/CUPTI/lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
    for (const char* name : {"libcupti.so", "libcupti.so.13", "libcupti.so.12"}) {
      std::error_code missing;
      fs::path library = fs::canonical(toolkit / folder / name, missing);
      if (!missing) return library;
    }
  }
  return std::nullopt;
}

std::map<std::string, std::string> probe_environment(const fs::path& cupti) {
  return {{kInjectionVariable, lib_dir() / "libwarpgrade_probe.so"}, {kCuptiVariable, cupti}};
}

Run read_probe(std::span<const channel::NamedRecord> records) {
  const auto started = std::ranges::find(records, kProbeStarted, &channel::NamedRecord::name);
  if (started == records.end()) {
    return {Ending::failed, "the program made no CUDA call that the timing probe could see"};
  }
  if (const auto error = started->fields.find("error"); error != started->fields.end()) {
    return {Ending::unavailable, "CUPTI did not start: " + printable_line(error->second)};
  }
  const auto reports = std::ranges::count(records, kProbeTimes, &channel::NamedRecord::name);
  if (reports == 0) {
    return {Ending::failed,
            "the program ended before its times were collected; return from main "
            "or call exit, not _exit"};
  }
  if (reports > 1) return {Ending::failed, "the program sent timing records of its own"};
  return run_from(*std::ranges::find(records, kProbeTimes, &channel::NamedRecord::name));
}

}  // namespace warpgrade::speed
