#include "vgpu/client/program.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "vgpu/client/executable.h"

namespace warpgrade::vgpu::host {

size_t Program::add_file(std::string ptx_name) {
  files_.push_back(std::move(ptx_name));
  return files_.size() - 1;
}

void Program::add_kernel(size_t file, const void* stub, std::string symbol) {
  kernels_.try_emplace(stub, Kernel{file, std::move(symbol)});
}

void Program::add_variable(size_t file, void* host, std::string symbol, uint64_t size) {
  const Range range{address_of(host), address_of(host) + size};
  const auto [entry, added] = variables_.try_emplace(
      range.begin, Variable{file, std::move(symbol), range, is_managed_variable(host)});
  if (!added) return;
  Variable& variable = entry->second;
  variable.watched = !variable.managed && !is_read_only(host);
  if (variable.watched) return;
  // nvcc gives the host a true copy of a const variable, where clang leaves zeros.
  if (const Buffer* first = first_value(variable)) {
    if (variable.managed) {
      std::memcpy(host, first->bytes, size);
    } else {
      overwrite_read_only(host, first->bytes, size);
    }
  }
  if (variable.managed)
    device_.memory().adopt(BufferKind::managed, host, size, {})->name = variable.symbol;
}

/// The host may read it before any CUDA call, while other files have yet to register.
const Buffer* Program::first_value(const Variable& variable) {
  if (!preview_ || preview_->file != variable.file) {
    preview_.emplace(variable.file);
    preview_->unit = preview_->device.load(read_beside_executable(files_[variable.file]));
  }
  return preview_->device.find_variable(preview_->unit, variable.symbol);
}

void Program::load() {
  if (units_.size() == files_.size()) return;
  preview_.reset();
  while (units_.size() < files_.size()) {
    units_.push_back(device_.load(read_beside_executable(files_[units_.size()])));
  }
  for (auto& [host, variable] : variables_) {
    if (variable.buffer != nullptr) continue;
    variable.buffer = device_.find_variable(units_[variable.file], variable.symbol);
    if (variable.buffer != nullptr) continue;
    // The optimiser drops a static variable that no kernel uses, but the host may still copy to it.
    variable.buffer = device_.memory().allocate(BufferKind::variable, variable.host.size(), {});
    std::memset(variable.buffer->state, kByteSet, variable.host.size());
  }
}

Kernel* Program::find_kernel(const void* stub) {
  const auto found = kernels_.find(stub);
  if (found == kernels_.end()) return nullptr;
  load();
  Kernel& kernel = found->second;
  if (kernel.info == nullptr) kernel.info = device_.find_kernel(units_[kernel.file], kernel.symbol);
  if (kernel.info == nullptr) throw Unsupported("kernel " + kernel.symbol + " has no device code");
  return &kernel;
}

Variable* Program::find_variable(const void* host) {
  const auto found = variables_.find(address_of(host));
  if (found == variables_.end()) return nullptr;
  load();
  return &found->second;
}

bool Program::names_variable(uint64_t host_address) const {
  const auto after = variables_.upper_bound(host_address);
  return after != variables_.begin() && std::prev(after)->second.host.holds(host_address);
}

std::vector<Range> Program::watched() const {
  // Every call lifts the watches and lays them again, which takes time for each byte.
  constexpr uint64_t kMostBytes = 1024;
  std::vector<Range> ranges;
  for (const auto& [host, variable] : variables_) {
    if (variable.watched) ranges.push_back({host, std::min(variable.host.end, host + kMostBytes)});
  }
  return ranges;
}

const Variable* Program::unwatch(uint64_t host_address) {
  if (!names_variable(host_address)) return nullptr;
  Variable& variable = std::prev(variables_.upper_bound(host_address))->second;
  return std::exchange(variable.watched, false) ? &variable : nullptr;
}

void Program::send_managed_variables() {
  for (const auto& [host, variable] : variables_) {
    if (!variable.managed) continue;
    std::memcpy(variable.buffer->bytes, reinterpret_cast<void*>(host), variable.host.size());
  }
}

uint64_t Program::fetch_managed_variable(const BufferUse& use) {
  if (use.buffer->kind != BufferKind::variable) return 0;
  for (const auto& [host, variable] : variables_) {
    if (!variable.managed || variable.buffer != use.buffer) continue;
    uint8_t* host_state = device_.memory().nearest(host)->state;
    for (const Extent& extent : {use.written, use.updated}) {
      if (extent.empty()) continue;
      const uint64_t size = extent.end - extent.begin;
      std::memcpy(reinterpret_cast<void*>(host + extent.begin), use.buffer->bytes + extent.begin,
                  size);
      std::memcpy(host_state + extent.begin, use.buffer->state + extent.begin, size);
    }
    return host;
  }
  return 0;
}

void Program::reset() {
  if (!units_.empty()) device_.reset_variables();
  for (auto& [stub, kernel] : kernels_) kernel.dynamic_shared_limit = -1;
}

}  // namespace warpgrade::vgpu::host
