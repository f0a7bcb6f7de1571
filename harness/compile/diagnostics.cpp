#include "compile/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"
#include "compile/staged_build.h"
#include "source/libraries.h"
#include "source/mend.h"

namespace warpgrade::compile {
namespace {

constexpr size_t kMostErrors = 10;
constexpr size_t kMostNotes = 3;
constexpr size_t kLongestMessage = 400;
constexpr auto kUnsetWarnings =
    std::to_array<std::string_view>({"-Wuninitialized", "-Wsometimes-uninitialized",
                                     "-Wconditional-uninitialized", "-Wformat-insufficient-args"});

/// Reads a number after one of `separators`, and moves past it. Returns 0 if there is none.
int take_number(std::string_view& text, std::string_view separators) {
  int number = 0;
  if (text.empty() || !source::contains(separators, text.substr(0, 1))) return 0;
  const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
  if (error == std::errc()) text.remove_prefix(end - text.data());
  return number;
}

std::optional<std::string_view> text_after(std::string_view line, std::string_view marker) {
  const size_t at = line.find(marker);
  if (at == std::string_view::npos) return std::nullopt;
  return line.substr(at + marker.size());
}

/// The parts of a message that are in quotes of any kind.
std::vector<std::string_view> quoted_in(std::string_view message) {
  std::vector<std::string_view> parts;
  for (size_t open = message.find_first_of("'\"`"); open != std::string_view::npos;) {
    const size_t close = message.find(message[open] == '"' ? '"' : '\'', open + 1);
    if (close == std::string_view::npos) break;
    parts.push_back(message.substr(open + 1, close - open - 1));
    open = message.find_first_of("'\"`", close + 1);
  }
  return parts;
}

/// Takes clang's " [-Wflag,Category]" off the end of a message, and returns what is in the
/// brackets.
std::string_view take_tags(std::string_view& message) {
  const size_t open = message.rfind(" [");
  if (open == std::string_view::npos || !message.ends_with(']')) return {};
  const std::string_view tags = message.substr(open + 2, message.size() - open - 3);
  if (!tags.starts_with('-') && !tags.ends_with(" Issue")) return {};
  message = message.substr(0, open);
  return tags;
}

bool speaks_of_cuda(std::string_view line) {
  static const std::array<std::string, 2> ours{header_folder("cuda"), header_folder("cccl")};
  return line.starts_with(ours[0]) || line.starts_with(ours[1]) ||
         std::ranges::any_of(
             std::array{"__host__", "__device__", "__global__", "__shared__", "__constant__"},
             [&](const char* space) { return source::contains(line, space); });
}

/// The message, if the line reports an error rather than sums up others or quotes the source.
std::optional<std::string_view> error_message(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;
  std::optional<std::string_view> message;
  size_t first = std::min(line.find(": note: "), line.find(": warning"));
  for (const std::string_view marker : {": error: ", ": fatal error: ", ": error #",
                                        ": catastrophic error: ", " error   : ", " fatal   : "}) {
    if (const size_t at = line.find(marker); at < first) {
      first = at;
      message = line.substr(at + marker.size());
      if (marker.ends_with('#')) message = text_after(*message, ": ");
    }
  }
  for (const char* summary :
       {"ld returned", "linker command failed", "too many errors", "aborted due to"}) {
    if (message && source::contains(*message, summary)) return std::nullopt;
  }
  return message;
}

std::optional<std::string> symbol_after(std::string_view line,
                                        std::initializer_list<std::string_view> markers) {
  for (const std::string_view marker : markers) {
    const auto rest = text_after(line, marker);
    if (!rest || line.starts_with(' ')) continue;
    const std::vector<std::string_view> quoted = quoted_in(*rest);
    return std::string(quoted.empty() ? trim(*rest) : quoted.front());
  }
  return std::nullopt;
}

std::optional<std::string> undefined_symbol(std::string_view line) {
  return symbol_after(line, {"undefined reference to ", "undefined symbol: ",
                             "Undefined reference to ", "Unresolved extern function "});
}

std::optional<std::string> repeated_symbol(std::string_view line) {
  return symbol_after(line,
                      {"multiple definition of ", "Multiple definition of ", "duplicate symbol: "});
}

/// "name" from "ns::name<int>(int)", from "_Z4namei" or from a kernel's host stub.
std::string plain_name(std::string_view symbol) {
  if (symbol.starts_with("_Z")) {
    symbol.remove_prefix(1);
    const int length = take_number(symbol, "Z");
    return std::string(length > 0 ? symbol.substr(0, length) : symbol);
  }
  symbol = symbol.substr(0, symbol.find_first_of("(<["));
  symbol = symbol.substr(symbol.find_last_of(": ") + 1);
  return std::string(text_after(symbol, "__device_stub__").value_or(symbol));
}

class LogReader {
 public:
  LogReader(std::string_view log, const Sources& sources)
      : lines_(split_lines(log)), sources_(sources) {}

  std::vector<Diagnostic> errors() const {
    std::vector<Diagnostic> errors;
    for (size_t i = 0; i < lines_.size() && errors.size() < kMostErrors; ++i) {
      const std::optional<Diagnostic> error = error_at(i);
      const auto is_same = [&](const Diagnostic& other) {
        return other.finding.place == error->finding.place &&
               other.finding.message == error->finding.message;
      };
      if (error && std::ranges::none_of(errors, is_same)) errors.push_back(*error);
    }
    return errors;
  }

  std::vector<Finding> warnings() const {
    std::vector<Finding> warnings;
    for (const std::string_view line : lines_) {
      const std::optional<Place> place = place_at(line);
      std::optional<std::string_view> message = text_after(line, ": warning: ");
      if (!place || !message || warnings.size() == kMostErrors) continue;
      const std::string_view flag = split(take_tags(*message), ',').front();
      const SourceLine at = sources_.line_at(*place);
      // That a value may be unset is often a false alarm, but a kernel's argument is worth one.
      if (flag == "-Wconditional-uninitialized" && !at.spells({">", ">", ">"})) continue;
      // The virtual GPU sees for itself what kernels do.
      if (std::ranges::count(kUnsetWarnings, flag) == 0 || at.file == nullptr ||
          at.file->supplied ||
          sources_.spaces().is_in_device_code(at.file->tokens, at.at.value_or(at.first)) ||
          std::ranges::count(warnings, *place, &Finding::place) > 0) {
        continue;
      }
      warnings.push_back({.kind = Kind::uninitialized_read,
                          .severity = Severity::warning,
                          .place = *place,
                          .message = printable_line(*message, kLongestMessage),
                          .hint = "Give it a value first. It may be zero here, but on another "
                                  "machine it is whatever the memory held."});
    }
    return warnings;
  }

  /// Reads "FILE:LINE:COLUMN" or nvcc's "FILE(LINE)" at the start of `text`. A name may hold any
  /// character, so the files' names are tried rather than a pattern.
  std::optional<Place> place_at(std::string_view text) const {
    if (text.starts_with("./")) text.remove_prefix(2);
    for (const File& file : sources_.files()) {
      for (const std::string& name : {file.name, name_for_nvcc(file.name), file.staged_name}) {
        if (!text.starts_with(name)) continue;
        std::string_view rest = text.substr(name.size());
        const int line = take_number(rest, ":(");
        if (line > 0) return Place{file.name, line, take_number(rest, ":")};
      }
    }
    for (const std::string& name : sources_.starter_names()) {
      std::string_view rest = text.substr(text.starts_with(name) ? name.size() : text.size());
      if (const int line = take_number(rest, ":("))
        return Place{name, line, take_number(rest, ":")};
    }
    return std::nullopt;
  }

 private:
  std::optional<Diagnostic> error_at(size_t index) const {
    const std::string_view line = lines_[index];
    constexpr auto kLinking = Diagnostic::Stage::linking;
    if (const auto symbol = undefined_symbol(line))
      return {{undefined(*symbol), kLinking, plain_name(*symbol)}};
    if (const auto symbol = repeated_symbol(line)) return {{repeated(*symbol), kLinking}};
    auto message = error_message(line);
    if (!message) return std::nullopt;
    const std::string_view tags = take_tags(*message);
    const std::vector<std::string_view> quoted = quoted_in(*message);
    Diagnostic diagnostic{.finding = {.kind = Kind::compile_error,
                                      .message = printable_line(*message, kLongestMessage)},
                          .name = std::string(quoted.empty() ? "" : quoted.front()),
                          .concerns_cuda = speaks_of_cuda(line)};
    if (tags.ends_with("Parse Issue") || tags.ends_with("Preprocessor Issue")) {
      diagnostic.stage = Diagnostic::Stage::syntax;
    }
    Finding& error = diagnostic.finding;
    if (const auto clearer = host_call_in_kernel(*message, index)) error.message = *clearer;
    std::optional<Place> place = place_at(line);
    if (!place && line.starts_with('/'))
      diagnostic.outside_file = line.substr(0, line.find_first_of(":("));
    for (size_t i = index + 1; i < lines_.size() && !error_message(lines_[i]); ++i) {
      const std::optional<Place> other = place_in_context(lines_[i]);
      auto note = text_after(lines_[i], ": note: ");
      if (note) take_tags(*note);
      diagnostic.concerns_cuda |= note && speaks_of_cuda(lines_[i]);
      if (other && !place) {
        place = other;
      } else if (other && note && other->line != place->line && error.related.size() < kMostNotes) {
        error.related.push_back({*other, printable_line(*note)});
      }
    }
    // g++ says how it came to a header before the error, and so does clang for includes.
    for (size_t i = index; !place && i-- > 0;) place = place_in_context(lines_[i]);
    if (place) error.place = *place;
    // ptxas gives no line for a kernel that asks too much of the card.
    if (!place && !source::contains(line, "uses too much")) error.kind = Kind::unsupported;
    return diagnostic;
  }

  /// clang says only in its notes that the call failed because every candidate is the host's. This
  /// only improves the message.
  std::optional<std::string> host_call_in_kernel(std::string_view message, size_t index) const {
    const auto name = text_after(message, "no matching function for call to ");
    std::optional<std::string_view> caller;
    for (size_t i = index + 1; name && i < lines_.size() && !error_message(lines_[i]); ++i) {
      if (!source::contains(lines_[i], ": note: candidate")) continue;
      caller = text_after(lines_[i], "call to __host__ function from ");
      if (!caller) break;
    }
    if (!name || !caller) return std::nullopt;
    take_tags(*caller);
    return printable_line(fmt::format("reference to __host__ function {} in {}", *name, *caller));
  }

  std::optional<Place> place_in_context(std::string_view line) const {
    if (source::contains(line, ": warning")) return std::nullopt;
    if (auto rest = text_after(line, " at line ")) {
      const int number = std::atoi(std::string(*rest).c_str());
      return place_at(fmt::format("{}:{}", trim(text_after(*rest, " of ").value_or("")), number));
    }
    return place_at(text_after(line, " from ").value_or("")).has_value()
               ? place_at(*text_after(line, " from "))
               : place_at(line);
  }

  /// Where the student's files, or else the lab's, first have a name. Linkers' own lines vary.
  Place first_mention(std::string_view name, int line = 0, std::string_view scope = "") const {
    for (const File& file : sources_.files()) {
      bool in_scope = scope.empty();
      for (const source::Token& token : file.tokens) {
        in_scope = in_scope || token == scope;
        if (in_scope && token == name && (line == 0 || token.line == line))
          return {file.name, token.line};
      }
    }
    return {};
  }

  Finding builtin_on_host(std::string_view symbol) const {
    symbol.remove_prefix(source::kBuiltinsOnHost.size());
    const int line = take_number(symbol, "<");
    const std::string_view name = symbol.substr(symbol.rfind(':') + 1);
    return {.kind = Kind::compile_error,
            .place = first_mention(name, line),
            .message = fmt::format("'{}' exists only on the device, but host code reads it",
                                   printable_line(name)),
            .hint =
                "On the host, use the sizes that you give the launch. If this function is for "
                "kernels, mark it __device__."};
  }

  /// "Hist" for `Ops::Hist::run(int)`. Empty for a template or a nameless namespace.
  static std::string innermost_scope(std::string_view symbol, const std::string& name) {
    const size_t end = symbol.substr(0, symbol.find_first_of("(<")).rfind("::" + name);
    if (end == std::string_view::npos) return {};
    symbol = symbol.substr(0, end);
    return std::string(symbol.substr(symbol.find_last_of(": ") + 1));
  }

  Finding undefined(const std::string& symbol) const {
    const std::string name = plain_name(symbol);
    if (name == source::kBuiltinsOnHost) return builtin_on_host(symbol);
    if (name == "main") {
      return {.kind = Kind::compile_error, .message = "the program has no main function"};
    }
    const std::string scope = innermost_scope(symbol, name);
    const Place place = first_mention(name, 0, scope);
    // A name that no file has is needed by a header or by the compiler, and is ours to supply.
    const bool is_students =
        place.line > 0 || symbol.starts_with("_Z") || source::contains(symbol, "vtable") ||
        source::contains(symbol, "operator") || source::contains(symbol, "::~");
    return {.kind = is_students ? Kind::compile_error : Kind::unsupported,
            .place = place,
            .message = fmt::format("'{}' is used but never defined",
                                   printable_line(scope.empty() ? name : scope + "::" + name)),
            .hint =
                "Check that its definition is among the files handed in, with the same name "
                "and parameter types as its declaration."};
  }

  Finding repeated(const std::string& symbol) const {
    const std::string name = plain_name(symbol);
    if (name != "main") {
      return {.kind = Kind::compile_error,
              .place = first_mention(name),
              .message =
                  fmt::format("'{}' is defined in more than one source file", printable_line(name)),
              .hint = "Define it in one file and declare it in the others, or make it inline."};
    }
    std::string names;
    for (const File& file : sources_.files()) {
      if (source::find_main(file.tokens)) names += (names.empty() ? "" : ", ") + file.name;
    }
    return {.kind = Kind::unsupported,
            .message = "more than one file has a main function: " + names,
            .hint = "Name only the files of one program."};
  }

  std::vector<std::string_view> lines_;
  const Sources& sources_;
};

}  // namespace

std::vector<std::string> clang_diagnostic_flags() {
  // Unlike -w, this also allows what is an error only by default. An object that is passed to
  // printf would become a trap, so that one stays for its mend.
  std::vector<std::string> flags{
      "-Wno-everything",        "-Werror=non-pod-varargs", "-fdiagnostics-show-category=name",
      "-fno-caret-diagnostics", "-fno-color-diagnostics",  "-ferror-limit=10"};
  flags.insert(flags.end(), kUnsetWarnings.begin(), kUnsetWarnings.end());
  return flags;
}

std::vector<Diagnostic> errors_in(std::string_view log, const Sources& sources) {
  return LogReader(log, sources).errors();
}

std::vector<Finding> warnings_in(std::string_view log, const Sources& sources) {
  return LogReader(log, sources).warnings();
}

std::optional<std::string> tool_fault_in(std::string_view log, const Sources& sources) {
  const LogReader reader(log, sources);
  for (const std::string_view line : split_lines(log)) {
    // A student's source may say anything, and compilers quote it.
    const bool quotes_source = line.starts_with(' ') || reader.place_at(line);
    for (const char* sign :
         {"No space left on device", "Disk quota exceeded", "Input/output error",
          "PLEASE submit a bug report", "failed due to signal", "died due to signal",
          "Segmentation fault", "terminated with signal", "signal terminated program", "nvcc fatal",
          "cannot execute", "error while loading shared libraries", "precompiled header",
          "PCH file"}) {
      if (source::contains(line, sign) && !quotes_source) return std::string(line);
    }
    if (!line.starts_with(' ') && (source::contains(line, ": internal compiler error: ") ||
                                   source::contains(line, "): internal error: ") ||
                                   source::contains(line, ": fatal error: error writing to "))) {
      return std::string(line);
    }
  }
  return std::nullopt;
}

std::set<std::string> undefined_symbols_in(std::string_view log) {
  std::set<std::string> symbols;
  for (const std::string_view line : split_lines(log)) {
    if (auto symbol = undefined_symbol(line)) symbols.insert(std::move(*symbol));
  }
  return symbols;
}

}  // namespace warpgrade::compile
