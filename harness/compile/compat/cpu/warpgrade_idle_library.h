/* Stands in for a library, such as Thrust, that a program includes but never calls. The program may
   still rely on the standard headers that the library would have brought. */
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
#include <algorithm>
#include <cfloat>
#include <climits>
#include <iostream>
#include <limits>
#include <string>
#include <vector>
#endif
