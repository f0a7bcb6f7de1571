#include "vgpu/client/executable.h"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <climits>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "vgpu/client/line_table.h"

namespace warpgrade::vgpu::host {
namespace {

std::string own_path() {
  char path[PATH_MAX];
  if (::realpath("/proc/self/exe", path) != nullptr) return path;
  return reinterpret_cast<const char*>(::getauxval(AT_EXECFN));  // a sandbox may have no /proc
}

uint64_t load_bias() {
  uint64_t bias = 0;
  ::dl_iterate_phdr(
      [](dl_phdr_info* first, size_t, void* out) {
        *static_cast<uint64_t*>(out) = first->dlpi_addr;
        return 1;
      },
      &bias);
  return bias;
}

/// Null if the file cannot be read. The mapping lasts as long as the process.
Elf* map_executable() {
  ::elf_version(EV_CURRENT);
  const int descriptor = ::open(own_path().c_str(), O_RDONLY | O_CLOEXEC);
  Elf* elf = ::elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
  ::elf_cntl(elf, ELF_C_FDDONE);
  ::close(descriptor);
  return elf;
}

struct Executable {
  Elf* elf = map_executable();
  uint64_t bias = load_bias();
  LineTable lines{elf};

  Elf64_Shdr section(std::string_view name) const {
    size_t names = 0;
    ::elf_getshdrstrndx(elf, &names);
    for (Elf_Scn* each = nullptr; (each = ::elf_nextscn(elf, each)) != nullptr;) {
      const Elf64_Shdr& header = *::elf64_getshdr(each);
      if (::elf_strptr(elf, names, header.sh_name) == name) return header;
    }
    return {};
  }
};

/// Never destroyed: findings are made until the process ends.
const Executable& executable() {
  static const auto* const instance = new Executable;
  return *instance;
}

thread_local const Place* overriding_place = nullptr;

bool lies_in(const Elf64_Shdr& section, const void* address) {
  return reinterpret_cast<uint64_t>(address) - executable().bias - section.sh_addr <
         section.sh_size;
}

std::optional<Place> place_of_code(uint64_t address) {
  return executable().lines.find(address - executable().bias);
}

}  // namespace

PlaceOverride::PlaceOverride(const Place& place) { overriding_place = &place; }
PlaceOverride::~PlaceOverride() { overriding_place = nullptr; }

Place student_place() {
  if (overriding_place != nullptr) return *overriding_place;
  Place place;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* out) {
        int interrupted = 0;
        const uint64_t next = _Unwind_GetIPInfo(frame, &interrupted);
        // A return address may already belong to the line after the call.
        std::optional<Place> found = place_of_code(interrupted != 0 ? next : next - 1);
        if (!found) return _URC_NO_REASON;
        *static_cast<Place*>(out) = std::move(*found);
        return _URC_END_OF_STACK;
      },
      &place);
  return place;
}

Place student_place(std::span<void* const> stack) {
  for (const void* code : stack) {
    if (auto found = place_of_code(reinterpret_cast<uint64_t>(code))) return *found;
  }
  return {};
}

Place place_of_call(uint64_t return_address) {
  return place_of_code(return_address - 1).value_or(Place{});
}

bool is_read_only(const void* address) {
  static const Elf64_Shdr section = executable().section(".rodata");
  return lies_in(section, address);
}

void overwrite_read_only(void* to, const void* from, size_t bytes) {
  const size_t into_page = reinterpret_cast<uint64_t>(to) % ::getpagesize();
  // Some linkers put code on the same pages.
  if (::mprotect(static_cast<char*>(to) - into_page, into_page + bytes,
                 PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
    throw GraderFailure("cannot give the host its copy of a constant");
  }
  std::memcpy(to, from, bytes);
}

bool is_managed_variable(const void* address) {
  static const Elf64_Shdr section = executable().section("warpgrade_managed");
  return lies_in(section, address);
}

}  // namespace warpgrade::vgpu::host
