#include "score/causes.h"

#include <algorithm>

namespace warpgrade::score {
namespace {

bool on_one_line(const Place& a, const Place& b) { return a.line == b.line && a.file == b.file; }

bool costs_points(const Finding& finding) { return finding.severity == Severity::error; }

bool is_race(const Finding& finding) {
  return (finding.kind == Kind::shared_race || finding.kind == Kind::global_race ||
          finding.kind == Kind::warp_synchronous) &&
         finding.buffer && !finding.related.empty();
}

bool names_line(const Finding& finding, const Place& place) {
  return on_one_line(finding.place, place) ||
         std::ranges::any_of(finding.related,
                             [&](const Related& each) { return on_one_line(each.place, place); });
}

bool in_one_kernel(const Finding& a, const Finding& b) {
  return a.thread && b.thread && a.thread->kernel == b.thread->kernel;
}

bool in_one_buffer(const Finding& a, const Finding& b) {
  return a.buffer && b.buffer && a.buffer->name == b.buffer->name &&
         a.buffer->allocated_at == b.buffer->allocated_at;
}

/// Whether one change, the one that both hints ask for, mends both.
bool is_same_mistake(const Finding& a, const Finding& b) {
  if (a.kind == Kind::use_after_free && b.kind == a.kind) return in_one_buffer(a, b);
  if (a.kind != b.kind || a.severity != b.severity) return false;
  if (a.kind == Kind::uninitialized_read && a.hint == b.hint) {
    const bool on_the_host = !a.thread && !b.thread;
    if (on_one_line(a.place, b.place) || (on_the_host && in_one_buffer(a, b))) return true;
  }
  // Work that waits for nothing meets each stream that it should have waited for.
  if (a.kind == Kind::missing_sync && a.hint == b.hint && on_one_line(a.place, b.place))
    return true;
  if (!in_one_kernel(a, b)) return false;
  // A missing barrier is met from each side in turn, and for each tile that it should guard.
  if (is_race(a) && is_race(b)) {
    const bool share_line = names_line(a, b.place) || names_line(a, b.related[0].place);
    return a.hint == b.hint ? share_line || in_one_buffer(a, b) : share_line && in_one_buffer(a, b);
  }
  if (a.hint != b.hint) return false;
  // A missing guard lets the same spare thread past the end of each array.
  return in_one_buffer(a, b) || (a.kind == Kind::out_of_bounds && a.thread == b.thread);
}

bool follows_from(const Finding& cause, const Finding& effect) {
  if (!costs_points(cause)) return false;
  if (!costs_points(effect) && cause.kind == effect.kind &&
      (names_line(cause, effect.place) ||
       (cause.kind == Kind::crash && in_one_kernel(cause, effect)))) {
    return true;
  }
  if (!in_one_kernel(cause, effect)) return false;
  if (is_race(effect) && in_one_buffer(cause, effect) && names_line(cause, effect.place)) {
    // Threads past the end of a row land in the next, until the last row takes them out of bounds.
    if (cause.kind == Kind::out_of_bounds)
      return on_one_line(effect.place, effect.related[0].place);
    return is_race(cause) && !costs_points(effect);
  }
  // A read past a local array finds whatever lies beside it unset.
  if (cause.kind == Kind::out_of_bounds && effect.kind == Kind::uninitialized_read)
    return on_one_line(cause.place, effect.place) && cause.thread == effect.thread;
  // A read that comes too early finds the cell unset.
  return cause.kind == Kind::shared_race && is_race(cause) &&
         effect.kind == Kind::uninitialized_read &&
         !on_one_line(cause.place, cause.related[0].place) && names_line(cause, effect.place);
}

bool may_explain(const Finding& cause, const Finding& effect) {
  if (!costs_points(cause) || !in_one_kernel(cause, effect)) return false;
  if (cause.kind == Kind::divergent_barrier)
    return is_race(effect) || effect.kind == Kind::uninitialized_read;
  return cause.kind == Kind::out_of_bounds && is_race(effect) && in_one_buffer(cause, effect);
}

void absorb(Finding& first, const Finding& repeat) {
  first.count += repeat.count;
  const auto add = [&](const Place& place) {
    if (!names_line(first, place)) first.related.push_back({place, "the same fault shows here"});
  };
  add(repeat.place);
  if (is_race(repeat)) add(repeat.related[0].place);
  if (repeat.kind != Kind::missing_sync) return;
  for (const Related& other : repeat.related) {
    if (!names_line(first, other.place)) first.related.push_back(other);
  }
}

}  // namespace

void merge_by_cause(std::vector<Finding>& findings) {
  std::vector<Finding> merged;
  for (Finding& finding : findings) {
    const auto first = std::ranges::find_if(
        merged, [&](const Finding& each) { return is_same_mistake(each, finding); });
    if (first != merged.end()) {
      absorb(*first, finding);
      continue;
    }
    const auto effect = std::ranges::find_if(
        merged, [&](const Finding& each) { return may_explain(finding, each); });
    merged.insert(effect, std::move(finding));
  }
  findings.clear();
  for (const Finding& finding : merged) {
    const auto explains = [&](const Finding& cause) { return follows_from(cause, finding); };
    if (std::ranges::none_of(merged, explains)) findings.push_back(finding);
  }
}

}  // namespace warpgrade::score
