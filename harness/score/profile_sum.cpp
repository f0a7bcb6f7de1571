#include "score/profile_sum.h"

#include <algorithm>
#include <map>

namespace warpgrade::score {
namespace {

void add_kernel(KernelProfile& sum, const KernelProfile& more) {
  sum.launches += more.launches;
  sum.blocks += more.blocks;
  sum.warps += more.warps;
  sum.threads += more.threads;
  sum.instructions += more.instructions;
  sum.shared_bytes = std::max(sum.shared_bytes, more.shared_bytes);
  sum.counters += more.counters;
  std::map<Place, Counters> lines;
  for (const LineCounters& line : sum.lines) lines[line.place] += line.counters;
  for (const LineCounters& line : more.lines) lines[line.place] += line.counters;
  sum.lines.clear();
  for (const auto& [place, counters] : lines) sum.lines.push_back({place, counters});
}

}  // namespace

void add_profile(std::optional<Profile>& sum, const Profile& more) {
  if (!sum) sum = Profile{};
  for (const auto& field : kTransferFields) {
    sum->transfers.*field.member += more.transfers.*field.member;
  }
  for (const KernelProfile& kernel : more.kernels) {
    auto same = std::ranges::find(sum->kernels, kernel.name, &KernelProfile::name);
    if (same == sum->kernels.end()) same = sum->kernels.insert(same, {.name = kernel.name});
    add_kernel(*same, kernel);
  }
}

}  // namespace warpgrade::score
