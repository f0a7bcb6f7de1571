/* Options such as -size=64, and the search for a data file, under the names of NVIDIA's samples. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <fstream>
#include <string>

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif
#define STRCASECMP strcasecmp
#define STRNCASECMP strncasecmp
#define STRCPY(to, size, from) strcpy(to, from)
#define FOPEN(file, name, mode) (file = fopen(name, mode))
#define FOPEN_FAIL(result) ((result) == NULL)
#define SSCANF sscanf
#define SPRINTF sprintf

/* What follows the option's name and its '=', or null if it is not given. The last one counts. */
inline const char* __wg_option(int argc, const char** argv, const char* name) {
  const size_t length = strcspn(name, "=");
  for (int i = argc - 1; i > 0; --i) {
    const char* word = argv[i] + strspn(argv[i], "-");
    if (strcspn(word, "=") != length || strncasecmp(word, name, length) != 0) continue;
    return word + length + (word[length] == '=');
  }
  return NULL;
}

inline bool checkCmdLineFlag(int argc, const char** argv, const char* name) {
  return __wg_option(argc, argv, name) != NULL;
}

inline int getCmdLineArgumentInt(int argc, const char** argv, const char* name) {
  const char* text = __wg_option(argc, argv, name);
  return text ? atoi(text) : 0;
}

inline float getCmdLineArgumentFloat(int argc, const char** argv, const char* name) {
  const char* text = __wg_option(argc, argv, name);
  return text ? (float)atof(text) : 0;
}

inline bool getCmdLineArgumentString(int argc, const char** argv, const char* name, char** value) {
  *value = const_cast<char*>(__wg_option(argc, argv, name));
  return *value != NULL;
}

template <class T>
bool getCmdLineArgumentValue(int argc, const char** argv, const char* name, T* value) {
  const char* text = __wg_option(argc, argv, name);
  if (text && *text) *value = (T)atoi(text);
  return text != NULL;
}

/* The caller frees the path. */
inline char* sdkFindFilePath(const char* name, const char*) {
  const char* const folders[] = {"./", "./data/", "../", "../data/"};
  for (int i = 0; i < 4; ++i) {
    const std::string path = std::string(folders[i]) + name;
    if (std::ifstream(path.c_str())) return strdup(path.c_str());
  }
  return NULL;
}
