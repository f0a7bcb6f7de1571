#include "vgpu/protocol/refusal.h"

namespace warpgrade::vgpu {

void refuse(cudaError_t code, std::string reason, std::string hint) {
  throw Refusal{
      code,
      Finding{.kind = Kind::api_error, .message = std::move(reason), .hint = std::move(hint)}};
}

void require(bool holds, const char* reason) {
  if (!holds)
    refuse(cudaErrorInvalidValue, reason, "Check this call's arguments, and test what it returns.");
}

void refuse_size(uint64_t bytes) {
  refuse(cudaErrorMemoryAllocation, "there is no room for " + bytes_text(bytes),
         "Print the size: it may be negative, have overflowed, or use a variable that is not set "
         "yet.");
}

Finding finding_of(const Refusal& refusal, const std::string& call, const Place& place) {
  Finding finding = refusal.finding.value_or(Finding{});
  finding.place = place;
  finding.message = call + " failed with " + error_name(refusal.code) + ": " + finding.message;
  return finding;
}

const char* error_name(cudaError_t error) {
  switch (error) {
#define __WG_ERROR(name, code, text) \
  case name:                         \
    return #name;
#include <warpgrade/error_list.h>
#undef __WG_ERROR
    default:
      return "unrecognized error code";
  }
}

std::string bytes_text(uint64_t count) {
  return std::to_string(count) + (count == 1 ? " byte" : " bytes");
}

}  // namespace warpgrade::vgpu
