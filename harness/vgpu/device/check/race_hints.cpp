#include "vgpu/device/check/race_hints.h"

#include <algorithm>

#include "vgpu/device/check/dynamic_shared.h"
#include "vgpu/device/check/evaluator.h"

namespace warpgrade::vgpu {
namespace {

constexpr const char* kAtomicHint =
    "Several threads update this cell, and one can overwrite another's update. Use an atomic such "
    "as atomicAdd or atomicMax, or give each thread a cell of its own.";

bool have_same_address(const DataFlow& flow, DataFlow::Index a, DataFlow::Index b) {
  return flow.is_same(*address_of(flow.at(a)), *address_of(flow.at(b)));
}

/// The reads that a store's value, or the decision to make it, comes from.
DataFlow::Indices reads_behind(const DataFlow& flow, DataFlow::Index store) {
  DataFlow::Indices reads;
  const auto add = [&](std::string_view name) {
    std::ranges::copy_if(flow.origins(name), std::back_inserter(reads),
                         [&](DataFlow::Index each) { return reads_memory(flow.at(each)); });
  };
  const ptx::Operand& value = flow.at(store).operands.back();
  add(value.name);
  for (const ptx::Operand& element : value.elements) add(element.name);
  for (const DataFlow::Edge edge : flow.guards_of(store)) add(flow.at(edge.branch).guard.name);
  return reads;
}

class RaceAdvisor {
 public:
  RaceAdvisor(Reporter& reporter, const Context& context, const RacingSites& race)
      : context_(context),
        race_(race),
        flow_(reporter.flow_of(race.later)),
        write_(race.later.action == Action::load ? race.earlier : race.later),
        other_(&write_ == &race.later ? race.earlier : race.later),
        is_in_one_function_(race.earlier.source == race.later.source) {}

  std::string hint() const {
    if (race_.earlier.action == Action::atomic || race_.later.action == Action::atomic)
      return hint_beside_atomic();
    if (is_in_one_function_ && names_differ()) return kDynamicSharedHint;
    if (is_in_one_function_ && waits_in_loop()) {
      return "The compiler may read a plain flag once and then wait for ever. Make the flag "
             "volatile or use atomics on it, and call __threadfence() on both sides if it guards "
             "other data.";
    }
    if (is_under_lock_or_flag()) {
      return "A lock or flag orders other memory only with fences. Call __threadfence() after "
             "taking the lock or seeing the flag, and again before releasing or setting it. "
             "The thread that touches the data makes both calls. __threadfence_block() reaches "
             "only the threads of one block.";
    }
    if (is_in_one_function_ && updates_one_cell()) return kAtomicHint;
    if (other_.action == Action::store && write_.place == other_.place) {
      return "Several threads write this cell, and any of them may be last. Check the index, and "
             "its guard in each dimension, so that each thread has a cell of its own; or let only "
             "one thread write; or, to combine their values, use an atomic such as atomicAdd.";
    }
    return hint_for_steps();
  }

 private:
  std::string hint_beside_atomic() const {
    const Site& plain = race_.earlier.action == Action::atomic ? race_.later : race_.earlier;
    if (plain.action == Action::atomic) {
      return "A function such as atomicAdd_block is atomic only within one block. Leave off "
             "_block for a cell that several blocks update.";
    }
    if (is_under_lock_or_flag() && plain.action == Action::load && has_fence()) {
      return "Call __threadfence() between the atomic and the signal that it is done, and again "
             "after seeing the signal.";
    }
    if (plain.is_tested) {
      return "Another thread can change the cell between your test and your update. Decide from "
             "the value that the atomic returns, or do the test in a later kernel launch.";
    }
    if (race_.space == Space::shared || is_one_block()) return hint_for_barrier();
    return plain.action == Action::store
               ? "Other blocks may update the cell before or after this write, and no barrier "
                 "reaches them. Set it before the launch, as with cudaMemset, or in another launch."
               : "Other blocks may still be updating the cell, and no barrier reaches them. Read "
                 "it in a second kernel launch.";
  }

  std::string hint_for_steps() const {
    const bool in_place = is_in_one_function_ && overwrites_its_input();
    if (race_.space == Space::global && !is_one_block() && in_place && !has_barrier()) {
      return "Threads overwrite cells that their neighbours have yet to read, and no barrier spans "
             "blocks. Write the results to a second buffer, and swap the two between launches.";
    }
    if (race_.distance == Distance::other_block) {
      return "__syncthreads() does not reach across blocks. Do each step in a kernel launch of its "
             "own, and where a step reads its neighbours' cells, write to a second buffer.";
    }
    const uint32_t lanes = race_.distance == Distance::same_warp ? lanes_of_only_warp() : 0;
    if (lanes != 0) {
      // __syncwarp() would wait for the lanes that stay outside.
      return std::string(
                 "Only one warp runs this code, so __syncthreads() cannot go here, and its lanes "
                 "need not run in step. Read into a variable, call __syncwarp(), write, and call "
                 "__syncwarp() again; or pass the values with __shfl_down_sync.") +
             (lanes == kWarpSize ? "" : " All 32 lanes must make those calls.");
    }
    std::string hint = in_place ? "Each thread reads a cell that another overwrites. Read into a "
                                  "variable, call __syncthreads(), write, and call __syncthreads() "
                                  "again, with both calls where every thread of the block reaches "
                                  "them. A tree reduction needs only the second, after each round."
                                : hint_for_barrier();
    if (race_.space == Space::global && !is_one_block())
      hint += " If threads of other blocks use the cell too, it takes a second launch or buffer.";
    return hint;
  }

  static std::string hint_for_barrier() {
    return "Put __syncthreads() between the two accesses, outside any branch, where every thread "
           "of the block reaches it. A loop needs one before the data is used and one before it "
           "is overwritten.";
  }

  bool is_one_block() const { return volume(context_.launch.request.grid) == 1; }

  bool has_barrier() const {
    return flow_.any_statement([&](DataFlow::Index each) {
      return is_one_of(flow_.at(each), {"bar", "barrier"}) && !has_modifier(flow_.at(each), "warp");
    });
  }

  bool has_fence() const {
    return flow_.any_statement(
        [&](DataFlow::Index each) { return is_one_of(flow_.at(each), {"membar", "fence"}); });
  }

  bool names_differ() const {
    const std::string_view first = dynamic_array_of(context_, flow_, race_.earlier.statement);
    const std::string_view second = dynamic_array_of(context_, flow_, race_.later.statement);
    return !first.empty() && !second.empty() && first != second;
  }

  /// Whether the function waits on, or draws a ticket from, an atomic or volatile cell.
  bool is_under_lock_or_flag() const {
    const std::vector<Site>& sites = context_.launch.code.sites;
    return std::ranges::any_of(sites, [&](const Site& site) {
      if (site.source != race_.later.source || site.action == Action::other ||
          site.action == Action::store || (site.action == Action::load && !site.is_volatile)) {
        return false;
      }
      const DataFlow::Indices sinks = flow_.sinks(site.statement);
      const bool is_retry = site.is_swap && std::ranges::count(sinks, site.statement) != 0;
      const bool is_compared = std::ranges::any_of(flow_.results(site.statement), [&](auto name) {
        return std::ranges::any_of(flow_.readers(name), [&](DataFlow::Index reader) {
          return is_one_of(flow_.at(reader), {"setp"});
        });
      });
      return is_compared && !is_retry && (race_.space == Space::global || !flows_from_data(site));
    });
  }

  /// Whether the racing read is all that a loop does.
  bool waits_in_loop() const {
    if (other_.action != Action::load || other_.is_volatile) return false;
    const DataFlow::Index read = other_.statement;
    const auto repeats = [&](DataFlow::Index branch) {
      for (DataFlow::Index each = read + 1; each < branch; ++each) {
        if (!is_one_of(flow_.at(each), {"setp", "and", "cvt", "mov"})) return false;
      }
      return branch > read && flow_.successors(branch)[0] + 1 == read;
    };
    return std::ranges::any_of(flow_.sinks(read), [&](DataFlow::Index sink) {
      return is_one_of(flow_.at(sink), {"bra"}) && repeats(sink);
    });
  }

  /// A test of volatile data, as in a maximum by the last warp, is no flag.
  bool flows_from_data(const Site& site) const {
    return site.action == Action::load &&
           flow_.comes_from(address_of(flow_.at(site.statement))->name, "%tid");
  }

  /// Whether the write's own cell is read for it, and the other access is that read or that write.
  bool updates_one_cell() const {
    return std::ranges::any_of(reads_behind(flow_, write_.statement), [&](auto read) {
      return have_same_address(flow_, read, write_.statement) &&
             (other_.action == Action::store ? other_.place == write_.place
                                             : other_.place.line == flow_.at(read).location.line &&
                                                   reads_own_cell(other_.statement));
    });
  }

  /// Whether a store that the read feeds is to the cell that it read. In an unrolled loop that may
  /// be another copy of the write.
  bool reads_own_cell(DataFlow::Index read) const {
    return flow_.any_statement([&](DataFlow::Index each) {
      return is_one_of(flow_.at(each), {"st"}) &&
             flow_.at(each).location.line == write_.place.line &&
             have_same_address(flow_, read, each) &&
             std::ranges::count(reads_behind(flow_, each), read) != 0;
    });
  }

  /// Whether the racing read, or one on its line, feeds the write.
  bool overwrites_its_input() const {
    return other_.action == Action::load &&
           std::ranges::any_of(reads_behind(flow_, write_.statement), [&](auto read) {
             return flow_.at(read).location.line == other_.place.line;
           });
  }

  /// How many threads enter the widest branch around both accesses that only the current warp can
  /// enter, or 0 if there is none.
  uint32_t lanes_of_only_warp() const {
    if (!is_in_one_function_ || volume(context_.launch.request.block) <= kWarpSize) return 0;
    const std::vector<DataFlow::Edge> outer = flow_.guards_of(race_.earlier.statement);
    uint32_t most = 0;
    for (const DataFlow::Edge edge : flow_.guards_of(race_.later.statement)) {
      if (std::ranges::count(outer, edge.to, &DataFlow::Edge::to) != 0)
        most = std::max(most, lanes_entering(edge));
    }
    return most;
  }

  /// 0 if that is unknown, or if another warp enters too.
  uint32_t lanes_entering(DataFlow::Edge edge) const {
    const ptx::Operand condition{.name = flow_.at(edge.branch).guard.name};
    uint32_t entering = 0;
    for (uint32_t thread = 0; thread < volume(context_.launch.request.block); ++thread) {
      const std::optional<int64_t> holds = Evaluator(flow_, context_, thread).value_of(condition);
      if (!holds) return 0;
      if (((*holds & 1) != 0) != flow_.needs_true(edge)) continue;
      if (thread / kWarpSize != context_.warp->index) return 0;
      ++entering;
    }
    return entering;
  }

  const Context& context_;
  const RacingSites& race_;
  const DataFlow& flow_;
  const Site& write_;
  const Site& other_;
  bool is_in_one_function_;
};

}  // namespace

bool ignores_block_index(Reporter& reporter, const RacingSites& race) {
  if (race.distance != Distance::other_block || !race.later.source->is_kernel ||
      race.earlier.action == Action::atomic || race.later.action == Action::atomic) {
    return false;
  }
  const DataFlow& flow = reporter.flow_of(race.later);
  const auto is_block_index = [](std::string_view name) { return name.starts_with("%ctaid"); };
  return flow.comes_from(address_of(flow.at(race.later.statement))->name, "%tid") &&
         !flow.any_statement([&](DataFlow::Index each) {
           return std::ranges::any_of(flow.sources(each), is_block_index);
         });
}

std::string hint_for_race(Reporter& reporter, const Context& context, const RacingSites& race) {
  if (ignores_block_index(reporter, race)) return kBlockIndexHint;
  return RaceAdvisor(reporter, context, race).hint();
}

}  // namespace warpgrade::vgpu
