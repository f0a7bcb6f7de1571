#include "vgpu/device/check/deferred_accesses.h"

namespace warpgrade::vgpu {

void DeferredAccesses::Seat::clear() {
  log.clear();
  for (WarpClaims& claims : warps) claims.made = 0;
}

[[gnu::noinline]] bool DeferredAccesses::admit(const Access& access, Stamp stamp, uint32_t seat) {
  const Use before = use_;
  const Use wanted = use_for(access.action);
  if (before == Use::exact) return false;
  if (before != Use::none && (before == Use::updated) != (wanted == Use::updated)) return false;
  if (seats_.size() <= seat) seats_.resize(seat + 1);
  bytes_ = access.region.size > bytes_ ? align_up(access.region.size, kPaddingBytes) : bytes_;
  const bool is_finer = access.size >> cell_shift_ == 0;
  if (is_finer) {
    cell_shift_ = std::countr_zero(access.size);
    if (settled_.is_open()) settle_finished();
  }
  if (before != Use::shared_out) use_ = wanted;
  if (use_ != Use::shared_out) return true;
  if ((before != Use::shared_out || is_finer) && !start_sharing_out()) return false;
  return !was_drained_ && share_out(access, stamp, seats_[seat]);
}

/// Works out the sets of cells, and the claims, from the log.
bool DeferredAccesses::start_sharing_out() {
  const int shift = cell_shift_;
  for (CellSet* cells : {&touched_, &written_, &read_by_many_}) cells->open(bytes_ >> shift);
  for (const AccessLog& log : finished_) {
    for (const AccessLog::Entry& entry : log.entries()) {
      log.for_each_range(entry, [&](uint32_t begin, uint32_t end, Mask) {
        touched_.add(begin >> shift, end >> shift);
        if (entry.action == Action::store) written_.add(begin >> shift, end >> shift);
      });
    }
  }
  bool fits = true;
  for (Seat& seat : seats_) {
    if (seat.log.entries().empty()) continue;
    for (WarpClaims& claims : seat.warps) claims.made = 0;
    seat.log.for_each_access(
        [&](const Access& access, Stamp stamp) { fits = fits && share_out(access, stamp, seat); });
  }
  return fits;
}

bool DeferredAccesses::share_out(const Access& access, Stamp stamp, Seat& seat) {
  const int shift = cell_shift_;
  const auto add_to = [&](CellSet& cells) {
    bool had_any = false;
    for_each_piece(access, [&](uint32_t begin, uint32_t end) {
      had_any |= cells.add(begin >> shift, end >> shift);
    });
    return had_any;
  };
  const auto overlaps = [&](const CellSet& cells) {
    bool has_any = false;
    for_each_piece(access, [&](uint32_t begin, uint32_t end) {
      has_any |= cells.has_any(begin >> shift, end >> shift);
    });
    return has_any;
  };
  const uint32_t warp = stamp.thread() / kWarpSize;
  if (seat.warps.size() <= warp) seat.warps.resize(warp + 1);
  WarpClaims& claims = seat.warps[warp];
  const bool stores = access.action == Action::store;
  if (!add_to(touched_) && (access.pattern == nullptr || access.pattern->is_distinct)) {
    Claim& claim = claims.latest[claims.made++ % claims.latest.size()];
    claim.offsets = access.offsets;
    claim.lanes = access.lanes;
    claim.size = access.size;
  } else if (!is_claimed(access, claims)) {
    if (stores || overlaps(written_)) return false;
    add_to(read_by_many_);
  } else if (stores && overlaps(read_by_many_)) {
    return false;
  }
  if (stores) add_to(written_);
  return true;
}

/// Whether each lane stays within what that same lane claimed.
bool DeferredAccesses::is_claimed(const Access& access, const WarpClaims& claims) {
  const int first = first_lane(access.lanes);
  for (uint32_t index = 0; index < std::min<size_t>(claims.made, claims.latest.size()); ++index) {
    const Claim& claim = claims.latest[index];
    const uint32_t slack = claim.size - access.size;
    if (claim.size < access.size || (access.lanes & ~claim.lanes) != 0 ||
        access.offsets[first] - claim.offsets[first] > slack)
      continue;
    Mask outside = 0;
    for (int lane = 0; lane < kWarpSize; ++lane)
      outside |= ((access.offsets[lane] - claim.offsets[lane]) & ~slack) != 0 ? kLaneBits[lane] : 0;
    if ((outside & access.lanes) == 0) return true;
  }
  return false;
}

/// The lanes that must be logged. An access with a pattern is logged whole or not at all.
Mask DeferredAccesses::unsettled(const Access& access) const {
  const int shift = cell_shift_;
  if (access.pattern != nullptr) {
    for (const LanePattern::Piece piece : access.pattern->pieces) {
      if (!settled_.has_all((access.lowest + piece.begin) >> shift,
                            (access.lowest + piece.end) >> shift))
        return access.lanes;
    }
    return 0;
  }
  Mask lanes = 0;
  for (uint32_t part = 0; part < access.size >> shift; ++part) {
    for (const int lane : EachLane{access.lanes})
      lanes |= Mask{!settled_.has((access.offsets[lane] >> shift) + part)} << lane;
  }
  return lanes;
}

void DeferredAccesses::end_block(uint32_t seat, bool may_have_published) {
  constexpr size_t kEntriesInPart = 1 << 12;
  if (seats_.size() <= seat || seats_[seat].log.entries().empty()) return;
  const int shift = cell_shift_;
  const AccessLog& log = seats_[seat].log;
  for (const AccessLog::Entry& entry : log.entries()) {
    Mask kept = entry.action == Action::store || may_have_published ? kAllLanes : 0;
    if (entry.action != Action::store) {
      if (!settled_.is_open()) settled_.open(bytes_ >> shift);
      log.for_each_range(entry, [&](uint32_t begin, uint32_t end, Mask lanes) {
        kept |= settled_.add_new(begin >> shift, end >> shift) ? lanes : 0;
      });
    }
    if (kept == 0) continue;
    if (finished_.empty() || finished_.back().entries().size() == kEntriesInPart)
      finished_.emplace_back();
    finished_.back().add_entry(log, entry, kept);
  }
  seats_[seat].clear();
}

void DeferredAccesses::settle_finished() {
  settled_.open(bytes_ >> cell_shift_);
  for (const AccessLog& log : finished_) {
    for (const AccessLog::Entry& entry : log.entries()) {
      if (entry.action == Action::store) continue;
      log.for_each_range(entry, [&](uint32_t begin, uint32_t end, Mask) {
        settled_.add(begin >> cell_shift_, end >> cell_shift_);
      });
    }
  }
}

[[gnu::noinline]] void DeferredAccesses::drain(uint32_t seat, const Visit& visit) {
  was_drained_ = true;
  for (AccessLog& log : std::exchange(finished_, {})) std::exchange(log, {}).for_each_access(visit);
  for (size_t step = 1; step <= seats_.size(); ++step) {
    Seat& each = seats_[(seat + step) % seats_.size()];
    each.log.for_each_access(visit);
    each.clear();
  }
}

bool DeferredAccesses::for_each_range(const VisitRange& visit) const {
  const auto visit_log = [&](const AccessLog& log) {
    for (const AccessLog::Entry& entry : log.entries())
      log.for_each_range(
          entry, [&](uint32_t begin, uint32_t end, Mask) { visit(begin, end, entry.action); });
  };
  if (was_drained_) return false;
  for (const AccessLog& log : finished_) visit_log(log);
  for (const Seat& seat : seats_) visit_log(seat.log);
  return true;
}

void DeferredAccesses::forget_all() {
  use_ = Use::none;
  was_drained_ = false;
  for (Seat& seat : seats_) seat.clear();
}

}  // namespace warpgrade::vgpu
