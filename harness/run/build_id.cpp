#include "run/build_id.h"

#include <link.h>

namespace warpgrade::run {
namespace {

/// The program itself is the first object visited, and the build id is among its notes.
int collect_notes(dl_phdr_info* object, size_t /*size*/, void* notes) {
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr)& segment = object->dlpi_phdr[i];
    if (segment.p_type != PT_NOTE) continue;
    static_cast<std::string*>(notes)->append(
        reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr), segment.p_memsz);
  }
  return 1;
}

}  // namespace

std::string build_id() {
  std::string notes;
  ::dl_iterate_phdr(collect_notes, &notes);
  return notes;
}

}  // namespace warpgrade::run
