#pragma once

// How values and control flow through a function's PTX. It is worked out only once there is a
// fault to explain, and looks at the PTX as written, so it costs a right program nothing.

#include <optional>
#include <unordered_map>
#include <vector>

#include "vgpu/device/ptx/syntax.h"

namespace warpgrade::vgpu {

/// "ld" for `ld.global.u32`.
std::string_view opcode_of(const ptx::Statement& statement);
bool has_modifier(const ptx::Statement& statement, std::string_view modifier);
bool has_any_modifier(const ptx::Statement& statement, std::initializer_list<const char*> names);
bool is_one_of(const ptx::Statement& statement, std::initializer_list<std::string_view> opcodes);
/// A load or atomic, but not the read of a parameter.
bool reads_memory(const ptx::Statement& statement);
/// The operand in brackets, or null.
const ptx::Operand* address_of(const ptx::Statement& statement);

class DataFlow {
 public:
  using Index = uint32_t;  ///< into the function's body
  using Indices = std::vector<Index>;

  /// One way out of a conditional branch.
  struct Edge {
    Index branch;
    Index to;
  };

  explicit DataFlow(const ptx::Function& function);

  const ptx::Function& function() const { return function_; }
  const ptx::Statement& at(Index index) const { return function_.body[index]; }
  Index size() const { return function_.body.size(); }

  std::vector<std::string_view> results(Index index) const;
  /// Registers, special registers and variables, those of the address and the guard included.
  std::vector<std::string_view> sources(Index index) const;
  const Indices& writers(std::string_view name) const { return entry(writers_, name); }
  const Indices& readers(std::string_view name) const { return entry(readers_, name); }
  /// Null unless exactly one statement writes the register.
  const ptx::Statement* definition(const ptx::Operand& operand) const;

  /// The statements that the register's value comes from, as far back as reads of memory.
  Indices origins(std::string_view name) const;
  /// Whether `origins` name a variable or special register that begins with `prefix`.
  bool comes_from(std::string_view name, std::string_view prefix) const;
  /// Whether a statement does more with its operands than work out a register.
  bool is_sink(Index index) const;
  /// The accesses, branches and calls that the results of a statement reach.
  Indices sinks(Index index) const;
  /// Whether two operands are worked out in the same way.
  bool is_same(const ptx::Operand& a, const ptx::Operand& b, int depth = 0) const;

  const Indices& successors(Index index) const { return successors_[index]; }
  /// Whether every path to `b` passes `a`.
  bool dominates(Index a, Index b) const;
  /// The edges that every path to a statement takes, innermost first.
  std::vector<Edge> guards_of(Index index) const;
  /// The statements that are reached only along the edge.
  Indices region_of(Edge edge) const;
  /// Whether the edge is the one taken when the branch's predicate holds.
  bool needs_true(Edge edge) const {
    return (edge.to != edge.branch + 1) != at(edge.branch).guard.negated;
  }

  template <class Test>
  bool any_statement(Test test) const {
    for (Index index = 0; index < size(); ++index) {
      if (test(index)) return true;
    }
    return false;
  }

 private:
  using ByName = std::unordered_map<std::string_view, Indices>;

  static const Indices& entry(const ByName& table, std::string_view name);
  void link_statements();
  Indices post_order() const;
  void find_dominators();
  bool is_only_entry(Edge edge) const;

  const ptx::Function& function_;
  ByName writers_;
  ByName readers_;
  std::vector<Indices> successors_;
  std::vector<Indices> predecessors_;
  Indices dominators_;  ///< each statement's nearest
  Indices ranks_;       ///< in post-order
};

}  // namespace warpgrade::vgpu
