#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace warpgrade {

/// SHA-256 of a sequence of parts. Cache keys cover students' files, so they must resist
/// collisions.
class Hasher {
 public:
  Hasher();

  /// Where one part ends and the next begins is hashed too.
  Hasher& add(std::string_view part);
  std::string hex() const;

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace warpgrade
