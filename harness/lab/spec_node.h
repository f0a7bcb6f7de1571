#pragma once

// Private to this module: a value of lab.yaml that knows where it stands, so that whatever is wrong
// with it is reported as a UsageError of the form "FILE:LINE: message".

#include <yaml-cpp/yaml.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace warpgrade::lab {

using Words = std::span<const std::string_view>;

class SpecNode {
 public:
  /// Parses the contents of `file`.
  static SpecNode parse(std::string_view text, const fs::path& file);

  [[noreturn]] void fail(std::string_view message) const;
  /// As tidy YAML, with no comments.
  std::string dump() const { return YAML::Dump(node_); }

  /// The key that it stands under.
  const std::string& key() const { return key_; }

  /// A map's values, in order. No key may be there twice.
  std::vector<SpecNode> members() const;
  void allow_keys(Words keys) const;
  /// A key with no value counts as absent.
  std::optional<SpecNode> find(std::string_view key) const;
  SpecNode at(std::string_view key) const;

  /// A single value stands for a list of one.
  std::vector<SpecNode> items() const;
  /// The items under `key`; none if it is absent.
  std::vector<SpecNode> items(std::string_view key) const;

  std::string text() const;
  std::string text_or(std::string_view key, std::string_view fallback = "") const;
  std::vector<std::string> texts(std::string_view key) const;
  /// Text that can be the name of a file or folder.
  std::string name() const;
  bool flag() const;
  uint64_t whole_number() const;
  /// Not below zero.
  double number() const;
  double number_or(std::string_view key, double fallback) const;
  /// 0.25 or 25%.
  double share() const;
  uint64_t count() const;  ///< 5000, 20M
  double seconds() const;  ///< 10, 10s, 500ms, 2min
  uint64_t bytes() const;  ///< 512MiB

  /// `words` is in the order of the enum.
  template <class Enum>
  Enum choice(Words words) const {
    return static_cast<Enum>(index_in(words));
  }
  template <class Enum>
  Enum choice_or(std::string_view key, Words words, Enum fallback) const {
    const std::optional<SpecNode> member = find(key);
    return member ? member->choice<Enum>(words) : fallback;
  }

 private:
  struct Unit {
    std::string_view name;
    double size;
  };

  SpecNode(const YAML::Node& node, std::string file, std::string key, int line);

  size_t index_in(Words words) const;
  double quantity(std::initializer_list<Unit> units, std::string_view wanted) const;
  [[noreturn]] void fail_for_want_of(std::string_view wanted) const;

  YAML::Node node_;
  std::string file_;
  std::string key_;
  int line_;
};

}  // namespace warpgrade::lab
