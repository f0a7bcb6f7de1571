#include "source/check_constants.h"

#include <algorithm>
#include <deque>
#include <map>
#include <span>
#include <utility>

#include "source/constant_finder.h"
#include "source/mend.h"

namespace warpgrade::source {
namespace {

using Values = std::map<std::string, std::vector<std::span<const Token>>, std::less<>>;

/// By name, in the file's order: each side of an #ifdef may give one.
Values values_in(const Tokens& tokens) {
  Values values;
  for (const Constant& each : constants_in(tokens)) {
    if (each.form == Constant::Form::macro ||
        (each.form == Constant::Form::constant && each.scope_end == SIZE_MAX)) {
      values[std::string(each.name)].emplace_back(&tokens[each.first], each.end - each.first);
    }
  }
  return values;
}

void add_words(std::span<const Token> tokens, std::set<std::string>& names) {
  for (const Token& token : tokens) {
    if (token.kind == TokenKind::word) names.emplace(token.text);
  }
}

std::string on_one_line(std::span<const Token> value) {
  std::string text;
  for (size_t i = 0; i < value.size(); ++i) {
    if (i > 0 && value[i - 1].text.end() != value[i].text.begin()) text += ' ';
    text += value[i].text;
  }
  return text;
}

bool spell_alike(std::span<const Token> a, std::span<const Token> b) {
  return std::ranges::equal(a, b, {}, &Token::text, &Token::text);
}

Values values_of_defines(const std::vector<std::string>& defines, std::deque<Tokens>& kept) {
  Values values;
  for (const std::string& define : defines) {
    const size_t sign = define.find('=');
    if (sign == std::string::npos) continue;
    const Tokens& value = kept.emplace_back(std::string_view(define).substr(sign + 1));
    values[define.substr(0, sign)].emplace_back(value.begin(), value.end());
  }
  return values;
}

}  // namespace

std::set<std::string> names_in_check(const Assignment& lab, const std::vector<SourceFile>& given) {
  std::set<std::string> names;
  for (const SourceFile& file : lab.supplied) {
    const std::string text = plain_source(file.bytes);
    const Tokens tokens(text);
    add_words({tokens.begin(), tokens.end()}, names);
  }
  std::map<std::string, std::set<std::string>> names_in_value;
  for (const SourceFile& file : given) {
    const std::string text = plain_source(file.bytes);
    const Tokens tokens(text);
    for (const auto& [name, values] : values_in(tokens)) {
      for (const std::span<const Token> value : values) add_words(value, names_in_value[name]);
    }
  }
  for (size_t known = 0; std::exchange(known, names.size()) != names.size();) {
    for (auto& [name, used] : names_in_value) {
      if (names.contains(name)) names.merge(used);
    }
  }
  return names;
}

std::set<std::string> restore_constants(SourceFile& own, const SourceFile& original,
                                        const std::set<std::string>& names,
                                        const std::vector<std::string>& defines) {
  const std::string old_text = plain_source(original.bytes);
  const std::string own_text = plain_source(own.bytes);
  const Tokens old_tokens(old_text);
  const Tokens own_tokens(own_text);
  std::deque<Tokens> defined;
  Values old_values = values_in(old_tokens);
  old_values.merge(values_of_defines(defines, defined));
  Edits edits(own_text);
  std::set<std::string> restored;
  for (const auto& [name, values] : values_in(own_tokens)) {
    const auto old = old_values.find(name);
    if (old == old_values.end() || !names.contains(name)) continue;
    for (size_t i = 0; i < values.size(); ++i) {
      const std::span<const Token> wanted = old->second[std::min(i, old->second.size() - 1)];
      if (spell_alike(values[i], wanted)) continue;
      edits.replace({values[i].front().text.begin(), values[i].back().text.end()},
                    on_one_line(wanted));
      restored.insert(name);
    }
  }
  if (!restored.empty()) own.bytes = edits.applied();
  return restored;
}

}  // namespace warpgrade::source
