// The build for a real GPU, with nvcc.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "backend/real_device.h"
#include "backend/recipes.h"
#include "base/error.h"
#include "base/text.h"
#include "compile/cccl.h"
#include "compile/staged_build.h"
#include "source/libraries.h"

namespace warpgrade::backend {
namespace {

using compile::Arguments;
using compile::Language;
using compile::Progress;
using compile::Sources;
using compile::StagedBuild;
using compile::Unit;
using compile::operator+;
using compile::operator+=;

bool mentions_removed_property(const Sources& sources) {
  return std::ranges::any_of(
      std::array{"clockRate", "memoryClockRate", "deviceOverlap", "kernelExecTimeoutEnabled",
                 "computeMode", "maxTexture1DLinear", "singleToDoublePrecisionPerfRatio",
                 "cooperativeMultiDeviceLaunch"},
      [&](const char* member) { return sources.mentions(member); });
}

class GpuBuild {
 public:
  GpuBuild(const StagedBuild& staged, const Arguments& architectures)
      : staged_(staged),
        sources_(staged.sources()),
        nvcc_(Arguments{compile::find_nvcc()->path, "-ccbin",
                        compile::host_compiler_for_nvcc().path, "-allow-unsupported-compiler",
                        "-Wno-deprecated-gpu-targets"} +
              architectures),
        relocatable_(std::ranges::count(staged.units(), Language::cuda, &Unit::language) > 1) {
    if (sources_.headers().contains("omp.h")) nvcc_ += {"-Xcompiler", "-fopenmp"};
  }

  Progress run() {
    Progress progress = compile_all();
    // Only a kernel that launches another needs this within one file.
    const bool needs_relocation = source::contains(progress.log, "separate compilation mode");
    // g++ lets a function without its return run on into the next, but only when it optimises,
    // which nvcc by default does not ask of it.
    const bool lacks_return =
        !progress.failed && source::contains(progress.log, "missing return statement");
    if (needs_relocation || lacks_return) {
      relocatable_ = relocatable_ || needs_relocation;
      optimise_host_ = !lacks_return;
      progress = compile_all();
    }
    staged_.link(progress, nvcc_ + Arguments{relocatable_ ? "-rdc=true" : "--no-device-link"},
                 cuda_gate_flags() + libraries() + staged_.library_flags());
    return progress;
  }

 private:
  Progress compile_all() const {
    Progress progress;
    for (const Unit& unit : staged_.units()) {
      staged_.run(
          progress,
          nvcc_ + flags_for(unit.language) +
              Arguments{"-c", staged_.source_of(unit), "-o", staged_.scratch_file(unit, "o")},
          compile::folders_of(*compile::find_nvcc()));
    }
    return progress;
  }

  Arguments flags_for(Language language) const {
    Arguments host = compile::lenient_flags(language) +
                     Arguments{"-w", "-g1", "-fno-strict-aliasing", "-fno-diagnostics-show-caret"};
    constexpr int kFirstGccThatTraps = 13;
    if (!optimise_host_ && compile::host_compiler_for_nvcc().major >= kFirstGccThatTraps) {
      host.emplace_back("-fno-unreachable-traps");
    }
    Arguments flags = staged_.header_flags() + staged_.request_flags();
    flags +=
        {optimise_host_ ? "-O2" : "-O0", "-Xcompiler", fmt::format("{}", fmt::join(host, ","))};
    if (language == Language::c) return flags + Arguments{"-x", "c"};
    flags += {"-std=" + sources_.standard(staged_.workarounds())};
    if (language == Language::cuda || sources_.headers().contains("cuda_runtime.h")) {
      flags += {"-include", compile::header_folder("compat/gpu") / "removed_from_cuda.h"};
      if (mentions_removed_property(sources_)) flags += {"-DWARPGRADE_REMOVED_PROPERTIES"};
    }
    if (language == Language::cpp) return flags + Arguments{"-x", "c++"};
    flags += compile::cccl_flags(sources_);
    if (relocatable_) flags += {"-rdc=true"};
    // clang always allows both of these, and the back ends must agree.
    return flags +
           Arguments{"-x", "cu", "-lineinfo", "--expt-relaxed-constexpr", "--extended-lambda"};
  }

  Arguments libraries() const {
    std::set<std::string> names;
    for (const std::string& header : sources_.headers()) {
      const source::Library* library = source::library_of_header(header);
      // The device side of cuRAND is all in its header.
      if (library == nullptr || header == "curand_kernel.h") continue;
      for (const std::string_view name : split_words(library->link)) names.emplace(name);
    }
    if (sources_.mentions("cuInit") || sources_.mentions("CUresult")) names.emplace("cuda");
    Arguments flags{"-Xlinker", "--as-needed"};
    for (const char* folder : {"lib64", "lib"}) {
      flags +=
          {"-Xlinker", "-rpath=" + (compile::prefix_of(*compile::find_nvcc()) / folder).string()};
    }
    for (const std::string& name : names) flags.push_back("-l" + name);
    return flags;
  }

  const StagedBuild& staged_;
  const Sources& sources_;
  Arguments nvcc_;
  bool relocatable_;
  bool optimise_host_ = true;
};

Progress build_for_present_cards(const StagedBuild& staged) {
  return GpuBuild(staged, compile::gpu_architecture_flags()).run();
}

Progress build_for_common_card(const StagedBuild& staged) {
  if (!compile::find_nvcc()) throw GraderFailure("nvcc was not found");
  return GpuBuild(staged, {"-arch=sm_80"}).run();
}

void add_toolkit(compile::Program& program, const compile::Request& /*request*/) {
  program.read_only = compile::folders_of(*compile::find_nvcc());
}

}  // namespace

const compile::Recipe kNvidiaRecipe{compile::Target::gpu, build_for_present_cards, add_toolkit};
const compile::Recipe kNvccOpinion{compile::Target::gpu, build_for_common_card};

}  // namespace warpgrade::backend
