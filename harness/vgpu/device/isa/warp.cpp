// Barriers, and instructions through which lanes exchange values. The executor gathers the threads
// and fills Context::exchange; the handlers here work out each lane's result from it.

#include <algorithm>

#include "vgpu/device/core/observer.h"
#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

Mask members_for(const Instruction& instruction, Row* rows, int lane, const Context& context) {
  return words(rows, instruction.sources[0])[lane] & context.exchange.present;
}

void set_lane(Mask& target, int lane, bool value) {
  blend(target, value ? kAllLanes : 0, lane_bit(lane));
}

void run_activemask(const Instruction& instruction, Row* rows, Mask lanes, Context&) {
  for (const int lane : EachLane{lanes}) words(rows, instruction.results[0])[lane] = lanes;
}

/// The last operand of a .sync instruction; the older forms take whichever lanes are there.
Slot take_member_mask(Decoding& d) {
  if (d.take("sync")) return d.source(d.operand_count() - 1, kWordType);
  const Slot active = d.temporary(kWordType);
  d.emit(run_activemask, {active}, {});
  return active;
}

void make_collective(Decoding& d, Instruction& instruction, Type exchanged, Dependence dependence) {
  instruction.flow = Flow::collective;
  instruction.dependence = dependence;
  instruction.element_bytes = exchanged.is_predicate() ? 0 : exchanged.bytes;
  instruction.site = d.add_site();
}

/// The value and the optional predicate of `d|p`.
std::pair<Slot, Slot> paired_results(Decoding& d) {
  const std::span<const ptx::Operand> results = d.elements(0);
  d.require(!results.empty());
  return {d.result(results[0], kWordType),
          results.size() > 1 ? d.result(results[1], kPredicateType) : d.temporary(kPredicateType)};
}

enum class Shuffle { up, down, butterfly, index };

template <Shuffle kMode>
[[gnu::always_inline]] inline void run_shuffle(const Instruction& shuffle, Row* rows, Mask lanes,
                                               Context& context) {
  const uint32_t* distances = words(rows, shuffle.sources[2]);
  const uint32_t* controls = words(rows, shuffle.sources[3]);
  int32_t from[kWarpSize];
  Mask in_segment = 0;
  WARPGRADE_INDEPENDENT_LANES
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const int step = static_cast<int>(distances[lane] % 32);
    const int segment = static_cast<int>((controls[lane] >> 8) % 32);
    const int edge = (lane & segment) | (static_cast<int>(controls[lane] % 32) & ~segment);
    const int source = kMode == Shuffle::up          ? lane - step
                       : kMode == Shuffle::down      ? lane + step
                       : kMode == Shuffle::butterfly ? lane ^ step
                                                     : (lane & segment) | (step & ~segment);
    const int fits = (kMode == Shuffle::up ? source >= edge : source <= edge) ? -1 : 0;
    from[lane] = (source & fits) | (lane & ~fits);
    in_segment |= kLaneBits[lane] & fits;
  }
  ShuffleSources sources;
  WARPGRADE_INDEPENDENT_LANES
  for (int lane = 0; lane < kWarpSize; ++lane) sources[lane] = from[lane];
  uint32_t* results = words(rows, shuffle.results[0]);
  const Exchange& exchange = context.exchange;
  if (lanes == kAllLanes) {
#pragma GCC unroll 32
    for (int lane = 0; lane < kWarpSize; ++lane) results[lane] = exchange.values[from[lane]];
  } else {
    for (const int lane : EachLane{lanes})
      results[lane] = has_lane(exchange.present, from[lane]) ? exchange.values[from[lane]] : 0;
  }
  blend(predicate(rows, shuffle.results[1]), in_segment, lanes);
  context.observer.on_shuffle(context, shuffle, lanes, sources);
}

void decode_shuffle(Decoding& d) {
  const std::optional<int> mode = d.take_one_of({"up", "down", "bfly", "idx"});
  d.require(mode && d.take("b32"));
  const auto [value, in_range] = paired_results(d);
  const std::array handlers{best_version<&run_shuffle<Shuffle::up>>(),
                            best_version<&run_shuffle<Shuffle::down>>(),
                            best_version<&run_shuffle<Shuffle::butterfly>>(),
                            best_version<&run_shuffle<Shuffle::index>>()};
  Instruction& shuffle = d.emit(handlers.at(*mode), {value, in_range},
                                {take_member_mask(d), d.source(1, kWordType),
                                 d.source(2, kWordType), d.source(3, kWordType)});
  make_collective(d, shuffle, kWordType, Dependence::shuffled);
}

Mask lanes_holding(const Exchange& exchange, uint64_t value) {
  Mask holders = 0;
  for (const int lane : EachLane{exchange.present}) {
    if (exchange.values[lane] == value) holders |= lane_bit(lane);
  }
  return holders;
}

enum class Vote { all, any, uniform, ballot };

void run_vote(const Instruction& vote, Row* rows, Mask lanes, Context& context) {
  const Mask in_favour = lanes_holding(context.exchange, 1);
  const auto mode = options_of<Vote>(vote);
  for (const int lane : EachLane{lanes}) {
    const Mask members = members_for(vote, rows, lane, context);
    const Mask ballot = in_favour & members;
    if (mode == Vote::ballot) {
      words(rows, vote.results[0])[lane] = ballot;
    } else {
      const bool carried = mode == Vote::any ? ballot != 0 : ballot == members;
      set_lane(predicate(rows, vote.results[0]), lane,
               carried || (mode == Vote::uniform && ballot == 0));
    }
  }
}

void decode_vote(Decoding& d) {
  const std::optional<int> position = d.take_one_of({"all", "any", "uni", "ballot"});
  d.require(position.has_value());
  const auto mode = static_cast<Vote>(*position);
  d.require(d.take(mode == Vote::ballot ? "b32" : "pred"));
  Instruction& vote =
      d.emit(run_vote, {d.result(0, mode == Vote::ballot ? kWordType : kPredicateType)},
             {take_member_mask(d), d.source(1, kPredicateType)});
  vote.options = pack_options(mode);
  make_collective(d, vote, kPredicateType, Dependence::none);
}

void run_match(const Instruction& match, Row* rows, Mask lanes, Context& context) {
  const bool needs_all = match.options != 0;
  for (const int lane : EachLane{lanes}) {
    const Mask members = members_for(match, rows, lane, context);
    const Mask alike = members & lanes_holding(context.exchange, context.exchange.values[lane]);
    words(rows, match.results[0])[lane] = needs_all && alike != members ? 0 : alike;
    set_lane(predicate(rows, match.results[1]), lane, alike == members);
  }
}

void decode_match(Decoding& d) {
  const std::optional<int> mode = d.take_one_of({"any", "all"});
  const Type type = d.take_type();
  d.require(mode && type.bytes >= 4);
  const auto [alike, all_alike] = paired_results(d);
  Instruction& match =
      d.emit(run_match, {alike, all_alike}, {take_member_mask(d), d.source(1, type)});
  match.options = *mode;
  make_collective(d, match, type, Dependence::none);
}

struct Reduction {
  enum class Operation : uint8_t { add, min, max, bit_and, bit_or, bit_xor } operation;
  Type type;

  int64_t combine(int64_t a, int64_t b) const {
    const std::array results{a + b, std::min(a, b), std::max(a, b), a & b, a | b, a ^ b};
    return results[static_cast<int>(operation)];
  }
};

void run_redux(const Instruction& redux, Row* rows, Mask lanes, Context& context) {
  const auto reduction = options_of<Reduction>(redux);
  for (const int lane : EachLane{lanes}) {
    std::optional<int64_t> total;
    for (const int member : EachLane{members_for(redux, rows, lane, context)}) {
      const auto value =
          static_cast<int64_t>(extend(context.exchange.values[member], reduction.type));
      total = total ? reduction.combine(*total, value) : value;
    }
    words(rows, redux.results[0])[lane] = total.value_or(0);
  }
}

void decode_redux(Decoding& d) {
  const std::optional<int> operation = d.take_one_of({"add", "min", "max", "and", "or", "xor"});
  const Type type = d.take_type();
  d.require(operation && type.is_whole() && type.bytes == 4);
  Instruction& redux =
      d.emit(run_redux, {d.result(0, type)}, {take_member_mask(d), d.source(1, type)});
  redux.options = pack_options(Reduction{static_cast<Reduction::Operation>(*operation), type});
  make_collective(d, redux, type, Dependence::all);
}

void decode_activemask(Decoding& d) {
  d.require(d.take("b32"));
  d.emit(run_activemask, {d.result(0, kWordType)}, {});
}

enum class Tally { count, all, any };

void run_barrier_tally(const Instruction& barrier, Row* rows, Mask lanes, Context& context) {
  const Exchange& exchange = context.exchange;
  const auto tally = options_of<Tally>(barrier);
  if (tally == Tally::count) {
    for (const int lane : EachLane{lanes}) words(rows, barrier.results[0])[lane] = exchange.votes;
    return;
  }
  const bool carried = tally == Tally::all ? exchange.votes == exchange.voters : exchange.votes > 0;
  blend(predicate(rows, barrier.results[0]), carried ? kAllLanes : 0, lanes);
}

Instruction& emit_tallying_barrier(Decoding& d) {
  const std::optional<int> position = d.take_one_of({"popc", "and", "or"});
  d.require(position && d.operand_count() == 3);
  const auto tally = static_cast<Tally>(*position);
  d.require(d.take(tally == Tally::count ? "u32" : "pred"));
  Instruction& barrier =
      d.emit(run_barrier_tally, {d.result(0, tally == Tally::count ? kWordType : kPredicateType)},
             {d.source(2, kPredicateType)});
  barrier.options = pack_options(tally);
  barrier.dependence = Dependence::none;
  return barrier;
}

void decode_barrier(Decoding& d) {
  if (d.take("warp")) {
    make_collective(d, d.emit(nullptr, {}, {take_member_mask(d)}), kWordType, Dependence::none);
    return;
  }
  d.take("cta");
  d.take("aligned");
  const bool tallies = d.take("red");
  // A second operand would be a thread count, for a barrier over part of the block.
  d.require(tallies || (d.take("sync") && d.operand_count() == 1));
  Instruction& barrier = tallies ? emit_tallying_barrier(d) : d.emit(nullptr, {}, {});
  barrier.flow = Flow::barrier;
  barrier.site = d.add_site();
}

}  // namespace

void add_warp_opcodes(OpcodeTable& table) {
  table.insert({{"shfl", decode_shuffle},
                {"vote", decode_vote},
                {"match", decode_match},
                {"redux", decode_redux},
                {"activemask", decode_activemask},
                {"bar", decode_barrier},
                {"barrier", decode_barrier}});
}

}  // namespace warpgrade::vgpu
