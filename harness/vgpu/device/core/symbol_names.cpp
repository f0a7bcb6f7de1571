#include "vgpu/device/core/symbol_names.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace warpgrade::vgpu {
namespace {

std::string demangle(const std::string& symbol) {
  // Without this test a variable named "i" would come back as "int".
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = text ? text.get() : symbol;
  const std::string_view unnamed = "(anonymous namespace)::";
  for (size_t at = 0; (at = name.find(unnamed)) != std::string::npos;)
    name.erase(at, unnamed.size());
  return name;
}

}  // namespace

std::string function_name(const std::string& symbol) {
  std::string full = demangle(symbol);
  size_t begin = 0;
  int depth = 0;
  for (size_t i = 0; i < full.size(); ++i) {
    if (full[i] == '<') ++depth;
    if (full[i] == '>') --depth;
    if (depth == 0 && full[i] == ' ') begin = i + 1;  // What came before was the return type.
    if (depth == 0 && full[i] == '(') return full.substr(begin, i - begin);
  }
  return full;
}

std::string variable_name(const std::string& symbol) {
  const std::string full = demangle(symbol);
  const size_t scope = full.rfind("::");
  return scope == std::string::npos ? full : full.substr(scope + 2);
}

}  // namespace warpgrade::vgpu
