#pragma once

#include <cmath>
#include <string>

#include "vgpu/device/core/finding_log.h"
#include "vgpu/device/core/launch.h"
#include "vgpu/libraries/dense.h"
#include "vgpu/libraries/request.h"

namespace warpgrade::vgpu::libraries {

/// One call's way to device memory. It checks every element as a kernel's access would be checked,
/// and ends with what a launch would: a status, and the parts of buffers that were used.
class Operands {
 public:
  /// Thrown where a GPU would fault, or the request makes no sense.
  struct Fault {};

  Operands(Memory& memory, FindingLog& log, std::string call, Place place)
      : memory_(memory), log_(log), call_(std::move(call)), place_(std::move(place)) {}

  /// `may_skip` says that the operation may not use every element, so some may be unset.
  Dense load(const View& view, int64_t item = 0, bool may_skip = false);
  Complex load(const Factor& factor);
  void store(const View& view, const Dense& values, int64_t item = 0);

  /// Faults before a large result is worked out, if it would lie far outside its buffer.
  void look_ahead(const View& output, int64_t item);

  /// Counts multiplications that are about to be made, and throws std::length_error if they are too
  /// many. A mistaken size is far likelier than a true one that large, so the operands are checked.
  void afford(double products, const Request& request, int64_t item);

  /// `problem` goes on from the call's name.
  Finding finding(Kind kind, const std::string& problem, std::string hint) const;
  void report(Finding finding) { log_.add(std::move(finding)); }
  static void require(bool holds) {
    if (!holds) throw Fault{};
  }

  Memory& memory() { return memory_; }
  const Place& place() const { return place_; }

  LaunchResult result;
  std::string reply;
  double products_left = HUGE_VAL;

 private:
  /// A view's first element, as an offset that may lie outside the buffer.
  struct Start {
    Buffer& buffer;
    int64_t offset;
  };

  Start locate(const View& view, int64_t item, bool writes);
  Buffer& buffer_for(const View& view, uint64_t address, bool writes);
  void report_overrun(const View& view, const Buffer& buffer, bool writes, int64_t low,
                      int64_t end);
  void note_use(Buffer& buffer, bool writes, int64_t low, int64_t end);

  Memory& memory_;
  FindingLog& log_;
  std::string call_;
  Place place_;
};

}  // namespace warpgrade::vgpu::libraries
