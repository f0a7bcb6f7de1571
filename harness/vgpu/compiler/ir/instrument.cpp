// At -O2, clang deletes a load whose value is unused and moves another inside the guard that the
// student forgot; at -O0, a multiply-add costs some 25 instructions. So we optimise, but first:
//
// - Every load, store and atomic of the source is made volatile, unless it plainly touches a local.
//   Those that the source itself made volatile get a pragma, which survives into the PTX.
// - A struct copy becomes loads and stores as wide as its alignment allows, as with nvcc.
// - A local scalar or small array first gets the result of the made-up instruction `unset`, which
//   the optimiser cannot see through but removes when it is overwritten.
// - Functions from system headers lose their lines, and so take those of the student's call.

#include "vgpu/compiler/ir/instrument.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "vgpu/compiler/ir/text.h"

namespace warpgrade::vgpu {
namespace ir {
namespace {

using Lines = std::span<const std::string_view>;
using NameSet = std::unordered_set<std::string_view>;

constexpr size_t kLargestExpandedCopy = 1024;
/// Larger arrays stay in local memory, where unset bytes are followed anyway.
constexpr size_t kLargestMarkedArray = 128;

struct Scalar {
  std::string_view type;
  std::string_view register_type;
  std::string_view constraint;
  int bits;
};

constexpr auto kScalars = std::to_array<Scalar>({{"i8", "i16", "h", 16},
                                                 {"i16", "i16", "h", 16},
                                                 {"i32", "i32", "r", 32},
                                                 {"i64", "i64", "l", 64},
                                                 {"ptr", "ptr", "l", 64},
                                                 {"float", "float", "f", 32},
                                                 {"double", "double", "d", 64}});

/// One side of a memcpy: "ptr align 8 %5".
struct CopyEnd {
  explicit CopyEnd(std::string_view operand)
      : alignment(std::max<size_t>(leading_number(after(before(operand, "("), "align ")), 1)),
        pointer(after(after(operand, "align "), " ")) {}

  size_t alignment;
  std::string_view pointer;  ///< empty if the operand has an unknown form
};

class FunctionRewriter {
 public:
  FunctionRewriter(const NameSet& constants, bool keeps_lines, std::string& out)
      : constants_(constants), keeps_lines_(keeps_lines), out_(out) {}

  /// `lines` run from the define to just before the closing brace.
  void rewrite(Lines lines) {
    const std::string_view header = lines.front();
    // Our own headers are nodebug. Their accesses are details, such as those to a half's bits.
    has_source_ = contains(header, " !dbg !");
    for (const std::string_view parameter : split_operands(after(after(header, "@"), "("))) {
      if (contains(parameter, "byval(") || contains(parameter, "sret("))
        locals_.insert(last_word(parameter));
    }
    out_ += keeps_lines_ || !has_source_ ? std::string(header)
                                         : fmt::format("{} {{", before(header, " !dbg !"));
    out_ += '\n';
    for (size_t index = 1; index < lines.size(); ++index)
      rewrite_line(Line(lines[index]), lines.subspan(index + 1));
  }

 private:
  void rewrite_line(const Line& line, Lines following) {
    location_ = keeps_lines_ ? line.location() : "";
    if (line.opcode == "load" || line.opcode == "store") return rewrite_access(line, following);
    if (line.opcode == "atomicrmw" || line.opcode == "cmpxchg") return copy_line(line, true);
    const bool is_call = line.opcode == "call" && has_source_;
    if (is_call && line.operands.starts_with("void @llvm.memcpy.p0.p0.") && expand_copy(line))
      return;
    copy_line(line, false);
    if (line.opcode == "alloca") {
      locals_.insert(line.result);
      variable_types_[line.result] = split_operands(line.operands).front();
    } else if (line.opcode == "getelementptr" &&
               is_local(last_word(split_operands(line.operands).at(1)))) {
      locals_.insert(line.result);
    } else if (is_call && keeps_lines_ && line.operands.starts_with("void @llvm.lifetime.start")) {
      mark_unset(last_word(split_operands(after(line.operands, "(")).back()));
    }
  }

  void rewrite_access(const Line& line, Lines following) {
    const std::string_view pointer = last_word(split_operands(line.operands).at(1));
    if (is_local(pointer)) return copy_line(line, false);
    const bool is_strong =
        line.operands.starts_with("volatile ") || line.operands.starts_with("atomic ");
    if (is_strong) add_pragma("wg.volatile");
    if (line.opcode == "load" && updates_field(line, following)) add_pragma("wg.field");
    copy_line(line, has_source_ && !is_strong);
  }

  /// clang sets a bit-field by loading its word, clearing the field's bits, and storing it again.
  static bool updates_field(const Line& load, Lines following) {
    const std::string_view pointer = split_operands(load.operands).at(1);
    bool clears = false;
    for (const std::string_view text : following.first(std::min<size_t>(following.size(), 5))) {
      const Line line(text);
      const std::vector<std::string_view> operands = split_operands(line.operands);
      if (line.opcode == "store") return clears && operands.at(1) == pointer;
      clears |= line.opcode == "and" && last_word(operands[0]) == load.result &&
                !operands.at(1).starts_with('%');
    }
    return false;
  }

  bool expand_copy(const Line& line) {
    const std::vector<std::string_view> operands = split_operands(after(line.operands, "("));
    const CopyEnd to(operands.at(0));
    const CopyEnd from(operands.at(1));
    const size_t size = leading_number(last_word(operands.at(2)));
    if (size == 0 || size > kLargestExpandedCopy || to.pointer.empty() || from.pointer.empty() ||
        (is_local(to.pointer) && is_local(from.pointer))) {
      return false;
    }
    size_t step = std::min<size_t>({to.alignment, from.alignment, 16});
    while (size % step != 0) step /= 2;
    const std::string type =
        step <= 4 ? fmt::format("i{}", 8 * step) : fmt::format("<{} x i32>", step / 4);
    for (size_t offset = 0; offset < size; offset += step) {
      const std::string source = add_offset("i8", from.pointer, offset);
      const std::string target = add_offset("i8", to.pointer, offset);
      const std::string value =
          add_value(fmt::format("load {}{}, ptr {}, align {}",
                                is_local(from.pointer) ? "" : "volatile ", type, source, step));
      if (!is_local(to.pointer)) add_pragma("wg.copy");
      add(fmt::format("store {}{} {}, ptr {}, align {}", is_local(to.pointer) ? "" : "volatile ",
                      type, value, target, step));
    }
    return true;
  }

  void mark_unset(std::string_view variable) {
    std::string_view type = variable_types_[variable];
    size_t count = 1;
    for (; type.starts_with('['); type = after(type, " x "))
      count *= leading_number(type.substr(1));
    const auto* scalar = std::ranges::find(kScalars, before(type, "]"), &Scalar::type);
    // An array of bytes is often filled through a wider type, a part at a time.
    if (scalar == kScalars.end() || count > (scalar->type == "i8" ? 1 : kLargestMarkedArray))
      return;
    // The comment keeps the optimiser from taking two variables' instructions for one.
    std::string value = add_value(fmt::format(
        R"(call {} asm "unset.b{} $0; // {}", "={}"() nounwind willreturn memory(none))",
        scalar->register_type, scalar->bits, last_word(location_), scalar->constraint));
    if (scalar->type != scalar->register_type)
      value = add_value(fmt::format("trunc i16 {} to i8", value));
    for (size_t index = 0; index < count; ++index) {
      add(fmt::format("store {} {}, ptr {}", scalar->type, value,
                      add_offset(scalar->type, variable, index)));
    }
  }

  bool is_local(std::string_view pointer) const {
    return locals_.contains(pointer) || constants_.contains(pointer);
  }

  void copy_line(const Line& line, bool makes_volatile) {
    std::string text(line.text);
    if (const std::string_view location = line.location(); !keeps_lines_ && !location.empty()) {
      text.erase(location.data() - line.text.data(), location.size());
    }
    if (makes_volatile && !contains(line.operands, "volatile ")) {
      const size_t flags = line.operands.starts_with("weak ") ? 5 : 0;
      text.insert(line.operands.data() - line.text.data() + flags, "volatile ");
    }
    out_ += text;
    out_ += '\n';
  }

  void add(std::string_view instruction) {
    out_ += fmt::format("  {}{}\n", instruction, location_);
  }

  std::string add_value(std::string_view instruction) {
    std::string name = fmt::format("%wg.{}", added_values_++);
    add(fmt::format("{} = {}", name, instruction));
    return name;
  }

  std::string add_offset(std::string_view type, std::string_view pointer, size_t index) {
    return add_value(fmt::format("getelementptr {}, ptr {}, i64 {}", type, pointer, index));
  }

  void add_pragma(std::string_view name) {
    add(fmt::format(
        R"(call void asm sideeffect ".pragma \22{}\22;", ""() nounwind willreturn memory(inaccessiblemem: readwrite))",
        name));
  }

  const NameSet& constants_;
  bool keeps_lines_;
  std::string& out_;
  bool has_source_ = false;
  std::string_view location_;
  NameSet locals_;
  std::unordered_map<std::string_view, std::string_view> variable_types_;
  size_t added_values_ = 0;
};

/// The metadata names of functions that are defined in files with absolute paths.
NameSet system_functions(Lines lines) {
  NameSet files;
  for (const std::string_view line : lines) {
    if (line.starts_with('!') && contains(line, " = !DIFile(filename: \"/"))
      files.insert(before(line, " "));
  }
  NameSet functions;
  for (const std::string_view line : lines) {
    if (line.starts_with('!') && contains(line, "!DISubprogram(") &&
        files.contains(before(after(line, ", file: "), ","))) {
      functions.insert(before(line, " "));
    }
  }
  return functions;
}

std::string rewrite_module(Lines lines) {
  const NameSet system = system_functions(lines);
  NameSet constants;
  std::string out;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (line->starts_with('@') && contains(before(*line, "["), " constant "))
      constants.insert(before(*line, " "));
    if (line->starts_with("define ")) {
      const auto end = std::find(line, lines.end(), "}");
      const bool keeps_lines = !system.contains(before(after(*line, " !dbg "), " "));
      FunctionRewriter(constants, keeps_lines, out).rewrite({line, end});
      line = end;
      if (line == lines.end()) break;
    }
    out += *line;
    out += '\n';
  }
  return out;
}

}  // namespace
}  // namespace ir

std::string instrument_ir(std::string_view text) { return ir::rewrite_module(ir::lines_of(text)); }

}  // namespace warpgrade::vgpu
