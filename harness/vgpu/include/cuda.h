/* Many programs include the driver API's header and use only the runtime API. The driver API's own
   names are in unsupported-names.txt. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
