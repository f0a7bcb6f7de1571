#pragma once

// Decoded device code, ready to run.

#include <array>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "model/finding.h"
#include "vgpu/device/core/addresses.h"
#include "vgpu/device/core/lanes.h"
#include "vgpu/device/core/launch.h"

namespace warpgrade::vgpu {

namespace ptx {
struct Function;
struct Module;
}  // namespace ptx

struct Context;
struct Instruction;

using Handler = void (*)(const Instruction&, Row* rows, Mask lanes, Context&);

/// What the executor does at an instruction, beyond calling its handler.
enum class Flow : uint8_t {
  next,
  jump,        ///< to `target`
  branch,      ///< to `target` where sources[0] holds, else to `otherwise`
  call,        ///< of function `target`, or of the address in sources[0]
  leave,       ///< returns from a function
  exit,        ///< ends the thread
  barrier,     ///< waits for the block
  collective,  ///< waits for the lanes named by sources[0], which exchange sources[1]
};

/// How results depend on sources, for following values through the code.
enum class Dependence : uint8_t {
  all,           ///< on every source
  none,          ///< on no source of the same lane
  choice,        ///< on sources[2], and on the one of the first two that it picks
  unless_false,  ///< on both predicates, except that false in one decides the result
  unless_true,
  unless_zero,  ///< on both 32-bit integers, except that zero in one decides the result
  packed,       ///< the result is the sources side by side
  memory,       ///< sources[0] is an address, and any others are written there
  shuffled,     ///< on sources[1] of another lane
};

/// What may be assumed of a handler. All but `other` are pure: they cannot fail, and only compute
/// their results, each lane's from its own sources and from what is fixed for the launch.
enum class Form : uint8_t {
  other,
  pure,
  of_thread,  ///< or for the thread, as its index is
  copy,
  wide_sum,
  signed_product,  ///< of two words, 64 bits wide
  unsigned_product,
};

using SiteId = uint32_t;
inline constexpr SiteId kMaxSites = 1 << 20;

struct Instruction {
  Handler run = nullptr;
  std::array<Slot, 4> results{};
  std::array<Slot, 5> sources{};
  Flow flow = Flow::next;
  Dependence dependence = Dependence::all;
  uint8_t result_count = 0;
  uint8_t source_count = 0;
  uint64_t options = 0;  ///< the handler's own
  int64_t offset = 0;    ///< added to an address
  SiteId site = 0;
  Mask invert = 0;  ///< flips a predicate result, or a branch's condition
  uint32_t target = 0;
  uint32_t otherwise = 0;
  /// How many instructions this counts as. In finished code, with those up to the next that steers.
  uint32_t work = 1;
  Space space = Space::generic;
  uint8_t element_bytes = 0;
  uint8_t elements = 1;
  bool may_poll = false;  ///< a thread could be waiting on what this reads
  Form form = Form::other;

  bool is_pure() const { return form != Form::other; }
};

enum class Action : uint8_t { other, load, store, atomic };

/// Why an instruction has no defined outcome.
enum class Undefined : uint8_t { declaration, zero_divisor, local_index, matrix_access };

/// What checkers need to know of an instruction that touches memory or steers threads.
struct Site {
  Place place;
  Action action = Action::other;
  bool is_volatile = false;       ///< in the source
  bool is_copy = false;           ///< part of copying a whole struct, padding and all
  bool is_tested = false;         ///< its result can decide a branch
  bool is_rechecked = false;      ///< tested, in code that also tests what an atomic returns
  bool is_swap = false;           ///< compare-and-swap
  bool is_exchange = false;       ///< an atomic that ignores the old value
  bool is_block_scoped = false;   ///< atomic only among the threads of one block
  bool seeds_swap = false;        ///< the plain read before a compare-and-swap loop
  bool is_source_branch = false;  ///< not just a guard on one instruction
  bool acquires = false;          ///< a read with a fence built in after it
  bool may_be_joined = false;     ///< an unset member that may share a register with others
  bool is_async = false;          ///< the store of an asynchronous copy
  Undefined undefined = Undefined::declaration;
  const ptx::Function* source = nullptr;  ///< with the index in its body, for explaining a fault
  uint32_t statement = 0;
  std::string unsupported;  ///< what we lack, if this instruction cannot run
};

/// The row pair that holds the address of the frame's part of the stack.
inline constexpr Slot kFrameAddressSlot = 0;

/// A frame holds the parameters, the return value, then the locals. Arguments for a call are
/// written just past it, which is where the callee's frame begins.
struct Function {
  struct Constant {
    Slot slot;
    Width width;
    uint64_t bits;
  };

  uint32_t id = 0;
  std::string name;
  /// Ordered so that running the lowest address first brings divergent lanes together again.
  std::vector<Instruction> code;
  std::vector<Constant> constants;
  /// Computes the rows that stay the same throughout a launch.
  std::vector<Instruction> prologue;
  std::vector<Width> widths;  ///< by row
  uint32_t row_count = 0;
  uint32_t locals_offset = 0;
  uint32_t frame_bytes = 0;
  uint32_t argument_bytes = 0;
  const ptx::Function* source = nullptr;
  std::map<uint32_t, uint32_t> locals;  ///< each variable's offset in the frame, and its tag
  uint32_t locals_end = 0;
  std::map<uint32_t, uint32_t> local_sizes;  ///< by offset, of those that are handed on
};

struct SharedArray {
  uint32_t id = 0;
  uint32_t size = 0;
  std::string name;
  Place declared_at;
};

struct Kernel : KernelInfo {
  const Function* function = nullptr;
  std::vector<uint32_t> parameter_offsets;
  uint32_t parameter_bytes = 0;
  std::vector<SharedArray> shared_arrays;  ///< a launch sizes the dynamic one
  uint32_t stack_bytes = 0;                ///< for one frame of every function
  bool recurses = false;
  const ptx::Module* module = nullptr;
};

/// A function's code is empty until a kernel that can reach it is asked for.
struct Code {
  std::deque<Function> functions;
  std::vector<Site> sites{Site{}};
};

}  // namespace warpgrade::vgpu
