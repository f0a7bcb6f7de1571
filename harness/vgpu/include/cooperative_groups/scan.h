// Scans are declared with the reductions.
#include "reduce.h"
