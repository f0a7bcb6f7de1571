#include "run/origin.h"

#include <algorithm>

#include "base/parallel.h"
#include "run/dependence.h"

namespace warpgrade::run {

bool Suspect::answers_for_itself() const { return stands_alone || cells >= kDecisiveCells; }

std::vector<bool> find_host_work(const std::vector<Suspect>& suspects, int jobs,
                                 const Trial& trial) {
  enum class Maker { unknown, kernels, host };
  std::vector<Maker> makers(suspects.size(), Maker::unknown);
  std::vector<size_t> open;
  uint64_t convincing_cells = 0;
  for (size_t i = 0; i < suspects.size(); ++i) {
    const Suspect& suspect = suspects[i];
    if (suspect.is_kernels_bytes) makers[i] = Maker::kernels;
    if (!suspect.is_kernels_bytes && !suspect.can_be_tried) continue;
    convincing_cells = std::max(convincing_cells, std::min(suspect.cells, kDecisiveCells));
    if (!suspect.is_kernels_bytes && suspect.cells > 0) open.push_back(i);
  }
  std::ranges::stable_sort(open, {}, [&](size_t i) { return suspects[i].cost; });

  const auto try_case = [&](size_t i) { makers[i] = trial(i) ? Maker::kernels : Maker::host; };
  std::vector<size_t> first;
  std::ranges::copy_if(open, std::back_inserter(first), [&](size_t i) {
    return suspects[i].always_tried && suspects[i].answers_for_itself();
  });
  parallel_for(first.size(), jobs, [&](size_t turn) { try_case(first[turn]); });

  const auto kernels_work = [&] {
    for (size_t i = 0; i < suspects.size(); ++i) {
      if (makers[i] == Maker::kernels && suspects[i].cells >= convincing_cells) return true;
    }
    return false;
  };
  // The cases that can convince come first. If none does, each of the rest gets its own trial.
  std::ranges::stable_partition(open,
                                [&](size_t i) { return suspects[i].cells >= convincing_cells; });
  for (const size_t i : open) {
    if (makers[i] == Maker::unknown && !kernels_work()) try_case(i);
  }

  const auto decided_for = [&](Maker maker) {
    size_t count = 0;
    for (size_t i = 0; i < suspects.size(); ++i) {
      count += makers[i] == maker && suspects[i].cells >= kDecisiveCells ? 1 : 0;
    }
    return count;
  };
  const bool work = kernels_work();
  // Kernels that only touch up the host's answer, as a clamp does, reach many cells in a few cases.
  const bool mostly_host = decided_for(Maker::host) > decided_for(Maker::kernels);
  std::vector<bool> host(suspects.size());
  for (size_t i = 0; i < suspects.size(); ++i) {
    if (mostly_host) {
      host[i] = !suspects[i].is_kernels_bytes || suspects[i].cells < kDecisiveCells;
    } else if (work) {
      host[i] = makers[i] == Maker::host && suspects[i].answers_for_itself();
    } else {
      host[i] = makers[i] != Maker::kernels && (convincing_cells > 0 || suspects[i].no_kernel_ran);
    }
  }
  return host;
}

}  // namespace warpgrade::run
