#include "batch/shorten.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace warpgrade::batch {
namespace {

constexpr size_t kMostSourceBytes = 256 << 10;
constexpr size_t kLongestKeptLine = 400;
constexpr int kLinesAround = 3;
constexpr int kLastKeptLine = 100'000;

std::set<int> lines_near_findings(const model::Submission& submission, const std::string& file) {
  std::set<int> lines;
  const auto add = [&](const Place& place) {
    if (place.file != file || place.line > kLastKeptLine) return;
    for (int near = -kLinesAround; near <= kLinesAround; ++near) lines.insert(place.line + near);
  };
  for (const Finding& finding : submission.findings) {
    add(finding.place);
    for (const auto& related : finding.related) add(related.place);
  }
  return lines;
}

std::string cut_source(std::string_view text, size_t room, const std::set<int>& wanted) {
  const int last_wanted = wanted.empty() ? 0 : *wanted.rbegin();
  std::string kept;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    const bool fits = kept.size() < room;
    if (++number > last_wanted && !fits) break;
    if (fits || wanted.contains(number)) {
      kept += line.size() > kLongestKeptLine ? printable_line(line, kLongestKeptLine)
                                             : std::string(line);
    }
    kept += '\n';
  }
  return kept;
}

}  // namespace

void shorten_sources(model::Submission& submission) {
  std::vector<model::Source*> by_size;
  by_size.reserve(submission.sources.size());
  for (model::Source& source : submission.sources) by_size.push_back(&source);
  std::ranges::stable_sort(by_size, {}, [](const model::Source* one) { return one->text.size(); });
  size_t room = kMostSourceBytes;
  size_t left = by_size.size();
  size_t cut = 0;
  for (model::Source* source : by_size) {
    const size_t share = room / left--;
    if (source->text.size() > share) {
      source->text = cut_source(source->text, share, lines_near_findings(submission, source->path));
      ++cut;
    }
    room -= std::min(room, source->text.size());
  }
  if (cut == 0) return;
  submission.notes.push_back(fmt::format("The reports show only part of {}; the whole was graded.",
                                         counted(cut, "large source file")));
}

}  // namespace warpgrade::batch
