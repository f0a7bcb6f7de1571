#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>

#include "base/text.h"

namespace warpgrade {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

struct CodePoint {
  uint32_t value = 0;
  size_t length = 0;  ///< 0 where the bytes are not UTF-8
};

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xC2 || lead > 0xF4) return {};
  const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < length) return {};
  uint32_t value = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return {};
    value = value << 6 | (text[i] & 0x3F);
  }
  const bool overlong = (length == 3 && value < 0x800) || (length == 4 && value < 0x10000);
  const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (overlong || surrogate || value > 0x10FFFF) return {};
  return {value, length};
}

std::string replace_invalid(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const size_t length = first_code_point(bytes).length;
    text += length == 0 ? kReplacementCharacter : bytes.substr(0, length);
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return text;
}

/// `unit` is how many bytes to skip where the input cannot be decoded.
std::string decode(std::string_view bytes, const char* encoding, size_t unit) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return replace_invalid(bytes);
  std::string text;
  std::array<char, 4096> chunk;
  char* in = const_cast<char*>(bytes.data());
  size_t in_left = bytes.size();
  while (in_left > 0) {
    char* out = chunk.data();
    size_t out_left = chunk.size();
    const bool stopped = iconv(converter, &in, &in_left, &out, &out_left) == SIZE_MAX;
    const bool undecodable = stopped && errno != E2BIG;
    text.append(chunk.data(), out);
    if (!undecodable) continue;
    text += kReplacementCharacter;
    in += std::min(unit, in_left);
    in_left -= std::min(unit, in_left);
  }
  iconv_close(converter);
  return text;
}

/// Text that is mostly ASCII has a zero in every other byte of its UTF-16 form.
const char* unmarked_utf16(std::string_view bytes) {
  if (bytes.size() < 2 || bytes.size() % 2 != 0) return nullptr;
  bytes = bytes.substr(0, 4096);
  std::array<size_t, 2> zeros{};
  for (size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
  const size_t units = bytes.size() / 2;
  if (zeros[1] * 2 > units && zeros[0] * 16 < units) return "UTF-16LE";
  if (zeros[0] * 2 > units && zeros[1] * 16 < units) return "UTF-16BE";
  return nullptr;
}

/// Cyrillic words are runs of high bytes, while accents stand alone among ASCII letters. CP1251
/// keeps its letters from 0xC0 up, and CP866 has most of them below 0xB0.
const char* likely_code_page(std::string_view bytes) {
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const auto is_high = [](char c) { return (c & 0x80) != 0; };
  size_t in_runs = 0;
  size_t beside_ascii = 0;
  size_t only_866 = 0;
  size_t only_1251 = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (!is_high(bytes[i])) continue;
    const char before = i > 0 ? bytes[i - 1] : ' ';
    const char after = i + 1 < bytes.size() ? bytes[i + 1] : ' ';
    in_runs += is_high(before) || is_high(after) ? 1 : 0;
    beside_ascii += is_letter(before) || is_letter(after) ? 1 : 0;
    const auto byte = static_cast<uint8_t>(bytes[i]);
    only_866 += byte < 0xB0 ? 1 : 0;
    only_1251 += (byte >= 0xC0 && byte < 0xE0) || byte >= 0xF2 ? 1 : 0;
  }
  if (in_runs == 0 || beside_ascii >= in_runs) return "CP1252";
  return only_866 > only_1251 ? "CP866" : "CP1251";
}

/// True for UTF-8 with a few damaged bytes, which a code page would garble throughout.
bool is_mostly_utf8(std::string_view bytes) {
  size_t sequences = 0;
  size_t invalid = 0;
  while (!bytes.empty()) {
    const size_t length = first_code_point(bytes).length;
    sequences += length > 1 ? 1 : 0;
    invalid += length == 0 ? 1 : 0;
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return sequences > 4 * invalid;
}

bool needs_escape(uint32_t c) {
  const bool control = (c < 0x20 && c != '\t' && c != '\n') || (c >= 0x7F && c < 0xA0);
  const bool reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || reorders || c == 0xFFFE || c == 0xFFFF;
}

std::string escape_code(uint32_t value) {
  std::array<char, 16> text;
  std::snprintf(text.data(), text.size(), value < 0x100 ? "\\x%02x" : "\\u%04x", value);
  return text.data();
}

}  // namespace

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = first_code_point(text).length;
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return decode(bytes.substr(4), "UTF-32LE", 4);
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return decode(bytes.substr(4), "UTF-32BE", 4);
  if (bytes.starts_with("\xFF\xFE")) return decode(bytes.substr(2), "UTF-16LE", 2);
  if (bytes.starts_with("\xFE\xFF")) return decode(bytes.substr(2), "UTF-16BE", 2);
  if (const char* encoding = unmarked_utf16(bytes)) return decode(bytes, encoding, 2);
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (is_utf8(bytes)) return std::string(bytes);
  if (is_mostly_utf8(bytes)) return replace_invalid(bytes);
  return decode(bytes, likely_code_page(bytes), 1);
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    if (bytes.starts_with("\r\n")) bytes.remove_prefix(1);
    const CodePoint c = first_code_point(bytes);
    if (c.length == 0) {
      text += escape_code(static_cast<uint8_t>(bytes[0]));
    } else if (needs_escape(c.value)) {
      text += escape_code(c.value);
    } else {
      text += bytes.substr(0, c.length);
    }
    bytes.remove_prefix(std::max<size_t>(c.length, 1));
  }
  return text;
}

std::string printable_line(std::string_view bytes, size_t limit) {
  size_t end = 0;
  for (size_t count = 0; count < limit && end < bytes.size(); ++count) {
    end += std::max<size_t>(first_code_point(bytes.substr(end)).length, 1);
  }
  std::string text = printable(bytes.substr(0, end));
  std::replace_if(text.begin(), text.end(), [](char c) { return c == '\t' || c == '\n'; }, ' ');
  return end < bytes.size() ? text + "..." : text;
}

}  // namespace warpgrade
