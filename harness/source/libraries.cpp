#include "source/libraries.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "base/installation.h"
#include "base/text.h"
#include "source/file.h"
#include "source/tokens.h"

namespace warpgrade::source {
namespace {

constexpr auto kLibraries = std::to_array<Library>({
    {"Thrust", "thrust/", "thrust THRUST_", ""},
    {"CUB", "cub/", "cub CUB_", ""},
    {"cuBLAS", "cublas", "cublas CUBLAS_", "cublas cublasLt"},
    {"cuRAND", "curand", "curand CURAND_", "curand"},
    {"cuFFT", "cufft", "cufft CUFFT_", "cufft"},
    {"cuSPARSE", "cusparse", "cusparse CUSPARSE_", "cusparse"},
    {"cuSOLVER", "cusolver", "cusolver CUSOLVER_", "cusolver cublas"},
    {"cuDNN", "cudnn", "cudnn CUDNN_", "cudnn"},
    {"NCCL", "nccl", "nccl", "nccl"},
    {"NVRTC", "nvrtc", "nvrtc", "nvrtc cuda"},
    {"NVML", "nvml.h", "nvml", "nvidia-ml"},
    {"NVTX", "nvtx3/ nvToolsExt", "nvtx", ""},
    {"NPP", "npp.h nppi npps", "npp Npp", ""},
    {"libcu++", "cuda/ nv/", "", ""},
    {"tensor cores", "mma.h", "nvcuda wmma", ""},
    {"the CUDA Toolkit", "cooperative_groups cuComplex.h cuda_bf16 cuda_fp16", "", ""},
    {"the helpers of NVIDIA's samples",
     "helper_cuda helper_functions helper_math helper_timer helper_string helper_image helper_gl "
     "helper_cusolver helper_multiprocess nvrtc_helper rendercheck_gl cutil",
     "", "", false},
    {"OpenCL", "CL/ OpenCL/", "cl", "OpenCL", false},
    {"OpenGL", "GL/ GLFW/ cuda_gl_interop.h", "gl glu glut glew glfw GL GLU GLUT GLEW GLX PFNGL",
     "", false},
    {"OpenCV", "opencv", "", "", false},
    {"OpenACC", "openacc.h", "acc", "", false},
    {"MPI", "mpi.h", "MPI", "", false},
    {"PyTorch", "torch/ ATen/ c10/", "", "", false},
    {"GLM", "glm/", "", "", false},
    {"Boost", "boost/", "", "", false},
    {"Eigen", "Eigen/ eigen3/", "", "", false},
    {"C++ AMP", "amp.h amp_", "", "", false},
    {"HIP", "hip/", "", "", false},
});

bool starts_with_any(std::string_view text, std::string_view prefixes) {
  return std::ranges::any_of(split_words(prefixes),
                             [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool is_listed(std::string_view word, std::string_view list) {
  const std::vector<std::string_view> words = split_words(list);
  return std::ranges::find(words, word) != words.end();
}

/// "wb" or "gputk" if the file's stem is that of a part of the library.
std::string_view wb_library_of(std::string_view path) {
  constexpr std::string_view kParts =
      "arg assert cast comparator cuda dataset directory exit export file image import init "
      "logger malloc math md5 memory memorymanager mpi path ppm solution sort sparse string "
      "thrust timer types utils";
  const std::string name = to_lower(file_name_of(path));
  std::string_view stem = std::string_view(name).substr(0, name.rfind('.'));
  if (stem.ends_with("_test")) stem.remove_suffix(std::string_view("_test").size());
  for (const std::string_view prefix : {"wb", "gputk"}) {
    if (stem == prefix ||
        (stem.starts_with(prefix) && is_listed(stem.substr(prefix.size()), kParts))) {
      return prefix;
    }
  }
  return {};
}

}  // namespace

const Library* library_of_header(std::string_view header) {
  const auto* found = std::ranges::find_if(
      kLibraries, [&](const Library& library) { return starts_with_any(header, library.headers); });
  return found == kLibraries.end() ? nullptr : found;
}

const Library* library_of_word(std::string_view word) {
  // A whole word is a namespace; otherwise the prefix ends where a capital or '_' begins a name.
  const auto declares = [&](std::string_view prefix) {
    if (!word.starts_with(prefix)) return false;
    const char next = word.size() > prefix.size() ? word[prefix.size()] : '_';
    return next < 'a' || next > 'z';
  };
  const auto* found = std::ranges::find_if(kLibraries, [&](const Library& library) {
    return std::ranges::any_of(split_words(library.words), declares);
  });
  return found == kLibraries.end() ? nullptr : found;
}

std::string_view missing_cuda_feature(std::string_view name) {
  static const std::string list = read_file(share_dir() / "cuda/unsupported-names.txt");
  const std::string subject(name);
  std::string_view feature;
  for (const std::string_view line : split_lines(list)) {
    if (line.starts_with('[')) {
      feature = line.substr(1, line.find(']') - 1);
    } else if (!line.starts_with('#')) {
      for (const std::string_view pattern : split_words(line)) {
        if (::fnmatch(std::string(pattern).c_str(), subject.c_str(), 0) == 0) return feature;
      }
    }
  }
  return {};
}

bool is_microsoft_name(std::string_view word) {
  return is_listed(word,
                   "__int8 __int16 __int32 __int64 __forceinline __cdecl __stdcall errno_t __min "
                   "__max _countof scanf_s fscanf_s sscanf_s printf_s fprintf_s sprintf_s "
                   "_snprintf fopen_s strcpy_s strcat_s memcpy_s strtok_s _strdup _stricmp "
                   "_aligned_malloc _aligned_free _isnan _finite _tmain _TCHAR");
}

bool is_known_header(std::string_view header) {
  constexpr std::string_view kStandard =
      "assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h locale.h malloc.h math.h "
      "memory.h pthread.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h "
      "strings.h time.h unistd.h wchar.h sys/stat.h sys/time.h sys/types.h bits/stdc++.h "
      "algorithm array cassert cfloat chrono climits cmath cstdint cstdio cstdlib cstring ctime "
      "fstream iomanip iostream map numeric random sstream string vector";
  if (is_listed(header, kStandard)) return true;
  if (header.starts_with('/') || contains(header, "..")) return false;
  std::error_code ignored;
  return std::ranges::any_of(std::array{"cuda", "cccl", "compat/windows"}, [&](const char* folder) {
    return fs::is_regular_file(share_dir() / folder / header, ignored);
  });
}

bool may_configure_headers(std::string_view macro) {
  if (is_one_of(macro, {"_CRT_SECURE_NO_WARNINGS", "_CRT_SECURE_NO_DEPRECATE", "_USE_MATH_DEFINES",
                        "__CUDACC__", "__CUDACC_RTC__"})) {
    return false;
  }
  return starts_with_any(macro, "_ WB_ GPUTK_ CUDA_API_ THRUST_ CUB_ CCCL_") || macro == "NDEBUG";
}

std::string_view wb_header_for(std::string_view path) {
  const std::string name = to_lower(path);
  if (!name.ends_with(".h") && !name.ends_with(".hpp")) return {};
  const std::string_view library = wb_library_of(path);
  if (library.empty()) return {};
  return library == "wb" ? "wb.h" : "gputk.h";
}

std::string opengl_header_for(std::string_view path) {
  const std::string lower = to_lower(path);
  const std::string name(file_name_of(lower));
  const std::string folder = fs::path(lower).parent_path().filename();
  const bool is_opengl =
      is_listed(name, "glut.h freeglut.h freeglut_std.h freeglut_ext.h glew.h") ||
      (is_listed(name, "gl.h glu.h glext.h glx.h") && is_listed(folder, "gl opengl"));
  return is_opengl ? "GL/" + name : "";
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_source_name(std::string_view name) {
  const std::string extension = to_lower(fs::path(name).extension().string());
  return is_one_of(extension, {".cu", ".c", ".cpp", ".cc", ".cxx", ".c++"});
}

bool is_wb_library_file(const SourceFile& file) {
  if (!wb_header_for(file.name).empty()) return true;
  const std::string path = "/" + to_lower(file.name);
  const bool in_library = contains(path, "/libwb/") || contains(path, "/libgputk/");
  if (in_library && contains(path, "/vendor/")) return true;
  // A program may be called wbImage.cpp, but none of the library's files has a kernel or a main.
  const bool is_program = contains(file.bytes, "__global__") || contains(file.bytes, " main(");
  return !path.ends_with(".cu") && !is_program && !wb_library_of(path).empty();
}

}  // namespace warpgrade::source
