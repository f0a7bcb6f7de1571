#include "vgpu/device/check/cell_study.h"

#include <algorithm>
#include <array>

namespace warpgrade::vgpu {

using std::ranges::all_of;
using std::ranges::any_of;

bool CellStudy::is_store(Index index) const {
  return is_one_of(at(index), {"st"}) ||
         (has_modifier(at(index), "exch") && flow_.sinks(index).empty());
}

bool CellStudy::same_cell(Index a, Index b) const {
  const ptx::Operand* first = address_of(at(a));
  const ptx::Operand* second = address_of(at(b));
  return first != nullptr && second != nullptr && flow_.is_same(*first, *second);
}

bool CellStudy::has_thread_index(std::string_view name) const {
  return any_of(std::array{"%tid", "%ctaid", "%laneid", "%warpid", "%clock"},
                [&](const char* own) { return flow_.comes_from(name, own); });
}

bool CellStudy::is_agreed(std::string_view name, bool or_level, int depth) const {
  if (depth > 2 || has_thread_index(name)) return false;
  return all_of(flow_.origins(name), [&](Index index) {
    const ptx::Statement& origin = at(index);
    if (is_one_of(origin, {"atom", "shfl", "vote", "match"})) return false;
    if (reads_memory(origin)) {
      return (or_level && is_level(index)) ||
             (is_agreed(address_of(origin)->name, false, depth + 1) && !is_written(index));
    }
    // A function that is not inlined may get a number of each thread's own, but we cannot be sure.
    if (is_one_of(origin, {"ld"}))
      return flow_.function().is_kernel || !origin.text.ends_with("u64");
    // A loop's counter is the same for all threads only if barriers keep them in step.
    return flow_.writers(origin.operands[0].name).size() == 1 || has_barrier();
  });
}

bool CellStudy::has_barrier() const {
  return flow_.any_statement([&](Index each) { return is_one_of(at(each), {"bar", "barrier"}); });
}

bool CellStudy::is_written(Index load) const {
  return flow_.any_statement([&](Index each) { return writes(each) && same_cell(each, load); });
}

bool CellStudy::is_level(Index load) const {
  return !is_written(load) && any_of(flow_.guards_of(load), [&](Edge edge) {
    return any_of(tests_of(edge.branch, load), [&](Index test) { return is_equality(test); });
  });
}

bool CellStudy::is_equality(Index test) const {
  return has_modifier(at(test), "eq") || has_modifier(at(test), "ne");
}

bool CellStudy::is_value_of_cell(const ptx::Operand& operand, Index access) const {
  const DataFlow::Indices& writers = flow_.writers(operand.name);
  if (writers.size() != 1) return false;
  const ptx::Statement& writer = at(writers[0]);
  if (reads_memory(writer)) return same_cell(writers[0], access);
  const bool masks = is_one_of(writer, {"and"}) && writer.operands[2].name.empty();
  return (masks || is_one_of(writer, {"mov", "cvt"})) && writer.operands[1].name != operand.name &&
         is_value_of_cell(writer.operands[1], access);
}

size_t CellStudy::bound_of(Index test, Index access) const {
  const std::vector<ptx::Operand>& operands = at(test).operands;
  if (!is_one_of(at(test), {"setp"}) || operands.size() != 3) return 0;
  for (const size_t bound : {1, 2}) {
    if (is_value_of_cell(operands[3 - bound], access) && is_agreed(operands[bound].name))
      return bound;
  }
  return 0;
}

DataFlow::Indices CellStudy::tests_of(Index branch, Index access) const {
  DataFlow::Indices tests = flow_.origins(at(branch).guard.name);
  std::erase_if(tests, [&](Index each) { return bound_of(each, access) == 0; });
  return tests;
}

std::optional<DataFlow::Index> CellStudy::own_test_of(Index store) const {
  if (!is_store(store) || value_of(store).kind == ptx::Operand::Kind::list ||
      !is_agreed(value_of(store).name, true)) {
    return std::nullopt;
  }
  for (const Edge edge : flow_.guards_of(store)) {
    if (const DataFlow::Indices tests = tests_of(edge.branch, store); !tests.empty())
      return tests[0];
  }
  return std::nullopt;
}

bool CellStudy::is_clamp(Index store) const {
  const auto reads_cell = [&](Index each) {
    return reads_memory(at(each)) && same_cell(each, store);
  };
  return is_store(store) && any_of(flow_.origins(value_of(store).name), reads_cell) &&
         clamps(value_of(store), store);
}

bool CellStudy::clamps(const ptx::Operand& operand, Index store, int depth) const {
  if (is_value_of_cell(operand, store) || is_agreed(operand.name)) return true;
  const DataFlow::Indices& writers = flow_.writers(operand.name);
  return depth < 8 &&
         all_of(
             writers,
             [&](Index index) {
               const ptx::Statement& writer = at(index);
               if (reads_memory(writer)) return same_cell(index, store);
               if (!is_one_of(writer,
                              {"min", "max", "and", "or", "abs", "rem", "selp", "mov", "cvt"}))
                 return false;
               const auto part = [&](size_t i) {
                 return clamps(writer.operands[i], store, depth + 1);
               };
               if (!part(1) || (writer.operands.size() > 2 && !part(2))) return false;
               if (!is_one_of(writer, {"selp"})) return true;
               // A choice between two agreed values would flip the cell.
               const DataFlow::Indices& tests = flow_.writers(writer.operands[3].name);
               return tests.size() == 1 && bound_of(tests[0], store) != 0 &&
                      !(is_agreed(writer.operands[1].name) && is_agreed(writer.operands[2].name));
             }) &&
         !writers.empty() && !flow_.comes_from(operand.name, "%tid");
}

}  // namespace warpgrade::vgpu
