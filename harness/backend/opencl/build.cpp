#include "backend/real_device.h"
#include "backend/recipes.h"
#include "compile/staged_build.h"
#include "source/libraries.h"
#include "source/mend.h"

namespace warpgrade::backend {
namespace {

using compile::Arguments;
using compile::operator+;
using compile::operator+=;

/// Unoptimised, like a student's own build, so that a missing return does no more harm than there.
Arguments opencl_host_flags(compile::Language language) {
  constexpr int kFirstGccThatTraps = 13;
  Arguments flags = compile::lenient_flags(language);
  if (compile::host_compiler_command().size() > 1) {
    flags += {"-fno-strict-return"};
  } else if (compile::find_host_compiler()->major >= kFirstGccThatTraps) {
    flags += {"-fno-unreachable-traps"};
  }
  return flags + Arguments{"-w", "-O0", "-g1", "-DWB_USE_OPENCL"};
}

compile::Progress build_opencl_host(const compile::StagedBuild& staged) {
  const fs::path libraries = compile::prefix_of(*compile::find_host_compiler()) / "lib";
  return compile::build_with_host_compiler(
      staged, opencl_host_flags,
      gate_flags({"clEnqueueNDRangeKernel"}) + Arguments{"-L" + libraries.string(), "-lOpenCL"});
}

void add_opencl_needs(compile::Program& program, const compile::Request& request) {
  program.read_only = compile::folders_of(*compile::find_host_compiler());
  program.read_only.push_back(compile::opencl_vendors_folder());
  // Some loaders add each file's name straight after this, so it ends in a slash.
  program.environment.push_back("OCL_ICD_VENDORS=" +
                                (compile::opencl_vendors_folder() / "").string());
  // On one thread, a kernel with a race still gives the same answer every time. PoCL 4 renamed
  // this.
  program.environment += {"POCL_MAX_PTHREAD_COUNT=1", "POCL_CPU_MAX_CU_COUNT=1"};
  for (const std::string& driver : compile::find_opencl_drivers()) {
    if (driver.starts_with('/')) program.read_only.push_back(fs::path(driver).parent_path());
  }
  std::set<std::string> names;
  const auto add = [&](std::string_view name, const source::SourceFile& file) {
    if (names.emplace(name).second)
      program.run_files.push_back({std::string(name), source::plain_source(file.bytes)});
  };
  // A program opens its kernels by their path in the submission, or from the folder that they are
  // in.
  for (const bool by_path : {true, false}) {
    for (const auto* files : {&request.supplied, &request.files}) {
      for (const source::SourceFile& file : *files) {
        if (!source::is_source_name(file.name))
          add(by_path ? file.name : source::file_name_of(file.name), file);
      }
    }
  }
}

}  // namespace

const compile::Recipe kOpenClRecipe{compile::Target::opencl, build_opencl_host, add_opencl_needs};

}  // namespace warpgrade::backend
