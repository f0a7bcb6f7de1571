#pragma once

// Students write for nvcc and Visual Studio, which accept more than the standard does. These mends
// turn such code into what clang and nvcc on Linux both take, with the same meaning and with every
// token on its old line.

#include <optional>
#include <string>
#include <string_view>

#include "source/tokens.h"

namespace warpgrade::source {

/// Decoded text with LF line ends, and no DOS end-of-file mark or notebook's `%%` line.
std::string plain_source(std::string_view bytes);

/// With the quotes, dashes and other marks of a word processor as the ones that were typed.
std::string with_plain_punctuation(std::string text);

/// The mends that cannot harm a valid program: `<< <`, `void main`, `unsigned int(x)`, a
/// hand-defined __CUDACC__, a stray `#pragma unroll`, and idle words beside `__shared__`.
void mend_dialect(const Tokens& tokens, Edits& edits);

/// Ends the scope of variables before a label that a `goto` reaches past them, as Visual Studio's
/// CUDA template invites. Destructors then run earlier, so it is only for code that was refused.
void mend_jumps(const Tokens& tokens, Edits& edits);

/// Where clang has refused the token at `at`: mends it if it is of a kind that nvcc accepts. The
/// result may need compat/cpu/warpgrade_mends.h.
void mend_refused(const Tokens& tokens, size_t at, bool on_device, Edits& edits);

/// The part of that which concerns pointers and arrays.
void mend_refused_types(const Tokens& tokens, size_t at, bool on_device, Edits& edits);

/// The linker knows host code's `blockDim` on line 7 as `__wg_on_host<7>::blockDim`.
inline constexpr std::string_view kBuiltinsOnHost = "__wg_on_host";

/// The part that concerns `threadIdx` and its like.
void mend_refused_builtins(const Tokens& tokens, size_t at, bool on_device, Edits& edits);

/// Every `#pragma unroll` and `nounroll`, also as `_Pragma`. In a macro, there is no telling
/// whether a loop follows.
void remove_unrolling(const Tokens& tokens, Edits& edits);

/// Suits a program that was written for a patched or home-made wb.h to ours.
void mend_wb_calls(const Tokens& tokens, Edits& edits);

/// For a compiler that knows no CUDA: turns each launch into a call.
void remove_launches(const Tokens& tokens, Edits& edits);

/// For nvcc: turns `__shfl` and the like into the stand-ins of compat/gpu/removed_from_cuda.h.
void rename_maskless_warp_calls(const Tokens& tokens, Edits& edits);

/// The first libwb said `using namespace std`. Names may then clash, so this is only for code that
/// was refused.
void open_std_after_wb(const Tokens& tokens, Edits& edits);

/// Lets an OpenCL program that asks for a GPU take whichever device the driver has.
void accept_any_opencl_device(const Tokens& tokens, Edits& edits);

/// The index of the name in the definition of `main`.
std::optional<size_t> find_main(const Tokens& tokens);

}  // namespace warpgrade::source
