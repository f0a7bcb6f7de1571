// At -O2, clang deletes a load whose value is unused and moves another inside the guard that the
// student forgot; at -O0, a multiply-add costs some 25 instructions. So we optimise, but first:
//
// - Every load, store and atomic of the source is made volatile, unless it plainly touches a local.
//   Those that the source itself made volatile get a pragma, which survives into the PTX.
// - A struct copy becomes loads and stores as wide as its alignment allows, as with nvcc.
// - A local scalar, small array or struct first gets the result of the made-up instruction `unset`,
//   which the optimiser cannot see through but removes when it is overwritten.
// - An index into a local array is checked, and the address of a local that its function returns is
//   replaced. The optimiser would delete either fault; it does remove checks that must pass.
// - The address of a local array goes through the made-up instruction `handed` on its way to
//   another function or a pointer variable. It then stays in memory, where its bounds are checked.
// - `noinline` is dropped, since races and hints are judged from the code of one function.
// - Functions from system headers lose their lines, and so take those of the student's call. A
//   library's kernel keeps its own, or the functors inlined into it would lose theirs.
// - A library's own accesses are left to the optimiser, which turns its layers of iterators into
//   plain addresses. Its temporaries last until it returns: Thrust reads some after their end.
// - A pragma names the library wherever one is entered.
//
// The IR is edited as text because one build of grade works with whichever clang a machine has,
// from 16 up. LLVM's parser is only sure to read its own version's text, and a pass plugin loads
// only into the version that it was built for, from a 340 MB package of headers. Merely loading
// libLLVM 19 also takes some 30 ms of processor time, in a step that every verdict waits for.

#include "vgpu/compiler/ir/instrument.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "vgpu/compiler/ir/library_calls.h"
#include "vgpu/compiler/ir/text.h"
#include "vgpu/compiler/ir/types.h"

namespace warpgrade::vgpu {
namespace ir {
namespace {

using Lines = std::span<const std::string_view>;
using NameSet = std::unordered_set<std::string_view>;

constexpr size_t kLargestExpandedCopy = 1024;

/// Keeps an instruction in its place, without barring the optimiser from anything else.
constexpr std::string_view kUnseenEffect = "nounwind willreturn memory(inaccessiblemem: readwrite)";

constexpr std::string_view kIndexCheck = R"(
define internal void @wg.check_index(i64 %index, i64 %length) alwaysinline nounwind {
  %inside = icmp ult i64 %index, %length
  br i1 %inside, label %done, label %outside
outside:
  call void asm sideeffect "overrun.b64 $0, $1;", "l,l"(i64 %index, i64 %length) nounwind willreturn memory(inaccessiblemem: readwrite)
  br label %done
done:
  ret void
}
)";

/// Where a pointer is in a local array. The rows of a table count as one long array.
struct Element {
  std::string index;
  size_t length = 0;
  std::string_view type;
};

/// The variable whose only use is to hold the pointer that the function returns, if there is one.
std::string_view variable_for_result(Lines lines) {
  std::string_view result;
  std::unordered_map<std::string_view, int> loads;
  std::string_view variable;
  for (auto text = lines.rbegin(); text != lines.rend(); ++text) {
    const Line line(*text);
    if (!line.operands.starts_with("ptr")) continue;
    const std::vector<std::string_view> operands = split_operands(line.operands);
    if (line.opcode == "ret") result = last_word(operands[0]);
    if (line.opcode != "load") continue;
    ++loads[last_word(operands.at(1))];
    if (line.result == result) variable = last_word(operands[1]);
  }
  return loads[variable] == 1 ? variable : "";
}

/// One side of a memcpy: "ptr align 8 %5".
struct CopyEnd {
  explicit CopyEnd(std::string_view operand)
      : alignment(std::max<size_t>(leading_number(after(before(operand, "("), "align ")), 1)),
        pointer(after(after(operand, "align "), " ")) {}

  size_t alignment;
  std::string_view pointer;  ///< empty if the operand has an unknown form
};

enum class Author { student, library, library_kernel };

/// What the rewriting of a function needs to know of the others.
struct Module {
  Types types;
  NameSet constants;
  NameSet student_functions;
  NameSet local_types;  ///< of the student's variables
};

class FunctionRewriter {
 public:
  FunctionRewriter(const Module& module, Author author, std::string& out)
      : module_(module), author_(author), keeps_lines_(author != Author::library), out_(out) {}

  /// `lines` run from the define to just before the closing brace.
  void rewrite(Lines lines, std::string_view kernel_owner) {
    const std::string_view header = lines.front();
    // Our own headers are nodebug. Their accesses are details, such as those to a half's bits.
    has_source_ = contains(header, " !dbg !");
    for (const std::string_view parameter : split_operands(after(after(header, "@"), "("))) {
      if (contains(parameter, "byval(") || contains(parameter, "sret("))
        locals_.insert(last_word(parameter));
    }
    if (is_students() && contains(before(header, "@"), " ptr "))
      result_variable_ = variable_for_result(lines);
    out_ += keeps_lines_ || !has_source_ ? std::string(header)
                                         : fmt::format("{} {{", before(header, " !dbg !"));
    out_ += '\n';
    if (author_ == Author::library_kernel) add_pragma(fmt::format("wg.library.{}", kernel_owner));
    for (size_t index = 1; index < lines.size(); ++index)
      rewrite_line(Line(lines[index]), lines.subspan(index + 1));
  }

 private:
  void rewrite_line(const Line& line, Lines following) {
    location_ = keeps_lines_ ? line.location() : "";
    if ((line.opcode == "ret" || line.opcode == "store") && replace_dangling(line)) return;
    if (line.opcode == "load" || line.opcode == "store") return rewrite_access(line, following);
    if (line.opcode == "atomicrmw" || line.opcode == "cmpxchg") return copy_line(line, true);
    const bool is_call = line.opcode == "call" && has_source_;
    if (is_call && !is_students() && line.operands.starts_with("void @llvm.lifetime.")) return;
    if (is_call && line.operands.starts_with("void @llvm.memcpy.p0.p0.") && expand_copy(line))
      return;
    if (is_call && is_students()) note_library_call(line);
    copy_line(Line(hand_on_arrays(line)), false);
    if (line.opcode == "alloca") {
      locals_.insert(line.result);
      variable_types_[line.result] = split_operands(line.operands).front();
      own_[line.result] = line.result;
    } else if (line.opcode == "getelementptr") {
      follow_offset(line);
    } else if (is_call && is_students() && line.operands.starts_with("void @llvm.lifetime.start")) {
      mark_unset(last_word(split_operands(after(line.operands, "(")).back()));
    }
  }

  void note_library_call(const Line& call) {
    const std::string_view library = library_of_symbol(before(after(call.operands, "@"), "("));
    if (!library.empty()) add_pragma(fmt::format("wg.library.{}", library));
  }

  void follow_offset(const Line& line) {
    const std::vector<std::string_view> operands = split_operands(line.operands);
    const std::string_view base = last_word(operands.at(1));
    const std::string_view type =
        operands[0].substr(std::min(operands[0].find_first_of("[%<{"), operands[0].size()));
    const size_t length = array_length(type);
    if (is_local(base)) {
      locals_.insert(line.result);
    } else if ((type.starts_with('%') && module_.local_types.contains(type)) ||
               (members_.contains(base) && length != 1)) {
      // A method cannot tell whose object it has. An array of one may end a longer struct.
      members_.insert(line.result);
    } else {
      return;
    }
    if (own_.contains(base)) own_[line.result] = own_.at(base);
    if (!is_students()) return;
    const auto outer = elements_.find(base);
    const bool is_subscript = length != 0 && operands.size() >= 4 && operands[2] == "i64 0" &&
                              operands[3].starts_with("i64 ");
    Element element = outer == elements_.end() ? Element{} : outer->second;
    if (is_subscript && (element.length == 0 || element.type == type)) {
      std::string index(last_word(operands[3]));
      if (element.length != 0) {
        const std::string row = add_value(fmt::format("mul i64 {}, {}", element.index, length));
        index = add_value(fmt::format("add i64 {}, {}", row, index));
      }
      element = {index, std::max<size_t>(element.length, 1) * length,
                 after(type.substr(0, type.size() - 1), " x ")};
    } else if (!operands.at(2).ends_with(" 0")) {
      return;  // Pointer arithmetic may lead back into the array.
    }
    if (element.length != 0) elements_[line.result] = std::move(element);
  }

  void check_index(std::string_view pointer) {
    const auto entry = elements_.find(pointer);
    if (entry == elements_.end()) return;
    add(fmt::format("call void @wg.check_index(i64 {}, i64 {})", entry->second.index,
                    entry->second.length));
  }

  bool replace_dangling(const Line& line) {
    if (!is_students() || !line.operands.starts_with("ptr %")) return false;
    const std::vector<std::string_view> operands = split_operands(line.operands);
    const bool is_store = line.opcode == "store";
    if (!own_.contains(last_word(operands[0])) ||
        (is_store && last_word(operands.at(1)) != result_variable_)) {
      return false;
    }
    const std::string address = add_value(
        fmt::format(R"(call ptr asm sideeffect "dangling.b64 $0;", "=l"() {})", kUnseenEffect));
    add(is_store ? fmt::format("store ptr {}, {}", address, operands[1]) : "ret ptr " + address);
    return true;
  }

  void rewrite_access(const Line& line, Lines following) {
    const std::string_view pointer = last_word(split_operands(line.operands).at(1));
    check_index(pointer);
    const bool is_strong =
        line.operands.starts_with("volatile ") || line.operands.starts_with("atomic ");
    const bool pins = is_students() && !is_strong && !is_local(pointer);
    if (is_strong && !is_local(pointer)) add_pragma("wg.volatile");
    const auto variable = variable_types_.find(pointer);
    const bool is_scalar =
        variable != variable_types_.end() && find_scalar(variable->second) != nullptr;
    if (line.opcode == "load" && !is_scalar && updates_field(line, following) &&
        load_as_set(line, pins)) {
      return;
    }
    copy_line(Line(hand_on_arrays(line)), pins);
  }

  /// The pointers that the line stores or passes, if the student's code may then follow them.
  /// A library's own accesses leave an array in registers.
  std::vector<std::string_view> pointers_handed_on(const Line& line) const {
    if (line.opcode == "store") return {split_operands(line.operands).front()};
    const std::string_view callee = before(after(line.operands, "@"), "(");
    if (line.opcode != "call" || callee.empty()) return {};
    const bool gives_pointer = contains(before(line.operands, "@"), "ptr ");
    if (!gives_pointer && !module_.student_functions.contains(callee)) return {};
    return split_operands(after(after(line.operands, "@"), "("));
  }

  std::string hand_on_arrays(const Line& line) {
    std::string text(line.text);
    if (!is_students()) return text;
    for (const std::string_view operand : pointers_handed_on(line) | std::views::reverse) {
      const auto pointer = own_.find(last_word(operand));
      if (pointer == own_.end() || contains(operand, "byval(") || contains(operand, "sret("))
        continue;
      const std::string_view type = variable_types_[pointer->second];
      if (!module_.types.holds_array(type)) continue;
      const std::string end = add_value(fmt::format("getelementptr {}, ptr null, i32 1", type));
      const std::string size = add_value(fmt::format("ptrtoint ptr {} to i64", end));
      text.replace(
          last_word(operand).data() - line.text.data(), pointer->first.size(),
          add_value(fmt::format(R"(call ptr asm "handed.b64 $0, $1, $2, $3;", "=l,l,l,n")"
                                "(ptr {}, ptr {}, i64 {}) nounwind willreturn memory(none)",
                                pointer->first, pointer->second, size)));
    }
    return text;
  }

  /// The other fields of the word may be unset, and must not spoil the one that is being set.
  bool load_as_set(const Line& load, bool pins) {
    const std::string_view type = last_word(before(load.operands, ","));
    const size_t bits = type.starts_with('i') ? leading_number(type.substr(1)) : 0;
    if (bits == 0 || bits > 64) return false;
    const std::string word =
        add_value(fmt::format("load {}{}", pins ? "volatile " : "", before(load.operands, ", !")));
    const std::string wide =
        add_value(fmt::format("{} {} {} to i64", bits == 64 ? "bitcast" : "zext", type, word));
    const std::string known = add_value(fmt::format(
        R"(call i64 asm "known.b64 $0, $1;", "=l,l"(i64 {}) nounwind willreturn memory(none))",
        wide));
    add(fmt::format("{} = {} i64 {} to {}", load.result, bits == 64 ? "bitcast" : "trunc", known,
                    type));
    return true;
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
    check_index(to.pointer);
    check_index(from.pointer);
    // The optimiser would copy two words as one, which cannot be half unset.
    const bool is_pair = size == 8 && std::min(to.alignment, from.alignment) >= 4;
    if (size == 0 || size > kLargestExpandedCopy || to.pointer.empty() || from.pointer.empty() ||
        (is_local(to.pointer) && is_local(from.pointer) && !is_pair)) {
      return false;
    }
    // In `*(float4*)&tile[i] = in[i]`, clang knows only the tile's alignment as floats. The other
    // side is still one wide access, as under nvcc, and the counters must show that.
    const size_t least = std::min(to.alignment, from.alignment);
    const CopyEnd& wider = to.alignment > from.alignment ? to : from;
    const bool widens = least >= 4 && !is_local(wider.pointer);
    size_t step = std::min<size_t>(widens ? wider.alignment : least, 16);
    while (size % step != 0) step /= 2;
    const std::string type =
        step <= 4 ? fmt::format("i{}", 8 * step) : fmt::format("<{} x i32>", step / 4);
    for (size_t offset = 0; offset < size; offset += step) {
      const std::string source = add_offset(from.pointer, offset);
      const std::string target = add_offset(to.pointer, offset);
      const std::string value =
          add_value(fmt::format("load {}{}, ptr {}, align {}",
                                is_students() && !is_local(from.pointer) ? "volatile " : "", type,
                                source, std::min(step, from.alignment)));
      if (!is_local(to.pointer)) add_pragma("wg.copy");
      add(fmt::format("store {}{} {}, ptr {}, align {}", is_local(to.pointer) ? "" : "volatile ",
                      type, value, target, std::min(step, to.alignment)));
    }
    return true;
  }

  void mark_unset(std::string_view variable) {
    const std::string_view type = variable_types_[variable];
    std::map<std::pair<const Scalar*, bool>, std::string> values;
    for (const auto& [scalar, indices, may_be_joined] : module_.types.parts_of(type)) {
      const auto [value, is_new] = values.try_emplace({scalar, may_be_joined});
      if (is_new) value->second = add_unset(*scalar, may_be_joined);
      add(fmt::format(
          "store {} {}, ptr {}, align 1", scalar->type, value->second,
          add_value(fmt::format("getelementptr {}, ptr {}{}", type, variable, indices))));
    }
  }

  std::string add_unset(const Scalar& scalar, bool may_be_joined) {
    // The comment keeps the optimiser from taking two variables' instructions for one.
    const std::string value = add_value(fmt::format(
        R"(call {} asm "unset{}.b{} $0; // {}", "={}"() nounwind willreturn memory(none))",
        scalar.register_type, may_be_joined ? ".part" : "", scalar.bits, last_word(location_),
        scalar.constraint));
    return scalar.type == scalar.register_type
               ? value
               : add_value(fmt::format("trunc i16 {} to i8", value));
  }

  bool is_students() const { return author_ == Author::student && has_source_; }

  bool is_local(std::string_view pointer) const {
    return locals_.contains(pointer) || module_.constants.contains(pointer);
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

  std::string add_offset(std::string_view pointer, size_t bytes) {
    return add_value(fmt::format("getelementptr i8, ptr {}, i64 {}", pointer, bytes));
  }

  void add_pragma(std::string_view name) {
    add(fmt::format(R"(call void asm sideeffect ".pragma \22{}\22;", ""() {})", name,
                    kUnseenEffect));
  }

  const Module& module_;
  Author author_;
  bool keeps_lines_;
  std::string& out_;
  bool has_source_ = false;
  std::string_view location_;
  NameSet locals_;
  /// Pointers into the locals that end with this function, each with its variable.
  std::unordered_map<std::string_view, std::string_view> own_;
  NameSet members_;  ///< pointers into structs of a type that some local has
  std::string_view result_variable_;
  std::unordered_map<std::string_view, Element> elements_;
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

/// Before LLVM 20, only metadata says which functions are kernels.
NameSet annotated_kernels(Lines lines) {
  NameSet kernels;
  for (const std::string_view line : lines) {
    if (line.starts_with('!') && contains(line, ", !\"kernel\", "))
      kernels.insert(before(after(line, "@"), ","));
  }
  return kernels;
}

Author author_of(std::string_view header, const NameSet& system, const NameSet& kernels) {
  if (!system.contains(before(after(header, " !dbg "), " "))) return Author::student;
  const bool is_kernel =
      contains(header, " ptx_kernel ") || kernels.contains(before(after(header, "@"), "("));
  return is_kernel ? Author::library_kernel : Author::library;
}

/// Thrust runs CUB's kernels, and CUB uses Thrust's iterators, so a symbol alone does not tell.
std::string_view owner_of_kernel(std::string_view header, NamedLibraries named) {
  return named.cub && (!named.thrust || !contains(header, "6thrust")) ? "cub" : "thrust";
}

Module survey(Lines lines, const NameSet& system) {
  Module module{Types(lines)};
  bool is_students = false;
  for (const std::string_view text : lines) {
    if (text.starts_with('@') && contains(before(text, "["), " constant "))
      module.constants.insert(before(text, " "));
    if (text.starts_with("define ")) {
      is_students = contains(text, " !dbg !") && author_of(text, system, {}) == Author::student;
      if (is_students) module.student_functions.insert(before(after(text, "@"), "("));
    }
    if (is_students && Line(text).opcode == "alloca")
      module.local_types.insert(split_operands(Line(text).operands).front());
  }
  return module;
}

/// LLVM wants it kept beside `optnone`.
std::string without_noinline(std::string_view attributes) {
  constexpr std::string_view kWord = " noinline ";
  if (!contains(attributes, kWord) || contains(attributes, " optnone "))
    return std::string(attributes);
  return fmt::format("{} {}", before(attributes, kWord), after(attributes, kWord));
}

std::string rewrite_module(Lines lines, NamedLibraries named) {
  const NameSet system = system_functions(lines);
  const NameSet kernels = annotated_kernels(lines);
  const Module module = survey(lines, system);
  std::string out;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (line->starts_with("define ")) {
      const auto end = std::find(line, lines.end(), "}");
      FunctionRewriter(module, author_of(*line, system, kernels), out)
          .rewrite({line, end}, owner_of_kernel(*line, named));
      line = end;
      if (line == lines.end()) break;
    }
    out += line->starts_with("attributes #") ? without_noinline(*line) : *line;
    out += '\n';
  }
  return out += kIndexCheck;
}

}  // namespace
}  // namespace ir

std::string instrument_ir(std::string_view text, NamedLibraries named) {
  return ir::rewrite_module(ir::lines_of(text), named);
}

}  // namespace warpgrade::vgpu
