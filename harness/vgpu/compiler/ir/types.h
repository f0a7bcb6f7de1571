#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace warpgrade::vgpu::ir {

struct Scalar {
  std::string_view type;
  std::string_view register_type;
  std::string_view constraint;  ///< for inline assembly
  int bits;                     ///< of the register
};

/// Null for any type that does not fit one register.
const Scalar* find_scalar(std::string_view type);

/// The 4 of "[4 x i32]", or 0 for any other kind of type.
size_t array_length(std::string_view type);

/// A module's struct types.
class Types {
 public:
  struct Part {
    const Scalar* scalar;
    std::string indices;  ///< for getelementptr: ", i32 0, i32 2"
    bool may_be_joined;   ///< with its neighbours in one register, or taken apart
  };

  explicit Types(std::span<const std::string_view> lines);

  /// The scalars of a variable that can each be followed as set or unset. None if there are many:
  /// such a variable stays in local memory, where unset bytes are followed anyway.
  std::vector<Part> parts_of(std::string_view type) const;
  /// Whether it is an array, or a struct with one somewhere in it.
  bool holds_array(std::string_view type) const;

 private:
  void add_parts(std::string_view type, const std::string& indices, bool in_union, bool with_narrow,
                 std::vector<Part>& parts) const;

  std::unordered_map<std::string_view, std::vector<std::string_view>> members_;
};

}  // namespace warpgrade::vgpu::ir
