#include "vgpu/device/server/program.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "vgpu/device/server/exchange.h"
#include "vgpu/protocol/properties.h"

namespace warpgrade::vgpu::server {

namespace {

LoadedKernel loaded(Device& device, int unit, const std::string& symbol) {
  const KernelInfo* info = device.find_kernel(unit, symbol);
  if (info == nullptr) throw Unsupported("kernel " + symbol + " has no device code");
  return {info};
}

}  // namespace

uint64_t LoadedKernel::most_dynamic_shared_bytes() const {
  const uint64_t usual = device_properties().sharedMemPerBlock;
  return allowed_shared_bytes.value_or(usual -
                                       std::min<uint64_t>(usual, info->static_shared_bytes));
}

uint64_t Program::add_file(const std::string& name) {
  std::error_code unknown;
  expect(name.ends_with(".ptx") && name.find_first_of(std::string("/\0", 2)) == std::string::npos &&
             fs::is_regular_file(fs::path(folder_) / name, unknown) &&
             std::ranges::count(files_, name) == 0,
         "it names no device code of this program");
  files_.push_back(name);
  return files_.size() - 1;
}

void Program::add_variable(const Variable& variable) {
  expect(variable.file < files_.size() && variable.host.begin <= variable.host.end &&
             variable.host.size() <= UINT32_MAX,
         "it names no variable of this program");
  variables_.try_emplace(variable.host.begin, variable);
  all_variables_found_ = false;
}

std::string Program::ptx_of(uint64_t file) const {
  expect(file < files_.size(), "it names no device code of this program");
  return read_file(fs::path(folder_) / files_[file]);
}

/// The host may read it before any CUDA call, while other files have yet to register.
std::string Program::first_value(uint64_t file, const std::string& symbol) {
  if (!preview_ || !preview_->units.contains(file)) {
    preview_ = std::make_unique<Preview>();
    preview_->units[file] = preview_->device.load(ptx_of(file));
  }
  const Buffer* buffer = preview_->device.find_variable(preview_->units[file], symbol);
  if (buffer == nullptr) return {};
  return {reinterpret_cast<const char*>(buffer->bytes), buffer->size};
}

void Program::load() {
  while (units_.size() < files_.size())
    units_.push_back(device_.load(ptx_of(units_.size()), image_));
  if (std::exchange(all_variables_found_, true)) return;
  preview_.reset();
  for (auto& [host, variable] : variables_) {
    if (variable.buffer != nullptr) continue;
    variable.buffer = device_.find_variable(units_[variable.file], variable.symbol);
    if (variable.buffer != nullptr) continue;
    // The optimiser drops a static variable that no kernel uses, but the host may still copy to it.
    variable.buffer = device_.memory().allocate(BufferKind::variable, variable.host.size(), {});
    if (variable.buffer == nullptr) throw std::bad_alloc();
    std::memset(variable.buffer->state, kByteSet, variable.host.size());
  }
}

LoadedKernel& Program::kernel(const protocol::KernelName& name) {
  load();
  if (const auto known = kernels_.find(name); known != kernels_.end()) return known->second;
  expect(name.file < units_.size(), "it names no device code of this program");
  return kernels_[name] = loaded(device_, units_[name.file], name.symbol);
}

LoadedKernel Program::preview_kernel(const protocol::KernelName& name) {
  if (const auto known = kernels_.find(name); known != kernels_.end()) return known->second;
  expect(name.file < files_.size(), "it names no device code of this program");
  preview_ = std::make_unique<Preview>();
  for (uint64_t file = 0; file < files_.size(); ++file) {
    preview_->units[file] = preview_->device.load(ptx_of(file));
  }
  return loaded(preview_->device, preview_->units[name.file], name.symbol);
}

const Variable* Program::load_variable(uint64_t host_address) {
  const auto found = variables_.find(host_address);
  if (found == variables_.end()) return nullptr;
  load();
  return &found->second;
}

const Variable* Program::variable_at(uint64_t host_address) const {
  const auto after = variables_.upper_bound(host_address);
  if (after == variables_.begin()) return nullptr;
  const Variable& variable = std::prev(after)->second;
  return variable.host.holds(host_address) ? &variable : nullptr;
}

std::vector<const Variable*> Program::managed_variables() const {
  std::vector<const Variable*> found;
  for (const auto& [host, variable] : variables_) {
    if (variable.managed != nullptr && variable.buffer != nullptr) found.push_back(&variable);
  }
  return found;
}

void Program::reset() {
  if (!units_.empty()) device_.reset_variables(image_);
  for (auto& [name, kernel] : kernels_) kernel.allowed_shared_bytes.reset();
}

}  // namespace warpgrade::vgpu::server
