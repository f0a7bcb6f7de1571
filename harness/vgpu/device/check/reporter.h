#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "vgpu/device/check/data_flow.h"
#include "vgpu/device/core/finding_log.h"
#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// Passes findings to the log. A fault may recur millions of times, so it is put into words once.
class Reporter {
 public:
  explicit Reporter(FindingLog& log) : log_(log) {}

  /// `describe` gives the finding's place and words. It is called only for the first finding of
  /// this kind and severity at this pair of sites.
  template <class Describe>
  void report(Kind kind, Severity severity, SiteId site, SiteId other, Describe describe) {
    const uint64_t key = key_of(kind, severity, site, other);
    if (const auto known = indices_.find(key); known != indices_.end()) {
      log_.repeat(known->second);
      return;
    }
    Finding finding = describe();
    finding.kind = kind;
    finding.severity = severity;
    indices_.emplace(key, log_.add(std::move(finding)));
  }

  bool has_reported(Kind kind, Severity severity, SiteId site, SiteId other) const {
    return indices_.contains(key_of(kind, severity, site, other));
  }

  /// The function that the site is in.
  const DataFlow& flow_of(const Site& site) { return flow_of(*site.source); }
  const DataFlow& flow_of(const ptx::Function& function) {
    return flows_.try_emplace(&function, function).first->second;
  }

  /// Asks a costly question about a pair of sites only once. The type of `ask` names the question.
  template <class Ask>
  bool recall(const Site& first, const Site& second, Ask ask) {
    const auto [answer, is_new] =
        answers_.try_emplace({&kQuestion<Ask>, first.source, first.statement, second.statement});
    if (is_new) answer->second = ask();
    return answer->second;
  }

 private:
  static uint64_t key_of(Kind kind, Severity severity, SiteId site, SiteId other) {
    return (static_cast<uint64_t>(kind) * 2 + static_cast<uint64_t>(severity)) << 48 |
           uint64_t{site} << 24 | other;
  }

  template <class Ask>
  static constexpr char kQuestion = 0;

  FindingLog& log_;
  std::unordered_map<uint64_t, size_t> indices_;
  std::map<const ptx::Function*, DataFlow> flows_;
  std::map<std::tuple<const char*, const ptx::Function*, uint32_t, uint32_t>, bool> answers_;
};

/// A finding at `site`, met by a thread of the current block.
Finding finding_at(const Context& context, SiteId site, uint32_t thread, std::string message,
                   std::string hint);

/// An access by the current block, as yet without its lanes.
WarpAccess start_drawing(const Context& context, SiteId site, Space space, uint32_t bytes);

/// Code without a line of its own gets the line of the launch.
Place place_of(const Context& context, SiteId site);

BufferDescription describe(const Launch& launch, const Region& region);

/// "shared array 'tile'", or "the device buffer allocated on line 30".
std::string mention(const BufferDescription& buffer);

/// "thread 5" or "thread (5, 2)", as the launch's shape calls for.
std::string name_thread(const Launch& launch, uint32_t thread);
std::string name_block(const Launch& launch, uint64_t block);

/// "reads", "writes" or "atomically updates".
std::string_view verb_for(Action action);

}  // namespace warpgrade::vgpu
