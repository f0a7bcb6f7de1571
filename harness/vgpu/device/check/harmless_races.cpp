#include "vgpu/device/check/harmless_races.h"

#include <algorithm>

#include "vgpu/device/check/cell_study.h"

namespace warpgrade::vgpu {
namespace {

using std::ranges::all_of;
using std::ranges::any_of;

bool is_monotone_atomic(const ptx::Statement& statement) {
  return is_one_of(statement, {"atom", "red"}) &&
         any_of(std::array{"min", "max", "or", "and"},
                [&](const char* update) { return has_modifier(statement, update); });
}

class RaceStudy : CellStudy {
 public:
  RaceStudy(const DataFlow& flow, const Context& context, Index read, Index write)
      : CellStudy(flow), values_(flow, context), read_(read), write_(write) {}

  bool is_harmless() {
    if (flow_.sinks(read_).empty() || is_sieve()) return true;
    if (!is_monotone_atomic(at(write_)) && !is_clamp(write_) && !own_test_of(write_)) return false;
    if (follows_own_clamp()) return true;
    return all_of(flow_.sinks(read_), [&](Index sink) { return is_harmless_use(sink); });
  }

 private:
  bool is_harmless_use(Index sink) {
    if (is_one_of(at(sink), {"bra"})) return is_harmless_branch(sink);
    const ptx::Operand* address = address_of(at(sink));
    if (address == nullptr || std::ranges::count(flow_.origins(address->name), read_) != 0)
      return false;
    if (is_monotone_atomic(at(sink)))
      return at(sink).text == at(write_).text && is_idempotent(sink);
    return same_cell(sink, read_) && is_clamp(sink) && is_clamp(write_) && is_like_write(sink);
  }

  bool is_harmless_branch(Index branch) {
    if (is_store(write_) && (stops_early(branch) || ignores_write(branch))) return true;
    if (is_clamp(write_) && only_chooses_clamp(branch)) return true;
    bool settles = false;
    int sides_with_writes = 0;
    for (const Index to : flow_.successors(branch)) {
      const DataFlow::Indices region = flow_.region_of({branch, to});
      if (!all_of(region, [&](Index each) { return is_idempotent(each); }) || leaks(region))
        return false;
      sides_with_writes += any_of(region, [&](Index each) { return writes(each); }) ? 1 : 0;
      settles |= any_of(region, [&](Index each) {
        return is_store(write_)
                   ? same_cell(each, read_) && is_like_write(each)
                   : at(each).text == at(write_).text && offers_what_it_tested(branch, each);
      });
    }
    return settles && sides_with_writes == 1;
  }

  /// Skipping `atomicMax(cell, x)` is safe only if it was x that lost against the cell.
  bool offers_what_it_tested(Index branch, Index atomic) const {
    const ptx::Operand& offer = value_of(atomic);
    if (!same_cell(read_, atomic)) return true;
    const DataFlow::Indices offered = flow_.origins(offer.name);
    const DataFlow::Indices tested = flow_.origins(at(branch).guard.name);
    // Each block has its own shared memory, and a register may hold the same value as a cell of it.
    const auto is_shared = [&](Index each) {
      return reads_memory(at(each)) && has_modifier(at(each), "shared");
    };
    if (any_of(offered, is_shared) ? any_of(tested, is_shared) : is_agreed(offer.name, true))
      return true;
    return any_of(tested, [&](Index one) {
      return any_of(offered, [&](Index other) {
        return one == other || (reads_memory(at(other)) && same_cell(one, other));
      });
    });
  }

  /// The reader has clamped the cell itself, so no other thread's clamp can change it.
  bool follows_own_clamp() const {
    return is_store(write_) && flow_.any_statement([&](Index store) {
      if (!is_like_write(store) || !same_cell(store, read_)) return false;
      if (flow_.dominates(store, read_)) return is_clamp(store);
      const std::vector<Edge> guards = flow_.guards_of(store);
      if (guards.empty() || !flow_.dominates(guards[0].branch, read_) ||
          flow_.dominates(read_, store))
        return false;
      const DataFlow::Indices& tests = flow_.writers(at(guards[0].branch).guard.name);
      return tests.size() == 1 && own_test_of(store) == tests[0];
    });
  }

  /// `cell = cell > limit ? limit : cell` reads the cell again on one side of a branch.
  bool only_chooses_clamp(Index branch) const {
    const auto is_own_clamp = [&](Index sink) { return is_clamp(sink) && same_cell(sink, read_); };
    bool chooses = false;
    for (const Index to : flow_.successors(branch)) {
      for (const Index each : flow_.region_of({branch, to})) {
        const DataFlow::Indices sinks = flow_.sinks(each);
        if (writes(each) || !all_of(sinks, is_own_clamp)) return false;
        chooses |= !sinks.empty();
      }
    }
    return chooses && !tests_of(branch, read_).empty();
  }

  /// A thread whose own cell is not yet struck out strikes out a series of others. A stale read
  /// then strikes more, which in a sieve are struck anyway; code alone cannot tell.
  bool is_sieve() {
    const DataFlow::Indices sinks = flow_.sinks(read_);
    if (!is_store(write_) || sinks.size() != 1 || !is_one_of(at(sinks[0]), {"bra"})) return false;
    // The optimiser may have joined the test with the loop's first, which keeps its sense.
    const DataFlow::Indices tests = tests_of(sinks[0], read_);
    if (tests.size() != 1 || bound_of(tests[0], read_) != 2) return false;
    const std::optional<int64_t> struck = values_.value_of(value_of(write_));
    const std::optional<int64_t> bound = values_.value_of(at(tests[0]).operands[2]);
    if (!struck || !bound) return false;
    const std::optional<bool> when_struck = comparison_result(at(tests[0]), *struck, *bound);
    return any_of(flow_.guards_of(write_), [&](Edge edge) {
      const DataFlow::Indices region = flow_.region_of(edge);
      const auto strikes_only = [&](Index each) {
        return is_idempotent(each) && (!writes(each) || is_like_write(each));
      };
      const auto loops = [&](Index each) {
        return any_of(flow_.successors(each),
                      [&](Index to) { return to < each && std::ranges::count(region, to) != 0; });
      };
      return edge.branch == sinks[0] && when_struck == !flow_.needs_true(edge) &&
             all_of(region, strikes_only) && any_of(region, loops);
    });
  }

  /// Copies of one statement, as in an unrolled loop, count too.
  bool is_like_write(Index index) const {
    const ptx::Location& a = at(index).location;
    const ptx::Location& b = at(write_).location;
    return is_store(index) && (flow_.is_same(value_of(index), value_of(write_)) ||
                               (a.line == b.line && a.column == b.column && a.line != 0));
  }

  /// Whether a second run of the statement, by another thread, changes nothing.
  bool is_idempotent(Index index) const {
    if (is_store(index)) return is_clamp(index) || is_agreed(value_of(index).name, true);
    if (is_monotone_atomic(at(index))) return true;
    return !is_one_of(at(index), {"atom", "red", "call", "bar", "barrier", "shfl", "vote"});
  }

  /// Whether a thread keeps a trace of having run the region, such as a count.
  bool leaks(const DataFlow::Indices& region) const {
    const auto is_outside = [&](Index each) { return std::ranges::count(region, each) == 0; };
    return any_of(region, [&](Index index) {
      const bool escapes = any_of(flow_.results(index), [&](std::string_view name) {
        return any_of(flow_.readers(name), is_outside);
      });
      if (!escapes) return false;
      const bool is_flag = all_of(flow_.sources(index), [&](auto name) { return is_agreed(name); });
      return !is_flag ||
             !all_of(flow_.sinks(index), [&](Index sink) { return is_one_of(at(sink), {"bra"}); });
    });
  }

  /// One flag for the whole grid, which a thread sets on a find so that the others may give up.
  bool stops_early(Index branch) const {
    if (!is_agreed(address_of(at(write_))->name) || !same_cell(read_, write_) ||
        tests_of(branch, read_).empty()) {
      return false;
    }
    for (const Edge edge : flow_.guards_of(write_)) {
      const std::string& condition = at(edge.branch).guard.name;
      const bool depends_on_find = any_of(flow_.origins(condition), [&](Index each) {
        return is_one_of(at(each), {"setp"}) && bound_of(each, write_) == 0;
      });
      if (depends_on_find) return true;
      if (!tests_of(edge.branch, write_).empty()) break;
    }
    return false;
  }

  /// Whether the branch only asks if the cell equals a value that it had neither before the write
  /// nor after it. A value that cannot be worked out is taken to differ.
  bool ignores_write(Index branch) {
    const std::optional<Index> own_test = own_test_of(write_);
    if (!own_test) return false;
    DataFlow::Indices uses = flow_.origins(at(branch).guard.name);
    std::erase_if(uses, [&](Index each) {
      return !is_one_of(at(each), {"setp"}) ||
             std::ranges::count(flow_.origins(at(each).operands[0].name), read_) == 0;
    });
    return !uses.empty() && all_of(uses, [&](Index test) {
      const size_t bound = bound_of(test, read_);
      return bound != 0 && is_equality(test) &&
             !may_equal(at(test).operands[bound], value_of(write_)) &&
             !may_be_replaced(at(test).operands[bound], *own_test);
    });
  }

  bool may_equal(const ptx::Operand& a, const ptx::Operand& b) {
    const std::optional<int64_t> value = values_.value_of(a);
    const std::optional<int64_t> other = values_.value_of(b);
    return flow_.is_same(a, b) ||
           (value && other && static_cast<uint32_t>(*value) == static_cast<uint32_t>(*other));
  }

  /// The write's own test tells the values that it replaces from the one that it leaves.
  bool may_be_replaced(const ptx::Operand& value, Index own_test) {
    const size_t bound = bound_of(own_test, write_);
    const ptx::Operand& limit = at(own_test).operands[bound];
    if (is_equality(own_test)) return may_equal(value, limit) || may_equal(value_of(write_), limit);
    const auto outcome = [&](const ptx::Operand& cell) -> std::optional<bool> {
      const std::optional<int64_t> held = values_.value_of(cell);
      const std::optional<int64_t> against = values_.value_of(limit);
      if (!held || !against) return std::nullopt;
      return bound == 2 ? comparison_result(at(own_test), *held, *against)
                        : comparison_result(at(own_test), *against, *held);
    };
    const std::optional<bool> before = outcome(value);
    const std::optional<bool> after = outcome(value_of(write_));
    return before && after && *before != *after;
  }

  Evaluator values_;
  Index read_;
  Index write_;
};

}  // namespace

bool is_harmless_race(const DataFlow& flow, const Context& context, DataFlow::Index read,
                      DataFlow::Index write) {
  return RaceStudy(flow, context, read, write).is_harmless();
}

}  // namespace warpgrade::vgpu
