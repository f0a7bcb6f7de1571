#pragma once

#include <string>

namespace warpgrade::vgpu::server {

/// While it lives, a crash of this process names the kernel on standard error.
class CrashNote {
 public:
  explicit CrashNote(const std::string& kernel) { running_ = kernel.c_str(); }
  ~CrashNote() { running_ = nullptr; }
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;

  static const char* running_kernel() { return running_; }

 private:
  static inline const char* volatile running_ = nullptr;
};

}  // namespace warpgrade::vgpu::server
