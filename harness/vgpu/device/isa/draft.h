#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "vgpu/device/core/code.h"

namespace warpgrade::vgpu {

/// A function being decoded. Its instructions name registers by their index in `registers`, and
/// branch targets by their index in `blocks`; rows and addresses are given out afterwards.
struct Draft {
  struct Register {
    Width width = Width::word;
    std::optional<uint64_t> constant;
  };

  bool is_kernel = false;
  std::vector<Register> registers{{Width::wide}};  ///< the first is kFrameAddressSlot
  std::vector<std::vector<Instruction>> blocks{1};
  std::vector<Instruction> prologue;
  uint32_t current_block = 0;
  Slot carry = add_register(Width::word);  ///< between add.cc and addc
  std::map<std::pair<Width, uint64_t>, Slot> constants;

  Slot add_register(Width width) {
    registers.push_back({width});
    return registers.size() - 1;
  }

  Slot constant(Width width, uint64_t bits) {
    const auto [entry, is_new] = constants.try_emplace({width, bits}, registers.size());
    if (is_new) registers.push_back({width, bits});
    return entry->second;
  }

  uint32_t add_block() {
    blocks.emplace_back();
    return blocks.size() - 1;
  }

  void append(const Instruction& instruction) { blocks[current_block].push_back(instruction); }
};

/// What a name in an instruction stands for.
struct Binding {
  enum class Kind : uint8_t {
    reg,       ///< register `value`
    argument,  ///< a parameter of a library call, kept in register `value`
    address,   ///< `value` in `space`
    stack,     ///< `value` bytes into the frame
    function,  ///< function `value`
    label,     ///< block `value`
  };

  Kind kind = Kind::reg;
  uint64_t value = 0;
  Space space = Space::global;
};

class Names {
 public:
  virtual ~Names() = default;
  virtual std::optional<Binding> find(const std::string& name) = 0;
};

}  // namespace warpgrade::vgpu
