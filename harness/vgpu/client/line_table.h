#pragma once

#include <libelf.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.h"

struct Dwarf_Lines_s;

namespace warpgrade::vgpu::host {

/// Maps code addresses to the student's lines. A file is the student's if the compiler was given
/// its path in relative form. All is read at once, since a lookup may come from a signal handler.
class LineTable {
 public:
  explicit LineTable(Elf* executable);

  /// `address` is as linked. Library code inlined into the student's gives the line before it.
  std::optional<Place> find(uint64_t address) const;

 private:
  struct Row {
    uint64_t address = 0;
    const std::string* file = nullptr;  ///< null where the code is not the student's
    int line = 0;
  };

  void add_unit(Dwarf_Lines_s* lines, size_t count);
  const std::string* students_file(const char* path);

  std::map<const char*, std::string> files_;  ///< by libdw's own name for each
  std::vector<Row> rows_;
};

}  // namespace warpgrade::vgpu::host
