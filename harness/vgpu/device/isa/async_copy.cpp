// cp.async and mbarrier. A copy is carried out when it is issued. The steps by which a thread would
// wait for it are only announced, so that a checker can tell a read that comes too soon.

#include <fmt/core.h>

#include <cstring>

#include "vgpu/device/isa/access.h"
#include "vgpu/device/isa/expansion.h"
#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

// An mbarrier's 64 bits: the arrivals still awaited, those that each phase needs, and the phase.
constexpr int kExpectedShift = 20;
constexpr int kPhaseShift = 63;
constexpr uint64_t kCountMask = (1 << kExpectedShift) - 1;

/// `operand` plus `offset` is how many batches may stay pending, or an mbarrier's address. Only the
/// lanes in which `passed` holds take the step.
void emit_copy_step(Decoding& d, CopyStep step, Slot operand, uint64_t offset = 0,
                    std::optional<Slot> passed = {}) {
  const Handler run = [](const Instruction& self, Row* rows, Mask lanes, Context& context) {
    if (self.source_count > 1) lanes &= predicate(rows, self.sources[1]);
    for (const int lane : EachLane{lanes}) {
      context.observer.on_copy_step(context, options_of<CopyStep>(self), lane,
                                    words(rows, self.sources[0])[lane] + self.offset);
    }
  };
  Instruction& instruction =
      passed ? d.emit(run, {}, {operand, *passed}) : d.emit(run, {}, {operand});
  instruction.options = pack_options(step);
  instruction.offset = static_cast<int64_t>(offset);
}

/// The low half of a generic address is that in shared memory.
void emit_barrier_step(Decoding& d, CopyStep step, const ptx::Operand& address,
                       std::optional<Slot> passed = {}) {
  emit_copy_step(d, step, d.source({.name = address.name}, kWordType), address.bits, passed);
}

/// Reads the first `wanted` bytes, one at a time, into `words`, which are zero.
void emit_partial_read(Expansion& x, const ptx::Operand& words, const ptx::Operand& from,
                       const ptx::Operand& wanted) {
  for (size_t byte = 0; byte < 4 * words.elements.size(); ++byte) {
    x.when(x.compute("setp.gt.u32", {wanted, Expansion::number(byte)}, kPredicateType), [&] {
      const ptx::Operand& word = words.elements[byte / 4];
      const ptx::Operand value = x.compute("ld.global.u8", {Expansion::at(from, byte)});
      const ptx::Operand shifted = x.compute("shl.b32", {value, Expansion::number(byte % 4 * 8)});
      x.emit("or.b32", {word, word, shifted});
    });
  }
}

/// The fourth operand: a count of bytes to read, or a predicate that says to read none.
ptx::Operand bytes_to_read(Decoding& d, Expansion& x) {
  const ptx::Operand& operand = d.operand(3);
  const std::optional<Binding> binding = d.find(operand.name);
  const bool is_predicate = binding && binding->kind == Binding::Kind::reg &&
                            d.draft().registers[binding->value].width == Width::predicate;
  return is_predicate ? x.compute("selp.b32", {Expansion::number(0), d.operand(2), operand})
                      : operand;
}

void emit_copy(Decoding& d) {
  d.require(d.take_one_of({"ca", "cg"}) && d.take_one_of({"shared", "shared::cta"}) &&
            d.take("global"));
  d.take_all_starting("L2::");
  const uint64_t size = d.operand(2).bits;
  d.require(size == 4 || size == 8 || size == 16);
  const std::string type = size == 4 ? "b32" : fmt::format("v{}.b32", size / 4);
  Expansion x(d);
  ptx::Operand words = Expansion::list({});
  for (uint64_t i = 0; i < size; i += 4) words.elements.push_back(x.temporary());
  const auto read_all = [&] { x.emit("ld.global." + type, {words, d.operand(1)}); };
  if (d.operand_count() == 3 || (d.operand(3).name.empty() && d.operand(3).bits == size)) {
    read_all();
  } else {
    const ptx::Operand wanted = bytes_to_read(d, x);
    for (const ptx::Operand& word : words.elements) x.emit("mov.b32", {word, Expansion::number(0)});
    x.when(x.compute("setp.ge.u32", {wanted, d.operand(2)}, kPredicateType), read_all);
    const ptx::Operand rest = x.compute("and.b32", {wanted, Expansion::number(size - 1)});
    x.when(x.compute("setp.ne.u32", {rest, Expansion::number(0)}, kPredicateType),
           [&] { emit_partial_read(x, words, d.operand(1), rest); });
  }
  d.site().is_async = true;
  x.emit("st.shared." + type, {d.operand(0), words});
}

/// Returns the state before. With `drops`, later phases need fewer arrivals too.
uint64_t arrive_at(std::byte* barrier, uint64_t count, bool drops) {
  uint64_t old = 0;
  std::memcpy(&old, barrier, sizeof old);
  const uint64_t expected = ((old >> kExpectedShift) - (drops ? count : 0)) & kCountMask;
  const uint64_t awaited = (old - count) & kCountMask;
  const uint64_t phase = (old >> kPhaseShift) ^ (awaited == 0 ? 1 : 0);
  const uint64_t state =
      phase << kPhaseShift | expected << kExpectedShift | (awaited == 0 ? expected : awaited);
  std::memcpy(barrier, &state, sizeof state);
  return old;
}

void run_arrival(const Instruction& arrival, Row* rows, Mask lanes, Context& context) {
  Access access;
  while (lanes != 0) {
    if (!next_access(arrival, rows, lanes, context, access)) continue;
    if (access.region.space != Space::shared) {
      throw Stop{LaunchStatus::illegal_address, arrival.site, first_lane(access.lanes),
                 "arrives at a barrier that is not in shared memory"};
    }
    for (const int lane : EachLane{access.lanes}) {
      wides(rows, arrival.results[0])[lane] =
          arrive_at(access.region.bytes + access.offsets[lane],
                    wides(rows, arrival.sources[1])[lane], arrival.options != 0);
    }
    ++context.launch.writes;
  }
}

void emit_arrival(Decoding& d, Space space, size_t address, Slot result, bool drops) {
  const Slot count = d.operand_count() > address + 1 ? d.source(address + 1, kWideType)
                                                     : d.draft().constant(Width::wide, 1);
  emit_fence(d, true);
  Instruction arrival = access_instruction(d, Action::atomic, space, address, kWideType);
  arrival.run = run_arrival;
  arrival.options = drops ? 1 : 0;
  arrival.sources[arrival.source_count++] = count;
  arrival.results[arrival.result_count++] = result;
  d.draft().append(arrival);
}

void decode_cp(Decoding& d) {
  d.require(d.take("async"));
  const Slot none = d.draft().constant(Width::word, 0);
  if (d.take("commit_group")) return emit_copy_step(d, CopyStep::commit, none);
  if (d.take("wait_group")) return emit_copy_step(d, CopyStep::wait, d.source(0, kWordType));
  if (d.take("wait_all")) {
    emit_copy_step(d, CopyStep::commit, none);
    return emit_copy_step(d, CopyStep::wait, none);
  }
  if (!d.take("mbarrier")) return emit_copy(d);
  d.require(d.take("arrive") && d.take("b64"));
  const Space space = take_space(d);
  emit_barrier_step(d, CopyStep::hand_to_barrier, d.operand(0));
  // Without .noinc, the barrier awaits one more arrival, which these copies have made already.
  if (d.take("noinc")) return emit_arrival(d, space, 0, d.temporary(kWideType), false);
  emit_fence(d, true);
}

void emit_phase_test(Decoding& d, const std::string& space) {
  Expansion x(d);
  const ptx::Operand shift = Expansion::number(kPhaseShift);
  const ptx::Operand awaited =
      d.take("parity") ? x.compute("and.b64", {d.operand(2), Expansion::number(1)}, kWideType)
                       : x.compute("shr.u64", {d.operand(2), shift}, kWideType);
  const ptx::Operand state = x.compute("ld.acquire.cta" + space, {d.operand(1)}, kWideType);
  x.emit("setp.ne.u64", {d.operand(0), x.compute("shr.u64", {state, shift}, kWideType), awaited});
  emit_barrier_step(d, CopyStep::pass_barrier, d.operand(1), d.source(0, kPredicateType));
}

void decode_mbarrier(Decoding& d) {
  d.require(d.take("b64"));
  const Space space = take_space(d);
  const std::string type = space == Space::shared ? ".shared.b64" : ".b64";
  d.take_one_of({"release", "acquire"});
  d.take("cta");
  if (d.take("inval")) return;
  if (d.take_one_of({"test_wait", "try_wait"})) return emit_phase_test(d, type);
  if (d.take("init")) {
    Expansion x(d);
    const ptx::Operand both = Expansion::number(1 << kExpectedShift | 1);
    return x.emit("st" + type,
                  {d.operand(0), x.compute("mul.wide.u32", {d.operand(1), both}, kWideType)});
  }
  const std::optional<int> drops = d.take_one_of({"arrive", "arrive_drop"});
  d.require(drops.has_value());
  d.take("noComplete");
  emit_arrival(d, space, 1, d.result(0, kWideType), drops == 1);
}

}  // namespace

void add_async_copy_opcodes(OpcodeTable& table) {
  table.insert({{"cp", decode_cp}, {"mbarrier", decode_mbarrier}});
}

}  // namespace warpgrade::vgpu
