#include "vgpu/device/check/repeated_updates.h"

#include <algorithm>
#include <array>

#include "vgpu/device/check/cell_study.h"

namespace warpgrade::vgpu {
namespace {

using std::ranges::all_of;
using std::ranges::any_of;

class UpdateStudy : CellStudy {
 public:
  using CellStudy::CellStudy;

  size_t own_reads_behind(Index store) const {
    return std::ranges::count_if(flow_.origins(value_of(store).name),
                                 [&](Index each) { return reads_cell(each, store); });
  }

  bool merges_own_value(Index store) const {
    return own_reads_behind(store) > 0 && !is_clamp(store) &&
           !depends_only_on_cell(value_of(store).name, store);
  }

  bool only_repeats_update(Index read, Index write) const {
    // Each test of a chain such as `if (cell > high) ... else if (cell < low)` is part of it.
    DataFlow::Indices stores;
    for (const Edge edge : flow_.guards_of(read)) {
      if (tests_of(edge.branch, read).empty()) break;
      if (!gather_updates(edge.branch, read, stores)) return false;
    }
    for (const Index sink : flow_.sinks(read)) {
      if (is_one_of(at(sink), {"bra"})) {
        if (!gather_updates(sink, read, stores)) return false;
      } else if (is_one_of(at(sink), {"ld"})) {
        return reads_cell(sink, read) && flow_.sinks(read).size() == 1 &&
               only_repeats_update(sink, write);
      } else if (is_update(sink, read, reads_cell_once(sink))) {
        stores.push_back(sink);
      } else {
        return false;
      }
    }
    const ptx::Location& place = at(write).location;
    return any_of(stores, [&](Index each) {
      return at(each).location.line == place.line && at(each).location.column == place.column;
    });
  }

  bool is_relaxation(Index store) const {
    return relaxes(store) && !flow_.any_statement([&](Index each) {
      return writes(each) && !has_modifier(at(each), "local") && !has_modifier(at(each), "param") &&
             !sets_flag(each) && !relaxes(each);
    });
  }

  bool may_skip_write(Index read, Index write) const {
    const std::vector<Edge> own = flow_.guards_of(read);
    return any_of(flow_.guards_of(write), [&](Edge edge) {
      return std::ranges::count(own, edge.to, &Edge::to) == 0 &&
             !depends_only_on_launch(at(edge.branch).guard.name);
    });
  }

  bool follows_wait(Index poll, Index access) const {
    if (!same_cell(poll, access) || !flow_.dominates(poll, access)) return false;
    return any_of(flow_.sinks(poll), [&](Index branch) {
      const auto goes_back = [&](Index to) { return flow_.dominates(to, poll); };
      const bool loops =
          is_one_of(at(branch), {"bra"}) && any_of(flow_.successors(branch), goes_back);
      return loops && flow_.dominates(branch, access) && !flow_.any_statement([&](Index each) {
        return each > poll && each < branch && writes(each);
      });
    });
  }

 private:
  bool gives_agreed_value(Index index) const {
    return all_of(flow_.results(index), [&](std::string_view name) { return is_agreed(name); });
  }

  bool depends_only_on_launch(std::string_view name) const {
    return !has_thread_index(name) && all_of(flow_.origins(name), [&](Index each) {
      return !reads_memory(at(each)) || gives_agreed_value(each);
    });
  }

  /// std::min reads its result through a choice of two references: the cell, or a local bound.
  bool reads_cell(Index load, Index access) const {
    if (!reads_memory(at(load))) return false;
    const ptx::Statement* choice = flow_.definition(*address_of(at(load)));
    if (choice == nullptr || !is_one_of(*choice, {"selp"})) return same_cell(load, access);
    return any_of(std::array{1, 2}, [&](int side) {
      ptx::Operand cell = *address_of(at(load));
      cell.name = choice->operands[side].name;
      return flow_.is_same(cell, *address_of(at(access))) &&
             flow_.comes_from(choice->operands[3 - side].name, "%SP");
    });
  }

  /// Whether the load is of the same element of another array, which the function does not write.
  bool is_beside(Index load, Index access) const {
    const ptx::Statement* first = flow_.definition(*address_of(at(load)));
    const ptx::Statement* second = flow_.definition(*address_of(at(access)));
    return first != nullptr && second != nullptr && is_one_of(*first, {"add"}) &&
           is_one_of(*second, {"add"}) && flow_.is_same(first->operands[2], second->operands[2]) &&
           is_agreed(first->operands[1].name) && is_agreed(second->operands[1].name) &&
           !in_one_array(load, access) && !is_written(load);
  }

  bool depends_only_on_cell(std::string_view name, Index access) const {
    return !has_thread_index(name) && all_of(flow_.origins(name), [&](Index each) {
      if (!is_one_of(at(each), {"ld", "ldu", "atom", "shfl", "vote", "match"})) return true;
      return (is_one_of(at(each), {"ld"}) &&
              (reads_cell(each, access) || is_beside(each, access))) ||
             gives_agreed_value(each);
    });
  }

  bool reads_cell_once(Index index) const {
    return is_store(index) && own_reads_behind(index) == 1 &&
           std::ranges::none_of(flow_.guards_of(index),
                                [&](Edge edge) { return !tests_of(edge.branch, index).empty(); });
  }

  /// A thread that reads its cell twice may see it before and after another's update. Only a clamp
  /// or a fixed value is safe from that.
  bool is_update(Index index, Index read, bool reads_once) const {
    if (!is_store(index) || !reads_cell(read, index)) return false;
    const ptx::Operand& value = value_of(index);
    return value.kind != ptx::Operand::Kind::list && depends_only_on_cell(value.name, index) &&
           (reads_once || clamps(value, index) || own_reads_behind(index) == 0);
  }

  /// Adds the stores that a test of the cell decides on. False if it decides on anything else.
  bool gather_updates(Index branch, Index read, DataFlow::Indices& stores) const {
    if (!depends_only_on_cell(at(branch).guard.name, read)) return false;
    for (const Index to : flow_.successors(branch)) {
      for (const Index each : flow_.region_of({branch, to})) {
        if (is_one_of(at(each), {"call", "bar", "barrier", "shfl", "vote"})) return false;
        DataFlow::Indices effects = flow_.sinks(each);
        if (writes(each)) effects.push_back(each);
        for (const Index effect : effects) {
          if (is_one_of(at(effect), {"bra", "ld"}) && flow_.dominates(to, effect)) continue;
          if (is_one_of(at(effect), {"bra"}) && depends_only_on_cell(at(effect).guard.name, read))
            continue;
          if (!is_update(effect, read, false)) return false;
          stores.push_back(effect);
        }
      }
    }
    return true;
  }

  bool sets_flag(Index index) const {
    return is_store(index) && value_of(index).kind != ptx::Operand::Kind::list &&
           is_agreed(value_of(index).name);
  }

  bool in_one_array(Index a, Index b) const {
    const DataFlow::Indices others = flow_.origins(address_of(at(b))->name);
    return any_of(flow_.origins(address_of(at(a))->name), [&](Index each) {
      const bool is_pointer = (has_modifier(at(each), "param") || is_one_of(at(each), {"mov"})) &&
                              at(each).text.ends_with("64") && !at(each).operands[1].name.empty() &&
                              !at(each).operands[1].name.starts_with('%');
      return is_pointer && std::ranges::count(others, each) != 0;
    });
  }

  bool holds_value_against_cell(Index test, Index store) const {
    const std::vector<ptx::Operand>& operands = at(test).operands;
    return is_one_of(at(test), {"setp"}) && !is_equality(test) && operands.size() == 3 &&
           any_of(std::array{1, 2}, [&](int side) {
             return is_value_of_cell(operands[side], store) &&
                    flow_.is_same(operands[3 - side], value_of(store));
           });
  }

  bool only_adds_flags(const DataFlow::Indices& region, Index store) const {
    return any_of(region, [&](Index each) { return sets_flag(each); }) &&
           all_of(region,
                  [&](Index each) { return each == store || !writes(each) || sets_flag(each); });
  }

  bool relaxes(Index store) const {
    if (!is_store(store) || is_agreed(address_of(at(store))->name)) return false;
    const bool from_neighbour = any_of(flow_.origins(value_of(store).name), [&](Index each) {
      return reads_memory(at(each)) && !same_cell(each, store) && in_one_array(each, store);
    });
    return from_neighbour && any_of(flow_.guards_of(store), [&](Edge edge) {
             return any_of(flow_.origins(at(edge.branch).guard.name),
                           [&](Index test) { return holds_value_against_cell(test, store); }) &&
                    only_adds_flags(flow_.region_of(edge), store);
           });
  }
};

}  // namespace

bool rewrites_own_cell(const DataFlow& flow, DataFlow::Index store) {
  return UpdateStudy(flow).own_reads_behind(store) > 0;
}

bool merges_own_value(const DataFlow& flow, DataFlow::Index store) {
  return UpdateStudy(flow).merges_own_value(store);
}

bool only_repeats_update(const DataFlow& flow, DataFlow::Index read, DataFlow::Index write) {
  return UpdateStudy(flow).only_repeats_update(read, write);
}

bool is_relaxation(const DataFlow& flow, DataFlow::Index store) {
  return UpdateStudy(flow).is_relaxation(store);
}

bool follows_wait(const DataFlow& flow, DataFlow::Index poll, DataFlow::Index access) {
  return UpdateStudy(flow).follows_wait(poll, access);
}

bool may_skip_write(const DataFlow& flow, DataFlow::Index read, DataFlow::Index write) {
  return UpdateStudy(flow).may_skip_write(read, write);
}

}  // namespace warpgrade::vgpu
