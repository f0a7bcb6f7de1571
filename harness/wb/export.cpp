#include "wb/support.h"

namespace warpgrade::wb {
namespace {

formats::ElementType element_type_for(wbType_t type) {
  switch (type) {
    case wbType_ascii:
    case wbType_bit8:
      return formats::ElementType::int8;
    case wbType_ubit8:
      return formats::ElementType::uint8;
    case wbType_integer:
      return formats::ElementType::int32;
    case wbType_float:
      return formats::ElementType::float32;
    case wbType_double:
      return formats::ElementType::float64;
    default:
      stop_program("wbExport: the element type is unknown");
  }
}

std::optional<formats::Format> format_for(wbExportKind_t kind) {
  switch (kind) {
    case wbExportKind_raw:
      return formats::Format::raw;
    case wbExportKind_csv:
      return formats::Format::csv;
    case wbExportKind_tsv:
      return formats::Format::tsv;
    case wbExportKind_ppm:
      return formats::Format::image;
    case wbExportKind_text:
      return formats::Format::text;
    default:
      return std::nullopt;
  }
}

std::vector<long long> table_sizes(int rows, int columns) {
  if (columns == 1) return {rows};
  return {rows, columns};
}

/// Integers reach `most`; floating-point values stay below it.
formats::Array random_values(formats::ElementType type, const std::vector<long long>& sizes,
                             double least, double most) {
  if (*std::min_element(sizes.begin(), sizes.end()) < 0)
    stop_program("wbDataset_generate: a size is negative");
  formats::Array array(type, formats::Shape(sizes.begin(), sizes.end()));
  with_type(type, [&]<class T>(T) {
    for (T& value : array.values<T>()) {
      const double share = std::rand() / (RAND_MAX + 1.0);
      value = static_cast<T>(std::is_integral_v<T> ? std::floor(least + share * (most - least + 1))
                                                   : least + share * (most - least));
    }
  });
  return array;
}

formats::Array random_table(const auto& table) {
  return random_values(element_type_for(table.type), table_sizes(table.rows, table.cols),
                       table.minVal, table.maxVal);
}

}  // namespace
}  // namespace warpgrade::wb

using namespace warpgrade;

void wb_detail::export_values(const char* file, Values values, int rows, int columns) {
  const formats::ElementType type = wb::type_of(values).value_or(formats::ElementType::float32);
  wb::save_array(file,
                 wb::copy_values("wbExport", values.data, type, wb::table_sizes(rows, columns)));
}

void wbExport(const char* file, wbExportKind_t kind, const void* data, int rows, int columns,
              wbType_t type) {
  wb::save_array(
      file,
      wb::copy_values("wbExport", data, wb::element_type_for(type), wb::table_sizes(rows, columns)),
      wb::format_for(kind));
}

void wbExport_text(const char* file, const void* data, int length) {
  wbExport(file, wbExportKind_text, data, length, 1, wbType_ascii);
}

void wbPPM_export(const char* file, const wbImage_t& image) {
  wb::save_array(file, wb::copy_image("wbExport", image), formats::Format::image);
}

void wbExport(const char* file, const wbImage_t& image) { wbPPM_export(file, image); }

void wbDataset_generate(const char* file, wbExportKind_t kind, wbGenerateParams_t parameters) {
  formats::Array values;
  if (kind == wbExportKind_ppm) {
    const wbPPM_GenerateParams_t& ppm = parameters.ppm;
    const double scale = ppm.maxVal > 1 ? 255 : 1;  // generators give either range
    values = wb::random_values(formats::ElementType::float32, {ppm.height, ppm.width, ppm.channels},
                               ppm.minVal / scale, ppm.maxVal / scale);
  } else if (kind == wbExportKind_text) {
    values = wb::random_values(formats::ElementType::uint8, {parameters.text.length}, ' ', '~');
  } else {
    values = kind == wbExportKind_raw ? wb::random_table(parameters.raw)
                                      : wb::random_table(parameters.csv);
  }
  wb::save_array(file, values, wb::format_for(kind));
}
