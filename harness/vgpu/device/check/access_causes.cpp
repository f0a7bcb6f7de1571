#include "vgpu/device/check/access_causes.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "vgpu/device/check/evaluator.h"

namespace warpgrade::vgpu {
namespace {

using MaybeCause = std::optional<AccessCause>;

/// Whether the kernel's parameter at this position is a reference.
bool is_reference(const std::string& symbol, size_t position) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!demangled) return false;
  const std::string_view text = demangled.get();
  std::vector<bool> references;  // last first
  int depth = 0;
  for (size_t at = text.size(); at-- > 1;) {
    if (text[at] == ')' || text[at] == '>') ++depth;
    if (depth == 1 && (text[at] == ')' || text[at] == ','))
      references.push_back(text[at - 1] == '&');
    if ((text[at] == '(' || text[at] == '<') && --depth == 0) break;
  }
  return position < references.size() && references[references.size() - 1 - position];
}

class AccessStudy {
 public:
  AccessStudy(const DataFlow& flow, const Context& context, const BadAccess& access)
      : flow_(flow),
        context_(context),
        access_(access),
        statement_(context.site(access.instruction->site).statement),
        address_(*address_of(flow.at(statement_))),
        origins_(flow.origins(address_.name)) {}

  MaybeCause of_host_pointer() const {
    if (holds_virtual_table()) {
      return AccessCause{
          "; it calls a virtual function of an object that was constructed on the host, so its "
          "virtual table is the host's",
          "Construct the object in a kernel, as with `new (pointer) Derived`, or do without "
          "virtual functions. Copying it over is not enough."};
    }
    if (const ptx::Statement* load = find_origin([](const ptx::Statement& each) {
          return reads_memory(each) && each.text.ends_with("64");
        });
        load != nullptr && !comes_from_host_argument()) {
      return AccessCause{
          "; the pointer was loaded from device memory, which holds the host's pointers",
          "Copying a table or struct does not copy what the pointers inside it point to. Give each "
          "its own cudaMalloc and store those pointers in it, or use one flat array."};
    }
    if (!is_in_kernel()) return std::nullopt;
    if (any_argument([&](size_t position) {
          return is_reference(context_.launch.kernel.symbol, position);
        })) {
      return AccessCause{"; a parameter is a reference, and so the address of the host's variable",
                         "A kernel cannot take a reference to a host variable. Pass it by value, "
                         "and return results through device memory."};
    }
    if (!comes_from_struct()) return std::nullopt;
    return AccessCause{"; the pointer is inside a struct that the launch passed",
                       "Passing a struct copies its pointers, not what they point to. Set that "
                       "member to memory from cudaMalloc, and copy the data there."};
  }

  MaybeCause of_freed_buffer() const {
    if (!comes_from_struct()) return std::nullopt;
    return AccessCause{"; the pointer is inside an object that is passed by value",
                       "Each launch copies the object, and if it has a destructor that frees the "
                       "buffer, the copy runs it too. Pass the plain pointer to the kernel. "
                       "Otherwise, free the buffer only after the last kernel that uses it."};
  }

  MaybeCause of_null_pointer() const {
    const Place& place = context_.launch.memory.heap_ran_out_at;
    if (place.line == 0) return std::nullopt;
    return AccessCause{
        fmt::format("; the device heap of {} bytes is full, so the allocation on line {} gave null",
                    context_.launch.request.heap_limit, place.line),
        "Raise the heap's size before the first launch, with "
        "cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes), or allocate with cudaMalloc.",
        Related{place, "the heap ran out here"}};
  }

  MaybeCause of_overrun() const {
    const int64_t element = access_.offset / int64_t{access_.size};
    if (element < 0 && is_indexed_by(8)) {
      return AccessCause{"; the index comes from a char, which is negative for a byte above 127",
                         "Read the byte as an unsigned char."};
    }
    if (element < INT8_MIN && is_indexed_by(16)) {
      return AccessCause{"; the index is a short, which overflows above 32,767",
                         "Keep the index in an int."};
    }
    if (const MaybeCause overflow = of_overflow(element)) return overflow;
    const Buffer* buffer = access_.region.buffer;
    if (buffer == nullptr || buffer->pitch == 0 || access_.size == 1 || element < 0) return {};
    // Taken as elements, the pitch leads to the start of a row that exists, `size` times too far.
    const uint64_t row = access_.offset / buffer->pitch;
    if (row % access_.size != 0 || row / access_.size >= buffer->size / buffer->pitch ||
        !uses_argument_of(buffer->pitch)) {
      return std::nullopt;
    }
    return AccessCause{"; the pitch is used as a number of elements",
                       "The pitch counts bytes. A row starts at "
                       "`(float*)((char*)pointer + row * pitch)`."};
  }

 private:
  template <class Test>
  const ptx::Statement* find_origin(Test test) const {
    const auto found =
        std::ranges::find_if(origins_, [&](auto each) { return test(flow_.at(each)); });
    return found == origins_.end() ? nullptr : &flow_.at(*found);
  }

  bool is_in_kernel() const { return flow_.function().is_kernel; }

  /// Tests the position of each parameter that goes into the address.
  template <class Test>
  bool any_argument(Test test) const {
    const std::vector<ptx::Variable>& parameters = flow_.function().parameters;
    return is_in_kernel() && std::ranges::any_of(parameters, [&](const ptx::Variable& parameter) {
             const auto names_it = [&](DataFlow::Index each) {
               return std::ranges::count(flow_.sources(each), parameter.name) != 0;
             };
             return parameter.size >= 8 && std::ranges::any_of(origins_, names_it) &&
                    test(&parameter - parameters.data());
           });
  }

  bool comes_from_struct() const {
    return any_argument(
        [&](size_t position) { return flow_.function().parameters[position].type == "b8"; });
  }

  /// Whether an argument is itself the stray pointer, beside an index that was loaded.
  bool comes_from_host_argument() const {
    constexpr uint64_t kNear = uint64_t{1} << 32;
    return any_argument([&](size_t position) {
      uint64_t value = 0;
      const Launch& launch = context_.launch;
      std::memcpy(&value, launch.parameters.data() + launch.kernel.parameter_offsets[position],
                  sizeof value);
      return access_.address - value < kNear && value > 0x40'0000;
    });
  }

  bool holds_virtual_table() const {
    const bool is_called = std::ranges::any_of(flow_.sinks(statement_), [&](DataFlow::Index each) {
      return is_one_of(flow_.at(each), {"call"});
    });
    return is_called && find_origin(reads_memory) != nullptr;
  }

  /// By a signed integer of this width. The optimiser may extend its sign with two shifts.
  bool is_indexed_by(uint64_t bits) const {
    return find_origin([&](const ptx::Statement& each) {
             if (is_one_of(each, {"ld", "cvt"}))
               return each.text.ends_with(fmt::format(".s{}", bits));
             if (!each.text.starts_with("shr.s")) return false;
             const ptx::Statement* raise = flow_.definition(each.operands[1]);
             return raise != nullptr && is_one_of(*raise, {"shl"}) &&
                    raise->operands[2].bits + bits == (each.text.ends_with("64") ? 64 : 32);
           }) != nullptr;
  }

  MaybeCause of_overflow(int64_t element) const {
    constexpr int64_t kFar = 1 << 24;
    if (element >= 0) return std::nullopt;
    Evaluator values(flow_, context_, context_.warp->thread(access_.lane));
    values.value_of({.name = address_.name});
    const ptx::Statement* culprit = values.overflow();
    if (culprit == nullptr && element < -kFar) {
      culprit = find_origin([](const ptx::Statement& each) {
        return each.text == "mul.lo.s32" || each.text == "mad.lo.s32";
      });
    }
    if (culprit == nullptr) return std::nullopt;
    Place place = context_.site(access_.instruction->site).place;
    const bool is_nearby = culprit->location.file == flow_.at(statement_).location.file &&
                           culprit->location.line != place.line;
    place = {place.file, culprit->location.line, culprit->location.column};
    return AccessCause{
        "; the index overflows an int, which ends at 2,147,483,647",
        "Work it out in 64 bits: cast one factor first, as in `(size_t)i * n`, and "
        "keep the result in a size_t.",
        is_nearby ? std::optional(Related{place, "it overflows here"}) : std::nullopt};
  }

  bool uses_argument_of(uint64_t pitch) const {
    Evaluator values(flow_, context_);
    return !is_in_kernel() ||
           find_origin([&](const ptx::Statement& each) {
             return is_one_of(each, {"ld"}) && each.operands[0].elements.empty() &&
                    values.value_of(each.operands[0]) == static_cast<int64_t>(pitch);
           }) != nullptr;
  }

  const DataFlow& flow_;
  const Context& context_;
  const BadAccess& access_;
  DataFlow::Index statement_;
  const ptx::Operand& address_;
  DataFlow::Indices origins_;
};

}  // namespace

std::optional<AccessCause> cause_of(Reporter& reporter, const Context& context,
                                    const BadAccess& access, Kind kind) {
  const Site& site = context.site(access.instruction->site);
  const DataFlow& flow = reporter.flow_of(site);
  if (address_of(flow.at(site.statement)) == nullptr || is_dangling(access.address)) return {};
  const AccessStudy study(flow, context, access);
  if (kind == Kind::host_pointer_on_device) return study.of_host_pointer();
  if (kind == Kind::use_after_free) return study.of_freed_buffer();
  if (kind != Kind::out_of_bounds || access.problem != BadAccess::Problem::outside) return {};
  const bool is_null = access.region.space == Space::global && access.region.buffer == nullptr &&
                       access.address < 0x40'0000;
  return is_null ? study.of_null_pointer() : study.of_overrun();
}

}  // namespace warpgrade::vgpu
