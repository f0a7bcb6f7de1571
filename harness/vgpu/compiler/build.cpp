// The build for the virtual GPU. clang makes two passes over each CUDA file: one for the device,
// which ends in PTX, and one for the host. The host pass embeds only the name of the PTX file, so
// the two run side by side, and the link waits for the host pass alone.

#include "vgpu/compiler/build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/cccl.h"
#include "compile/diagnostics.h"
#include "compile/staged_build.h"
#include "sandbox/sandbox.h"
#include "source/host_loops.h"
#include "vgpu/compiler/ir/instrument.h"
#include "vgpu/compiler/precompiled_header.h"
#include "vgpu/protocol/wrapped_calls.h"

namespace warpgrade::vgpu {
namespace {

using compile::Arguments;
using compile::Language;
using compile::Progress;
using compile::StagedBuild;
using compile::Unit;
using compile::operator+;
using compile::operator+=;

enum class Pass { device, host };

constexpr uint64_t kMostIrBytes = 256 * sandbox::kMiB;

/// Keeps clang from finding, and so from reading, an installed CUDA Toolkit.
constexpr const char* kNoToolkit = "--cuda-path=/nonexistent";

Arguments clang_command() {
  return Arguments{compile::find_clang()->path, "-fno-crash-diagnostics"} +
         compile::clang_diagnostic_flags();
}

/// Unoptimised, because that is quickest to build, gives exact lines and hides no fault. Unset
/// locals are zero, so that a program's result does not depend on what its stack held.
Arguments checked_host_flags() {
  return {"-O0", "-gline-tables-only", "-fno-pic", "-fno-omit-frame-pointer",
          "-ftrivial-auto-var-init=zero", "-ffp-contract=off", "-fsanitize=address",
          "-fsanitize-recover=address", "-fsanitize-address-use-after-return=never",
          "-fno-sanitize-address-use-after-scope",
          // These matter only if the instrumented code is optimised afterwards.
          "-fwrapv", "-fno-finite-loops", "-fno-delete-null-pointer-checks",
          "-fno-optimize-sibling-calls",
          // Else the host's use of a scalar __managed__ or __device__ variable goes unseen.
          "-mllvm", "-asan-opt-globals=0",
          // Else a local that a copy left unset is read unseen, where the index is a constant.
          "-mllvm", "-asan-use-stack-safety=0"};
}

/// As for a real GPU, except that a loop which never ends must not be optimised away.
Arguments unchecked_host_flags() {
  return {"-O2",     "-fno-pic",          "-ftrivial-auto-var-init=zero",   "-ffp-contract=off",
          "-fwrapv", "-fno-finite-loops", "-fno-delete-null-pointer-checks"};
}

class CpuBuild {
 public:
  explicit CpuBuild(const StagedBuild& staged)
      : staged_(staged),
        optimises_host_(
            staged.request().checks_host &&
            std::ranges::any_of(staged.sources().files(), [](const compile::File& file) {
              return !file.supplied && source::has_nested_host_loops(file.tokens);
            })) {}

  Progress device_code() const {
    Progress progress;
    for (const Unit& unit : staged_.units()) {
      if (unit.language == Language::cuda) make_ptx(progress, unit);
    }
    return progress;
  }

  Progress host_code() const {
    Progress progress;
    for (const Unit& unit : staged_.units()) make_object(progress, unit);
    const fs::path& sanitizer = *compile::find_address_sanitizer();
    // At a fixed address, the program cannot be loaded where AddressSanitizer keeps its heap.
    // Its library has to come first, and the runtime reports faults of programs with no CUDA too.
    Arguments linker{
        "-no-pie",         "-pthread", "-Wl,--no-as-needed", sanitizer,
        "-Xlinker",        "-rpath",   "-Xlinker",           fs::canonical(sanitizer).parent_path(),
        "-lwarpgrade_vgpu"};
    linker.emplace_back("-fno-use-linker-plugin");  // loading it would only take time
    // The linker may not know where our libraries' own libraries are, and need not.
    linker.emplace_back("-Wl,--allow-shlib-undefined");
    for (const char* name : kWrappedCalls) linker.push_back(fmt::format("-Wl,--wrap={}", name));
    staged_.link(progress, compile::host_compiler_command() + compile::linker_flags() + linker,
                 staged_.library_flags());
    return progress;
  }

 private:
  static std::string ptx_name(const Unit& unit) { return fmt::format("unit{}.ptx", unit.file); }

  Arguments host_code_flags() const {
    return staged_.request().checks_host ? checked_host_flags() : unchecked_host_flags();
  }

  Arguments front_end(Language language, Pass pass) const {
    Arguments flags =
        clang_command() + compile::standard_library_flags() + compile::lenient_flags(language);
    flags += {"-isystem", compile::header_folder("cuda"),
              "-isystem", compile::header_folder("cccl"),
              "-isystem", compile::header_folder("compat/cpu")};
    flags += staged_.header_flags();
    // A plain char is signed on every machine, as on x86.
    flags += {"-fdebug-compilation-dir=.", "-fsigned-char"};
    if (language == Language::c) return flags + host_code_flags() + Arguments{"-x", "c"};
    // nvcc lets a function end without returning its value, where clang would trap.
    flags += {"-std=" + staged_.sources().standard(staged_.workarounds()), "-fno-strict-return"};
    if (language == Language::cpp) return flags + host_code_flags() + Arguments{"-x", "c++"};
    // libcu++ declares variadic device functions, for its type traits.
    flags +=
        {kNoToolkit, "-fuse-cuid=none", "-Xclang", "-fcuda-allow-variadic-functions", "-x", "cuda"};
    if (pass == Pass::device) {
      return flags + Arguments{"--cuda-device-only", "-S", "-emit-llvm"} + vgpu::front_end_flags();
    }
    // This version makes clang launch through cudaLaunchKernel.
    return flags + host_code_flags() +
           // The device pass checks the kernels. Here, what they call may lack its __device__.
           Arguments{"-fgpu-defer-diag", "--cuda-host-only", "-nocudainc",
                     "-nocudalib",       "-Xclang",          "-target-sdk-version=11.0"};
  }

  /// Only those that the unit would include at its very start anyway, and in few combinations,
  /// since each takes seconds to make and megabytes to keep.
  Arguments headers_to_precompile(const Unit& unit) const {
    Arguments headers{"cuda_runtime.h"};
    for (const char* header : {"wb.h", "gputk.h", "bits/stdc++.h"}) {
      if (unit.leading_headers.contains(header)) headers.emplace_back(header);
    }
    // CCCL refuses C++14, which is tried only for a program that has failed as C++17.
    if (!staged_.workarounds().cpp14)
      headers += compile::cccl_headers_to_precompile(staged_.sources(), unit);
    if (headers.size() == 1 && unit.leading_headers.contains("iostream")) {
      headers.emplace_back("iostream");
    }
    return headers;
  }

  void compile(Progress& progress, const Unit& unit, Pass pass, const Arguments& output) const {
    if (progress.failed) return;
    Arguments command = front_end(unit.language, pass);
    if (unit.language != Language::cuda) return progress.add(compile_with(command, unit, output));
    // Reading a precompiled header as C++20, clang takes the host's and the device's overloads of
    // a function for rival definitions.
    const compile::Workarounds& workarounds = staged_.workarounds();
    if (workarounds.microsoft_c || staged_.sources().standard(workarounds) == "c++20") {
      command.insert(command.begin() + 1, {"-include", "cuda_runtime.h"});
      return progress.add(compile_with(command, unit, output));
    }
    Progress latest;
    PrecompiledHeader(staged_.cache(), command, headers_to_precompile(unit))
        .use([&](const fs::path& file) {
          latest = compile_with(command + Arguments{"-include-pch", file}, unit, output,
                                {file.parent_path()});
        });
    progress.add(latest);
  }

  Progress compile_with(Arguments command, const Unit& unit, const Arguments& output,
                        std::vector<fs::path> readable = {}) const {
    for (const fs::path& folder : compile::folders_of(*compile::find_clang()))
      readable.push_back(folder);
    for (const char* name : {"cuda", "cccl"}) readable.push_back(compile::header_folder(name));
    if (unit.language == Language::cuda) command += compile::cccl_flags(staged_.sources());
    command += staged_.request_flags();
    if (staged_.workarounds().late_templates && unit.language != Language::c) {
      command += {"-fdelayed-template-parsing"};
    }
    Progress progress;
    staged_.run(progress, command + output + Arguments{staged_.source_of(unit)}, readable);
    return progress;
  }

  void make_object(Progress& progress, const Unit& unit) const {
    const fs::path object = staged_.scratch_file(unit, "o");
    const fs::path checked = staged_.scratch_file(unit, "bc");
    Arguments output{"-c", "-o", object};
    if (optimises_host_)
      output = {"-c", "-emit-llvm", "-Xclang", "-disable-O0-optnone", "-o", checked};
    // A lab's own driver may well check the results, which says nothing about the student's code.
    if (staged_.request().traces_host && !staged_.sources().files()[unit.file].supplied)
      output += {"-fsanitize-coverage=edge,no-prune,inline-bool-flag"};
    if (unit.language == Language::cuda) {
      const fs::path embedded = staged_.scratch_file(unit, "name");
      write_file(embedded, ptx_name(unit) + '\0');
      output += {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", embedded};
    }
    compile(progress, unit, Pass::host, output);
    if (!optimises_host_ || progress.failed) return;
    // Every access has its check by now, so the optimiser can hide no fault. Nothing is inlined,
    // and every frame stays, so each fault keeps its line.
    staged_.run(progress,
                clang_command() + Arguments{"-O1", "-fno-pic", "-ffp-contract=off", "-mllvm",
                                            "-enable-tail-merge=false", "-x", "ir", "-c", checked,
                                            "-o", object},
                compile::folders_of(*compile::find_clang()));
  }

  void make_ptx(Progress& progress, const Unit& unit) const {
    const fs::path plain = staged_.scratch_file(unit, "ll");
    const fs::path marked = staged_.scratch_file(unit, "marked.ll");
    compile(progress, unit, Pass::device, {"-o", plain});
    if (progress.failed) return;
    const auto ir = sandbox::read_output_file(plain.parent_path(), plain.filename(), kMostIrBytes);
    if (ir.status != sandbox::OutputFile::Status::read) {
      throw Unsupported("the device code is too large for the virtual GPU");
    }
    write_file(marked, vgpu::instrument_ir(ir.contents, {staged_.sources().mentions("thrust"),
                                                         staged_.sources().mentions("cub")}));
    Progress back_end;
    staged_.run(back_end,
                clang_command() + vgpu::back_end_flags() +
                    Arguments{kNoToolkit, "-x", "ir", "-S", marked, "-o",
                              staged_.product()->path() / ptx_name(unit)},
                compile::folders_of(*compile::find_clang()), StagedBuild::Reads::compiled);
    if (back_end.failed && !back_end.cause) {
      back_end.cause = {
          .kind = Kind::unsupported,
          .message = "clang cannot make PTX of this program: " + printable_line(back_end.log)};
    }
    progress.add(back_end);
  }

  const StagedBuild& staged_;
  bool optimises_host_;  ///< it takes longer to build, which only heavy host code repays
};

}  // namespace

Progress build_with_clang(const StagedBuild& staged) {
  const CpuBuild build(staged);
  std::future<Progress> device =
      std::async(std::launch::async, [&] { return build.device_code(); });
  const Progress host = build.host_code();
  Progress progress = device.get();
  progress.add(host);
  return progress;
}

}  // namespace warpgrade::vgpu
