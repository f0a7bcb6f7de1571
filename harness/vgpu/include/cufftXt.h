/* Programs include this beside cufft.h. What only it declares is in unsupported-names.txt. */
#include "cufft.h"
