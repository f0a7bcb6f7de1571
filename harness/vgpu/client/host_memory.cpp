#include "vgpu/client/host_memory.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/unwritten.h"
#include "vgpu/client/executable.h"
#include "vgpu/client/sanitizer.h"

namespace warpgrade::vgpu::host {
namespace {

/// As ASAN_OPTIONS has them.
constexpr uint32_t kSanitizerFill = 0xa7a7'a7a7;
constexpr size_t kMostBytesFilled = 16 << 20;

std::optional<HostObject> locate(uint64_t address) {
  std::array<char, 128> name{};
  void* begin = nullptr;
  size_t size = 0;
  const std::string_view region = __asan_locate_address(reinterpret_cast<void*>(address),
                                                        name.data(), name.size(), &begin, &size);
  if (begin == nullptr) return std::nullopt;

  HostObject object{.range = {address_of(begin), address_of(begin) + size},
                    .on_heap = region == "heap"};
  object.description = {object.on_heap ? "host buffer" : "host variable", size};
  // The compiler's own names, such as a string literal's, begin with a dot.
  if (name[0] != '\0' && name[0] != '.')
    object.description.name += " '" + std::string(name.data()) + "'";
  if (!object.on_heap) return object;

  std::array<void*, 32> stack{};
  int thread = 0;
  size_t depth = __asan_get_alloc_stack(begin, stack.data(), stack.size(), &thread);
  object.description.allocated_at = student_place({stack.data(), depth});
  depth = __asan_get_free_stack(begin, stack.data(), stack.size(), &thread);
  object.freed = depth > 0;
  object.freed_at = student_place({stack.data(), depth});
  return object;
}

}  // namespace

std::optional<HostObject> host_object_near(uint64_t address) {
  if (!has_sanitizer()) return std::nullopt;
  std::optional<HostObject> object = locate(address);
  if (!object || object->on_heap || object->range.begin <= address) return object;
  // Of the globals that begin up to this far after an address, the sanitizer names the last.
  constexpr uint64_t kLookAhead = 63;
  const std::optional<HostObject> earlier = locate(address - kLookAhead);
  const bool is_nearer = earlier && earlier->range.begin <= address &&
                         address + address < earlier->range.end + object->range.begin;
  return is_nearer ? earlier : object;
}

bool holds_only_zeros(Range range) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(range.begin);
  return std::all_of(bytes, bytes + range.size(), [](uint8_t byte) { return byte == 0; });
}

uint64_t valid_host_bytes(Range range) {
  if (!has_sanitizer()) return range.size();
  // In steps, because the sanitizer answers a range that leaves the address space with its end.
  constexpr uint64_t kStep = 1 << 24;
  for (uint64_t done = 0; done < range.size(); done += kStep) {
    const void* bad = __asan_region_is_poisoned(reinterpret_cast<void*>(range.begin + done),
                                                std::min(kStep, range.size() - done));
    if (bad != nullptr) return address_of(bad) - range.begin;
  }
  return range.size();
}

void mark_as_unwritten(void* block, size_t size) {
  auto* words = static_cast<uint32_t*>(block);
  // What calloc returns is not filled.
  if (size < sizeof *words || words[0] != kSanitizerFill) return;
  std::fill_n(words, std::min(size, kMostBytesFilled) / sizeof *words, kUnwrittenWord);
}

void add_unwritten_runs(Range range, std::vector<Range>& runs) {
  constexpr size_t kMostRuns = 4096;
  constexpr uint64_t kWord = sizeof kUnwrittenWord;
  const uint64_t end = std::min(range.end, range.begin + kMostBytesFilled);
  for (uint64_t at = Range{0, range.begin}.widened_to(kWord).end; at + kWord <= end; at += kWord) {
    if (*reinterpret_cast<const uint32_t*>(at) != kUnwrittenWord) continue;
    if (!runs.empty() && runs.back().end == at) {
      runs.back().end += kWord;
    } else if (runs.size() < kMostRuns) {
      runs.push_back({at, at + kWord});
    }
  }
}

void poison(Range range) {
  if (has_sanitizer())
    __asan_poison_memory_region(reinterpret_cast<void*>(range.begin), range.size());
}

void unpoison(Range range) {
  if (has_sanitizer())
    __asan_unpoison_memory_region(reinterpret_cast<void*>(range.begin), range.size());
}

}  // namespace warpgrade::vgpu::host
