/* Visual C++ keeps here some of what POSIX has in these. */
#pragma once

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
