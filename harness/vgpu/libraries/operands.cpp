#include "vgpu/libraries/operands.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "vgpu/device/check/reporter.h"
#include "vgpu/device/isa/rounding.h"

namespace warpgrade::vgpu::libraries {
namespace {

/// As for kernels: an access this far beyond a buffer faults on a GPU.
constexpr int64_t kSilentOverrun = 2 << 20;
/// No buffer has more elements, and products of two such numbers cannot overflow.
constexpr int64_t kMostElements = int64_t{1} << 31;

template <class T>
T read_as(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void write_as(std::byte* bytes, T value) {
  std::memcpy(bytes, &value, sizeof value);
}

Type narrow_type(Element type) {
  return {type == Element::f16 ? Type::Family::half : Type::Family::bfloat, 2};
}

Complex read_element(const std::byte* bytes, Element type) {
  switch (type) {
    case Element::f32:
      return read_as<float>(bytes);
    case Element::f64:
      return read_as<double>(bytes);
    case Element::c32:
      return {read_as<float>(bytes), read_as<float>(bytes + 4)};
    case Element::c64:
      return {read_as<double>(bytes), read_as<double>(bytes + 8)};
    case Element::s8:
      return read_as<int8_t>(bytes);
    case Element::u8:
      return read_as<uint8_t>(bytes);
    case Element::s32:
      return read_as<int32_t>(bytes);
    case Element::u32:
      return read_as<uint32_t>(bytes);
    case Element::s64:
      return static_cast<double>(read_as<int64_t>(bytes));
    default:
      return float_value(read_as<uint16_t>(bytes), narrow_type(type));
  }
}

void write_element(std::byte* bytes, Element type, Complex value) {
  switch (type) {
    case Element::f32:
      return write_as(bytes, static_cast<float>(value.real()));
    case Element::f64:
      return write_as(bytes, value.real());
    case Element::c32:
      return write_as(bytes, std::complex<float>(value));
    case Element::c64:
      return write_as(bytes, value);
    case Element::f16:
    case Element::bf16:
      return write_as(bytes, narrow_float_bits(value.real(), narrow_type(type)));
    default:
      const double limit = type == Element::s8 ? 128 : 0x1p62;
      const int64_t whole = std::llrint(std::clamp(value.real(), -limit, limit - 1));
      std::memcpy(bytes, &whole, bytes_of(type));
  }
}

std::string role_of(const View& view) {
  return {view.role.begin(), std::ranges::find(view.role, '\0')};
}

/// Calls `visit(row, column, bytes from the first element)` for each element in memory.
template <class Visit>
void for_each_stored(const View& view, Visit visit) {
  const int64_t size = bytes_of(view.type);
  const int64_t skipped = view.rest == Rest::zero_with_unit_diagonal ? 1 : 0;
  for (int64_t column = 0; column < view.columns; ++column) {
    const int64_t end = view.part == Part::upper ? column + 1 - skipped : view.rows;
    for (int64_t row = view.part == Part::lower ? column + skipped : 0; row < end; ++row)
      visit(row, column, (row * view.row_step + column * view.column_step) * size);
  }
}

void fill_in_rest(Dense& dense, const View& view) {
  if (view.part == Part::whole || view.rest == Rest::zero) return;
  for (int64_t i = 0; i < dense.rows; ++i) {
    if (view.rest == Rest::zero_with_unit_diagonal) {
      dense.set(i, i, 1);
      continue;
    }
    if (view.rest == Rest::conjugated) dense.set(i, i, dense.at(i, i).real());
    for (int64_t j = 0; j < i; ++j) {
      const auto [row, column] = view.part == Part::lower ? std::pair(i, j) : std::pair(j, i);
      const Complex value = dense.at(row, column);
      dense.set(column, row, view.rest == Rest::conjugated ? std::conj(value) : value);
    }
  }
}

void require_sense(const View& view) {
  const auto is_modest = [](int64_t n) { return n > -kMostElements && n < kMostElements; };
  Operands::require(bytes_of(view.type) != 0 && view.rows >= 0 && view.columns >= 0 &&
                    is_modest(view.rows) && is_modest(view.columns) && is_modest(view.row_step) &&
                    is_modest(view.column_step) && is_modest(view.batch_step) &&
                    (view.part == Part::whole || view.rows == view.columns));
}

}  // namespace

Finding Operands::finding(Kind kind, const std::string& problem, std::string hint) const {
  return {.kind = kind, .place = place_, .message = call_ + " " + problem, .hint = std::move(hint)};
}

Buffer& Operands::buffer_for(const View& view, uint64_t address, bool writes) {
  Buffer* buffer = memory_.nearest(address);
  const char* verb = writes ? "writes" : "reads";
  if (buffer == nullptr) {
    report(finding(
        Kind::host_pointer_on_device,
        fmt::format("{} {} on the device, but that is {}", verb, role_of(view),
                    address == 0 ? "a null pointer" : "a pointer to the host's memory"),
        "Allocate it with cudaMalloc and copy the data there. That goes for a batch's array of "
        "pointers too, and for scalars in device pointer mode."));
    throw Fault{};
  }
  if (buffer->freed()) {
    Finding late = finding(Kind::use_after_free,
                           fmt::format("{} {} in {}, which has been freed", verb, role_of(view),
                                       mention(buffer->describe())),
                           "Free the buffer only after the last call that uses it.");
    late.related.push_back({buffer->freed_at, "freed here"});
    report(std::move(late));
    throw Fault{};
  }
  if (address % bytes_of(view.type) != 0) {
    report(finding(Kind::misaligned,
                   fmt::format("{} {} at an address that is not a multiple of {}", verb,
                               role_of(view), bytes_of(view.type)),
                   "Count offsets in elements, on a pointer of the element's type."));
    result.status = LaunchStatus::misaligned_address;
    throw Fault{};
  }
  return *buffer;
}

void Operands::report_overrun(const View& view, const Buffer& buffer, bool writes, int64_t low,
                              int64_t end) {
  const std::string shape = view.columns == 1 || view.rows == 1
                                ? fmt::format("{} elements", view.rows * view.columns)
                                : fmt::format("{} by {} elements", view.rows, view.columns);
  Finding overrun = finding(
      Kind::out_of_bounds,
      fmt::format("{} {} of {}, which span bytes {} to {} of {}; it has {} bytes",
                  writes ? "writes" : "reads", shape, role_of(view), low, end - 1,
                  mention(buffer.describe()), buffer.size),
      "Check the sizes, strides and leading dimensions against the allocation, which counts bytes. "
      "cuBLAS stores a matrix column by column.");
  overrun.buffer = buffer.describe();
  report(std::move(overrun));
  require(low > -kSilentOverrun && end < static_cast<int64_t>(buffer.size) + kSilentOverrun);
}

void Operands::note_use(Buffer& buffer, bool writes, int64_t low, int64_t end) {
  auto use = std::ranges::find(result.buffers, &buffer, &BufferUse::buffer);
  if (use == result.buffers.end()) use = result.buffers.insert(use, {&buffer});
  Extent& extent = writes ? use->written : use->read;
  extent.begin = std::min<uint64_t>(extent.begin, std::max<int64_t>(low, 0));
  extent.end = std::max<uint64_t>(extent.end, std::clamp<int64_t>(end, 0, buffer.size));
}

Operands::Start Operands::locate(const View& view, int64_t item, bool writes) {
  const int64_t size = bytes_of(view.type);
  uint64_t address = view.address;
  if (view.home == Home::listed) {
    View pointer{.address = address,
                 .rows = 1,
                 .batch_step = 1,
                 .type = Element::s64,
                 .home = Home::device,
                 .role = view.role};
    address = static_cast<int64_t>(load(pointer, item).real[0]);
  }
  Buffer& buffer = buffer_for(view, address, writes);
  const auto step = static_cast<double>(view.first) +
                    static_cast<double>(view.home == Home::listed ? 0 : item * view.batch_step);
  // In doubles, since a mistaken size may be anything.
  const auto down = static_cast<double>((view.rows - 1) * view.row_step);
  const auto across = static_cast<double>((view.columns - 1) * view.column_step);
  const auto bytes_at = [&](double elements) {
    return static_cast<int64_t>(address - buffer.address) +
           static_cast<int64_t>(std::clamp(step + elements, -0x1p52, 0x1p52)) * size;
  };
  const int64_t low = bytes_at(std::min(down, 0.0) + std::min(across, 0.0));
  const int64_t end = bytes_at(std::max(down, 0.0) + std::max(across, 0.0) + 1);
  if (low < 0 || end > static_cast<int64_t>(buffer.size))
    report_overrun(view, buffer, writes, low, end);
  note_use(buffer, writes, low, end);
  return {buffer, bytes_at(0)};
}

Dense Operands::load(const View& view, int64_t item, bool may_skip) {
  require_sense(view);
  if (view.rows == 0 || view.columns == 0) return {view.rows, view.columns, false};
  const Start start = locate(view, item, false);
  const Buffer& buffer = start.buffer;
  Dense dense(view.rows, view.columns, is_complex(view.type));
  int64_t unset = 0;
  for_each_stored(view, [&](int64_t row, int64_t column, int64_t distance) {
    const int64_t offset = start.offset + distance;
    if (!buffer.holds(buffer.address + offset, bytes_of(view.type))) return;
    unset += (buffer.state[offset] & kByteSet) == 0 ? 1 : 0;
    const Complex value = read_element(buffer.bytes + offset, view.type);
    dense.set(row, column, view.conjugates != 0 ? std::conj(value) : value);
  });
  if (unset >= (may_skip ? view.rows * view.columns : 1)) {
    Finding early = finding(
        Kind::uninitialized_read,
        fmt::format("reads {} from {}, and nothing has set {} of its elements", role_of(view),
                    mention(buffer.describe()), unset),
        "cudaMalloc does not clear memory. Copy in all of the data first. The output is read too "
        "unless beta is 0.");
    early.buffer = buffer.describe();
    report(std::move(early));
  }
  fill_in_rest(dense, view);
  return dense;
}

void Operands::look_ahead(const View& output, int64_t item) {
  constexpr int64_t kSmallResult = 1 << 20;
  require_sense(output);
  if (output.rows * output.columns <= kSmallResult) return;
  require(output.home != Home::reply);
  locate(output, item, true);
}

void Operands::afford(double products, const Request& request, int64_t item) {
  products_left -= products;
  if (products_left >= 0) return;
  for (const View* view : {&request.a, &request.b}) {
    require_sense(*view);
    locate(*view, item, false);
  }
  throw std::length_error("too many products");
}

Complex Operands::load(const Factor& factor) {
  if (factor.stored.home == Home::absent) return {factor.real, factor.imaginary};
  require(factor.stored.rows == 1 && factor.stored.columns == 1);
  return load(factor.stored).at(0);
}

void Operands::store(const View& view, const Dense& values, int64_t item) {
  require_sense(view);
  require(values.rows == view.rows && values.columns == view.columns);
  if (values.real.empty()) return;
  const int64_t size = bytes_of(view.type);
  if (view.home == Home::reply) {
    reply.resize(values.rows * size);
    for (int64_t row = 0; row < values.rows; ++row)
      write_element(reinterpret_cast<std::byte*>(&reply[row * size]), view.type, values.at(row));
    return;
  }
  const Start start = locate(view, item, true);
  const Buffer& buffer = start.buffer;
  require(buffer.kind != BufferKind::constant);
  for_each_stored(view, [&](int64_t row, int64_t column, int64_t distance) {
    const int64_t offset = start.offset + distance;
    if (!buffer.holds(buffer.address + offset, size)) return;
    const Complex value = values.at(row, column);
    const bool is_real = view.rest == Rest::conjugated && row == column;
    write_element(buffer.bytes + offset, view.type, is_real ? value.real() : value);
    std::memset(buffer.state + offset, kByteSet | kByteKernelWritten, size);
    result.figures.counters.global_store_bytes += size;
  });
}

}  // namespace warpgrade::vgpu::libraries
