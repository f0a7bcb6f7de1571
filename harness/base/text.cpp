#include "base/text.h"

#include <algorithm>
#include <numeric>

namespace warpgrade {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

std::string spelling_key(std::string_view word) {
  std::string key = to_lower(word);
  std::replace(key.begin(), key.end(), '_', '-');
  return key;
}

/// Insertions, deletions, replacements and swaps of neighbours count one each.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> before_last(to.size() + 1);
  std::vector<size_t> last(to.size() + 1);
  std::vector<size_t> row(to.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (size_t i = 1; i <= from.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t replaced = last[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      row[j] = std::min({replaced, last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
    before_last.swap(last);
    last.swap(row);
  }
  return last.back();
}

bool is_abbreviation(std::string_view part, std::string_view whole) {
  return part.size() >= 3 && (whole.starts_with(part) || whole.ends_with(part));
}

/// Removes the digits at the start of `text` and returns them without leading zeros.
std::string_view take_number(std::string_view& text) {
  std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  while (digits.size() > 1 && digits[0] == '0') digits.remove_prefix(1);
  return digits;
}

bool starts_with_digit(std::string_view text) { return text[0] >= '0' && text[0] <= '9'; }

}  // namespace

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(kWhiteSpace);
  if (first == std::string_view::npos) return text.substr(text.size());
  return text.substr(first, text.find_last_not_of(kWhiteSpace) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(kWhiteSpace)));
  }
  return words;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    size_t end = 0;
    while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  }
  return lines;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  const std::string lower = to_lower(text);
  return std::ranges::any_of(parts,
                             [&](auto part) { return lower.find(part) != std::string::npos; });
}

std::string with_commas(unsigned long long number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(unsigned long long count, std::string_view noun) {
  return with_commas(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

bool natural_less(std::string_view left, std::string_view right) {
  const bool plain_order = left < right;
  while (!left.empty() && !right.empty()) {
    if (starts_with_digit(left) && starts_with_digit(right)) {
      const std::string_view a = take_number(left);
      const std::string_view b = take_number(right);
      if (a != b) return a.size() != b.size() ? a.size() < b.size() : a < b;
    } else {
      if (left[0] != right[0]) return left < right;
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() && right.empty() ? plain_order : left.empty();
}

std::optional<std::string> nearest_word(std::string_view word,
                                        std::span<const std::string_view> valid) {
  const std::string key = spelling_key(word);
  const size_t tolerated = std::max<size_t>(1, (key.size() + 1) / 3);
  std::optional<std::string> nearest;
  size_t least = tolerated + 2;
  for (const std::string_view candidate : valid) {
    const std::string other = spelling_key(candidate);
    size_t distance = edit_distance(key, other);
    if (distance > tolerated) {
      if (!is_abbreviation(key, other) && !is_abbreviation(other, key)) continue;
      distance = tolerated + 1;
    }
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> valid) {
  const std::vector<std::string_view> views(valid.begin(), valid.end());
  return nearest_word(word, std::span(views));
}

}  // namespace warpgrade
