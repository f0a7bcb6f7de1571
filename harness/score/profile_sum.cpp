#include "score/profile_sum.h"

#include <algorithm>
#include <map>

namespace warpgrade::score {
namespace {

uint64_t waste_of(const Counters& counters) {
  return counters.bank_conflicts + counters.global_load_sectors + counters.global_store_sectors -
         counters.global_load_sectors_needed - counters.global_store_sectors_needed;
}

void add_kernel(KernelProfile& sum, const KernelProfile& more) {
  sum.launches += more.launches;
  sum.blocks += more.blocks;
  sum.warps += more.warps;
  sum.threads += more.threads;
  sum.instructions += more.instructions;
  sum.shared_bytes = std::max(sum.shared_bytes, more.shared_bytes);
  sum.counters += more.counters;
  std::map<Place, LineCounters> lines;
  for (LineCounters& line : sum.lines) lines[line.place] = std::move(line);
  for (const LineCounters& line : more.lines) {
    LineCounters& total = lines[line.place];
    total.place = line.place;
    if (!total.worst || waste_of(line.counters) > waste_of(total.counters))
      total.worst = line.worst;
    total.counters += line.counters;
  }
  sum.lines.clear();
  for (auto& [place, line] : lines) sum.lines.push_back(std::move(line));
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
