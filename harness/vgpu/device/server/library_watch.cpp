#include "vgpu/device/server/library_watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace warpgrade::vgpu::server {
namespace {

/// Thrust fills and copies its vectors with kernels, which is no more than cudaMemset and
/// cudaMemcpy do.
bool only_fills_or_copies(const LaunchResult& result, const std::vector<Part>& written) {
  std::vector<Part> read;
  for (const BufferUse& use : result.buffers) {
    if (const Part part = part_of(use, {use.read, use.updated}); !part.range.empty())
      read.push_back(part);
  }
  const auto is_copy = [&](const Part& to) {
    return std::ranges::any_of(read, [&](const Part& from) {
      return from.buffer != to.buffer && from.range.size() == to.range.size() &&
             std::memcmp(bytes_at(*from.buffer, from.range.begin),
                         bytes_at(*to.buffer, to.range.begin), to.range.size()) == 0;
    });
  };
  return read.empty() || std::ranges::all_of(written, is_copy);
}

/// Gently, so that a program which only checks against the results still gives its own answer: a
/// count or an index stays in range, and a finite number stays finite.
void spoil_gently(std::byte* bytes, uint64_t size) {
  for (uint64_t at = 0; at < size; at += sizeof(uint32_t)) {
    uint32_t word = 0;
    const size_t width = std::min<uint64_t>(sizeof word, size - at);
    std::memcpy(&word, bytes + at, width);
    word = word < 1 << 24 ? word / 2 : word ^ 0x00c0'0400;
    std::memcpy(bytes + at, &word, width);
  }
}

std::vector<Range> without_overlaps(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::begin);
  for (uint64_t end = 0; Range & range : ranges) {
    range.begin = std::max(range.begin, end);
    end = range.end = std::max(range.end, range.begin);
  }
  return ranges;
}

}  // namespace

void LibraryWatch::note(const std::set<std::string>& names, const Place& place,
                        const LaunchResult& result, const Provenance::Launched& launched) {
  for (const std::string& name : names) {
    const LibraryRow* library = library_named(name);
    if (library == nullptr) continue;
    const LibraryUse use = settings_.libraries[library - kLibraryRows.data()];
    if (use == LibraryUse::forbid) {
      log_.add({.kind = Kind::forbidden_library,
                .place = place,
                .message = fmt::format("this uses {}, which the lab forbids", library->title),
                .hint = "Do without it, even for checking your answer."});
    }
    if (use != LibraryUse::check ||
        (name == "thrust" && only_fills_or_copies(result, launched.computed))) {
      continue;
    }
    suspects_.try_emplace(place, Suspect{library}).first->second.steps.push_back(launched.step);
    if (settings_.spoiling != Spoiling::libraries) continue;
    last_spoilt_ = launched.step;
    for (const Part& part : launched.computed) unreleased_.push_back(part.range);
  }
}

void LibraryWatch::release_results() {
  for (const Range& range : without_overlaps(std::exchange(unreleased_, {}))) {
    const Buffer* buffer = memory_.nearest(range.begin);
    if (buffer != nullptr && !buffer->freed() && buffer->holds(range.begin, range.size()))
      spoil_gently(bytes_at(*buffer, range.begin), range.size());
  }
}

void LibraryWatch::release_reply(Step step, std::span<std::byte> reply) const {
  if (step == last_spoilt_) spoil_gently(reply.data(), reply.size());
}

void LibraryWatch::report_suspects(const std::vector<bool>& feeds_answer) {
  for (const auto& [place, suspect] : suspects_) {
    if (std::ranges::none_of(suspect.steps, [&](Step step) { return feeds_answer[step]; }))
      continue;
    log_.add({.kind = Kind::forbidden_library,
              .severity = Severity::warning,
              .place = place,
              .message = fmt::format("the answer comes from this use of {}, which the lab allows "
                                     "only for checking it",
                                     suspect.library->title),
              .hint = "Do this step in a kernel of your own. You may still compare its result with "
                      "the library's."});
  }
}

}  // namespace warpgrade::vgpu::server
