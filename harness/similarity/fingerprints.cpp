// Winnowing is from Schleimer, Wilkerson and Aiken (2003). A name counts as the distance to its
// last use, as in Baker's parameterised matching, so `a = a + b` differs from `a = b + c` under any
// names.

#include "similarity/fingerprints.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "source/tokens.h"

namespace warpgrade::similarity {
namespace {

constexpr size_t kRunLength = 12;
constexpr size_t kWindow = 3;
constexpr size_t kShortestStatement = 5;
constexpr size_t kLongestStatement = 200;  ///< a longer one is a table
constexpr size_t kMostTokens = 100'000;

struct Unit {
  uint64_t hash = 0;
  int line = 0;
  bool is_name = false;  ///< one that the student chose
  bool ends_statement = false;
};

/// FNV-1a, since ranks must not depend on the standard library.
uint64_t hash_of(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char c : text) hash = (hash ^ c) * 0x100000001b3;
  return hash;
}

/// Whether the language or a library, and so not the student, chose this word.
bool is_fixed(const source::Tokens& tokens, size_t index) {
  const std::string_view word = tokens[index].text;
  for (const std::string_view prefix : {"__", "cuda", "wb", "gpuTK", "atomic", "CL_", "get_"}) {
    if (word.starts_with(prefix)) return true;
  }
  if (word.size() == 1 && tokens[index - 1] == ".") return true;
  return source::is_one_of(
      word,
      {"if",     "else",   "for",      "while",     "do",       "return",   "break",   "continue",
       "switch", "case",   "void",     "int",       "float",    "double",   "char",    "long",
       "short",  "bool",   "unsigned", "size_t",    "auto",     "static",   "struct",  "sizeof",
       "new",    "delete", "define",   "threadIdx", "blockIdx", "blockDim", "gridDim", "dim3",
       "malloc", "calloc", "free",     "printf",    "ceil",     "min",      "max"});
}

std::vector<Unit> units_of(const source::Tokens& tokens) {
  std::vector<Unit> units;
  const auto end_statement = [&] {
    if (!units.empty()) units.back().ends_statement = true;
  };
  for (size_t i = 0; i < tokens.size() && units.size() < kMostTokens; ++i) {
    const source::Token& token = tokens[i];
    if (token.opens_directive || token.in_directive != tokens[i - 1].in_directive) end_statement();
    if (token.opens_directive && tokens.directive(i) != "define") {
      i = tokens.directive_end(i) - 1;
    } else if (token == "{" || token == "}") {
      // Braces and qualifiers can be added at no cost.
      end_statement();
    } else if (!source::is_one_of(token.text, {"const", "inline", "__restrict__"})) {
      const bool is_literal = token.kind == source::TokenKind::literal;
      units.push_back({hash_of(is_literal ? "\"" : token.text), token.line,
                       token.kind == source::TokenKind::word && !is_fixed(tokens, i),
                       token == ";"});
    }
  }
  end_statement();
  return units;
}

Fingerprint fingerprint_of(std::span<const Unit> run, int source) {
  uint64_t hash = run.size();
  for (size_t i = 0; i < run.size(); ++i) {
    size_t back = 0;
    for (size_t k = 0; run[i].is_name && k < i; ++k) {
      if (run[k].hash == run[i].hash) back = i - k;
    }
    hash = (hash ^ (run[i].is_name ? back : run[i].hash)) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  }
  return {hash, {source, run.front().line, run.back().line}};
}

void add_statements(std::span<const Unit> units, int source, std::vector<Fingerprint>& prints) {
  for (size_t first = 0, end = 1; end <= units.size(); ++end) {
    if (!units[end - 1].ends_statement) continue;
    if (end - first >= kShortestStatement && end - first <= kLongestStatement) {
      prints.push_back(fingerprint_of(units.subspan(first, end - first), source));
    }
    first = end;
  }
}

void add_runs(std::span<const Unit> units, int source, size_t window,
              std::vector<Fingerprint>& prints) {
  std::vector<Fingerprint> runs;
  for (size_t first = 0; first + kRunLength <= units.size(); ++first) {
    runs.push_back(fingerprint_of(units.subspan(first, kRunLength), source));
  }
  const Fingerprint* chosen = nullptr;
  for (size_t first = 0; first + window <= runs.size(); ++first) {
    const Fingerprint* least =
        &*std::ranges::min_element(std::span(runs).subspan(first, window), {}, &Fingerprint::hash);
    if (least != chosen) prints.push_back(*least);
    chosen = least;
  }
}

}  // namespace

std::vector<Fingerprint> fingerprints_of(const std::vector<model::Source>& sources,
                                         Density density) {
  std::vector<Fingerprint> prints;
  for (int source = 0; source < std::ssize(sources); ++source) {
    const std::string text =
        fmt::format("{}\n", fmt::join(split_lines(sources[source].text), "\n"));
    const std::vector<Unit> units = units_of(source::Tokens(text));
    add_statements(units, source, prints);
    add_runs(units, source, density == Density::all ? 1 : kWindow, prints);
  }
  return prints;
}

}  // namespace warpgrade::similarity
