// ld and st.

#include "vgpu/device/isa/access.h"
#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/lane_values.h"
#include "vgpu/device/isa/regular_access.h"

namespace warpgrade::vgpu {
namespace {

[[gnu::always_inline]] inline LanePattern::Eights eights_of(const Access& access) {
  return access.pattern == nullptr ? LanePattern::Eights::mixed : access.pattern->eights;
}

template <class T>
[[gnu::always_inline]] inline void read_values(const Access& access, Row* rows) {
  read_lanes<T>(*access.instruction, rows, access.lanes, access.region.bytes, access.offsets.data(),
                eights_of(access));
}

template <class T>
[[gnu::noinline]] void load_in_parts(const Instruction& load, Row* rows, Mask lanes,
                                     Context& context) {
  Access access;
  while (lanes != 0) {
    const int first = first_lane(lanes);
    if (!next_access(load, rows, lanes, context, access)) {
      for (int i = 0; i < load.elements; ++i) lanes_of<T>(rows, load.results[i])[first] = 0;
      continue;
    }
    read_values<T>(access, rows);
    if (load.may_poll && access.region.space != Space::local) note_poll(access, context);
  }
}

template <class T>
[[gnu::always_inline]] inline void run_load(const Instruction& load, Row* rows, Mask lanes,
                                            Context& context) {
  Access access;
  if (!regular_access(load, Action::load, rows, lanes, context, access))
    return load_in_parts<T>(load, rows, lanes, context);
  read_values<T>(access, rows);
  if (load.may_poll) note_poll(access, context);
}

template <class T>
[[gnu::always_inline]] inline void write_values(const Access& access, Row* rows, Context& context) {
  write_lanes<T>(*access.instruction, rows, access.lanes, access.region.bytes,
                 access.offsets.data(), eights_of(access));
  if (access.region.space != Space::local) ++context.launch.writes;
  if (access.region.space == Space::shared) context.warp->wrote_shared = true;
}

template <class T>
[[gnu::noinline]] void store_in_parts(const Instruction& store, Row* rows, Mask lanes,
                                      Context& context) {
  Access access;
  while (lanes != 0) {
    if (next_access(store, rows, lanes, context, access)) write_values<T>(access, rows, context);
  }
}

template <class T>
[[gnu::always_inline]] inline void run_store(const Instruction& store, Row* rows, Mask lanes,
                                             Context& context) {
  Access access;
  if (!regular_access(store, Action::store, rows, lanes, context, access))
    return store_in_parts<T>(store, rows, lanes, context);
  write_values<T>(access, rows, context);
}

/// Every lane reads the same bytes, which no checker needs to see.
template <class T>
[[gnu::always_inline]] inline void run_parameter_load(const Instruction& load, Row* rows,
                                                      Mask lanes, Context& context) {
  const std::vector<std::byte>& parameters = context.launch.parameters;
  if (load.options + sizeof(T) > parameters.size()) {
    throw Stop{LaunchStatus::unsupported, load.site, 0, "a read beyond the kernel's parameters"};
  }
  fill_lanes(lanes_of<T>(rows, load.results[0]), value_at<T>(parameters.data() + load.options),
             lanes);
}

/// Calls `choose` with a value of the type that memory holds.
template <class Choose>
Handler for_element(Type type, Choose choose) {
  if (type.bytes == 1) return type.is_signed() ? choose(int8_t{}) : choose(uint8_t{});
  if (type.bytes == 2) return type.is_signed() ? choose(int16_t{}) : choose(uint16_t{});
  return type.bytes == 4 ? choose(uint32_t{}) : choose(uint64_t{});
}

std::span<const ptx::Operand> take_values(Decoding& d, size_t index) {
  const size_t count = d.take("v2") ? 2 : d.take("v4") ? 4 : 1;
  d.require(d.elements(index).size() == count);
  return d.elements(index);
}

bool names_argument(Decoding& d, const ptx::Operand& address) {
  const std::optional<Binding> binding = d.find(address.name);
  return binding && binding->kind == Binding::Kind::argument;
}

void emit_parameter_loads(Decoding& d, Type type, std::span<const ptx::Operand> results,
                          uint32_t offset) {
  for (const ptx::Operand& result : results) {
    const Handler run = for_element(
        type, []<class T>(T) -> Handler { return best_version<&run_parameter_load<T>>(); });
    d.emit_pure(run, d.result(result, type), {}).options = offset;
    offset += type.bytes;
  }
}

void decode_load(Decoding& d) {
  const Space space = take_space(d);
  take_ordering(d);
  const Type type = d.take_type();
  const std::span<const ptx::Operand> results = take_values(d, 0);
  const ptx::Operand& address = d.operand(1);
  if (names_argument(d, address)) {
    d.require(results.size() == 1 && address.bits == 0);
    return d.emit_move(d.result(results[0], type), d.source({.name = address.name}, type));
  }
  const std::optional<Binding> binding = d.find(address.name);
  if (binding && binding->kind == Binding::Kind::address && binding->space == Space::parameter) {
    return emit_parameter_loads(d, type, results, binding->value + address.bits - kStackOrigin);
  }
  Instruction load = access_instruction(d, Action::load, space, 1, type);
  load.run = plain_load_handler(type);
  load.elements = results.size();
  load.may_poll = d.site().is_volatile;
  for (const ptx::Operand& result : results)
    load.results[load.result_count++] = d.result(result, type);
  d.draft().append(load);
}

void decode_store(Decoding& d) {
  const Space space = take_space(d);
  take_ordering(d);
  const Type type = d.take_type();
  const std::span<const ptx::Operand> values = take_values(d, 1);
  const ptx::Operand& address = d.operand(0);
  if (names_argument(d, address)) {
    d.require(values.size() == 1 && address.bits == 0);
    return d.emit_move(d.result({.name = address.name}, type), d.source(values[0], type));
  }
  Instruction store = access_instruction(d, Action::store, space, 0, type);
  store.run = for_element(type, []<class T>(T) -> Handler {
    return best_version<&run_store<std::make_unsigned_t<T>>>();
  });
  store.elements = values.size();
  for (const ptx::Operand& value : values)
    store.sources[store.source_count++] = d.source(value, type);
  d.draft().append(store);
}

/// Only a hint, and it never faults.
void decode_prefetch(Decoding& d) { d.take_all_starting(""); }

}  // namespace

Handler plain_load_handler(Type type) {
  return for_element(type, []<class T>(T) -> Handler { return best_version<&run_load<T>>(); });
}

void add_access_opcodes(OpcodeTable& table) {
  table.insert({{"ld", decode_load},
                {"ldu", decode_load},
                {"st", decode_store},
                {"prefetch", decode_prefetch},
                {"prefetchu", decode_prefetch}});
}

}  // namespace warpgrade::vgpu
