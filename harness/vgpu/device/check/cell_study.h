#pragma once

#include "vgpu/device/check/data_flow.h"

namespace warpgrade::vgpu {

/// What a function's code says of the cells that it touches, for judging its races.
class CellStudy {
 public:
  using Index = DataFlow::Index;
  using Edge = DataFlow::Edge;

  explicit CellStudy(const DataFlow& flow) : flow_(flow) {}

  const ptx::Statement& at(Index index) const { return flow_.at(index); }
  const ptx::Operand& value_of(Index write) const { return at(write).operands.back(); }
  /// An exchange whose result is unused counts as one.
  bool is_store(Index index) const;
  bool writes(Index index) const { return is_one_of(at(index), {"st", "atom", "red"}); }
  bool same_cell(Index a, Index b) const;
  bool has_thread_index(std::string_view name) const;
  /// Whether every thread has the same value in the register. With `or_level`, it may also come
  /// from a cell that was found equal to such a value, as `depth[v]` is in a search by levels.
  bool is_agreed(std::string_view name, bool or_level = false, int depth = 0) const;
  bool is_written(Index load) const;
  bool is_equality(Index test) const;
  /// Follows moves and conversions back to a load of the cell that `access` touches.
  bool is_value_of_cell(const ptx::Operand& operand, Index access) const;
  /// Which of a comparison's two operands is the agreed value that it holds the cell against.
  size_t bound_of(Index test, Index access) const;
  /// The comparisons of the cell with an agreed value that go into a branch.
  DataFlow::Indices tests_of(Index branch, Index access) const;
  /// For a store of an agreed value: the test of its own cell that leads to it.
  std::optional<Index> own_test_of(Index store) const;
  bool is_clamp(Index store) const;
  bool clamps(const ptx::Operand& operand, Index store, int depth = 0) const;

 protected:
  const DataFlow& flow_;

 private:
  bool has_barrier() const;
  bool is_level(Index load) const;
};

}  // namespace warpgrade::vgpu
