#include "vgpu/ir/instrument.h"

namespace warpgrade::vgpu {

std::string instrument_ir(std::string_view ir) { return std::string(ir); }

}  // namespace warpgrade::vgpu
