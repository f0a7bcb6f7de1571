/* The narrow-character half of Visual C++'s header, and what its default stdafx.h includes. */
#pragma once

#include <stdio.h>

typedef char TCHAR;
typedef char _TCHAR;

#define _T(text) text
#define _tmain main
#define _tprintf printf
