/* Another name for NVTX. */
#include "nvtx3/nvToolsExt.h"
