// The functions of protocol/wrapped_calls.h. Each tells a watcher, and then makes the real call.

#include <sys/time.h>

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <ostream>

#include "vgpu/client/entry.h"
#include "vgpu/client/executable.h"
#include "vgpu/client/host_faults.h"
#include "vgpu/client/host_paths.h"
#include "vgpu/client/stopwatch.h"
#include "vgpu/client/unset_cells.h"

namespace warpgrade::vgpu::host {
namespace {

void note_print() {
  if (!the<UnsetCells>().awaits_print()) return;
  const Entry entry;
  the<UnsetCells>().on_print(student_place());
}

struct UsingEveryByte {
  UsingEveryByte() { uses_every_byte = true; }
  ~UsingEveryByte() { uses_every_byte = false; }
  UsingEveryByte(const UsingEveryByte&) = delete;
  UsingEveryByte& operator=(const UsingEveryByte&) = delete;
};

int print(FILE* file, const char* format, va_list arguments) {
  const UsingEveryByte inside;
  const int count = std::vfprintf(file, format, arguments);
  note_print();
  return count;
}

template <class Clock>
typename Clock::time_point read_clock() {
  the<Stopwatch>().on_clock_reading();
  return Clock::now();
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {

clock_t __wrap_clock() {
  the<Stopwatch>().on_clock_reading();
  return std::clock();
}

int __wrap_clock_gettime(clockid_t clock, timespec* time) {
  the<Stopwatch>().on_clock_reading();
  return ::clock_gettime(clock, time);
}

int __wrap_gettimeofday(timeval* time, struct timezone* zone) {
  the<Stopwatch>().on_clock_reading();
  return ::gettimeofday(time, zone);
}

int __wrap_printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = print(stdout, format, arguments);
  va_end(arguments);
  return count;
}

int __wrap_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = print(file, format, arguments);
  va_end(arguments);
  return count;
}

int __wrap_puts(const char* text) {
  const UsingEveryByte inside;
  return std::puts(text);
}

int __wrap_fputs(const char* text, FILE* file) {
  const UsingEveryByte inside;
  return std::fputs(text, file);
}

size_t __wrap_strlen(const char* text) {
  const UsingEveryByte inside;
  return std::strlen(text);
}

size_t __wrap_fwrite(const void* bytes, size_t size, size_t count, FILE* file) {
  const UsingEveryByte inside;
  return std::fwrite(bytes, size, count, file);
}

std::ostream* __wrap__ZNSo5writeEPKcl(std::ostream* stream, const char* bytes, long count) {
  const UsingEveryByte inside;
  return &stream->write(bytes, count);
}

std::ostream* __wrap__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(std::ostream* stream,
                                                                             const char* text) {
  const UsingEveryByte inside;
  return &(*stream << text);
}

void __wrap___sanitizer_cov_bool_flag_init(const bool* begin, const bool* end) {
  watch_host_paths({begin, end});
}

// A time point is returned as its count is.
int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv() {
  return read_clock<std::chrono::system_clock>().time_since_epoch().count();
}

int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv() {
  return read_clock<std::chrono::steady_clock>().time_since_epoch().count();
}

// NOLINTBEGIN(bugprone-macro-parentheses): it defines a function
#define WRAP_INSERTER(symbol, Number)                                 \
  std::ostream* __wrap_##symbol(std::ostream* stream, Number value) { \
    note_print();                                                     \
    return &(*stream << value);                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)
WRAP_INSERTER(_ZNSolsEi, int)
WRAP_INSERTER(_ZNSolsEj, unsigned)
WRAP_INSERTER(_ZNSolsEl, long)
WRAP_INSERTER(_ZNSolsEm, unsigned long)
WRAP_INSERTER(_ZNSolsEx, long long)
WRAP_INSERTER(_ZNSolsEy, unsigned long long)
WRAP_INSERTER(_ZNSolsEf, float)
WRAP_INSERTER(_ZNSolsEd, double)
WRAP_INSERTER(_ZNSo9_M_insertIlEERSoT_, long)
WRAP_INSERTER(_ZNSo9_M_insertImEERSoT_, unsigned long)
WRAP_INSERTER(_ZNSo9_M_insertIxEERSoT_, long long)
WRAP_INSERTER(_ZNSo9_M_insertIyEERSoT_, unsigned long long)
WRAP_INSERTER(_ZNSo9_M_insertIdEERSoT_, double)

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
}  // namespace warpgrade::vgpu::host
