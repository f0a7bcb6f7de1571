#include "protocol_properties.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  warpgrade::fuzz::check_protocol(bytes);
  warpgrade::fuzz::check_raw_protocol(bytes);
  return 0;
}
