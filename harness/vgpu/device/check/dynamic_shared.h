#pragma once

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

inline constexpr const char* kDynamicSharedHint =
    "All extern __shared__ arrays start at one address. Declare one, and point the others into it: "
    "`int* second = first + count;`.";

/// The symbol of the one extern __shared__ array that an access goes through, or nothing.
std::string_view dynamic_array_of(const Context& context, const DataFlow& flow,
                                  DataFlow::Index access);

/// Finds extern __shared__ arrays that are used as if they lay apart. Using the room again under
/// another name is proper, so the sign is a write that another name overwrites before it is read.
class DynamicSharedChecker {
 public:
  explicit DynamicSharedChecker(Reporter& reporter) : reporter_(reporter) {}

  void begin_launch(const Launch& launch);
  void on_block_start(const Context& context);
  bool follows(const Region& region) const { return static_cast<int>(region.array) == array_; }
  void on_shared_access(const Context& context, const Access& access) {
    if (follows(access.region)) follow(context, access);
  }

 private:
  void follow(const Context& context, const Access& access);
  std::string_view name_at(const Context& context, SiteId site);

  Reporter& reporter_;
  int array_ = -1;  ///< the dynamic one, if the program has several names for it
  std::vector<std::vector<SiteId>> unread_writes_;  ///< by seat and offset
  std::unordered_map<SiteId, std::string_view> names_;
};

}  // namespace warpgrade::vgpu
