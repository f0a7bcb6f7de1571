#pragma once

#include <functional>

#include "vgpu/device/check/access_log.h"
#include "vgpu/device/check/cell_set.h"

namespace warpgrade::vgpu {

/// The accesses to one region, for as long as no two of them can possibly race.
///
/// Nearly every region is only read, or only updated by atomics, or shared out so that a cell which
/// is written has one thread to itself. A few bits for each cell show that, a warp at a time, and
/// the accesses are merely logged. At the first that fits none of the three, the log is drained
/// into the exact history, which takes over.
class DeferredAccesses {
 public:
  enum class Answer : uint8_t {
    logged,
    log_is_full,  ///< the access is logged, and the log should be drained
    refused,      ///< so is every later one
  };

  using Visit = std::function<void(const Access&, Stamp)>;
  using VisitRange = std::function<void(uint32_t begin, uint32_t end, Action)>;

  /// For an access of the block at `seat`.
  Answer offer(const Access& access, Stamp stamp, uint32_t seat) {
    const bool is_usual = use_ == use_for(access.action) && use_ != Use::shared_out &&
                          access.size >> cell_shift_ != 0 && seat < seats_.size();
    if (!is_usual && !admit(access, stamp, seat)) return Answer::refused;
    const Mask lanes =
        access.action != Action::store && settled_.is_open() ? unsettled(access) : access.lanes;
    if (lanes == 0) return Answer::logged;
    AccessLog& log = seats_[seat].log;
    log.add(access, stamp, lanes);
    return log.entries().size() < kMostEntries ? Answer::logged : Answer::log_is_full;
  }

  /// A cell that a finished block has read conflicts with any later write, so one such read is kept
  /// and no more are logged. If the block `may_have_published` some of them, it keeps all its own.
  void end_block(uint32_t seat, bool may_have_published);

  /// Hands over all that is logged: the finished blocks' first, and that of `seat` last.
  void drain(uint32_t seat, const Visit& visit);
  /// Calls `visit(begin, end, action)` on ranges of bytes that cover all that was touched. False if
  /// the log no longer holds it all.
  bool for_each_range(const VisitRange& visit) const;
  bool has_only_reads() const { return use_ == Use::none || use_ == Use::read; }
  void refuse_all() { use_ = Use::exact; }
  bool refuses_all() const { return use_ == Use::exact; }

  /// Everything so far is ordered before everything to come. No block may have ended.
  void forget() {
    if (use_ != Use::none) forget_all();
  }

 private:
  enum class Use : uint8_t { none, read, shared_out, updated, exact };

  static constexpr size_t kMostEntries = 1 << 15;

  /// Cells that a warp was the first to touch, each with one lane.
  struct Claim {
    LaneOffsets offsets;
    Mask lanes;
    uint32_t size;
  };

  struct WarpClaims {
    std::array<Claim, 8> latest;
    uint32_t made = 0;
  };

  struct Seat {
    AccessLog log;
    std::vector<WarpClaims> warps;

    void clear();
  };

  static constexpr Use use_for(Action action) {
    static_assert(static_cast<Use>(Action::load) == Use::read &&
                  static_cast<Use>(Action::store) == Use::shared_out &&
                  static_cast<Use>(Action::atomic) == Use::updated);
    return static_cast<Use>(action);
  }

  bool admit(const Access& access, Stamp stamp, uint32_t seat);
  bool start_sharing_out();
  bool share_out(const Access& access, Stamp stamp, Seat& seat);
  static bool is_claimed(const Access& access, const WarpClaims& claims);
  Mask unsettled(const Access& access) const;
  void settle_finished();
  void forget_all();

  Use use_ = Use::none;
  bool was_drained_ = false;
  int cell_shift_ = 2;
  uint64_t bytes_ = 0;
  std::vector<Seat> seats_;
  std::vector<AccessLog> finished_;  ///< in parts, so that growing copies little
  CellSet settled_;                  ///< read, or updated, by a finished block
  CellSet touched_;                  ///< these three only while the region is shared out
  CellSet written_;
  CellSet read_by_many_;
};

}  // namespace warpgrade::vgpu
