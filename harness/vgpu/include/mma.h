// WMMA: a warp multiplies small matrices on the tensor cores.
//
// Fragments are laid out for PTX's mma, which multiplies 16 rows by 8 columns. A larger product is
// several of those; one with fewer rows than columns is worked out transposed, with B on the left.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#ifdef __CUDA__
namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace __wg {

template <class T>
struct stored {
  typedef T type;
};
template <>
struct stored<precision::tf32> {
  typedef float type;
};

__WG_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }

/// Shows the virtual GPU's checks a load's or a store's arguments. `line` elements lie side by
/// side.
template <class T>
__WG_DEVICE void begin_access(const T* tile, unsigned stride, int line, layout_t layout) {
  __syncwarp();
  asm volatile("matrix %0, %1, %2, %3, %4;" ::"l"(tile), "r"(stride), "r"((int)sizeof(T)),
               "r"(line), "r"((int)layout));
}

/// Neighbouring elements that move in one access, which must be aligned as on a GPU.
template <int Count, class T>
struct alignas(Count * sizeof(T)) run {
  T of[Count];
};

template <class Use, int M, int N, int K, class T>
struct shape {
  static constexpr bool is_a = std::is_same<Use, matrix_a>::value;
  static constexpr bool is_sum = std::is_same<Use, accumulator>::value;
  static constexpr bool transposed = M == 8 && N == 32;
  static constexpr int lines = is_a ? M : N;
  static constexpr int elements = is_sum ? M * N / 32 : lines * K / 32;
  /// How many elements share a register, and so lie side by side along K.
  static constexpr int packed = sizeof(T) >= 4 ? 1 : 4 / sizeof(T);
};

/// The instruction, for `a` of 16 rows and `b` of 8 columns.
template <class T, class Sum>
struct product;

#define __WG_PRODUCT(T, Sum, text, outputs, ...)                                       \
  template <>                                                                          \
  struct product<T, Sum> {                                                             \
    __WG_DEVICE void add(Sum* sums, const unsigned* a, const unsigned* b) {            \
      asm volatile("mma.sync.aligned." text : __WG_SUMS(outputs, sums) : __VA_ARGS__); \
    }                                                                                  \
  };
#define __WG_SUMS(kind, c) "+" kind(c[0]), "+" kind(c[1]), "+" kind(c[2]), "+" kind(c[3])
#define __WG_SIX "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1])
#define __WG_OF_SIX " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
#define __WG_THREE "r"(a[0]), "r"(a[1]), "r"(b[0])
#define __WG_OF_THREE " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
// clang-format off
__WG_PRODUCT(__half, float, "m16n8k16.row.col.f32.f16.f16.f32" __WG_OF_SIX, "f", __WG_SIX)
__WG_PRODUCT(__nv_bfloat16, float, "m16n8k16.row.col.f32.bf16.bf16.f32" __WG_OF_SIX, "f", __WG_SIX)
__WG_PRODUCT(precision::tf32, float, "m16n8k8.row.col.f32.tf32.tf32.f32" __WG_OF_SIX, "f", __WG_SIX)
__WG_PRODUCT(signed char, int, "m16n8k16.row.col.s32.s8.s8.s32" __WG_OF_THREE, "r", __WG_THREE)
__WG_PRODUCT(unsigned char, int, "m16n8k16.row.col.s32.u8.u8.s32" __WG_OF_THREE, "r", __WG_THREE)
// clang-format on

template <>
struct product<__half, __half> {
  __WG_DEVICE void add(__half* sums, const unsigned* a, const unsigned* b) {
    unsigned c[2];
    __builtin_memcpy(c, sums, sizeof c);
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, "
        "{%0, %1};"
        : "+r"(c[0]), "+r"(c[1])
        : __WG_SIX);
    __builtin_memcpy(sums, c, sizeof c);
  }
};
#undef __WG_OF_THREE
#undef __WG_THREE
#undef __WG_OF_SIX
#undef __WG_SIX
#undef __WG_SUMS
#undef __WG_PRODUCT

/// Sums hold tiles of 16 by 8 in turn. One side has a single tile, so either index counts them.
template <class T, class Sum, class Left, class Right>
__WG_DEVICE void add_products(Sum* sums, const Left& left, const Right& right) {
  constexpr int depth = sizeof left.x / 4 / (Left::__shape::lines / 8);
  unsigned a[sizeof left.x / 4], b[sizeof right.x / 4];
  __builtin_memcpy(a, left.x, sizeof a);
  __builtin_memcpy(b, right.x, sizeof b);
#pragma unroll
  for (int i = 0; i < Left::__shape::lines / 16; ++i) {
    unsigned tile[2 * depth];
#pragma unroll
    for (int r = 0; r < 2 * depth; ++r) tile[r] = a[(2 * i + r % 2) * depth + r / 2];
#pragma unroll
    for (int j = 0; j < Right::__shape::lines / 8; ++j)
      product<T, Sum>::add(sums + 4 * (i + j), tile, b + j * depth);
  }
}

template <class T, class Sum, class A, class B>
__WG_DEVICE void multiply(std::false_type, Sum* sums, const A& a, const B& b) {
  add_products<T>(sums, a, b);
}
template <class T, class Sum, class A, class B>
__WG_DEVICE void multiply(std::true_type, Sum* sums, const A& a, const B& b) {
  add_products<T>(sums, b, a);
}
template <class T, class A, class B>
__WG_DEVICE void multiply(std::false_type, double* sums, const A& a, const B& b) {
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+d"(sums[0]), "+d"(sums[1])
               : "d"(a.x[0]), "d"(b.x[0]));
}

/// Where a lane's sums `index` and `index + 1` lie: `first` elements in, and `step` apart.
template <int M, int N>
struct sum_pair {
  __WG_DEVICE_MEMBER sum_pair(int index, unsigned stride, layout_t layout) {
    const int tile = index / 4;
    const unsigned row = lane() / 4 + index % 4 / 2 * 8 + (M == N ? 0 : tile * 16);
    const unsigned column = lane() % 4 * 2 + (M == N ? tile * 8 : 0);
    const bool along_rows = (layout == mem_row_major) != (M < N);
    first = along_rows ? row * stride + column : column * stride + row;
    step = along_rows ? 1 : stride;
  }

  unsigned first, step;
};

}  // namespace __wg

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  typedef T element_type;
  typedef typename __wg::stored<T>::type storage_element_type;
  typedef __wg::shape<Use, M, N, K, storage_element_type> __shape;
  static_assert((K == (std::is_same<T, precision::tf32>::value ? 8 : 16) && M * N == 256 &&
                 M >= 8 && N >= 8) ||
                    (M == 16 && N == 16 && K == 8 && __shape::is_sum) ||
                    (M == 8 && N == 8 && K == 4 && std::is_same<T, double>::value),
                "the tensor cores have no fragment of this shape and type");
  enum { num_elements = __shape::elements, num_storage_elements = num_elements };

  storage_element_type x[num_elements];
};

__WG_DEVICE float __float_to_tf32(float value) {
  const unsigned bits = __float_as_uint(value);
  return __uint_as_float(((bits & 0x7f800000) == 0x7f800000 ? bits : bits + 0x1000) & 0xffffe000);
}

template <class Use, int M, int N, int K, class T, class Layout>
__WG_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout>& into,
                               const typename __wg::stored<T>::type& value) {
#pragma unroll
  for (int i = 0; i < into.num_elements; ++i) into.x[i] = value;
}

/// A factor holds its rows of A, or columns of B, in sets of eight, each with the whole of K.
template <class Use, int M, int N, int K, class T, class Layout>
__WG_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& into,
                                  const typename __wg::stored<T>::type* from, unsigned stride) {
  typedef typename __wg::stored<T>::type Element;
  typedef __wg::shape<Use, M, N, K, Element> Shape;
  typedef __wg::run<Shape::packed, Element> Run;
  static_assert(!Shape::is_sum, "loading an accumulator takes mem_row_major or mem_col_major too");
  constexpr bool along_k = Shape::is_a == std::is_same<Layout, row_major>::value;
  __wg::begin_access(from, stride, along_k ? K : Shape::lines, mem_row_major);
#pragma unroll
  for (int i = 0; i < Shape::elements; i += Shape::packed) {
    const unsigned line = __wg::lane() / 4 + i / (K / 4) * 8;
    const unsigned k = i % (K / 4) * 4 + __wg::lane() % 4 * Shape::packed;
    if (along_k) {
      const Run run = *(const Run*)(from + line * stride + k);
      __builtin_memcpy(&into.x[i], &run, sizeof run);
    } else {
#pragma unroll
      for (int j = 0; j < Shape::packed; ++j) into.x[i + j] = from[(k + j) * stride + line];
    }
  }
  __syncwarp();
}

template <int M, int N, int K, class T>
__WG_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T>& into,
                                  const typename __wg::stored<T>::type* from, unsigned stride,
                                  layout_t layout) {
  __wg::begin_access(from, stride, layout == mem_row_major ? N : M, layout);
#pragma unroll
  for (int i = 0; i < into.num_elements; i += 2) {
    const __wg::sum_pair<M, N> at(i, stride, layout);
    into.x[i] = from[at.first];
    into.x[i + 1] = from[at.first + at.step];
  }
  __syncwarp();
}

template <int M, int N, int K, class T>
__WG_DEVICE void store_matrix_sync(typename __wg::stored<T>::type* to,
                                   const fragment<accumulator, M, N, K, T>& from, unsigned stride,
                                   layout_t layout) {
  __wg::begin_access(to, stride, layout == mem_row_major ? N : M, layout);
#pragma unroll
  for (int i = 0; i < from.num_elements; i += 2) {
    const __wg::sum_pair<M, N> at(i, stride, layout);
    if ((layout == mem_row_major) != (M < N)) {
      *(__wg::run<2, T>*)(to + at.first) = {{from.x[i], from.x[i + 1]}};
    } else {
      to[at.first] = from.x[i];
      to[at.first + at.step] = from.x[i + 1];
    }
  }
  __syncwarp();
}

/// d = a * b + c. Saturation is an instruction that the engine lacks, and names if it is reached.
template <int M, int N, int K, class T, class LayoutA, class LayoutB, class D, class C>
__WG_DEVICE void mma_sync(fragment<accumulator, M, N, K, D>& d,
                          const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                          const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                          const fragment<accumulator, M, N, K, C>& c, bool saturate = false) {
  if (saturate) asm volatile("wmma.mma.satfinite;");
#pragma unroll
  for (int i = 0; i < d.num_elements; ++i) d.x[i] = c.x[i];
  __wg::multiply<T>(std::integral_constant<bool, (M < N)>(), d.x, a, b);
}

}  // namespace wmma
}  // namespace nvcuda
#endif
