#include "vgpu/compiler/precompiled_header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"
#include "sandbox/sandbox.h"
#include "source/tokens.h"

namespace warpgrade::vgpu {
namespace {

using compile::operator+;

constexpr const char* kPrecompiledName = "headers.pch";

/// Makes the precompiled header hold the parts of std::string that every log line needs. They
/// would otherwise be instantiated in each pass, which is half its time.
constexpr const char* kWbWarmUp = R"(
inline void __warpgrade_warm_up() { std::cout << wbString("", 1, 1.0f) << std::endl; }
)";

std::string text_including(const compile::Arguments& headers) {
  std::string text;
  for (const std::string& header : headers) text += fmt::format("#include <{}>\n", header);
  if (source::contains(text, "<wb.h>") || source::contains(text, "<gputk.h>")) text += kWbWarmUp;
  return text;
}

}  // namespace

PrecompiledHeader::PrecompiledHeader(const compile::BuildCache& cache, compile::Arguments command,
                                     compile::Arguments headers)
    : cache_(cache),
      command_(std::move(command)),
      headers_(std::move(headers)),
      text_(text_including(headers_)),
      key_(Hasher()
               .add(compile::find_clang()->identity)
               .add(compile::headers_identity())
               .add(fmt::format("{}\n{}", fmt::join(command_, "\n"), text_))
               .hex()) {}

void PrecompiledHeader::use(const std::function<void(const fs::path& file)>& step) const {
  const auto step_in = [&](const fs::path& folder) { step(folder / kPrecompiledName); };
  // The cache is closed to other users.
  const bool can_borrow = sandbox::default_mechanism() != sandbox::Mechanism::user;
  try {
    if (!can_borrow || !cache_.lend(key_, step_in)) step_in(find_or_make()->path());
  } catch (const GraderFailure& failure) {
    // A system header changed in a way that the key did not notice.
    if (!source::contains(failure.what(), "precompiled header") &&
        !source::contains(failure.what(), "PCH file"))
      throw;
    step_in(make()->path());
  }
}

compile::CacheEntry PrecompiledHeader::find_or_make() const {
  if (compile::CacheEntry found = cache_.find(key_)) return found;
  const compile::BuildCache::Lock lock = cache_.lock(key_);
  const compile::CacheEntry found = cache_.find(key_);
  return found ? found : make();
}

/// No file of a student's is in reach here, since every student's build reads the result.
compile::CacheEntry PrecompiledHeader::make() const {
  compile::CacheEntry draft = cache_.draft();
  const sandbox::Outcome outcome = sandbox::run_trusted(
      {.arguments =
           command_ + compile::Arguments{"-c", "-Xclang", "-emit-pch", "-Xclang",
                                         "-fno-pch-timestamp", "-fpch-instantiate-templates", "-o",
                                         kPrecompiledName, "-"},
       .folder = draft->path(),
       .input = text_,
       .merge_errors = true,
       .limits = sandbox::Limits::none()});
  if (!outcome.succeeded()) {
    throw GraderFailure(fmt::format("clang {} cannot compile {}: {}",
                                    compile::find_clang()->version, fmt::join(headers_, " and "),
                                    printable_line(outcome.output, 600)));
  }
  cache_.publish(*draft, key_);
  return draft;
}

}  // namespace warpgrade::vgpu
