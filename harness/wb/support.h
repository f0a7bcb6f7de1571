#pragma once

// What the parts of the wb library share.

#include <optional>
#include <string>

#include "formats/data_file.h"
#include "wb.h"

namespace warpgrade::wb {

/// The answer's element type as the lab named it. Empty unless the program is being graded.
std::optional<formats::ElementType> graded_answer_type();
inline bool is_graded() { return graded_answer_type().has_value(); }

/// Prints the message and exits with 1.
[[noreturn]] void stop_program(const std::string& message);

/// Makes the program exit with 1 where it would have exited with 0.
void fail_at_exit();

/// Between these two calls, a program that ends has failed: it was given an answer to match.
void expect_answer();
void note_answer();

/// Stops the program if the file cannot be written.
void save_array(const char* file, const formats::Array& array,
                std::optional<formats::Format> format = {});

/// Copies the program's values. Stops it if the sizes are negative or the pointer is null.
formats::Array copy_values(const char* function, const void* data, formats::ElementType type,
                           const std::vector<long long>& sizes);
formats::Array copy_image(const char* function, const wbImage_t& image);

std::optional<formats::ElementType> type_of(const wb_detail::Values& values);

}  // namespace warpgrade::wb
