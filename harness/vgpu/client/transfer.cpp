#include "vgpu/client/transfer.h"

#include <cstring>

#include "vgpu/client/capture.h"
#include "vgpu/client/findings.h"
#include "vgpu/client/host_faults.h"
#include "vgpu/client/registry.h"
#include "vgpu/client/shared_memory.h"
#include "vgpu/client/unset_cells.h"

namespace warpgrade::vgpu::host {
namespace {

using protocol::Box;
using protocol::Copy;
using protocol::Layout;

void* at(uint64_t address) { return reinterpret_cast<void*>(address); }

bool is_buffer(const Layout& side) {
  return kDeviceAddresses.holds(side.start) || the<SharedMemory>().holds(side.start);
}

/// Whether the device can accept the copy at all. Otherwise the host's arrays are left alone.
bool may_be_accepted(const Copy& copy) {
  const auto names = [&](cudaMemcpyKind kind) { return copy.direction == kind; };
  const bool both = names(cudaMemcpyDeviceToDevice);
  const bool fits = copy.box.volume() <= protocol::kMostTransferBytes ||
                    (!is_buffer(copy.to) && !is_buffer(copy.from));
  return !copy.box.empty() && fits && copy.to.start != 0 && copy.from.start != 0 &&
         copy.direction <= cudaMemcpyDefault &&
         (is_buffer(copy.to) || !(both || names(cudaMemcpyHostToDevice))) &&
         (is_buffer(copy.from) || !(both || names(cudaMemcpyDeviceToHost)));
}

template <class Visit>
void for_each_row(const Layout& side, const Box& box, Visit visit) {
  for (uint64_t index = 0; index < box.height * box.depth; ++index) visit(side.row(box, index));
}

void find_valid_end(Layout& side, const Box& box) {
  the<Registry>().unwatch(side.start);
  side.valid_end = side.start + valid_host_bytes(side.span(box));
}

void report_overrun(Call& call, const Layout& side, const Box& box, const char* verb) {
  if (side.valid_end >= side.span(box).end) return;
  report_bad_host_access(call.caller().function + std::string(verb), side.span(box), side.valid_end,
                         call.caller().place);
}

void prepare_source(Copy& copy) {
  const Range span = copy.from.span(copy.box);
  copy.unset = the<UnsetCells>().before_sending(span);
  find_valid_end(copy.from, copy.box);
  if (!copy.unset.empty() || copy.from.valid_end != span.end || !is_buffer(copy.to)) return;
  for_each_row(copy.from, copy.box, [&](Range row) { add_unwritten_runs(row, copy.unset); });
  // Among very many random words, one may be the mark by chance.
  constexpr uint64_t kFewBytes = 16 << 10;
  const bool is_one_word = copy.unset.size() == 1 && copy.unset[0].size() == sizeof(uint32_t);
  if (is_one_word && span.size() > kFewBytes && copy.unset[0].end != span.end) copy.unset.clear();
}

Data rows_to_send(const Copy& copy) {
  Data data{.write = [&copy](const Sink& sink) {
    for_each_row(copy.from, copy.box, [&](Range row) { sink(at(row.begin), row.size()); });
  }};
  for_each_row(copy.from, copy.box, [&](Range row) { data.bytes += row.size(); });
  return data;
}

void copy_within_host(const Copy& copy) {
  for (uint64_t index = 0; index < copy.box.height * copy.box.depth; ++index) {
    const Range to = copy.to.row(copy.box, index);
    const Range from = copy.from.row(copy.box, index);
    std::memmove(at(to.begin), at(from.begin), std::min(to.size(), from.size()));
  }
}

void copy_to_array(Call& call, Copy& copy) {
  const Range span = copy.to.span(copy.box);
  the<UnsetCells>().before_writing(span);
  find_valid_end(copy.to, copy.box);
  const auto receive = [&](const protocol::Copied& copied, Link& link) {
    if (copied.data_bytes == 0) return;
    for_each_row(copy.to, copy.box, [&](Range row) { link.read(at(row.begin), row.size()); });
  };
  const protocol::Copied copied = call.ask_after(copy.stream.value_or(0), copy, {}, receive);
  if (copied.carried_out && !is_buffer(copy.from)) copy_within_host(copy);
  for (const protocol::UnsetBytes& bytes : copied.unset) {
    the<UnsetCells>().add({span.begin, copy.to.valid_end}, bytes);
  }
}

void copy_to_buffer(Call& call, const Copy& copy) {
  const Data data = is_buffer(copy.from) ? Data{} : rows_to_send(copy);
  if (copy.stream ||
      (kDeviceAddresses.holds(copy.to.start) && kDeviceAddresses.holds(copy.from.start))) {
    return call.submit(copy.stream.value_or(0), copy, data);
  }
  call.ask_after(0, copy, data);
}

}  // namespace

void copy_memory(Call& call, Copy copy) {
  const auto replay = [recorded = copy](Call& later, uint64_t stream) {
    Copy again = recorded;
    again.stream = stream;
    copy_memory(later, std::move(again));
  };
  if (capture(call, copy.stream.value_or(0), replay)) return;
  if (!may_be_accepted(copy)) return call.submit(copy.stream.value_or(0), copy);
  if (!is_buffer(copy.from)) prepare_source(copy);
  is_buffer(copy.to) ? copy_to_buffer(call, copy) : copy_to_array(call, copy);
  report_overrun(call, copy.to, copy.box, " writes");
  report_overrun(call, copy.from, copy.box, " reads");
}

}  // namespace warpgrade::vgpu::host
