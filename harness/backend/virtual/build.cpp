#include "vgpu/compiler/build.h"

#include "backend/recipes.h"
#include "compile/staged_build.h"

namespace warpgrade::backend {
namespace {

constexpr const char* kSanitizerOptions =
    // The virtual GPU's runtime reports faults, with lines that it reads itself.
    "ASAN_OPTIONS=halt_on_error=0:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
    "handle_abort=0:"
    // It watches memory through reports too, and the default ends the process at the 26th line.
    "suppress_equal_pcs=0:print_legend=0:print_summary=0:"
    // Fresh memory holds the same bytes on every machine, and malloc may fail as it does elsewhere.
    // The fill marks memory as never written: the default byte is a common grey in images.
    "max_malloc_fill_size=16777216:malloc_fill_byte=167:allocator_may_return_null=1:"
    // These faults change no result.
    "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:"
    "detect_stack_use_after_return=0";

void add_virtual_needs(compile::Program& program, const compile::Request& /*request*/) {
  program.environment.emplace_back(kSanitizerOptions);
  program.read_only.push_back(fs::canonical(*compile::find_address_sanitizer()).parent_path());
}

}  // namespace

const compile::Recipe kVirtualRecipe{compile::Target::cpu, vgpu::build_with_clang,
                                     add_virtual_needs, &kNvccOpinion};

}  // namespace warpgrade::backend
