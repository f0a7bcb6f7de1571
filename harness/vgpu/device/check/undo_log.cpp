#include "vgpu/device/check/undo_log.h"

#include <algorithm>
#include <cstring>

#include "vgpu/device/check/access_log.h"
#include "vgpu/device/check/byte_states.h"

namespace warpgrade::vgpu {
namespace {

size_t bytes_in_page(const Buffer& buffer, uint64_t start) {
  return std::min<uint64_t>(UndoLog::kPageBytes, buffer.size - start);
}

UndoLog::Copy copy_of_page(const void* start, size_t size) {
  const auto* bytes = static_cast<const uint8_t*>(start);
  return {bytes, bytes + (std::memcmp(bytes, bytes + 1, size - 1) == 0 ? 1 : size)};
}

void put_page_back(void* start, size_t size, const UndoLog::Copy& copy) {
  if (copy.size() == 1) std::memset(start, copy.front(), size);
  if (copy.size() > 1) std::memcpy(start, copy.data(), size);
}

}  // namespace

UndoLog::Page* UndoLog::pages_of(Buffer& buffer) {
  const std::scoped_lock lock(mutex_);
  return buffers_.try_emplace(&buffer, buffer.size / kPageBytes + 1).first->second.data();
}

[[gnu::noinline]] void UndoLog::save(Page* pages, const Access& access) {
  const bool with_bytes = access.action != Action::load;
  for_each_piece(access, [&](uint32_t begin, uint32_t end) {
    for (uint64_t index = begin / kPageBytes; index <= (end - 1) / kPageBytes; ++index) {
      Page& page = pages[index];
      if (!(with_bytes ? page.has_bytes : page.has_states).load(std::memory_order_acquire))
        save_page(page, *access.region.buffer, index * kPageBytes, with_bytes);
    }
  });
}

void UndoLog::save_page(Page& page, const Buffer& buffer, uint64_t start, bool with_bytes) {
  const std::scoped_lock lock(mutex_);
  const size_t size = bytes_in_page(buffer, start);
  if (!page.has_states) page.states = copy_of_page(buffer.state + start, size);
  page.has_states = true;
  if (!with_bytes || page.has_bytes) return;
  page.bytes = copy_of_page(buffer.bytes + start, size);
  page.has_bytes = true;
}

void UndoLog::restore() {
  for (const auto& [buffer, pages] : buffers_) {
    for (uint64_t start = 0; start < buffer->size; start += kPageBytes) {
      const Page& page = pages[start / kPageBytes];
      put_page_back(buffer->state + start, bytes_in_page(*buffer, start), page.states);
      put_page_back(buffer->bytes + start, bytes_in_page(*buffer, start), page.bytes);
    }
  }
}

uint64_t UndoLog::input_bytes_read_since() const {
  uint64_t count = 0;
  for (const auto& [buffer, pages] : buffers_) {
    for (uint64_t start = 0; start < buffer->size; start += kPageBytes) {
      const Copy& old = pages[start / kPageBytes].states;
      if (old.empty()) continue;
      const size_t size = bytes_in_page(*buffer, start);
      count += count_states({buffer->state + start, size}, kByteInputRead, kByteInputRead) -
               count_states(old, kByteInputRead, kByteInputRead) * (size / old.size());
    }
  }
  return count;
}

}  // namespace warpgrade::vgpu
