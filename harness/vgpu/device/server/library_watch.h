#pragma once

// Holds a program to what its lab says of each library.
//
// One that may only check the answer is suspected when its results could have reached it. `grade`
// then runs the program again with those results spoilt, and sees whether the answer changes.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/library_use.h"
#include "vgpu/device/core/finding_log.h"
#include "vgpu/device/server/provenance.h"
#include "vgpu/device/server/settings.h"

namespace warpgrade::vgpu::server {

class LibraryWatch {
 public:
  LibraryWatch(const Settings& settings, FindingLog& log, Memory& memory)
      : settings_(settings), log_(log), memory_(memory) {}

  /// After a launch or call that used these libraries, by their names in a lab.
  void note(const std::set<std::string>& names, const Place& place, const LaunchResult& result,
            const Provenance::Launched& launched);

  /// The program's own code may now see the results. Until then they stay whole, since one call
  /// may be several kernels, which could fault on each other's spoilt results.
  void release_results();

  /// For a result that goes straight to the host.
  void release_reply(Step step, std::span<std::byte> reply) const;

  /// Gives a warning for each suspect among the steps that feed the answer.
  void report_suspects(const std::vector<bool>& feeds_answer);

 private:
  struct Suspect {
    const LibraryRow* library;
    std::vector<Step> steps;
  };

  const Settings& settings_;
  FindingLog& log_;
  Memory& memory_;
  std::map<Place, Suspect> suspects_;
  std::vector<Range> unreleased_;
  std::optional<Step> last_spoilt_;
};

}  // namespace warpgrade::vgpu::server
