#include "vgpu/client/shared_memory.h"

#include <alloca.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "vgpu/client/host_memory.h"
#include "vgpu/protocol/memory.h"

namespace warpgrade::vgpu::host {
namespace {

constexpr uint64_t kArenaBytes = uint64_t{64} << 30;
/// Also the alignment of a small block.
constexpr uint64_t kSmallFence = 512;
/// From this size on a block has pages of its own, which cost nothing once it is freed.
constexpr uint64_t kLargeBlock = 16 << 10;

uint64_t page_size() { return ::getpagesize(); }
void* pointer_to(uint64_t address) { return reinterpret_cast<void*>(address); }
uint64_t fence_for(uint64_t bytes) { return bytes >= kLargeBlock ? page_size() : kSmallFence; }

Range with_fences(Range block) {
  const uint64_t fence = fence_for(block.size());
  return Range{block.begin - fence, block.end + fence}.widened_to(fence);
}

void* checked_mapping(void* mapping) {
  if (mapping != MAP_FAILED) return mapping;
  throw std::system_error(errno, std::generic_category(), "cannot map memory for the virtual GPU");
}

void* reserve(void* where, uint64_t bytes) {
  const int fixed = where == nullptr ? 0 : MAP_FIXED;
  return checked_mapping(
      ::mmap(where, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | fixed, -1, 0));
}

/// Has the device share `pages`, and maps `part` of them at `where`, or anywhere.
void* map_shared(Call& call, const protocol::SharePages& request, Range part, void* where) {
  int file = -1;
  the<Connection>().try_ask(call.caller(), request, {}, [&](const protocol::Done&, Link& link) {
    file = link.take_descriptor();
  });
  void* mapping = nullptr;
  if (!part.empty()) {
    mapping = ::mmap(where, part.size(), PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_NORESERVE | (where == nullptr ? 0 : MAP_FIXED), file,
                     static_cast<off_t>(part.begin));
  }
  ::close(file);
  return checked_mapping(mapping);
}

[[gnu::noinline]] void copy_and_move(void* replacement, Range pages) {
  // Not memcpy, whose sanitizer would object to the fences between the host's objects.
  const auto* from = static_cast<const volatile uint64_t*>(pointer_to(pages.begin));
  auto* to = static_cast<uint64_t*>(replacement);
  for (uint64_t i = 0; i < pages.size() / sizeof(uint64_t); ++i) to[i] = from[i];
  checked_mapping(::mremap(replacement, pages.size(), pages.size(), MREMAP_MAYMOVE | MREMAP_FIXED,
                           pointer_to(pages.begin)));
}

/// Puts another mapping in the pages' place, with their contents.
void replace_pages(Range pages, void* replacement) {
  // They may be this thread's stack, so the frame that changes meanwhile is kept well below them.
  *static_cast<volatile char*>(alloca(2 * page_size())) = 0;
  copy_and_move(replacement, pages);
}

void make_private(Range pages) {
  const bool still_mapped =
      !pages.empty() && ::msync(pointer_to(pages.begin), pages.size(), MS_ASYNC) == 0;
  if (!still_mapped) return;
  replace_pages(pages, checked_mapping(::mmap(nullptr, pages.size(), PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)));
}

}  // namespace

void SharedMemory::add_arena(Call& call) {
  void* start = reserve(nullptr, kArenaBytes);
  const Range arena{address_of(start), address_of(start) + kArenaBytes};
  map_shared(call, {arena, true}, arena, start);
  arenas_.push_back(arena);
  next_ = arena.begin;
}

Range SharedMemory::allocate(Call& call, uint64_t bytes) {
  const uint64_t fence = fence_for(bytes);
  if (arenas_.empty() || next_ + bytes + 4 * fence > arenas_.back().end) add_arena(call);
  const uint64_t begin = Range{0, next_}.widened_to(fence).end + fence;
  const Range block{begin, begin + bytes};
  const Range fenced = with_fences(block);
  poison({fenced.begin, block.begin});
  poison({block.end, fenced.end});
  next_ = fenced.end;
  live_.insert(begin);
  return blocks_[begin] = block;
}

Range SharedMemory::own_pages(Range range) const {
  Range pages = range.widened_to(page_size());
  for (const auto& [start, other] : lent_) {
    const Range taken = other.range.widened_to(page_size());
    if (taken.holds(pages.begin)) pages.begin += page_size();
    if (!pages.empty() && taken.holds(pages.end - 1)) pages.end -= page_size();
  }
  return pages;
}

void SharedMemory::lend(Call& call, Range range, bool lasts) {
  const Range pages = own_pages(range);
  void* shared = map_shared(call, {range.widened_to(page_size())}, pages, nullptr);
  if (!pages.empty()) replace_pages(pages, shared);
  lent_[range.begin] = {range, lasts};
  if (!lasts) watches_heap_blocks = true;
}

void SharedMemory::release(uint64_t address) {
  if (const auto lent = lent_.extract(address)) make_private(own_pages(lent.mapped().range));
  if (live_.erase(address) == 0) return;
  const Range block = blocks_.at(address);
  if (block.size() < kLargeBlock) return poison(block);
  const Range fenced = with_fences(block);
  reserve(pointer_to(fenced.begin), fenced.size());
}

void SharedMemory::unshare_lent_pages() {
  for (const auto& [start, lent] : lent_) make_private(lent.range.widened_to(page_size()));
}

bool SharedMemory::holds(uint64_t address) const { return overlaps_any({address, address + 1}); }

bool SharedMemory::overlaps_any(Range range) const {
  const auto block = blocks_.lower_bound(range.end);
  const auto lent = lent_.lower_bound(range.end);
  return (block != blocks_.begin() && std::prev(block)->second.overlaps(range)) ||
         (lent != lent_.begin() && std::prev(lent)->second.range.overlaps(range));
}

bool SharedMemory::is_in_arena(uint64_t address) const {
  return std::ranges::any_of(arenas_, [&](const Range& arena) { return arena.holds(address); });
}

}  // namespace warpgrade::vgpu::host
