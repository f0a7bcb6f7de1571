// Atomics and fences. Lanes take their turns in order.

#include <cstring>

#include "vgpu/device/isa/access.h"
#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/regular_access.h"
#include "vgpu/device/isa/rounding.h"

namespace warpgrade::vgpu {
namespace {

enum class Update : uint8_t { add, min, max, inc, dec, bit_and, bit_or, bit_xor, exch, cas };

struct AtomicOptions {
  Update update;
  Type type;
};

template <class T>
T atomic_sum(T old, T value, Type type, Space space) {
  if (type.is_whole()) return old + value;
  if (type.is_narrow_float()) {
    uint32_t sum = 0;
    for (int shift = 0; shift < type.bit_count(); shift += 16) {
      const double exact = float_value(old >> shift, type) + float_value(value >> shift, type);
      sum |= uint32_t{narrow_float_bits(exact, type)} << shift;
    }
    return sum;
  }
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(std::bit_cast<double>(old) + std::bit_cast<double>(value));
  } else {
    const auto a = std::bit_cast<float>(uint32_t{old});
    const auto b = std::bit_cast<float>(uint32_t{value});
    // The adder beside global memory has no subnormal numbers.
    return std::bit_cast<uint32_t>(space == Space::global ? flushed(flushed(a) + flushed(b))
                                                          : a + b);
  }
}

template <class T>
T updated(AtomicOptions options, Space space, T old, T value, T replacement) {
  using Signed = std::make_signed_t<T>;
  const auto is_less = [&] {
    return options.type.is_signed() ? static_cast<Signed>(value) < static_cast<Signed>(old)
                                    : value < old;
  };
  switch (options.update) {
    case Update::add:
      return atomic_sum(old, value, options.type, space);
    case Update::min:
      return is_less() ? value : old;
    case Update::max:
      return is_less() ? old : value;
    case Update::inc:
      return old >= value ? 0 : old + 1;
    case Update::dec:
      return old == 0 || old > value ? value : old - 1;
    case Update::bit_and:
      return old & value;
    case Update::bit_or:
      return old | value;
    case Update::bit_xor:
      return old ^ value;
    case Update::exch:
      return value;
    case Update::cas:
      break;
  }
  return old == value ? replacement : old;
}

/// `next(old, lane)` gives the cell's new value.
template <class T, class Next>
[[gnu::always_inline]] inline void update_cells(const Access& access, Row* rows, Context& context,
                                                Next next) {
  const Instruction& atomic = *access.instruction;
  auto* results = reinterpret_cast<Stored<T>*>(rows + atomic.results[0]);
  std::byte* const bytes = access.region.bytes;
  T changes = 0;
  for (const int lane : EachLane{access.lanes}) {
    T& cell = *reinterpret_cast<T*>(bytes + access.offsets[lane]);
    const T old = cell;
    const T fresh = next(old, lane);
    cell = fresh;
    changes |= fresh ^ old;
    results[lane] = old;
  }
  if (changes != 0) {
    ++context.launch.writes;
  } else if (atomic.may_poll) {
    note_poll(access, context);
  }
}

template <class T>
void apply_atomic(const Access& access, Row* rows, Context& context) {
  const Instruction& atomic = *access.instruction;
  const auto options = options_of<AtomicOptions>(atomic);
  const Row* values = rows + atomic.sources[1];
  const Row* replacements = rows + atomic.sources[atomic.source_count - 1];
  if (options.update == Update::add && options.type.is_whole()) {
    return update_cells<T>(access, rows, context,
                           [&](T old, int lane) -> T { return old + read_lane<T>(values, lane); });
  }
  update_cells<T>(access, rows, context, [&](T old, int lane) {
    return updated(options, access.region.space, old, read_lane<T>(values, lane),
                   read_lane<T>(replacements, lane));
  });
}

template <class T>
void run_atomic(const Instruction& atomic, Row* rows, Mask lanes, Context& context) {
  Access access;
  if (regular_access(atomic, Action::atomic, rows, lanes, context, access))
    return apply_atomic<T>(access, rows, context);
  while (lanes != 0) {
    const int first = first_lane(lanes);
    if (next_access(atomic, rows, lanes, context, access)) {
      apply_atomic<T>(access, rows, context);
    } else {
      reinterpret_cast<Stored<T>*>(rows + atomic.results[0])[first] = 0;
    }
  }
}

void decode_atomic(Decoding& d) {
  const Space space = take_space(d);
  take_ordering(d);
  d.take("noftz");
  const std::optional<int> update =
      d.take_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  d.require(update.has_value());
  const AtomicOptions options{static_cast<Update>(*update), d.take_type()};
  const Type type = options.type;
  d.require(type.bytes >= 2 && (type.is_whole() || options.update == Update::add));
  d.site().is_swap = options.update == Update::cas;
  d.site().is_exchange = options.update == Update::exch;

  const size_t address = d.opcode() == "atom" ? 1 : 0;
  Instruction atomic = access_instruction(d, Action::atomic, space, address, type);
  atomic.run = type.bytes == 2   ? run_atomic<uint16_t>
               : type.bytes == 4 ? run_atomic<uint32_t>
                                 : run_atomic<uint64_t>;
  atomic.options = pack_options(options);
  atomic.may_poll = true;
  atomic.sources[atomic.source_count++] = d.source(address + 1, type);
  if (d.site().is_swap) atomic.sources[atomic.source_count++] = d.source(address + 2, type);
  atomic.results[atomic.result_count++] = address == 1 ? d.result(0, type) : d.temporary(type);
  d.draft().append(atomic);
}

void decode_fence(Decoding& d) {
  d.take_one_of({"sc", "acq_rel"});
  emit_fence(d, d.take_one_of({"cta", "gl", "gpu", "sys"}) == 0);
}

}  // namespace

void emit_fence(Decoding& d, bool block_only) {
  const Handler run = [](const Instruction& fence, Row*, Mask lanes, Context& context) {
    context.observer.on_fence(context, lanes, options_of<FenceScope>(fence));
  };
  d.emit(run, {}, {}).options = pack_options(block_only ? FenceScope::block : FenceScope::device);
}

void add_atomic_opcodes(OpcodeTable& table) {
  table.insert({{"atom", decode_atomic},
                {"red", decode_atomic},
                {"membar", decode_fence},
                {"fence", decode_fence}});
}

}  // namespace warpgrade::vgpu
