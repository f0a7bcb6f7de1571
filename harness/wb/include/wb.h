// The wb library: arguments, data files, images, logs, timers and wbSolution for CUDA labs.
// Link with -lwb. It serves programs written for libwb and for the single-header wb.h; gputk.h adds
// the third spelling. Courses still compile as C++11, so this file does too.

#ifndef WARPGRADE_WB_H
#define WARPGRADE_WB_H

// Programs use all of these without including them, because one wb.h or another did.
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#if defined(__CUDACC__) || defined(__CUDA__) || defined(WB_USE_CUDA)
#define WB_DETAIL_HAS_CUDA
#include <cuda_runtime.h>
#endif
#ifdef WB_USE_OPENCL
#include <CL/cl.h>
#endif

// NOLINTBEGIN(misc-unused-using-decls)
using std::cerr;
using std::cout;
using std::endl;
using std::exception;
using std::string;
using std::stringstream;
using std::vector;
// NOLINTEND(misc-unused-using-decls)

typedef bool wbBool;
typedef float wbReal_t;
typedef char wbChar_t;
#define wbTrue true
#define wbFalse false

namespace wb_detail {

/// As a default argument, the place of the call.
struct Caller {
  const char* file;
  int line;

  static Caller here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return Caller{file, line};
  }
};

/// Values and their C++ type: `kind` is 'i', 'u' or 'f', or 0 where the pointer does not tell.
struct Values {
  const void* data;
  char kind;
  int size;
};

template <class Element>
Values values_of(Element* data) {
  const bool known = std::is_arithmetic<Element>::value;
  const char kind = std::is_floating_point<Element>::value ? 'f'
                    : std::is_signed<Element>::value       ? 'i'
                                                           : 'u';
  return Values{(const void*)data, known ? kind : '\0',
                sizeof(typename std::conditional<known, Element, char>::type)};
}

template <class Container>
auto values_of(const Container& values) -> decltype(values.size(), Values()) {
  return values_of(values.empty() ? nullptr : &values[0]);
}

inline Values values_of(std::nullptr_t) { return Values{nullptr, 0, 0}; }

template <class... Parts>
std::string join(const char* separator, const Parts&... parts) {
  std::ostringstream text;
  const char* before = "";
  const int in_order[] = {0, ((void)(text << before << parts), before = separator, 0)...};
  (void)in_order;
  (void)before;
  return text.str();
}

}  // namespace wb_detail

/// Its arguments as an output stream prints them, with nothing between.
template <class... Parts>
std::string wbString(const Parts&... parts) {
  return wb_detail::join("", parts...);
}

// ---- Arguments ----

struct wbArg_t {
  int argc;
  char** argv;
  int inputCount;
  char** inputFiles;
  char* expectedOutput;
  char* outputFile;
  char* type;
  char* sessionId;
};

/// Reads `-i IN,... -e EXPECTED [-o OUT] [-t TYPE]`, or `IN... EXPECTED`.
wbArg_t wbArg_read(int argc, char** argv);
/// Null if there is no such input.
char* wbArg_getInputFile(const wbArg_t& args, int index);
inline int wbArg_getInputCount(const wbArg_t& args) { return args.inputCount; }
inline char** wbArg_getInputFiles(const wbArg_t& args) { return args.inputFiles; }
inline char* wbArg_getExpectedOutputFile(const wbArg_t& args) { return args.expectedOutput; }
inline char* wbArg_getOutputFile(const wbArg_t& args) { return args.outputFile; }
inline char* wbArg_getType(const wbArg_t& args) { return args.type; }
inline char* wbArg_getSessionId(const wbArg_t& args) { return args.sessionId; }
inline void wbArg_delete(const wbArg_t&) {}

// ---- Images ----

#define wbImage_channels 3

namespace wb_detail {

struct ImageFields {
  int width;
  int height;
  int channels;
  int pitch;
  int colors;
  float* data;  ///< channels interleaved, from 0 to 1
};

}  // namespace wb_detail

/// A pointer in libwb (`image->width`) and a struct in the single header (`image.width`), so it is
/// both here. Copies share one image, until a program assigns to a field of its own copy.
struct wbImage_t : wb_detail::ImageFields {
  wbImage_t() : ImageFields() {}
  wbImage_t(std::nullptr_t) : ImageFields() {}
  /// Takes over `pixels`, which must come from malloc. Without them, the samples are unset.
  wbImage_t(int width, int height, int channels = wbImage_channels, int colors = 255,
            float* pixels = nullptr);

  wb_detail::ImageFields* operator->() const;
  wb_detail::ImageFields& operator*() const { return *operator->(); }
  explicit operator bool() const { return (*this)->data != nullptr; }
  bool operator==(const wbImage_t& other) const { return (*this)->data == other->data; }
  bool operator!=(const wbImage_t& other) const { return !(*this == other); }

 private:
  wb_detail::ImageFields as_made_ = {};
  wb_detail::ImageFields* shared_ = nullptr;
};

inline wbImage_t wbImage_new(int width, int height, int channels = wbImage_channels,
                             float* pixels = nullptr) {
  return wbImage_t(width, height, channels, 255, pixels);
}
void wbImage_delete(const wbImage_t& image);
/// The same sizes, and samples within 1.5 of 255 levels.
wbBool wbImage_sameQ(const wbImage_t& left, const wbImage_t& right);

inline int& wbImage_getWidth(const wbImage_t& image) { return image->width; }
inline int& wbImage_getHeight(const wbImage_t& image) { return image->height; }
inline int& wbImage_getChannels(const wbImage_t& image) { return image->channels; }
inline int& wbImage_getPitch(const wbImage_t& image) { return image->pitch; }
inline float*& wbImage_getData(const wbImage_t& image) { return image->data; }
inline void wbImage_setWidth(const wbImage_t& image, int value) { image->width = value; }
inline void wbImage_setHeight(const wbImage_t& image, int value) { image->height = value; }
inline void wbImage_setChannels(const wbImage_t& image, int value) { image->channels = value; }
inline void wbImage_setPitch(const wbImage_t& image, int value) { image->pitch = value; }
inline void wbImage_setData(const wbImage_t& image, float* value) { image->data = value; }

// ---- Import ----
// The caller frees the result with `free`. A bad file ends the program with a message and status 1.

/// `type` is "Real" for float, "Text" for char, and anything else for int. `columns` may be null.
void* wbImport(const char* file, int* rows, int* columns, const char* type);
void* wbImport(const char* file, int* rows, const char* type);
float* wbImport(const char* file, int* rows, int* columns);
float* wbImport(const char* file, int* rows);
wbImage_t wbImport(const char* file);
wbImage_t wbPPM_import(const char* file);
/// The integer on the first line.
int wbImport_flag(const char* file);
/// Each byte of the file as an unsigned int.
unsigned int* wbImportChar(const char* file, int* length);

/// What wbImport means in the copies of wb.h that courses patched to read integers.
void* wbImportInts(const char* file, int* rows, int* columns = nullptr);

// ---- Export ----

enum wbType_t {
  wbType_unknown = -1,
  wbType_ascii = 1,
  wbType_bit8,
  wbType_ubit8,
  wbType_integer,
  wbType_float,
  wbType_double
};

enum wbExportKind_t {
  wbExportKind_unknown = -1,
  wbExportKind_raw = 0x1000,
  wbExportKind_csv,
  wbExportKind_tsv,
  wbExportKind_ppm,
  wbExportKind_text
};

namespace wb_detail {
void export_values(const char* file, Values values, int rows, int columns);
}

/// The format follows the extension.
template <class Element>
void wbExport(const char* file, const Element* data, int rows, int columns = 1) {
  wb_detail::export_values(file, wb_detail::values_of(data), rows, columns);
}
void wbExport(const char* file, const wbImage_t& image);
void wbExport(const char* file, wbExportKind_t kind, const void* data, int rows, int columns,
              wbType_t type);
void wbExport_text(const char* file, const void* data, int length);
void wbPPM_export(const char* file, const wbImage_t& image);

// ---- The answer ----
// Alone, a program prints its verdict, and exits with 1 if that is wrong. Under `grade` it only
// hands the answer in, and wbSolution returns true.

namespace wb_detail {
/// `columns` is null for a vector.
bool hand_in(const wbArg_t& args, Values values, long long rows, const long long* columns,
             Caller caller);
}  // namespace wb_detail

template <class Data>
wbBool wbSolution(const wbArg_t& args, const Data& data, long long length,
                  wb_detail::Caller caller = wb_detail::Caller::here()) {
  return wb_detail::hand_in(args, wb_detail::values_of(data), length, nullptr, caller);
}

template <class Data>
wbBool wbSolution(const wbArg_t& args, const Data& data, long long rows, long long columns,
                  wb_detail::Caller caller = wb_detail::Caller::here()) {
  return wb_detail::hand_in(args, wb_detail::values_of(data), rows, &columns, caller);
}

wbBool wbSolution(const wbArg_t& args, const wbImage_t& image,
                  wb_detail::Caller caller = wb_detail::Caller::here());

/// Prints no verdict, and leaves the exit status alone.
wbBool wbSolution(const char* expected, const char* output, const char* type, const void* data,
                  int rows, int columns, wb_detail::Caller caller = wb_detail::Caller::here());

// ---- Logs and timers ----
// Levels (TRACE, ERROR) and kinds (GPU, Compute) are only words: a program may use those names.

namespace wb_detail {

void write_log(const char* level, const char* text, Caller caller);
void start_timer(const char* kind, const char* text, Caller caller);
void stop_timer(const char* kind, const char* text);

/// Launches return at once, so a timer that did not wait would miss the kernel.
static inline void wait_for_device() {
#ifdef WB_DETAIL_HAS_CUDA
  (void)cudaDeviceSynchronize();
#endif
}

}  // namespace wb_detail

#define wbLog(level, ...) \
  wb_detail::write_log(#level, wbString(__VA_ARGS__).c_str(), wb_detail::Caller::here())
#define wbTime_start(kind, ...)  \
  (wb_detail::wait_for_device(), \
   wb_detail::start_timer(#kind, wbString(__VA_ARGS__).c_str(), wb_detail::Caller::here()))
/// Closes the newest open timer with the same kind and text, if there is one.
#define wbTime_stop(kind, ...) \
  (wb_detail::wait_for_device(), wb_detail::stop_timer(#kind, wbString(__VA_ARGS__).c_str()))

// ---- For dataset generators ----

struct wbRaw_GenerateParams_t {
  int rows, cols;
  double minVal, maxVal;
  wbType_t type;
};

struct wbCSV_GenerateParams_t {
  int rows, cols;
  wbType_t type;
  double minVal, maxVal;
};
typedef wbCSV_GenerateParams_t wbTSV_GenerateParams_t;

struct wbPPM_GenerateParams_t {
  int width, height, channels;
  double minVal, maxVal;
};

struct wbText_GenerateParams_t {
  int length;
};

union wbGenerateParams_t {
  wbRaw_GenerateParams_t raw;
  wbCSV_GenerateParams_t csv;
  wbTSV_GenerateParams_t tsv;
  wbPPM_GenerateParams_t ppm;
  wbText_GenerateParams_t text;
};

/// Writes a file of values drawn with `rand`.
void wbDataset_generate(const char* file, wbExportKind_t kind, wbGenerateParams_t parameters);

// Each char* below comes from malloc.

namespace wb_detail {
char* tidy_path(const char* path);
}

template <class... Parts>
char* wbPath_join(const Parts&... parts) {
  return wb_detail::tidy_path(wb_detail::join("/", parts...).c_str());
}
char* wbDirectory_current();
char* wbDirectory_name(const char* path);
/// Creates missing parents too, and returns its argument.
const char* wbDirectory_create(const char* path);

typedef FILE* wbFile_t;
/// Null if the file cannot be opened.
wbFile_t wbFile_open(const char* path, const char* mode = "r");
void wbFile_close(wbFile_t file);
void wbFile_rewind(wbFile_t file);
size_t wbFile_size(wbFile_t file);
// Reads end with a zero byte, and give null at the end of the file.
char* wbFile_read(wbFile_t file, size_t size, size_t count = 1);
char* wbFile_read(wbFile_t file);
char* wbFile_readLine(wbFile_t file);
void wbFile_write(wbFile_t file, const void* data, size_t size, size_t count = 1);
inline void wbFile_write(wbFile_t file, const std::string& text) {
  wbFile_write(file, text.data(), text.size());
}
inline void wbFile_writeLine(wbFile_t file, const std::string& text) {
  wbFile_write(file, text + "\n");
}
wbBool wbFile_existsQ(const char* path);
/// In lower case, without the dot.
char* wbFile_extension(const char* path);

// ---- Small helpers ----

/// From compressed sparse rows to jagged diagonals, longest row first. Allocates the five results.
void CSRToJDS(int dim, const int* csrRowPtr, const int* csrColIdx, const float* csrData,
              int** jdsRowPerm, int** jdsRowNNZ, int** jdsColStartIdx, int** jdsColIdx,
              float** jdsData);

template <class Element>
void wbSort(Element* data, int length) {
  std::sort(data, data + length);
}

/// Floating-point values may differ by one part in 10,000.
template <class Value>
wbBool wbEqualQ(const Value& left, const Value& right) {
  return left == right;
}
wbBool wbEqualQ(double left, double right);
inline wbBool wbEqualQ(float left, float right) { return wbEqualQ((double)left, (double)right); }
template <class Value>
wbBool wbUnequalQ(const Value& left, const Value& right) {
  return !wbEqualQ(left, right);
}

#define wbMalloc(bytes) malloc(bytes)
#define wbNew(type) ((type*)malloc(sizeof(type)))
#define wbNewArray(type, length) ((type*)malloc((length) * sizeof(type)))
#define wbRealloc(pointer, bytes) realloc(pointer, bytes)
#define wbFree(pointer) (free(pointer), (void)((pointer) = NULL))
#define wbDelete(pointer) wbFree(pointer)
#define wbExit() exit(1)

// wbAssert(condition) is libwb's, which checks only under WB_DEBUG. wbAssert(condition, message) is
// the single header's, which checks unless NDEBUG is set.
#define wbAssert(...) \
  WB_DETAIL_THIRD(__VA_ARGS__, WB_DETAIL_ASSERT_2, WB_DETAIL_ASSERT_1, 0)(__VA_ARGS__)
#define WB_DETAIL_THIRD(first, second, third, ...) third
#ifdef WB_DEBUG
#define WB_DETAIL_ASSERT_1(condition) assert(condition)
#else
#define WB_DETAIL_ASSERT_1(condition) ((void)0)
#endif
#ifdef NDEBUG
#define WB_DETAIL_ASSERT_2(condition, message) ((void)0)
#else
// NOLINTBEGIN(bugprone-macro-parentheses): the message may be a chain of <<
#define WB_DETAIL_ASSERT_2(condition, message)                                                     \
  ((condition) ? (void)0                                                                           \
               : (std::cerr << __FILE__ ":" << __LINE__ << ": failed: " #condition ": " << message \
                            << '\n',                                                               \
                  exit(1)))
// NOLINTEND(bugprone-macro-parentheses)
#endif

#endif
