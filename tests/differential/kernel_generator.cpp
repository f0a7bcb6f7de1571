// No kernel has a race, because in each phase every writable array is used in one of three ways:
// all threads read it, each thread has cells of its own, or all apply one commutative atomic.

#include "kernel_generator.h"

#include <algorithm>
#include <random>

#include "kernel_grammar.h"

namespace warpgrade::test {
namespace {

using std::string;
using std::to_string;

const ValueType& type_coded(char code) {
  return code == 'c' ? kCondition : *std::ranges::find(kValueTypes, code, &ValueType::code);
}

string name_of(char code) { return string(type_coded(code).name); }

string tamed(char code, const string& text) {
  return string("fdFGDR").find(code) == string::npos ? text : "tame(" + text + ")";
}

/// The rule for a value that is fit to be kept.
string value_of(char code) { return tamed(code, {'$', code}); }

/// Something that can be assigned to. Its text may still hold a `$`, for an index.
struct Variable {
  char type;
  string text;
  bool holds_any_bits = false;
};

struct Array {
  string pointer;
  string bytes;
};

/// What statements may use.
struct Scope {
  std::vector<Variable> variables;
  std::vector<Array> readable{{"table", "kInputBytes"}, {"variable", "kInputBytes"}};
  std::vector<string> updates;  ///< whole statements
  string exit;
  bool in_kernel = false;
  bool in_loop = false;
};

/// FUNCTION result name(target* p, argument v, ...), for three types.
struct Callee {
  string name;
  char result;
  char target;
  char argument;
};

/// Random choices are made in the order of the text, never in the arguments of one call or the
/// operands of one sum, whose order differs between compilers.
class KernelWriter {
 public:
  explicit KernelWriter(unsigned seed) : seed_(seed), random_(seed) {}

  /// Returns the definitions, and sets `entry` to the kernel's Case.
  string write(string& entry) {
    const string name = "k" + to_string(seed_);
    choose_shape(entry, name);
    for (unsigned count = 1 + below(is_large() ? 3 : 2); count > 0; --count)
      types_ += pick(kValueTypes).code;
    out_ = "namespace n" + to_string(seed_) +
           " {\nconstexpr unsigned threads = " + to_string(threads_) + ";\n";
    for (unsigned count = below(is_large() ? 3 : 2); count > 0; --count) write_function();
    out_ += "KERNEL(" + name + ") {\nSTART;\n";
    open_kernel();
    for (unsigned count = is_large() ? 1 + below(3) : 1; count > 0; --count) write_step();
    close_kernel();
    return out_ + "}\n}\n";
  }

 private:
  unsigned below(size_t limit) { return random_() % limit; }
  template <class List>
  const typename List::value_type& pick(const List& list) {
    return list[below(list.size())];
  }
  /// Most kernels are small. They compile sooner, and some faults need a small frame to show.
  bool is_large() const { return seed_ % 5 == 0; }
  char some_type() { return below(4) == 0 ? 'u' : pick(types_); }
  string fresh(const char* prefix) { return prefix + to_string(names_++); }
  void emit(const string& rule) { out_ += expand(rule, is_large() ? 2 : 1) + "\n"; }

  void choose_shape(string& entry, const string& name) {
    const unsigned y = below(3) == 0 ? 1 + below(4) : 1;
    const unsigned z = below(6) == 0 ? 2 : 1;
    const unsigned x = below(2) == 0 ? 1 + below(160 / (y * z)) : 32 * (1 + below(5)) / (y * z);
    threads_ = x * y * z;
    entry = "{" + to_string(seed_) + ", n" + to_string(seed_) + "::" + name + ", ";
    entry += pick(Rules{"{1, 1, 1}", "{3, 1, 1}", "{2, 2, 1}"});
    entry += ", {" + to_string(x) + ", " + to_string(y) + ", " + to_string(z) + "}},\n";
  }

  string expand(std::string_view rule, int depth) {
    string text;
    for (size_t at = 0; at < rule.size(); ++at) {
      if (rule[at] != '$') {
        text += rule[at];
      } else if (const char code = rule[++at]; code == 'n' || code == 'k') {
        text += to_string(code == 'n' ? below(32) : random_()) + "u";
      } else {
        text += code == 'x' ? expand(pick(kIndices), depth) : expression(code, depth);
      }
    }
    return text;
  }

  string expression(char code, int depth) {
    const ValueType& type = type_coded(code);
    const unsigned choice = below(10);
    if (depth > 0 && choice < 5) return expand(pick(type.rules), depth - 1);
    if (depth >= 0 && code != 'c') {
      if (choice % 5 == 0) return expand(tamed(code, load(type)), depth - 1);
      if (const std::vector<Variable> known = variables_of(code); !known.empty()) {
        const Variable& variable = pick(known);
        return expand(variable.holds_any_bits ? tamed(code, variable.text) : variable.text,
                      depth - 1);
      }
    }
    return expand(pick(type.leaves), depth);
  }

  string load(const ValueType& type) {
    if (type.code == 'u' && scope_.in_kernel && below(4) == 0)
      return below(2) == 0 ? "a.words[$x % 7]" : "a.words[$n % 7]";
    const string cast = "(const " + string(type.name) + "*)";
    const Array& array = pick(scope_.readable);
    const string size = " / " + to_string(type.bytes) + ")]";
    if (below(4) != 0) return "(" + cast + array.pointer + ")[$x % (" + array.bytes + size;
    // A generic pointer, whose lanes are in different spaces.
    const Array& other = pick(scope_.readable);
    return "($c ? " + cast + array.pointer + " : " + cast + other.pointer + ")[$x % (threads * 16" +
           size;
  }

  /// With the members of vectors.
  std::vector<Variable> variables_of(char code) const {
    std::vector<Variable> found;
    for (const Variable& variable : scope_.variables) {
      if (variable.type == code) found.push_back(variable);
      const std::string_view fields = type_coded(variable.type).fields;
      for (size_t at = 0; at < fields.size(); at += 2) {
        if (fields[at + 1] == code)
          found.push_back({code, variable.text + "." + fields[at], variable.holds_any_bits});
      }
    }
    return found;
  }

  void write_statements(int depth) {
    for (unsigned count = 1 + below(2); count > 0; --count) write_statement(depth);
  }

  void write_statement(int depth) {
    const unsigned choice = below(depth > 0 ? 14 : 8);
    if (choice >= 11) return write_loop(depth);
    if (choice >= 8) return write_choice(depth);
    if (choice == 7) {
      const string jump = scope_.in_loop && below(3) != 0
                              ? string(pick(Rules{"break;", "continue;"}))
                              : scope_.exit;
      emit("if ($c) " + jump);
    }
    if (choice >= 5 && !scope_.updates.empty()) return emit(pick(scope_.updates));
    if (choice < 3 && !callees_.empty()) return write_call();
    Variable target = pick(scope_.variables);
    if (const std::string_view fields = type_coded(target.type).fields;
        !fields.empty() && below(2) == 0) {
      const size_t at = 2 * below(fields.size() / 2);
      target = {fields[at + 1], target.text + "." + fields[at]};
    }
    // Most integers keep part of their old value, so that an early fault still shows at the end.
    const bool mixes = string("uw").find(target.type) != string::npos && below(4) != 0;
    emit(target.text + (mixes ? " += " : " = ") + value_of(target.type) + ";");
  }

  void write_choice(int depth) {
    if (below(4) == 0) {
      emit("switch ($u % 4) {");
      for (const char* label : {"case 0: {", "case 2: {", "default: {"}) {
        emit(label);
        write_statement(0);
        emit(below(3) == 0 ? "}" : "} break;");
      }
      return emit("}");
    }
    emit("if ($c) {");
    write_statements(depth - 1);
    if (below(3) == 0) {
      emit("} else {");
      write_statement(depth - 1);
    }
    emit("}");
  }

  void write_loop(int depth) {
    const string left = fresh("left");
    const string count = below(2) == 0 ? "$u % 5" : "(block + $n) % 4 + 1";
    emit(below(2) == 0 ? "#pragma unroll 1" : "");
    emit("for (unsigned " + left + " = " + count + "; " + left + " != 0; --" + left + ") {");
    const Scope outer = scope_;
    scope_.in_loop = true;
    const string copy = fresh("turn");
    emit("unsigned " + copy + " = " + left + ";");
    scope_.variables.push_back({'u', copy});
    write_statements(depth - 1);
    scope_ = outer;
    emit("}");
  }

  void write_call() {
    const Callee& callee = pick(callees_);
    string name = callee.name;
    // Lanes may call different functions through one pointer.
    if (below(4) == 0) name = "($c ? " + name + " : " + name + "_twin)";
    const std::vector<Variable> targets = variables_of(callee.target);
    const string spare = name_of(callee.target) + " spare = " + value_of(callee.target) + "; ";
    const string place = targets.empty() ? "spare" : pick(targets).text;
    emit("{ " + (targets.empty() ? spare : "") + "const unsigned got = fold(" + name + "(&" +
         place + ", " + value_of(callee.argument) + ", $u % 3, tid, block));");
    emit(scope_.variables.front().text + " += got; }");
  }

  /// `*p` is the caller's variable, so it may be in any space that can be written.
  void write_function() {
    const Callee callee{fresh("f"), some_type(), some_type(), some_type()};
    const string result = name_of(callee.result) + " " + callee.name;
    const string parameters = "(" + name_of(callee.target) + "* p, " + name_of(callee.argument) +
                              " v, unsigned depth, unsigned tid, unsigned block) {";
    scope_ = {};
    const unsigned form = below(4);
    emit((form == 0 ? "INLINE " : "FUNCTION ") + result + parameters);
    emit("unsigned sum = depth;");
    scope_.variables = {{'u', "sum"}, {callee.target, "(*p)", true}, {callee.argument, "v"}};
    scope_.exit = "return " + value_of(callee.result) + ";";
    if (form == 1)
      emit("if (depth != 0) sum += fold(" + callee.name + "(p, v, depth - 1, tid + 1, block));");
    write_statements(1);
    emit("if (sum % 2 == 0) *p = " + value_of(callee.target) + ";\n" + scope_.exit + "\n}");
    emit("INLINE " + result + "_twin" + parameters + " unsigned sum = 5; " + scope_.exit + " }");
    callees_.push_back(callee);
  }

  void open_kernel() {
    scope_ = {.in_kernel = true};
    scope_.readable.push_back({"a.input", "kInputBytes"});
    out_ += "unsigned OWN(sum);\nuint4* const scratch = a.scratch + block * threads;\n";
    std::vector<Variable> variables{{'u', "MY(sum)"}};
    string first_values = "MY(sum) = tid;\n";
    for (const char type : types_) {
      const string name = fresh("v");
      const string first = " = " + value_of(type) + ";\n";
      const string length = below(4) == 0 ? to_string(2 + below(4)) : "";
      if (length.empty()) {
        out_ += name_of(type) + " OWN(" + name + ");\n";
        first_values += "MY(" + name + ")" + first;
        variables.push_back({type, "MY(" + name + ")"});
        results_ += " * 33 + fold(MY(" + name + "))";
      } else {
        out_ += name_of(type) + " OWN(" + name + ")[" + length + "];\n";
        first_values += "for (int i = 0; i < " + length + "; ++i) MY(" + name + ")[i]" + first;
        variables.push_back({type, "MY(" + name + ")[$x % " + length + "]"});
        results_ += " * 33 + fold(MY(" + name + ")[tid % " + length + "])";
      }
    }
    for (const char* array : {"fixed", "dynamic", "scratch"}) {
      if (below(2) == 0) continue;
      if (array == string("fixed")) out_ += "FIXED;\n";
      arrays_.push_back(array);
      first_values += string(array) + "[tid] = a.input[(tid + $n) % 256];\n";
      results_ += " ^ fold(" + string(array) + "[tid])";
    }
    out_ += "PHASE {\n" + expand(first_values, 0) + "}\n";
    scope_.variables = variables;
  }

  void close_kernel() {
    out_ += "PHASE a.results[block * threads + tid] = MY(sum)" + results_ + ";\n";
  }

  void write_step() {
    const unsigned choice = below(8);
    if (choice < 2) {
      const string round = fresh("round");
      out_ += "#pragma unroll 1\nfor (unsigned " + round + " = block % 2; " + round +
              " < a.words[0]; ++" + round + ") {\n";
    }
    write_phase();
    if (below(3) == 0) write_collective();
    if (choice == 0) write_phase();
    if (choice < 2) out_ += "}\n";
  }

  void write_phase() {
    const Scope outer = scope_;
    for (const string& array : arrays_) {
      const unsigned use = below(5);
      if (use < 2) scope_.readable.insert(scope_.readable.end(), 2, {array, "threads * 16"});
      if (use == 2 || use == 3) share_out(array);
      if (use == 4) add_atomic(array);
    }
    const string label = fresh("done");
    scope_.exit = "goto " + label + ";";
    emit("PHASE { {");
    write_statements(2);
    emit("} " + label + ":; }");
    scope_ = outer;
  }

  void share_out(const string& array) {
    const char type = some_type();
    string index = expand(pick(kPermutations), 0);
    const string each = to_string(16 / type_coded(type).bytes);
    if (const unsigned layout = below(3); layout == 1) {
      index += " * " + each + " + $u % " + each;
    } else if (layout == 2) {
      index += " + threads * ($u % " + each + ")";
    }
    const string cell = "((" + name_of(type) + "*)" + array + ")[" + index + "]";
    scope_.variables.push_back({type, cell, true});
    scope_.updates.push_back(cell + " = " + value_of(type) + ";");
    if (type != 'u') return;
    scope_.updates.push_back(
        "{ const unsigned old = " + string(pick(Rules{"atomicAdd", "atomicExch", "atomicInc"})) +
        "(&" + cell + ", $u); MY(sum) += old; }");
  }

  void add_atomic(const string& array) {
    const std::string_view update =
        pick(Rules{"uatomicAdd", "uatomicAdd", "iatomicMax", "uatomicMin", "uatomicOr",
                   "uatomicXor", "watomicAdd"});
    const char type = update.front();
    scope_.updates.push_back(string(update.substr(1)) + "((" + name_of(type) + "*)" + array +
                             " + $x % (threads * 2), $" + type + ");");
  }

  void write_collective() {
    const unsigned choice = below(5);
    if (choice == 0) return emit("VOTE(MY(sum), $c)");
    if (choice == 1) return emit("COUNT(MY(sum), $c)");
    char type = pick(string("uwfd"));
    if (variables_of(type).empty()) type = 'u';
    const string target = pick(variables_of(type)).text;
    const string mode(pick(Rules{"kUp", "kDown", "kXor", "kIndex"}));
    const string test = below(2) == 0 ? "true" : "$c";
    const string width = to_string(below(2) == 0 ? 32 : 2 << below(4));
    emit("SHUFFLE(" + name_of(type) + ", " + target + ", " + test + ", " + mode + ", tame($" +
         type + "), " + (mode == "kIndex" ? "$u, " : "$n, ") + width + ")");
  }

  unsigned seed_;
  std::mt19937 random_;
  unsigned threads_ = 0;
  unsigned names_ = 0;
  string types_;  ///< the few that this kernel favours
  std::vector<string> arrays_;
  std::vector<Callee> callees_;
  Scope scope_;
  string results_;
  string out_;
};

}  // namespace

std::string generate_program(unsigned first, unsigned end) {
  std::string program = "#include \"generated.h\"\n";
  std::string cases;
  for (unsigned seed = first; seed < end; ++seed) {
    std::string entry;
    program += KernelWriter(seed).write(entry);
    cases += entry;
  }
  return program + "const Case cases[] = {\n" + cases +
         "};\nint main() { return run_all(cases, sizeof cases / sizeof *cases); }\n";
}

}  // namespace warpgrade::test
