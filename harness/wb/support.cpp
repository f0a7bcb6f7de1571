#include "wb/support.h"

#include <atomic>

#include "wb/invocation.h"

namespace warpgrade::wb {
namespace {

std::atomic<bool> has_failed = false;
std::atomic<bool> answer_is_due = false;

void correct_exit_status(int status, void*) {
  if (status != 0 || (!has_failed && !answer_is_due)) return;
  if (answer_is_due) std::puts("The solution is NOT correct\nThe program never called wbSolution.");
  // glibc lets a handler call exit again, and still runs the remaining handlers.
  std::exit(EXIT_FAILURE);
}

void watch_exit() {
  [[maybe_unused]] static const int once = ::on_exit(correct_exit_status, nullptr);
}

}  // namespace

std::optional<formats::ElementType> graded_answer_type() {
  const char* name = std::getenv(kAnswerTypeVariable);
  return name == nullptr ? std::nullopt : formats::element_type_named(name);
}

void stop_program(const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(EXIT_FAILURE);
}

void fail_at_exit() {
  has_failed = true;
  watch_exit();
}

void expect_answer() {
  answer_is_due = true;
  watch_exit();
}

void note_answer() { answer_is_due = false; }

void save_array(const char* file, const formats::Array& array,
                std::optional<formats::Format> format) {
  if (file == nullptr) stop_program("wbExport: no file was named");
  try {
    formats::write_array(file, array, format);
  } catch (const formats::DataError& error) {
    stop_program(error.what());
  }
}

formats::Array copy_values(const char* function, const void* data, formats::ElementType type,
                           const std::vector<long long>& sizes) {
  double cells = 1;
  for (const long long size : sizes) {
    cells *= static_cast<double>(size);
    if (size < 0 || cells > formats::kMaxCells) {
      stop_program(wbString(function, ": ", size, " is not a possible size"));
    }
  }
  if (data == nullptr && cells > 0) stop_program(wbString(function, ": the data pointer is null"));
  const std::string_view bytes(static_cast<const char*>(data),
                               static_cast<size_t>(cells) * size_of(type));
  try {
    return {type, formats::Shape(sizes.begin(), sizes.end()), bytes};
  } catch (const std::bad_alloc&) {
    stop_program(wbString(function, ": there is no memory for ", bytes.size(), " bytes"));
  }
}

formats::Array copy_image(const char* function, const wbImage_t& image) {
  return copy_values(function, image->data, formats::ElementType::float32,
                     {image->height, image->width, image->channels});
}

std::optional<formats::ElementType> type_of(const wb_detail::Values& values) {
  if (values.kind == 0) return std::nullopt;
  const char* family = values.kind == 'f' ? "float" : values.kind == 'i' ? "int" : "uint";
  return formats::element_type_named(family + std::to_string(8 * values.size));
}

}  // namespace warpgrade::wb
