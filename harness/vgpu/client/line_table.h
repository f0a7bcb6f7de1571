#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"

namespace warpgrade::vgpu::host {

/// Maps code addresses to the student's lines. A file is the student's if the compiler was given
/// its path in relative form.
class LineTable {
 public:
  struct Sections {
    std::string_view line;      ///< .debug_line, DWARF 4 or 5
    std::string_view line_str;  ///< .debug_line_str
    std::string_view str;       ///< .debug_str
  };

  /// Reading stops at any damage, and keeps what came before.
  explicit LineTable(const Sections& sections);

  /// `address` is as linked. Library code inlined into the student's gives the line before it.
  std::optional<Place> find(uint64_t address) const;

 private:
  class UnitReader;
  struct Row {
    uint64_t address = 0;
    int file = -1;  ///< in files_, or -1 where the code is not the student's
    int line = 0;
  };

  std::vector<std::string> files_;
  std::vector<Row> rows_;
};

}  // namespace warpgrade::vgpu::host
