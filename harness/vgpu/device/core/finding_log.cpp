#include "vgpu/device/core/finding_log.h"

namespace warpgrade::vgpu {
namespace {

bool same_line(const Place& a, const Place& b) { return a.line == b.line && a.file == b.file; }

const Place& other_place(const Finding& finding) {
  return finding.related.empty() ? finding.place : finding.related.front().place;
}

bool same_finding(const Finding& a, const Finding& b) {
  if (a.kind != b.kind || a.severity != b.severity) return false;
  // A race is the same race whichever of its two accesses ran first.
  return (same_line(a.place, b.place) && same_line(other_place(a), other_place(b))) ||
         (same_line(a.place, other_place(b)) && same_line(other_place(a), b.place));
}

}  // namespace

size_t FindingLog::add(Finding finding) {
  for (size_t index = 0; index < findings_.size(); ++index) {
    if (!same_finding(findings_[index], finding)) continue;
    repeat(index, finding.count);
    return index;
  }
  findings_.push_back(std::move(finding));
  if (on_first_) on_first_(findings_.back());
  return findings_.size() - 1;
}

}  // namespace warpgrade::vgpu
