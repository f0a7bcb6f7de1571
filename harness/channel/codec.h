#pragma once

// Values as bytes. A number is 8 bytes, least significant first; a text or list is its length and
// then its contents. A struct lists its fields once, in a member `fields(io)` or in wire.h, and
// both the encoder and the decoder walk that list.

#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <string_view>

#include "channel/wire.h"

namespace warpgrade::channel {

/// Thrown for bytes that no encoder wrote.
struct Damage {
  const char* reason;
};

class Encoder {
 public:
  void operator()(const auto&... values) { (put(values), ...); }
  const std::string& bytes() const { return bytes_; }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      put(std::bit_cast<uint64_t>(double{value}));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      for (size_t i = 0; i < wire::kNumberBytes; ++i) {
        bytes_ += static_cast<char>(static_cast<uint64_t>(value) >> (8 * i));
      }
    } else if constexpr (!std::is_empty_v<T>) {
      wire::walk(*this, const_cast<T&>(value));  // one list serves both ways; this only reads
    }
  }

  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }

  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <class T, size_t Size>
  void put(const std::array<T, Size>& items) {
    for (const T& item : items) put(item);
  }

  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }

  void put(const std::map<std::string, std::string>& items) {
    put(items.size());
    for (const auto& [key, value] : items) (*this)(key, value);
  }

  std::string bytes_;
};

/// Nothing is allocated on the word of a length: lists grow only as their items are read. An
/// enumeration needs a function `greatest`, which gives its last value.
class Decoder {
 public:
  /// Longer texts are cut, and more items in all lists together are damage.
  explicit Decoder(std::string_view bytes, size_t most_text_bytes = SIZE_MAX,
                   uint64_t most_items = UINT64_MAX)
      : rest_(bytes), most_text_bytes_(most_text_bytes), items_left_(most_items) {}

  void operator()(auto&... values) { (get(values), ...); }
  std::string_view rest() const { return rest_; }

  void expect_end() const {
    if (!rest_.empty()) throw Damage{"a record is longer than its fields"};
  }

  std::string_view take(uint64_t count) {
    if (count > rest_.size()) throw Damage{"a record is cut short"};
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint64_t number() {
    const std::string_view bytes = take(wire::kNumberBytes);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size(); ++i) {
      value |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
    }
    return value;
  }

 private:
  uint64_t number_up_to(uint64_t limit) {
    const uint64_t value = number();
    if (value > limit) throw Damage{"a record holds a value out of range"};
    return value;
  }

  uint64_t list_length() {
    const uint64_t length = number();
    if (length > items_left_) throw Damage{"a record has too many items"};
    items_left_ -= length;
    return length;
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_enum_v<T>) {
      using wire::greatest;
      value = static_cast<T>(number_up_to(greatest(T{})));
    } else if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(std::bit_cast<double>(number()));
    } else if constexpr (std::is_signed_v<T>) {
      value = static_cast<T>(number());
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(number_up_to(std::numeric_limits<T>::max()));
    } else if constexpr (!std::is_empty_v<T>) {
      wire::walk(*this, value);
    }
  }

  /// A line or column of 0 is unknown.
  void get(Place& place) {
    get(place.file);
    for (int* part : {&place.line, &place.column}) {
      const uint64_t sent = number();
      *part = sent > uint64_t{std::numeric_limits<int>::max()} ? 0 : static_cast<int>(sent);
    }
  }

  void get(std::string& text) { text = take(number()).substr(0, most_text_bytes_); }

  template <class T>
  void get(std::optional<T>& value) {
    if (number_up_to(1) == 1) get(value.emplace(T{}));
  }

  template <class T, size_t Size>
  void get(std::array<T, Size>& items) {
    for (T& item : items) get(item);
  }

  template <class T>
  void get(std::vector<T>& items) {
    for (uint64_t left = list_length(); left > 0; --left) get(items.emplace_back());
  }

  void get(std::map<std::string, std::string>& items) {
    for (uint64_t left = list_length(); left > 0; --left) {
      std::string key;
      get(key);
      get(items[key]);
    }
  }

  std::string_view rest_;
  size_t most_text_bytes_;
  uint64_t items_left_;
};

}  // namespace warpgrade::channel
