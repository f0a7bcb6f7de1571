/* Another name for cuSPARSE. */
#include "cusparse.h"
