// The C library's tmpfile() always uses /tmp, which Landlock keeps closed. A right program must not
// fail for that, so it gets this one, which uses the program's own TMPDIR.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" FILE* tmpfile() {
  const char* folder = std::getenv("TMPDIR");
  std::string name = std::string(folder != nullptr ? folder : "/tmp") + "/tmpfile-XXXXXX";
  const int descriptor = ::mkstemp(name.data());
  if (descriptor < 0) return nullptr;
  ::unlink(name.c_str());
  return ::fdopen(descriptor, "w+");
}
