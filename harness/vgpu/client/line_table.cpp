#include "vgpu/client/line_table.h"

#include <elfutils/libdw.h>

#include <algorithm>

namespace warpgrade::vgpu::host {

LineTable::LineTable(Elf* executable) {
  Dwarf* dwarf = ::dwarf_begin_elf(executable, DWARF_C_READ, nullptr);
  if (dwarf == nullptr) return;
  Dwarf_CU* unit = nullptr;
  Dwarf_Lines* lines = nullptr;
  size_t count = 0;
  for (Dwarf_Off at = 0;
       ::dwarf_next_lines(dwarf, at, &at, &unit, nullptr, nullptr, &lines, &count) == 0;) {
    add_unit(lines, count);
  }
  ::dwarf_end(dwarf);
  // Where one function ends and the next begins, the beginning counts.
  std::ranges::stable_sort(
      rows_, {}, [](const Row& row) { return std::pair(row.address, row.file != nullptr); });
}

const std::string* LineTable::students_file(const char* path) {
  if (path == nullptr || *path == '/') return nullptr;
  const auto [entry, is_new] = files_.try_emplace(path, path);
  while (is_new && entry->second.starts_with("./")) entry->second.erase(0, 2);
  return &entry->second;
}

void LineTable::add_unit(Dwarf_Lines* lines, size_t count) {
  Row latest;  // of the student's lines in this function
  bool was_students = false;
  for (size_t index = 0; index < count; ++index) {
    Dwarf_Line* line = ::dwarf_onesrcline(lines, index);
    Row row{.file = students_file(::dwarf_linesrc(line, nullptr, nullptr))};
    bool ends_prologue = false;
    bool ends_code = false;
    ::dwarf_lineaddr(line, &row.address);
    ::dwarf_lineno(line, &row.line);
    ::dwarf_lineprologueend(line, &ends_prologue);
    ::dwarf_lineendsequence(line, &ends_code);
    // The row before was a function's first. A library's function takes no student's line.
    if (ends_prologue && !was_students) latest = {};
    was_students = row.file != nullptr;
    if (was_students && row.line != 0) latest = row;
    if (ends_code) latest = {};
    rows_.push_back({row.address, latest.file, latest.line});
  }
}

std::optional<Place> LineTable::find(uint64_t address) const {
  const auto after = std::ranges::upper_bound(rows_, address, {}, &Row::address);
  if (after == rows_.begin() || after[-1].file == nullptr) return std::nullopt;
  return Place{*after[-1].file, after[-1].line};
}

}  // namespace warpgrade::vgpu::host
