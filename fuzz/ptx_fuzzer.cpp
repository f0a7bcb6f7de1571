#include "ptx_properties.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  warpgrade::fuzz::check_ptx({reinterpret_cast<const char*>(data), size});
  return 0;
}
