#include "lab/measures.h"

#include <algorithm>

#include "lab/spelling.h"

namespace warpgrade::lab {
namespace {

constexpr auto kSizeFields = std::to_array<CountField<model::DataSizes>>({
    {"inputs", &model::DataSizes::inputs},
    {"input_bytes", &model::DataSizes::input_bytes},
    {"outputs", &model::DataSizes::outputs},
    {"output_bytes", &model::DataSizes::output_bytes},
});

constexpr auto kLaunchFields = std::to_array<CountField<KernelProfile>>({
    {"launches", &KernelProfile::launches},
    {"blocks", &KernelProfile::blocks},
    {"warps", &KernelProfile::warps},
    {"threads", &KernelProfile::threads},
    {"instructions", &KernelProfile::instructions},
});

template <class Fields, class Struct>
void add_fields(Values& values, const Fields& fields, const Struct& counts) {
  for (const auto& field : fields) {
    values[std::string(field.name)] = static_cast<double>(counts.*field.member);
  }
}

}  // namespace

Values parameter_values(const Case& test) {
  Values values;
  for (const auto& [name, text] : test.params) {
    if (const std::optional<double> number = to_number(text)) values[name] = *number;
  }
  return values;
}

bool is_launch_figure(std::string_view name) {
  const auto named = [&](const auto& field) { return field.name == name; };
  return name == "shared_bytes" || std::ranges::any_of(kLaunchFields, named) ||
         std::ranges::any_of(kCounterFields, named);
}

Values run_values(const Case& test, const model::DataSizes& sizes, const Profile& profile) {
  KernelProfile total;
  for (const KernelProfile& kernel : profile.kernels) {
    for (const auto& field : kLaunchFields) total.*field.member += kernel.*field.member;
    total.counters += kernel.counters;
    total.shared_bytes = std::max(total.shared_bytes, kernel.shared_bytes);
  }
  Values values = parameter_values(test);
  add_fields(values, kSizeFields, sizes);
  add_fields(values, kTransferFields, profile.transfers);
  add_fields(values, kLaunchFields, total);
  add_fields(values, kCounterFields, total.counters);
  values["shared_bytes"] = static_cast<double>(total.shared_bytes);
  return values;
}

}  // namespace warpgrade::lab
