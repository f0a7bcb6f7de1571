#include "channel_properties.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  warpgrade::fuzz::check_channel(bytes);
  // Laid over real records, an input reaches deep fields without a binary seed file.
  static const std::string sample = warpgrade::fuzz::sample_transcript();
  if (size > 2) {
    const size_t at = (data[0] * 256 + data[1]) % sample.size();
    warpgrade::fuzz::check_channel(std::string(sample).replace(at, size - 2, bytes.substr(2)));
  }
  return 0;
}
