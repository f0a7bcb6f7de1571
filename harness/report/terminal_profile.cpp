#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/terminal_sections.h"
#include "report/terminal_source.h"

namespace warpgrade::report::terminal {
namespace {

struct Remark {
  std::string text;
  bool costly = false;
};

void remark_on_sectors(std::vector<Remark>& remarks, int line, std::string_view verb,
                       uint64_t accesses, uint64_t sectors, uint64_t needed) {
  if (accesses == 0) return;
  std::string text =
      fmt::format("{}, {} for {} needed", counted(accesses, fmt::format("global {}", verb)),
                  counted(sectors, "sector"), with_commas(needed));
  const long used = sectors == 0 ? 32 : std::lround(32.0 * needed / sectors);
  const bool costly = used <= 20;
  if (costly) {
    text +=
        fmt::format(": line {} uses {} of every 32 bytes it {}s", line, std::max(used, 1L), verb);
  }
  remarks.push_back({std::move(text), costly});
}

std::vector<Remark> remarks_on(const LineCounters& line) {
  const Counters& counters = line.counters;
  std::vector<Remark> remarks;
  remark_on_sectors(remarks, line.place.line, "load", counters.global_loads,
                    counters.global_load_sectors, counters.global_load_sectors_needed);
  remark_on_sectors(remarks, line.place.line, "store", counters.global_stores,
                    counters.global_store_sectors, counters.global_store_sectors_needed);
  std::vector<std::string> counts;
  for (const auto& [count, noun] : {std::pair(counters.global_atomics, "global atomic"),
                                    std::pair(counters.shared_loads, "shared load"),
                                    std::pair(counters.shared_stores, "shared store"),
                                    std::pair(counters.shared_atomics, "shared atomic")}) {
    if (count > 0) counts.push_back(counted(count, noun));
  }
  if (!counts.empty()) remarks.push_back({fmt::format("{}", fmt::join(counts, ", "))});
  if (counters.bank_conflicts > 0) {
    remarks.push_back({counted(counters.bank_conflicts, "bank conflict"), true});
  }
  if (counters.divergent_branches > 0) {
    remarks.push_back(
        {fmt::format("{} of {} branches diverge", with_commas(counters.divergent_branches),
                     with_commas(counters.branches)),
         counters.divergent_branches * 4 > counters.branches});
  }
  return remarks;
}

void show_kernel(Page& page, const KernelProfile& kernel, const model::Submission& submission) {
  page.gap().put("kernel ").put(printable_line(kernel.name), Ink::bold).put(": ");
  std::string totals = fmt::format(
      "{} {}, {}, {}, {}", with_commas(kernel.launches),
      kernel.launches == 1 ? "launch" : "launches", counted(kernel.blocks, "block"),
      counted(kernel.threads, "thread"), counted(kernel.instructions, "warp instruction"));
  if (kernel.shared_bytes > 0)
    totals += fmt::format(", {} shared", format_bytes(kernel.shared_bytes));
  page.flow(totals, 4).end_line();
  std::string file;
  for (const LineCounters& line : kernel.lines) {
    const std::vector<Remark> remarks = remarks_on(line);
    if (remarks.empty()) continue;
    if (line.place.file != file && submission.sources.size() > 1) {
      page.put(std::string(kGutter - 2, ' ') + "::: ", Ink::blue).put(line.place.file).end_line();
    }
    file = line.place.file;
    const std::string_view text = source_line(submission, line.place).value_or("");
    show_line(page, line.place.line, trim(text));
    for (const Remark& remark : remarks) {
      show_gutter(page).put("    ");
      page.flow(remark.text, kGutter + 8, remark.costly ? Ink::yellow : Ink::dim).end_line();
    }
  }
}

}  // namespace

void show_profile(Page& page, const model::Submission& submission) {
  page.gap().put("Profile", Ink::bold);
  if (!submission.profile) {
    page.put(": none, since the program did not run on the virtual GPU").end_line();
    return;
  }
  const auto summed = std::ranges::count_if(
      submission.tests, [](const model::Test& test) { return test.profile && !test.secret; });
  if (summed > 1) page.put(fmt::format(" (summed over {} tests)", summed), Ink::dim);
  page.end_line();
  const Transfers& moved = submission.profile->transfers;
  const auto copies = [](uint64_t count) {
    return fmt::format("in {} {}", with_commas(count), count == 1 ? "copy" : "copies");
  };
  page.table({{{"to the device"},
               {format_bytes(moved.bytes_to_device), Ink::plain, true},
               {copies(moved.copies_to_device)}},
              {{"to the host"},
               {format_bytes(moved.bytes_to_host), Ink::plain, true},
               {copies(moved.copies_to_host)}}});
  for (const KernelProfile& kernel : submission.profile->kernels) {
    show_kernel(page, kernel, submission);
  }
}

}  // namespace warpgrade::report::terminal
