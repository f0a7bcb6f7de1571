#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <locale>

#include "base/error.h"
#include "base/text.h"

namespace warpgrade {
namespace {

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

/// The length of the part that is UTF-8.
size_t valid_length(std::string_view bytes) {
  size_t valid = 0;
  while (valid < bytes.size()) {
    const size_t length = first_code_point(bytes.substr(valid)).length;
    if (length == 0) break;
    valid += length;
  }
  return valid;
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

bool is_utf8(std::string_view text) { return valid_length(text) == text.size(); }

std::string_view decode_text(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::u16string units;
  const size_t high = bytes.front() == '\xFE' ? 0 : 1;
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(bytes[i]); };
  for (size_t i = 2; i + 1 < bytes.size(); i += 2)
    units += static_cast<char16_t>(byte(i + high) << 8 | byte(i + 1 - high));
  storage.resize(units.size() * 3);
  std::mbstate_t state{};
  const char16_t* read = nullptr;
  char* written = nullptr;
  // Not iconv, which in a conda prefix is one more library that libwb.a's users would have to link.
  std::use_facet<std::codecvt<char16_t, char, std::mbstate_t>>(std::locale::classic())
      .out(state, units.data(), units.data() + units.size(), read, storage.data(),
           storage.data() + storage.size(), written);
  storage.resize(written - storage.data());
  return storage.append(bytes.substr(2 + 2 * (read - units.data())));
}

std::string decode_text(std::string_view bytes) {
  std::string storage;
  return std::string(decode_text(bytes, storage));
}

std::string require_text(std::string_view bytes, std::string_view origin) {
  std::string text = decode_text(bytes);
  const size_t valid = std::min(valid_length(text), text.find('\0'));
  if (valid == text.size()) return text;
  const auto line = 1 + std::count(text.begin(), text.begin() + valid, '\n');
  throw UsageError(std::string(origin) + ':' + std::to_string(line) +
                   ": this is not UTF-8, and the file does not say what its encoding is; save it "
                   "as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")");
}

std::string to_utf8(std::string_view bytes) {
  const std::string decoded = decode_text(bytes);
  std::string text;
  for (std::string_view rest = decoded; !rest.empty();) {
    const size_t valid = valid_length(rest);
    text.append(rest.substr(0, valid)).append(valid < rest.size() ? "\uFFFD" : "");
    rest.remove_prefix(std::min(valid + 1, rest.size()));
  }
  return text;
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
