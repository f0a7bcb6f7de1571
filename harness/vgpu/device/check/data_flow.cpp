#include "vgpu/device/check/data_flow.h"

#include <algorithm>
#include <unordered_set>

namespace warpgrade::vgpu {
namespace {

constexpr DataFlow::Index kUnreached = UINT32_MAX;

bool has_result(const ptx::Statement& statement) {
  if (statement.operands.empty() || statement.operands[0].kind == ptx::Operand::Kind::address)
    return false;
  if (is_one_of(statement, {"bar", "barrier"})) return has_modifier(statement, "red");
  return !is_one_of(statement, {"bra", "call", "nanosleep", "overrun"});
}

void add_names(const ptx::Operand& operand, std::vector<std::string_view>& names) {
  if (!operand.name.empty()) names.push_back(operand.name);
  for (const ptx::Operand& element : operand.elements) add_names(element, names);
}

}  // namespace

std::string_view opcode_of(const ptx::Statement& statement) {
  if (statement.kind != ptx::Statement::Kind::instruction) return {};
  return std::string_view(statement.text).substr(0, statement.text.find('.'));
}

bool has_modifier(const ptx::Statement& statement, std::string_view modifier) {
  const std::string_view text = statement.text;
  for (size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.', dot + 1)) {
    const std::string_view rest = text.substr(dot + 1);
    if (rest.starts_with(modifier) &&
        (rest.size() == modifier.size() || rest[modifier.size()] == '.'))
      return true;
  }
  return false;
}

bool has_any_modifier(const ptx::Statement& statement, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names,
                             [&](const char* name) { return has_modifier(statement, name); });
}

bool is_one_of(const ptx::Statement& statement, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::find(opcodes, opcode_of(statement)) != opcodes.end();
}

bool reads_memory(const ptx::Statement& statement) {
  return is_one_of(statement, {"ld", "ldu", "atom"}) && !has_modifier(statement, "param");
}

const ptx::Operand* address_of(const ptx::Statement& statement) {
  const auto address =
      std::ranges::find(statement.operands, ptx::Operand::Kind::address, &ptx::Operand::kind);
  return address == statement.operands.end() ? nullptr : &*address;
}

DataFlow::DataFlow(const ptx::Function& function) : function_(function) {
  for (Index index = 0; index < size(); ++index) {
    for (const std::string_view name : results(index)) writers_[name].push_back(index);
    for (const std::string_view name : sources(index)) readers_[name].push_back(index);
  }
  link_statements();
  find_dominators();
}

std::vector<std::string_view> DataFlow::results(Index index) const {
  std::vector<std::string_view> names;
  if (has_result(at(index))) add_names(at(index).operands[0], names);
  return names;
}

std::vector<std::string_view> DataFlow::sources(Index index) const {
  const ptx::Statement& statement = at(index);
  std::vector<std::string_view> names;
  add_names(statement.guard, names);
  for (size_t i = has_result(statement) ? 1 : 0; i < statement.operands.size(); ++i)
    add_names(statement.operands[i], names);
  return names;
}

const DataFlow::Indices& DataFlow::entry(const ByName& table, std::string_view name) {
  static const Indices none;
  const auto found = table.find(name);
  return found == table.end() ? none : found->second;
}

const ptx::Statement* DataFlow::definition(const ptx::Operand& operand) const {
  const Indices& all = writers(operand.name);
  return all.size() == 1 ? &at(all[0]) : nullptr;
}

DataFlow::Indices DataFlow::origins(std::string_view name) const {
  Indices found = writers(name);
  std::unordered_set<Index> seen(found.begin(), found.end());
  for (size_t next = 0; next < found.size(); ++next) {
    if (reads_memory(at(found[next]))) continue;
    for (const std::string_view source : sources(found[next])) {
      for (const Index writer : writers(source)) {
        if (seen.insert(writer).second) found.push_back(writer);
      }
    }
  }
  return found;
}

bool DataFlow::comes_from(std::string_view name, std::string_view prefix) const {
  const auto matches = [&](std::string_view each) { return each.starts_with(prefix); };
  return matches(name) || std::ranges::any_of(origins(name), [&](Index index) {
           return !reads_memory(at(index)) && std::ranges::any_of(sources(index), matches);
         });
}

bool DataFlow::is_sink(Index index) const {
  return !has_result(at(index)) || reads_memory(at(index));
}

DataFlow::Indices DataFlow::sinks(Index index) const {
  Indices found;
  std::unordered_set<Index> seen;
  for (Indices pending{index}; !pending.empty();) {
    const Index writer = pending.back();
    pending.pop_back();
    for (const std::string_view result : results(writer)) {
      for (const Index reader : readers(result)) {
        if (!seen.insert(reader).second) continue;
        (is_sink(reader) ? found : pending).push_back(reader);
      }
    }
  }
  return found;
}

bool DataFlow::is_same(const ptx::Operand& a, const ptx::Operand& b, int depth) const {
  constexpr int kDeepest = 16;
  if (a.kind != b.kind || a.bits != b.bits || a.kind == ptx::Operand::Kind::list) return false;
  if (a.name == b.name) return true;
  const ptx::Statement* first = definition(a);
  const ptx::Statement* second = definition(b);
  // An atomic may use the generic address of the cell that a load reaches by its global one.
  const auto unconverted = [](ptx::Operand operand, const ptx::Statement& conversion) {
    operand.name = conversion.operands[1].name;
    return operand;
  };
  if (depth == kDeepest) return false;
  if (first != nullptr && is_one_of(*first, {"cvta"}))
    return is_same(unconverted(a, *first), b, depth + 1);
  if (second != nullptr && is_one_of(*second, {"cvta"}))
    return is_same(a, unconverted(b, *second), depth + 1);
  if (first == nullptr || second == nullptr || first->text != second->text ||
      first->operands.size() != second->operands.size() || is_one_of(*first, {"atom"}) ||
      first->operands[0].kind == ptx::Operand::Kind::list) {
    return false;
  }
  return std::equal(first->operands.begin() + 1, first->operands.end(),
                    second->operands.begin() + 1,
                    [&](const auto& x, const auto& y) { return is_same(x, y, depth + 1); });
}

void DataFlow::link_statements() {
  std::unordered_map<std::string_view, Index> labels;
  for (Index index = 0; index < size(); ++index) {
    if (at(index).kind == ptx::Statement::Kind::label) labels[at(index).text] = index;
  }
  successors_.resize(size());
  predecessors_.resize(size());
  for (Index index = 0; index < size(); ++index) {
    const ptx::Statement& statement = at(index);
    const auto link = [&](Index to) {
      successors_[index].push_back(to);
      predecessors_[to].push_back(index);
    };
    if (is_one_of(statement, {"bra"}) && !statement.operands.empty() &&
        labels.contains(statement.operands[0].name)) {
      link(labels[statement.operands[0].name]);
    }
    const bool leaves =
        statement.guard.name.empty() && is_one_of(statement, {"bra", "ret", "exit", "trap"});
    if (!leaves && index + 1 < size()) link(index + 1);
  }
}

DataFlow::Indices DataFlow::post_order() const {
  Indices order;
  std::vector<bool> seen(size());
  std::vector<std::pair<Index, size_t>> stack{{0, 0}};
  for (seen[0] = true; !stack.empty();) {
    const auto [index, done] = stack.back();
    if (done == successors_[index].size()) {
      order.push_back(index);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    const Index next = successors_[index][done];
    if (!seen[next]) stack.emplace_back(next, 0);
    seen[next] = true;
  }
  return order;
}

/// The iterative method of Cooper, Harvey and Kennedy.
void DataFlow::find_dominators() {
  if (size() == 0) return;
  const Indices order = post_order();
  ranks_.assign(size(), 0);
  for (Index rank = 0; rank < order.size(); ++rank) ranks_[order[rank]] = rank;
  dominators_.assign(size(), kUnreached);
  dominators_[0] = 0;
  for (bool changed = true; changed;) {
    changed = false;
    for (auto index = order.rbegin() + 1; index != order.rend(); ++index) {
      Index common = kUnreached;
      for (Index other : predecessors_[*index]) {
        if (dominators_[other] == kUnreached) continue;
        if (common == kUnreached) common = other;
        while (common != other) {
          Index& lower = ranks_[common] < ranks_[other] ? common : other;
          lower = dominators_[lower];
        }
      }
      changed |= dominators_[*index] != common;
      dominators_[*index] = common;
    }
  }
}

bool DataFlow::dominates(Index a, Index b) const {
  if (dominators_[b] == kUnreached) return false;
  while (ranks_[b] < ranks_[a]) b = dominators_[b];
  return a == b;
}

bool DataFlow::is_only_entry(Edge edge) const {
  return successors_[edge.branch].size() == 2 && edge.to != 0 &&
         dominators_[edge.to] == edge.branch &&
         std::ranges::all_of(predecessors_[edge.to], [&](Index from) {
           return from == edge.branch || dominators_[from] == kUnreached ||
                  dominates(edge.to, from);
         });
}

std::vector<DataFlow::Edge> DataFlow::guards_of(Index index) const {
  std::vector<Edge> edges;
  for (; index != 0 && dominators_[index] != kUnreached; index = dominators_[index]) {
    if (const Edge edge{dominators_[index], index}; is_only_entry(edge)) edges.push_back(edge);
  }
  return edges;
}

DataFlow::Indices DataFlow::region_of(Edge edge) const {
  if (!is_only_entry(edge)) return {};
  Indices region{edge.to};
  std::unordered_set<Index> inside{edge.to};
  const Indices order = post_order();
  for (auto index = order.rbegin() + 1; index != order.rend(); ++index) {
    if (inside.contains(dominators_[*index]) && inside.insert(*index).second)
      region.push_back(*index);
  }
  return region;
}

}  // namespace warpgrade::vgpu
