// A real signal's transform is symmetric, so cuFFT stores only the first half of each line of it.

#include <unsupported/Eigen/FFT>

#include "vgpu/libraries/operations.h"

namespace warpgrade::vgpu::libraries {
namespace {

/// Lines of `width`, one after another.
struct Signal {
  int64_t width;
  std::vector<Complex> values;
};

/// Along the axis that has `length` elements, `step` apart.
void transform_axis(std::vector<Complex>& values, int64_t length, int64_t step, bool is_inverse) {
  if (length == 1) return;
  Eigen::FFT<double> fft({}, Eigen::FFT<double>::Unscaled);
  std::vector<Complex> line(length);
  std::vector<Complex> result(length);
  for (size_t slab = 0; slab < values.size(); slab += length * step) {
    for (int64_t first = 0; first < step; ++first) {
      for (int64_t i = 0; i < length; ++i) line[i] = values[slab + first + i * step];
      is_inverse ? fft.inv(result.data(), line.data(), length)
                 : fft.fwd(result.data(), line.data(), length);
      for (int64_t i = 0; i < length; ++i) values[slab + first + i * step] = result[i];
    }
  }
}

Signal with_whole_lines(const Signal& half, int64_t width) {
  Signal whole{width, {}};
  for (size_t start = 0; start < half.values.size(); start += half.width) {
    for (int64_t i = 0; i < width; ++i) {
      whole.values.push_back(i < half.width ? half.values[start + i]
                                            : std::conj(half.values[start + width - i]));
    }
  }
  return whole;
}

/// The lines of one slab, as a matrix's columns.
View slab_of(View line, const TransformShape& shape, const std::array<int64_t, 2>& steps,
             int64_t slab) {
  line.address += static_cast<uint64_t>(slab) * steps[0] * bytes_of(line.type);
  line.columns = shape.size[1];
  line.column_step = steps[1];
  return line;
}

}  // namespace

void transform(const Request& request, Operands& operands, int64_t item) {
  const TransformShape& shape = request.transform;
  const auto [slabs, lines, width] = shape.size;
  const bool is_inverse = shape.is_inverse != 0;
  const bool ends_real = !is_complex(request.d.type);
  Operands::require(slabs > 0 && lines > 0 && width > 0 &&
                    request.a.rows == (ends_real ? width / 2 + 1 : width) &&
                    request.d.rows <= width);
  Signal signal{request.a.rows, {}};
  for (int64_t slab = 0; slab < slabs; ++slab) {
    const Dense part = operands.load(slab_of(request.a, shape, shape.input_steps, slab), item);
    for (size_t i = 0; i < part.real.size(); ++i)
      signal.values.push_back(part.at(static_cast<int64_t>(i)));
  }
  transform_axis(signal.values, slabs, lines * signal.width, is_inverse);
  transform_axis(signal.values, lines, signal.width, is_inverse);
  if (ends_real) signal = with_whole_lines(signal, width);
  transform_axis(signal.values, width, 1, is_inverse);
  for (int64_t slab = 0; slab < slabs; ++slab) {
    Dense part(request.d.rows, lines, !ends_real);
    for (int64_t line = 0; line < lines; ++line) {
      for (int64_t i = 0; i < part.rows; ++i)
        part.set(i, line, signal.values[(slab * lines + line) * width + i]);
    }
    operands.store(slab_of(request.d, shape, shape.output_steps, slab), part, item);
  }
}

}  // namespace warpgrade::vgpu::libraries
