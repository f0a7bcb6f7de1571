#pragma once

#include <dlfcn.h>

namespace warpgrade::compile {

/// One of the NVIDIA driver's libraries, opened at run time so that grade starts without them.
class DriverLibrary {
 public:
  explicit DriverLibrary(const char* name) : handle_(::dlopen(name, RTLD_NOW | RTLD_LOCAL)) {}

  /// Whether the function exists and returned 0, which is success for CUDA and NVML alike.
  template <class... Arguments>
  bool call(const char* function, Arguments... arguments) const {
    void* address = handle_ != nullptr ? ::dlsym(handle_, function) : nullptr;
    return address != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) == 0;
  }

 private:
  void* handle_;
};

}  // namespace warpgrade::compile
