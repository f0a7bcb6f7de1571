#pragma once

// AddressSanitizer's public interface. It lives in the student's executable, so the symbols are
// weak: all are null in a program built without it.

#include <cstddef>

extern "C" {
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* begin, size_t size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* begin, size_t size);
[[gnu::weak]] void* __asan_region_is_poisoned(void* begin, size_t size);
[[gnu::weak]] const char* __asan_locate_address(void* address, char* name, size_t name_size,
                                                void** begin, size_t* size);
[[gnu::weak]] size_t __asan_get_alloc_stack(void* address, void** stack, size_t size, int* thread);
[[gnu::weak]] size_t __asan_get_free_stack(void* address, void** stack, size_t size, int* thread);
[[gnu::weak]] void __asan_set_error_report_callback(void (*callback)(const char* report));
[[gnu::weak]] const char* __asan_get_report_description();
[[gnu::weak]] void* __asan_get_report_address();
[[gnu::weak]] void* __asan_get_report_pc();
[[gnu::weak]] int __asan_get_report_access_type();
[[gnu::weak]] size_t __asan_get_report_access_size();
[[gnu::weak]] void __sanitizer_set_report_fd(void* descriptor);
[[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());
[[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void*,
                                                                              size_t),
                                                            void (*on_free)(const volatile void*));
}

namespace warpgrade::vgpu::host {

inline bool has_sanitizer() { return __asan_region_is_poisoned != nullptr; }

}  // namespace warpgrade::vgpu::host
