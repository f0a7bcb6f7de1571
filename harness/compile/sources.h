#pragma once

// A request's files as the compilers will see them: decoded, mended, with includes resolved, and
// sorted into translation units.

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compile/build.h"
#include "source/lacks.h"
#include "source/spaces.h"
#include "source/tokens.h"

namespace warpgrade::compile {

/// Put before the name of a header that the compiler must not find.
inline constexpr std::string_view kWithheldFolder = "unsupported/";

/// What one `#include` line turned out to mean.
struct Include {
  size_t token = 0;            ///< the header's name
  std::optional<size_t> file;  ///< one of the request's files, or else...
  std::string header;          ///< ...a header from outside, as Linux spells it; empty to drop it
};

struct File {
  File(std::string name, std::string staged_name, std::string plain_text, bool supplied);
  File(const File&) = delete;

  std::vector<Include> all_includes() const;

  std::string name;         ///< the student's
  std::string staged_name;  ///< on disk: safe in a shell, and as an argument
  bool supplied;
  std::string text;
  source::Tokens tokens;  ///< none for a huge file, which can only be a table of data
  std::set<std::string_view> words;
  std::vector<Include> includes;
  std::vector<Include> first_includes;  ///< of a unit: before its first line, so with no token
  std::vector<std::string> defines;     ///< for this unit alone
  bool is_listed = false;               ///< among the project's units
};

/// The tokens of the line that a compiler points at.
struct SourceLine {
  const File* file = nullptr;  ///< null if it is in none of the request's
  size_t first = 0;
  size_t end = 0;
  std::optional<size_t> at;  ///< the one at the compiler's column

  /// That one, or the empty token.
  const source::Token& refused() const;
  bool has(bool (*test)(std::string_view)) const;
  bool spells(std::initializer_list<std::string_view> texts) const;
};

enum class Language { c, cpp, cuda };

struct Unit {
  size_t file = 0;
  Language language = Language::cuda;
  /// Outside headers that it is sure to include before it declares or configures anything. Only
  /// these may come precompiled.
  std::set<std::string> leading_headers;
};

/// Changes that would be wrong for some valid programs, so each waits for a failure that it fits.
struct Workarounds {
  bool c_as_cpp = false;
  bool microsoft_c = false;
  bool mend_jumps = false;
  bool using_std = false;
  bool cpp14 = false;  ///< C++17's std::size, std::data and std::byte clash with students' names
  bool guessed_spaces = false;     ///< `__device__` carries over between more declarations
  bool without_unrolling = false;  ///< nvcc passes over an unroll pragma that it cannot use
  bool only_used_code = false;     ///< like nvcc, pass over calls of the other side that never run
  bool late_templates = false;     ///< like nvcc, look names up when a template is used
  bool without_launches = false;   ///< for a compiler that knows no CUDA
  /// Tokens that clang has refused, and that a mend fits.
  std::set<std::pair<const File*, size_t>> refused;
  /// Names and headers that the virtual GPU lacks. What needs them is set aside.
  source::Lacks lacks;

  bool operator==(const Workarounds&) const = default;
};

class Sources {
 public:
  explicit Sources(const Request& request);

  const std::deque<File>& files() const { return files_; }
  std::vector<Unit> units(const Workarounds& workarounds) const;

  /// The file, and all that it includes.
  std::vector<const File*> reached_from(size_t file) const;

  /// The macros of every unit, as NAME or NAME=VALUE.
  const std::vector<std::string>& macros() const { return defines_; }

  /// The headers from outside that any file includes.
  const std::set<std::string>& headers() const { return headers_; }
  bool mentions(std::string_view word) const;

  /// Whether the program has a function or a macro of this name.
  bool defines(std::string_view name) const;
  const source::ExecutionSpaces& spaces() const { return *spaces_; }

  SourceLine line_at(const Place& place) const;
  /// The starter's files whose functions may stand in the student's.
  const std::vector<std::string>& starter_names() const { return starter_names_; }
  bool was_left_unread(const std::string& header) const;

  /// Mends the token at `at`, if clang's refusal of it is of a kind that nvcc accepts.
  void mend_refused(const File& file, size_t at, source::Edits& edits) const;

  /// Whether the student's own copy of wb.h, which ours replaced, has this word.
  bool replaced_header_mentions(std::string_view word) const;

  /// "c++17", unless the program needs another.
  std::string standard(const Workarounds& workarounds) const;

  /// What to compile in place of a file. It starts with a #line that gives the student's name.
  std::string staged_text(const File& file, Target target, const Workarounds& workarounds) const;

  /// Turns a column of the staged text into the student's own.
  void restore_column(Place& place, Target target, const Workarounds& workarounds) const;

 private:
  source::Edits edits_for(const File& file, Target target, const Workarounds& workarounds) const;
  Language language_of(size_t file, const Workarounds& workarounds) const;
  bool read_leading_headers(size_t file, std::set<size_t>& seen, Unit& unit) const;
  std::string include_operand(const File& file, const Include& include, Target target) const;

  Target target_;
  bool has_listed_units_;
  int standard_;
  std::vector<std::string> defines_;
  std::deque<File> files_;
  std::set<std::string> headers_;
  std::string replaced_headers_;
  std::vector<std::string> starter_names_;
  std::vector<std::string> unread_includes_;
  std::optional<source::ExecutionSpaces> spaces_;
};

/// Finds what each file's includes mean: as the compiler would, or else as Windows would, in any
/// case and with either separator, and in any of the submission's folders.
void resolve_includes(std::deque<File>& files, const source::Project& project);

/// The name that nvcc is given for a file: ptxas refuses quotes, and older ones all but ASCII.
std::string name_for_nvcc(std::string_view name);

}  // namespace warpgrade::compile
