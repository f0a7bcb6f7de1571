// Reads DWARF line programs (DWARF 5, section 6.2). Every allocation and launch needs its line,
// inside a sandbox, so an outside symboliser is too slow to start, and the general libraries index
// all debugging data of every loaded library first. A lab program's own table takes microseconds.

#include "vgpu/client/line_table.h"

#include <algorithm>
#include <stdexcept>

namespace warpgrade::vgpu::host {
namespace {

/// Throws std::out_of_range at the end of the bytes.
class DwarfCursor {
 public:
  explicit DwarfCursor(std::string_view bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }

  std::string_view take(uint64_t count) {
    if (count > rest_.size()) throw std::out_of_range("truncated line table");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint64_t fixed(int bytes) {
    uint64_t value = 0;
    for (int i = 0; i < bytes; ++i) value |= uint64_t{static_cast<uint8_t>(take(1)[0])} << 8 * i;
    return value;
  }

  uint64_t leb(bool is_signed = false) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = fixed(1);
      value |= (byte & 0x7f) << shift;
      if ((byte & 0x80) != 0) continue;
      return is_signed && (byte & 0x40) != 0 ? value | ~uint64_t{0x7f} << shift : value;
    }
    throw std::out_of_range("overlong number");
  }

  std::string_view text() {
    const std::string_view found = take(rest_.find('\0'));
    take(1);
    return found;
  }

 private:
  std::string_view rest_;
};

struct PathEntry {
  std::string_view path;
  uint64_t folder = 0;
};

enum DwarfForm {
  kString = 0x08,
  kData1 = 0x0b,
  kStrp = 0x0e,
  kUdata = 0x0f,
  kData16 = 0x1e,
  kLineStrp = 0x1f
};
enum DwarfContent { kPath = 1, kFolderIndex = 2 };
enum DwarfOpcode {
  kExtended = 0,
  kCopy = 1,
  kAdvancePc = 2,
  kAdvanceLine = 3,
  kSetFile = 4,
  kConstAddPc = 8,
  kFixedAdvancePc = 9,
  kPrologueEnd = 10
};
enum DwarfExtendedOpcode { kEndSequence = 1, kSetAddress = 2 };

}  // namespace

class LineTable::UnitReader {
 public:
  UnitReader(LineTable& table, const Sections& sections) : table_(table), sections_(sections) {}

  void read(DwarfCursor unit) {
    const uint64_t version = unit.fixed(2);
    if (version < 4 || version > 5) return;
    if (version == 5) unit.take(2);  // the sizes of an address and a segment
    DwarfCursor header(unit.take(unit.fixed(4)));
    instruction_bytes_ = header.fixed(1);
    header.take(2);  // operations in an instruction, and the default of is_stmt
    line_base_ = static_cast<int8_t>(header.fixed(1));
    line_range_ = std::max<uint64_t>(header.fixed(1), 1);
    operand_counts_ = header.take(header.fixed(1) - 1);
    const std::vector<PathEntry> folders =
        version == 5 ? entries(header) : old_entries(header, false);
    for (const PathEntry& file : version == 5 ? entries(header) : old_entries(header, true)) {
      files_.push_back(add_file(file.folder == 0 ? "" : folders.at(file.folder).path, file.path));
    }
    if (std::ranges::all_of(files_, [](int file) { return file < 0; })) return;
    while (!unit.done()) step(unit);
  }

 private:
  std::vector<PathEntry> entries(DwarfCursor& header) const {
    std::vector<std::pair<uint64_t, uint64_t>> layout(header.fixed(1));
    for (auto& [content, form] : layout) {
      content = header.leb();
      form = header.leb();
    }
    std::vector<PathEntry> found;
    for (uint64_t count = header.leb(); count > 0 && !layout.empty(); --count) {
      PathEntry& entry = found.emplace_back();
      for (const auto& [content, form] : layout) {
        const PathEntry value = field(header, form);
        if (content == kPath) entry.path = value.path;
        if (content == kFolderIndex) entry.folder = value.folder;
      }
    }
    return found;
  }

  PathEntry field(DwarfCursor& header, uint64_t form) const {
    switch (form) {
      case kString:
        return {header.text()};
      case kStrp:
        return {DwarfCursor(sections_.str.substr(header.fixed(4))).text()};
      case kLineStrp:
        return {DwarfCursor(sections_.line_str.substr(header.fixed(4))).text()};
      case kData1:
        return {{}, header.fixed(1)};
      case kUdata:
        return {{}, header.leb()};
      case kData16:
        return {header.take(16)};
      default:
        throw std::out_of_range("unknown form");
    }
  }

  /// Before DWARF 5, lists count from 1.
  static std::vector<PathEntry> old_entries(DwarfCursor& header, bool are_files) {
    std::vector<PathEntry> found(1);
    for (std::string_view path = header.text(); !path.empty(); path = header.text()) {
      found.push_back({path, are_files ? header.leb() : 0});
      if (!are_files) continue;
      header.leb();  // time
      header.leb();  // size
    }
    return found;
  }

  int add_file(std::string_view folder, std::string_view name) {
    if (name.empty() || name.starts_with('/') || folder.starts_with('/')) return -1;
    std::string path =
        folder.empty() ? std::string(name) : std::string(folder) + "/" + std::string(name);
    while (path.starts_with("./")) path.erase(0, 2);
    table_.files_.push_back(std::move(path));
    return static_cast<int>(table_.files_.size() - 1);
  }

  void step(DwarfCursor& program) {
    const uint64_t opcode = program.fixed(1);
    const uint64_t first_special = operand_counts_.size() + 1;
    if (opcode >= first_special) {
      address_ += (opcode - first_special) / line_range_ * instruction_bytes_;
      line_ += line_base_ + (opcode - first_special) % line_range_;
      return add_row();
    }
    switch (opcode) {
      case kExtended:
        return extended_step(DwarfCursor(program.take(program.leb())));
      case kCopy:
        return add_row();
      case kAdvancePc:
        address_ += program.leb() * instruction_bytes_;
        break;
      case kAdvanceLine:
        line_ += program.leb(true);
        break;
      case kSetFile:
        file_ = program.leb();
        break;
      case kConstAddPc:
        address_ += (255 - first_special) / line_range_ * instruction_bytes_;
        break;
      case kFixedAdvancePc:
        address_ += program.fixed(2);
        break;
      case kPrologueEnd:
        // The row before was a function's first. A library's function takes no student's line.
        if (!last_was_students_) last_ = {};
        break;
      default:
        for (char left = operand_counts_[opcode - 1]; left > 0; --left) program.leb();
    }
  }

  void extended_step(DwarfCursor operation) {
    const uint64_t opcode = operation.fixed(1);
    if (opcode == kSetAddress) {
      address_ = operation.fixed(8);
      discarded_ = address_ == 0 || address_ >= UINT64_MAX - 1;  // by the linker
    } else if (opcode == kEndSequence) {
      if (!discarded_) table_.rows_.push_back({address_});
      last_ = {};
      file_ = line_ = 1;
    }
  }

  void add_row() {
    last_was_students_ = files_.at(file_) >= 0;
    if (last_was_students_ && line_ != 0) last_ = {0, files_[file_], static_cast<int>(line_)};
    if (!discarded_) table_.rows_.push_back({address_, last_.file, last_.line});
  }

  LineTable& table_;
  const Sections& sections_;
  std::vector<int> files_;
  std::string_view operand_counts_;
  uint64_t instruction_bytes_ = 1;
  int64_t line_base_ = 0;
  uint64_t line_range_ = 1;

  uint64_t address_ = 0;
  uint64_t file_ = 1;
  uint64_t line_ = 1;
  bool discarded_ = false;
  Row last_;  ///< the latest of the student's lines in this function
  bool last_was_students_ = false;
};

LineTable::LineTable(const Sections& sections) {
  DwarfCursor units(sections.line);
  try {
    while (!units.done()) UnitReader(*this, sections).read(DwarfCursor(units.take(units.fixed(4))));
  } catch (const std::out_of_range&) {
    if (!rows_.empty()) rows_.push_back({rows_.back().address + 1});
  }
  // Where one sequence ends at the start of another, the start must win.
  std::ranges::stable_sort(rows_, {},
                           [](const Row& row) { return std::pair(row.address, row.file >= 0); });
}

std::optional<Place> LineTable::find(uint64_t address) const {
  const auto after = std::ranges::upper_bound(rows_, address, {}, &Row::address);
  if (after == rows_.begin() || after[-1].file < 0) return std::nullopt;
  return Place{files_[after[-1].file], after[-1].line};
}

}  // namespace warpgrade::vgpu::host
