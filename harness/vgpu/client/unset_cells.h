#pragma once

// Watches the unset bytes that copies have brought into the program's own arrays. Their values
// cannot show whether the host has since set them itself.

#include <atomic>
#include <list>
#include <vector>

#include "vgpu/protocol/memory.h"
#include "vgpu/protocol/unset_bytes.h"

namespace warpgrade::vgpu::host {

class UnsetCells {
 public:
  /// `host` is all that the copy wrote.
  void add(Range host, protocol::UnsetBytes bytes);

  /// Ends the watches in a range that is about to go to the device, and returns its unset runs.
  std::vector<Range> before_sending(Range range);
  void before_writing(Range range);
  void before_freeing(uint64_t block);

  /// Returns whether the host's access was to a watched range.
  bool host_touches(const protocol::HostAccess& access, const Place& place);
  /// Whether a value has been read, and nothing printed since. It takes no lock.
  bool awaits_print() const { return awaits_print_; }
  /// A read by the line that prints is an error.
  void on_print(const Place& place);
  void check_answer(Range answer, const Place& place);
  /// Reports the reads that no other finding explains.
  void report_reads();

 private:
  struct Arrival {
    Range host;
    protocol::UnsetBytes bytes;
    std::vector<size_t> digests;  ///< of each run
    std::vector<Range> watches;
    uint64_t heap_block = 0;
    int looks_left = protocol::kLooksAtUnsetBytes;

    void stop_watching();
    bool has_changed_in(Range range) const;
  };

  void note_read(Arrival& arrival, Finding finding);
  template <class Predicate>
  void forget_if(Predicate forgets);

  std::list<Arrival> arrivals_;
  std::vector<Finding> reads_;
  std::atomic<bool> awaits_print_ = false;
  int looks_left_ = 512;
};

}  // namespace warpgrade::vgpu::host
