#include "vgpu/device/engine/side_by_side.h"

#include <algorithm>
#include <system_error>
#include <thread>

namespace warpgrade::vgpu {
namespace {

bool is_blind_to_order(const Instruction& instruction, const Site& site) {
  if (instruction.is_pure() || instruction.flow != Flow::next) return true;
  if (instruction.dependence == Dependence::memory)
    return !instruction.may_poll && !site.is_volatile;
  const bool only_stops =
      instruction.source_count == 0 && instruction.result_count == 0 && instruction.site != 0;
  const bool only_looks = instruction.source_count == 1 && instruction.result_count == 1 &&
                          instruction.sources[0] == instruction.results[0];
  return only_stops || only_looks || site.undefined == Undefined::local_index ||
         site.undefined == Undefined::matrix_access;
}

/// The blocks that no thread has taken yet.
struct Backlog {
  std::atomic<uint64_t> next;
  uint64_t end;
  uint64_t portion;
  std::atomic<bool> is_abandoned = false;
};

class Worker {
 public:
  Worker(const Launch& launch, UndoLog& undo)
      : launch_{launch.request,
                launch.kernel,
                launch.code,
                launch.memory,
                result_,
                launch.parameters,
                launch.shared_arrays,
                launch.shared_index_of_id,
                launch.shared_bytes,
                launch.stack_bytes} {
    patterns_.habits.resize(launch.code.sites.size());
    frames_.begin_launch();
    checks_.begin_launch(launch_);
    checks_.save_to(undo);
  }

  /// `budget` is that of one block, and hears of progress.
  void run(Backlog& backlog, const Budget& budget) {
    Context context{launch_, checks_, patterns_};
    uint64_t next = 0;
    uint64_t end = 0;
    const auto take = [&]() -> std::optional<uint64_t> {
      if (!log_.findings().empty() || backlog.is_abandoned) return std::nullopt;
      if (next == end) {
        next = backlog.next.fetch_add(backlog.portion);
        end = next + backlog.portion;
        if (budget.on_progress && next < backlog.end) budget.on_progress(next, backlog.end);
      }
      return next < backlog.end ? std::optional(next++) : std::nullopt;
    };
    if (!run_lone_blocks(context, frames_, budget, take) || !log_.findings().empty() ||
        checks_.knows_stored_origins())
      backlog.is_abandoned = true;
  }

  Checks& checks() { return checks_; }

  void add_uses_to(std::vector<BufferUse>& uses) const {
    for (const BufferUse& own : result_.buffers) {
      auto use = std::ranges::find(uses, own.buffer, &BufferUse::buffer);
      if (use == uses.end()) use = uses.insert(use, own);
      for (const auto extent : {&BufferUse::read, &BufferUse::written}) {
        (*use).*extent = {std::min(((*use).*extent).begin, (own.*extent).begin),
                          std::max(((*use).*extent).end, (own.*extent).end)};
      }
    }
  }

  void add_counts_to(Launch& launch) const {
    launch.result.instructions += result_.instructions;
    launch.is_self_contained &= launch_.is_self_contained;
    launch.thread_instructions += launch_.thread_instructions;
    launch.busiest_warp_instructions =
        std::max(launch.busiest_warp_instructions, launch_.busiest_warp_instructions);
  }

 private:
  FindingLog log_;
  Checks checks_{log_};
  FramePool frames_;
  PatternTable patterns_;
  LaunchResult result_;
  Launch launch_;
};

void run_workers(std::deque<Worker>& workers, Backlog& backlog, const Budget& each_block) {
  const Budget quiet{each_block.instructions};
  std::vector<std::jthread> threads;
  try {
    for (auto worker = workers.begin() + 1; worker != workers.end(); ++worker)
      threads.emplace_back([&, worker] { worker->run(backlog, quiet); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do
  }
  workers.front().run(backlog, each_block);
}

}  // namespace

bool may_run_side_by_side(const Launch& launch) {
  std::vector<const Function*> functions{launch.kernel.function};
  for (size_t known = 0; known < functions.size(); ++known) {
    for (const Instruction& instruction : functions[known]->code) {
      if (!is_blind_to_order(instruction, launch.code.sites[instruction.site])) return false;
      if (instruction.flow != Flow::call) continue;
      if (instruction.source_count > 0) return false;
      const Function* callee = &launch.code.functions[instruction.target];
      if (std::ranges::find(functions, callee) == functions.end()) functions.push_back(callee);
    }
  }
  return true;
}

bool run_side_by_side(Launch& launch, Checks& checks, const Budget& budget, uint64_t first,
                      int jobs) {
  constexpr uint64_t kPortionsEach = 32;
  if (checks.knows_stored_origins()) return false;
  const uint64_t total = volume(launch.request.grid);
  Backlog backlog{first, total, (total - first) / (kPortionsEach * jobs) + 1};
  UndoLog undo;
  std::deque<Worker> workers;
  for (int job = 0; job < jobs; ++job) workers.emplace_back(launch, undo);
  // While no block takes more than its share, a run in order would never doubt the budget either.
  run_workers(workers, backlog,
              {.instructions = budget.instructions / total, .on_progress = budget.on_progress});

  std::vector<BufferUse> uses = launch.result.buffers;
  std::vector<const RaceChecker*> histories{&checks.races()};
  for (Worker& worker : workers) {
    worker.add_uses_to(uses);
    histories.push_back(&worker.checks().races());
  }
  const auto is_sound = [&](const BufferUse& use) {
    return (use.written.empty() && use.updated.empty()) ||
           RaceChecker::kept_apart(histories, *use.buffer);
  };
  if (backlog.is_abandoned || !std::ranges::all_of(uses, is_sound)) {
    undo.restore();
    return false;
  }
  launch.result.buffers = std::move(uses);
  checks.absorb(undo);
  for (Worker& worker : workers) {
    worker.add_counts_to(launch);
    checks.absorb(worker.checks());
  }
  return true;
}

}  // namespace warpgrade::vgpu
