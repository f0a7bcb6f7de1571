/* Programs call these to keep a console window open. Under Warpgrade a key is always ready. */
#pragma once

#include <stdio.h>

static inline int _getch(void) { return '\r'; }
static inline int _getche(void) { return '\r'; }
static inline int _kbhit(void) { return 1; }
static inline int getch(void) { return '\r'; }
static inline int getche(void) { return '\r'; }
static inline int kbhit(void) { return 1; }
