// The order is a weak topological one: split the graph into strongly connected components, put them
// in topological order, and treat each loop the same way after cutting the edges back to its
// header.

#include "vgpu/device/program/layout.h"

#include <algorithm>

#include "base/error.h"

namespace warpgrade::vgpu {
namespace {

using BlockList = std::vector<uint32_t>;

/// The search for components recurses once for each block.
constexpr size_t kMaxBlocks = 20'000;

std::vector<uint32_t*> targets_of(std::vector<Instruction>& block) {
  Instruction& last = block.back();
  if (last.flow == Flow::branch) return {&last.target, &last.otherwise};
  if (last.flow == Flow::jump) return {&last.target};
  return {};
}

void skip_empty_blocks(Draft& draft) {
  for (std::vector<Instruction>& block : draft.blocks) {
    for (uint32_t* target : targets_of(block)) {
      // Bounded, since empty blocks can form a loop.
      for (int hops = 0; hops < 8 && draft.blocks[*target].front().flow == Flow::jump; ++hops) {
        *target = draft.blocks[*target].front().target;
      }
    }
  }
}

/// Tarjan's algorithm, over some of a draft's blocks.
class ComponentSearch {
 public:
  /// Edges into `entry`, and out of `members`, are left out.
  ComponentSearch(Draft& draft, const BlockList& members, uint32_t entry)
      : draft_(draft), entry_(entry) {
    for (const uint32_t block : members) nodes_[block] = {};
    visit(entry);
    std::ranges::reverse(components_);
  }

  /// In topological order. Each begins with the block through which it was entered.
  const std::vector<BlockList>& components() const { return components_; }

 private:
  struct Node {
    size_t number = 0;
    bool on_stack = false;
  };

  size_t visit(uint32_t block) {
    const size_t height = stack_.size();
    const size_t number = ++visited_;
    nodes_[block] = {number, true};
    stack_.push_back(block);
    size_t lowest = number;
    for (const uint32_t* target : targets_of(draft_.blocks[block])) {
      const auto next = nodes_.find(*target);
      if (*target == entry_ || next == nodes_.end()) continue;
      if (next->second.number == 0) {
        lowest = std::min(lowest, visit(*target));
      } else if (next->second.on_stack) {
        lowest = std::min(lowest, next->second.number);
      }
    }
    if (lowest == number) {
      components_.emplace_back(stack_.begin() + height, stack_.end());
      stack_.resize(height);
      for (const uint32_t member : components_.back()) nodes_[member].on_stack = false;
    }
    return lowest;
  }

  Draft& draft_;
  uint32_t entry_;
  std::map<uint32_t, Node> nodes_;
  size_t visited_ = 0;
  BlockList stack_;
  std::vector<BlockList> components_;
};

bool leads_to(std::vector<Instruction>& block, uint32_t next) {
  return std::ranges::any_of(targets_of(block),
                             [&](const uint32_t* each) { return *each == next; });
}

/// Without this, lanes that `continue` would start the next iteration ahead of the others.
void return_from_the_end(Draft& draft, BlockList& order, size_t loop_begin) {
  const uint32_t header = order[loop_begin];
  const auto latch = static_cast<uint32_t>(draft.blocks.size());
  const auto returns = [&](uint32_t block) { return leads_to(draft.blocks[block], header); };
  const auto early = std::find_if(order.begin() + loop_begin, order.end() - 1, returns);
  if (early == order.end() - 1) return;
  const SiteId site = draft.blocks[*early].back().site;
  for (size_t position = loop_begin; position < order.size(); ++position) {
    for (uint32_t* target : targets_of(draft.blocks[order[position]])) {
      if (*target == header) *target = latch;
    }
  }
  draft.blocks.push_back({{.flow = Flow::jump, .site = site, .target = header}});
  order.push_back(latch);
}

void append_in_order(Draft& draft, const BlockList& members, uint32_t entry, BlockList& order) {
  const ComponentSearch search(draft, members, entry);
  for (const BlockList& component : search.components()) {
    if (component.size() == 1) {
      order.push_back(component.front());
      continue;
    }
    const size_t loop_begin = order.size();
    append_in_order(draft, component, component.front(), order);
    return_from_the_end(draft, order, loop_begin);
  }
}

}  // namespace

BlockList order_blocks(Draft& draft) {
  if (draft.blocks.size() > kMaxBlocks) {
    throw Unsupported("a device function with more than 20,000 branches");
  }
  skip_empty_blocks(draft);
  BlockList all(draft.blocks.size());
  for (uint32_t block = 0; block < all.size(); ++block) all[block] = block;
  BlockList order;
  append_in_order(draft, all, 0, order);
  return order;
}

std::vector<Instruction> join_blocks(const Draft& draft, const BlockList& order) {
  std::vector<uint32_t> address_of(draft.blocks.size());
  std::vector<Instruction> code;
  for (const uint32_t block : order) {
    address_of[block] = code.size();
    code.insert(code.end(), draft.blocks[block].begin(), draft.blocks[block].end());
  }
  for (size_t next = code.size() - 1; next > 0; --next) {
    if (code[next - 1].flow == Flow::next) code[next - 1].work += code[next].work;
  }
  for (Instruction& instruction : code) {
    if (instruction.flow != Flow::jump && instruction.flow != Flow::branch) continue;
    instruction.target = address_of[instruction.target];
    instruction.otherwise = address_of[instruction.otherwise];
  }
  return code;
}

}  // namespace warpgrade::vgpu
