/* Another name for NVTX. */
#include "nvToolsExt.h"
