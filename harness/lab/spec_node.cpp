#include "lab/spec_node.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "lab/spelling.h"

namespace warpgrade::lab {
namespace {

/// yaml-cpp knows no lone CR, and keeps a tab that ends a line.
std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (const std::string_view line : split_lines(text)) {
    plain.append(line.substr(0, line.find_last_not_of(" \t") + 1)).append("\n");
  }
  return plain;
}

}  // namespace

SpecNode::SpecNode(const YAML::Node& node, std::string file, std::string key, int line)
    : node_(node), file_(std::move(file)), key_(std::move(key)), line_(line) {}

SpecNode SpecNode::parse(std::string_view text, const fs::path& file) {
  const auto at_mark = [&](const YAML::Node& node, const YAML::Mark& mark) {
    return SpecNode(node, file.string(), file.filename().string(), std::max(mark.line, 0) + 1);
  };
  std::vector<YAML::Node> documents;
  try {
    for (const YAML::Node& document : YAML::LoadAll(with_plain_line_ends(text))) {
      if (!document.IsNull()) documents.push_back(document);
    }
  } catch (const YAML::Exception& error) {
    at_mark({}, error.mark)
        .fail(fmt::format("this is not valid YAML ({}); check the indentation and brackets, and "
                          "quote text that holds ': '",
                          printable_line(error.msg)));
  }
  if (documents.empty()) at_mark({}, {}).fail("the file is empty");
  if (documents.size() > 1) at_mark({}, documents[1].Mark()).fail("a second document starts here");
  return at_mark(documents[0], documents[0].Mark());
}

void SpecNode::fail(std::string_view message) const {
  throw UsageError(fmt::format("{}:{}: {}", file_, line_, message));
}

void SpecNode::fail_for_want_of(std::string_view wanted) const {
  std::string got = node_.IsMap() ? "a map" : node_.IsSequence() ? "a list" : "nothing";
  if (node_.IsScalar()) got = "'" + printable_line(node_.Scalar(), 60) + "'";
  if (node_.IsNull() && key_.find(':') != std::string::npos)
    fail(fmt::format("'{}' needs a space after its colon", printable_line(key_)));
  fail(fmt::format("'{}' needs {}, not {}", printable_line(key_), wanted, got));
}

std::vector<SpecNode> SpecNode::members() const {
  if (!node_.IsMap()) fail_for_want_of("keys with values");
  std::vector<SpecNode> members;
  for (const auto& pair : node_) {
    const int line = pair.first.Mark().line + 1;
    const SpecNode member(pair.second, file_, SpecNode(pair.first, file_, key_, line).text(), line);
    const auto first = std::ranges::find(members, member.key_, &SpecNode::key_);
    if (first != members.end()) {
      member.fail(fmt::format("'{}' is given twice, first on line {}", printable_line(member.key_),
                              first->line_));
    }
    members.push_back(member);
  }
  return members;
}

void SpecNode::allow_keys(Words keys) const {
  for (const SpecNode& member : members()) {
    if (std::ranges::find(keys, member.key_) != keys.end()) continue;
    // Inside braces, a comma ends the value and what follows it becomes a key.
    if (member.node_.IsNull() && node_.Style() == YAML::EmitterStyle::Flow) {
      member.fail(
          fmt::format("'{}' has no value; inside braces, write 'key: value' and quote text "
                      "that holds a comma",
                      printable_line(member.key_)));
    }
    member.fail(unknown_word("key", member.key_, keys));
  }
}

std::optional<SpecNode> SpecNode::find(std::string_view key) const {
  for (const SpecNode& member : members()) {
    if (member.key_ == key && !member.node_.IsNull()) return member;
  }
  return std::nullopt;
}

SpecNode SpecNode::at(std::string_view key) const {
  const std::optional<SpecNode> member = find(key);
  if (!member) fail(fmt::format("'{}' is missing", key));
  return *member;
}

std::vector<SpecNode> SpecNode::items() const {
  if (!node_.IsSequence()) return {*this};
  std::vector<SpecNode> items;
  for (const YAML::Node& item : node_) {
    items.push_back({item, file_, key_, item.IsNull() ? line_ : item.Mark().line + 1});
  }
  return items;
}

std::vector<SpecNode> SpecNode::items(std::string_view key) const {
  const std::optional<SpecNode> list = find(key);
  return list ? list->items() : std::vector<SpecNode>();
}

std::string SpecNode::text() const {
  if (!node_.IsScalar()) fail_for_want_of("a single value");
  if (!is_utf8(node_.Scalar())) fail("this is not UTF-8; save the file as UTF-8");
  return std::string(trim(node_.Scalar()));
}

std::string SpecNode::text_or(std::string_view key, std::string_view fallback) const {
  const std::optional<SpecNode> member = find(key);
  return member ? member->text() : std::string(fallback);
}

std::vector<std::string> SpecNode::texts(std::string_view key) const {
  std::vector<std::string> texts;
  for (const SpecNode& item : items(key)) texts.push_back(item.text());
  return texts;
}

std::string SpecNode::name() const {
  std::string name = text();
  // wb.h takes its inputs as one list with commas.
  if (name.empty() || name.front() == '.' || name.find_first_of("/\\,") != std::string::npos ||
      printable_line(name) != name) {
    fail_for_want_of("a plain name, with no slash, comma or leading dot");
  }
  return name;
}

bool SpecNode::flag() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(node_, value)) fail_for_want_of("true or false");
  return value;
}

uint64_t SpecNode::whole_number() const {
  const std::string digits = text();
  uint64_t value = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  if (error != std::errc() || end != last) fail_for_want_of("a whole number");
  return value;
}

double SpecNode::quantity(std::initializer_list<Unit> units, std::string_view wanted) const {
  constexpr double kLargest = 1e18;
  if (!node_.IsScalar()) fail_for_want_of(wanted);
  std::string spelled = to_lower(text());
  std::erase(spelled, '_');
  std::string_view rest = spelled;
  const std::optional<double> number = take_number(rest);
  const Unit* unit = std::ranges::find(units, trim(rest), &Unit::name);
  if (!number || *number < 0 || unit == units.end() || *number * unit->size > kLargest) {
    fail_for_want_of(wanted);
  }
  return *number * unit->size;
}

double SpecNode::number() const { return quantity({{"", 1}}, "a number from 0 up, such as 2.5"); }

double SpecNode::number_or(std::string_view key, double fallback) const {
  const std::optional<SpecNode> member = find(key);
  return member ? member->number() : fallback;
}

double SpecNode::share() const {
  // Dividing last keeps 35% equal to 0.35.
  const double number = quantity({{"", 1}, {"%", 1}}, "a share, such as 0.5 or 50%");
  return text().ends_with('%') ? number / 100 : number;
}

uint64_t SpecNode::count() const {
  return std::llround(
      quantity({{"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}}, "a count, such as 5000 or 20M"));
}

double SpecNode::seconds() const {
  return quantity({{"", 1}, {"s", 1}, {"ms", 1e-3}, {"min", 60}, {"h", 3600}},
                  "a time, such as 10s or 2min");
}

uint64_t SpecNode::bytes() const {
  return std::llround(quantity({{"b", 1},
                                {"kb", 1e3},
                                {"mb", 1e6},
                                {"gb", 1e9},
                                {"kib", 0x1p10},
                                {"mib", 0x1p20},
                                {"gib", 0x1p30}},
                               "a size with its unit, such as 512MiB or 2GiB"));
}

size_t SpecNode::index_in(Words words) const {
  const auto found = std::ranges::find(words, to_lower(text()));
  if (found == words.end()) fail(unknown_word(key_, text(), words));
  return found - words.begin();
}

}  // namespace warpgrade::lab
