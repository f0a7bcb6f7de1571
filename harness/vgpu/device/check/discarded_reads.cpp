#include "vgpu/device/check/discarded_reads.h"

#include <algorithm>
#include <functional>

namespace warpgrade::vgpu {
namespace {

using Index = DataFlow::Index;
/// Whether a predicate has this value.
using Holds = std::function<bool(const ptx::Operand& predicate, bool value)>;

bool is_never_reached(const DataFlow& flow, Index read, Index use, const Holds& holds) {
  return std::ranges::any_of(flow.guards_of(use), [&](DataFlow::Edge edge) {
    ptx::Operand predicate = flow.at(edge.branch).guard;
    predicate.negated = false;
    return flow.dominates(read, edge.branch) && holds(predicate, !flow.needs_true(edge));
  });
}

/// Whether the statement's other operands settle its result without `name`.
bool ignores(const ptx::Statement& use, std::string_view name, const Holds& holds) {
  const std::vector<ptx::Operand>& operands = use.operands;
  if (is_one_of(use, {"selp"}) && operands[1].name != operands[2].name)
    return operands[3].name != name && holds(operands[3], operands[2].name == name);
  if (!is_one_of(use, {"and", "or"}) || !has_modifier(use, "pred")) return false;
  return holds(operands[operands[1].name == name ? 2 : 1], is_one_of(use, {"or"}));
}

bool reaches_other_lanes(const ptx::Statement& use) {
  return is_one_of(use, {"shfl", "vote", "match", "redux", "bar", "barrier", "mma", "wmma"});
}

bool reaches_no_sink(const DataFlow& flow, Index read, const Holds& holds) {
  DataFlow::Indices reached{read};
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const std::string_view name : flow.results(reached[next])) {
      for (const Index use : flow.readers(name)) {
        if (ignores(flow.at(use), name, holds) || is_never_reached(flow, read, use, holds))
          continue;
        if (flow.is_sink(use) || reaches_other_lanes(flow.at(use))) return false;
        if (std::ranges::count(reached, use) == 0) reached.push_back(use);
      }
    }
  }
  return true;
}

}  // namespace

bool discards_read(const DataFlow& flow, Evaluator& thread, Index read) {
  return reaches_no_sink(flow, read, [&](const ptx::Operand& predicate, bool value) {
    const std::optional<int64_t> known = thread.value_of(predicate);
    return known && ((*known & 1) != 0) == value;
  });
}

bool may_discard_read(const DataFlow& flow, Evaluator& thread, Index read) {
  return reaches_no_sink(flow, read, [&](const ptx::Operand& predicate, bool /*value*/) {
    return thread.value_of(predicate).has_value();
  });
}

}  // namespace warpgrade::vgpu
