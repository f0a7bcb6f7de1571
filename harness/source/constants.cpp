#include "source/constants.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "source/constant_finder.h"
#include "source/mend.h"

namespace warpgrade::source {
namespace {

struct Declared : Constant {
  const Tokens* tokens = nullptr;
  size_t file = 0;
};

/// What each name means to someone who sets it.
class Meanings {
 public:
  explicit Meanings(const std::vector<SourceFile>& files) {
    for (const SourceFile& file : files) {
      const Tokens& tokens = tokens_.emplace_back(texts_.emplace_back(plain_source(file.bytes)));
      for (const Constant& constant : constants_in(tokens))
        add({constant, &tokens, texts_.size() - 1});
      for (size_t i = 0; i < tokens.size(); ++i) ++mentions[tokens[i].text];
    }
  }

  std::map<std::string, std::vector<Declared>, std::less<>> by_name;
  std::unordered_map<std::string_view, size_t> mentions;

 private:
  /// A kernel's `const int n = blockDim.x` only shares its name with the program's size.
  static int claim_of(const Constant& named) {
    using enum Constant::Form;
    return named.form == computed ? 0 : named.form == variable ? 1 : 2;
  }

  void add(const Declared& declared) {
    std::vector<Declared>& meant = by_name[std::string(declared.name)];
    if (!meant.empty() && claim_of(declared) > claim_of(meant.front())) meant.clear();
    if (meant.empty() || claim_of(declared) == claim_of(meant.front())) meant.push_back(declared);
  }

  std::deque<std::string> texts_;
  std::deque<Tokens> tokens_;
};

/// Whether a variable is like a helper's `int n = 4`, beside the `int n = 1 << 20` of `main`. Two
/// in one scope are the branches of an #if, and stand or fall together.
bool is_lesser_namesake(const Declared& variable, const std::vector<Declared>& all) {
  if (variable.form != Constant::Form::variable) return false;
  const double most = std::ranges::max_element(all, {}, &Declared::value)->value;
  return std::ranges::none_of(all, [&](const Declared& other) {
    return other.value == most && other.file == variable.file &&
           other.scope_end == variable.scope_end;
  });
}

/// A macro's value is pasted into expressions, where `1 << 10` must stay one number.
std::string as_macro_value(const std::string& value) {
  const Tokens tokens(value);
  const bool is_arithmetic =
      tokens.size() > 2 && !contains(value, ",") && !value.ends_with('*') &&
      !value.ends_with('>') && std::ranges::any_of(tokens, [](const Token& token) {
        return is_one_of(token.text, {"+", "-", "*", "/", "%", "<", ">", "|", "&", "?"});
      });
  return is_arithmetic ? "(" + value + ")" : value;
}

/// Zero for what is no count: a fraction, or a mask or seed, which is written in hexadecimal.
double count_in(const Declared& constant) {
  const Tokens& tokens = *constant.tokens;
  for (size_t i = constant.first; i < constant.end; ++i) {
    if (tokens[i].kind == TokenKind::number &&
        tokens[i].text.find_first_of(".xX") != std::string::npos)
      return 0;
  }
  const bool is_whole = !is_one_of(tokens[constant.first - 3].text, {"float", "double"});
  return is_whole && constant.value < 0x1p48 ? std::floor(constant.value) : 0;
}

const Declared& largest_of(const std::vector<Declared>& meant) {
  return *std::ranges::max_element(meant, {}, count_in);
}

bool may_name_size(const std::string& name, double value) {
  constexpr double kLargestBlock = 1024;
  return !contains_any(name, {"sec", "seed", "illion", "prime", "modul", "rand"}) &&
         !is_one_of(to_lower(name), {"inf", "infinity", "mod", "kb", "mb", "gb", "mega", "giga"}) &&
         (value > kLargestBlock || !contains_any(name, {"block", "thread", "tile", "tpb"}));
}

/// The constant that `1 << LOG_N` raises two to, or null.
const Declared* exponent_in(const Declared& constant, const Meanings& meanings) {
  for (size_t i = constant.first; i + 2 < constant.end; ++i) {
    if (!constant.tokens->spell(i, {"<", "<"})) continue;
    const auto meant = meanings.by_name.find((*constant.tokens)[i + 2].text);
    if (meant != meanings.by_name.end()) return &largest_of(meant->second);
  }
  return nullptr;
}

}  // namespace

void apply_settings(const Settings& settings, std::vector<SourceFile>& files) {
  if (settings.empty()) return;
  const Meanings meanings(files);
  std::map<size_t, Edits> edits;
  for (const auto& [name, value] : settings) {
    if (!meanings.by_name.contains(name)) continue;
    const std::vector<Declared>& meant = meanings.by_name.at(name);
    for (const Declared& constant : meant) {
      if (is_lesser_namesake(constant, meant)) continue;
      edits.try_emplace(constant.file, constant.tokens->source())
          .first->second.replace(
              constant.tokens->span(constant.first, constant.end - 1),
              constant.form == Constant::Form::macro ? as_macro_value(value) : value);
    }
  }
  for (const auto& [file, own] : edits) files[file].bytes = own.applied();
}

std::optional<std::string> unknown_setting(const Settings& settings,
                                           const std::vector<SourceFile>& files,
                                           const Project& project,
                                           std::vector<std::string> defines) {
  constexpr size_t kMostCandidates = 20;
  if (settings.empty()) return std::nullopt;
  const Meanings meanings(files);
  std::map<std::string, double> listed;
  for (const auto& [name, meant] : meanings.by_name) {
    if (meant.front().form != Constant::Form::computed) listed[name] = count_in(largest_of(meant));
  }
  defines.insert(defines.end(), project.defines.begin(), project.defines.end());
  for (const auto& [unit, own] : project.units)
    defines.insert(defines.end(), own.begin(), own.end());
  for (const std::string& macro : defines) listed.emplace(macro.substr(0, macro.find('=')), 0);
  for (const auto& [name, value] : settings) {
    if (listed.contains(name) || meanings.by_name.contains(name)) continue;
    std::vector<std::string> names;
    names.reserve(listed.size());
    for (const auto& [other, size] : listed) names.push_back(other);
    std::ranges::stable_sort(names, std::greater(),
                             [&](const std::string& other) { return listed[other]; });
    const std::optional<std::string> nearest = nearest_word(name, names);
    names.resize(std::min(names.size(), kMostCandidates));
    return fmt::format(
        "cannot set {}: the program has no #define, constant or variable of that name with a fixed "
        "first value{}{}",
        printable_line(name), nearest ? " (did you mean " + *nearest + "?)" : "",
        names.empty() ? ", nor of any other" : fmt::format("; it has {}", fmt::join(names, ", ")));
  }
  return std::nullopt;
}

std::vector<ProgramSize> sizes_of(const std::vector<SourceFile>& files) {
  constexpr double kSmall = 512;
  constexpr double kLongestSide = 1 << 16;
  constexpr double kMostApart = 16;
  const Meanings meanings(files);
  std::vector<const Declared*> large;
  for (const auto& [name, meant] : meanings.by_name) {
    const Declared& constant = largest_of(meant);
    const double count = count_in(constant);
    // `N * N` must shrink by N, or it would no longer fit the rest of the program.
    const bool is_own = (constant.own_factor >= kSmall && count < kSmall * constant.own_factor) ||
                        exponent_in(constant, meanings) != nullptr;
    // A library's header may define thousands of numbers.
    const bool is_used = meanings.mentions.at(name) > meant.size();
    if (count >= kSmall && is_own && is_used && may_name_size(name, count))
      large.push_back(&constant);
  }
  if (large.empty()) return {};
  std::ranges::stable_sort(large, std::greater(), &Declared::value);
  const double most = large.front()->value;
  // One power of two for all keeps their proportions, and most of what divides them.
  const double halvings =
      most > kLongestSide ? 8 : std::max(3., std::ceil(std::log2(most / kSmall)));
  std::vector<ProgramSize> sizes;
  for (const Declared* constant : large) {
    if (constant->value * kMostApart < most) break;
    const Declared* exponent = exponent_in(*constant, meanings);
    const Declared& named = exponent != nullptr ? *exponent : *constant;
    const double value = count_in(named);
    const double smaller = exponent != nullptr ? value - halvings : value / std::exp2(halvings);
    if (smaller >= 1 && std::ranges::count(sizes, named.name, &ProgramSize::name) == 0)
      sizes.push_back({std::string(named.name), value, std::ceil(smaller)});
  }
  return sizes;
}

std::optional<std::string> fault_in_setting(std::string_view name, std::string_view value) {
  const Tokens tokens(name);
  if (tokens.size() != 1 || tokens[0].kind != TokenKind::word || tokens[0] != name) {
    return fmt::format("'{}' is not the name of a macro or a constant", printable_line(name));
  }
  if (trim(value).empty() || value.find_first_of("\r\n") != std::string_view::npos) {
    return fmt::format("the value of {} must be one line that is not empty", name);
  }
  return std::nullopt;
}

Settings parse_settings(const std::vector<std::string>& arguments) {
  Settings settings;
  for (const std::string_view argument : arguments) {
    const size_t equals = argument.find('=');
    if (equals == std::string_view::npos) {
      throw UsageError(fmt::format("--set {}: write NAME=VALUE", printable_line(argument)));
    }
    const std::string_view name = trim(argument.substr(0, equals));
    const std::string_view value = trim(argument.substr(equals + 1));
    if (const auto fault = fault_in_setting(name, value)) throw UsageError("--set: " + *fault);
    settings[std::string(name)] = value;
  }
  return settings;
}

}  // namespace warpgrade::source
