#pragma once

#include "vgpu/device/check/data_flow.h"
#include "vgpu/device/core/machine.h"

namespace warpgrade::vgpu {

/// Works out again an integer or predicate that follows from the launch alone: from the kernel's
/// arguments and, if one is given, a thread's position. Its block is the current one, unless given.
class Evaluator {
 public:
  Evaluator(const DataFlow& flow, const Context& context, std::optional<uint32_t> thread = {},
            std::optional<uint64_t> block = {})
      : flow_(flow), context_(context), thread_(thread), block_(block) {}

  /// Nothing if it depends on memory, a loop or a branch.
  std::optional<int64_t> value_of(const ptx::Operand& operand);
  /// The first statement met so far whose result does not fit a 32-bit int.
  const ptx::Statement* overflow() const { return overflow_; }

 private:
  std::optional<int64_t> special_register(std::string_view name) const;
  std::optional<int64_t> argument(const ptx::Statement& load) const;
  std::optional<int64_t> result_of(const ptx::Statement& statement);

  const DataFlow& flow_;
  const Context& context_;
  std::optional<uint32_t> thread_;
  std::optional<uint64_t> block_;
  std::unordered_map<const ptx::Statement*, std::optional<int64_t>> known_;
  const ptx::Statement* overflow_ = nullptr;
};

/// What `setp` gives for these integers, or nothing if it compares floats.
std::optional<bool> comparison_result(const ptx::Statement& setp, int64_t a, int64_t b);

}  // namespace warpgrade::vgpu
