#include "vgpu/device/program/program.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "vgpu/device/core/symbol_names.h"
#include "vgpu/device/program/translate.h"
#include "vgpu/device/ptx/parser.h"

namespace warpgrade::vgpu {
namespace {

constexpr uint64_t kMaxStackBytes = 1 << 20;
constexpr uint64_t kMaxSharedArrayBytes = 256 << 10;

bool calls_through_pointer(const Function& function) {
  return std::ranges::any_of(function.code, [](const Instruction& instruction) {
    return instruction.flow == Flow::call && instruction.source_count > 0;
  });
}

/// The full name of one of Thrust's or CUB's kernels fills a page.
std::string title_of(const std::string& symbol, const std::string& name) {
  if (!symbol.starts_with("_ZN3cub") && !symbol.starts_with("_ZN6thrust")) return name;
  const std::string plain = name.substr(0, name.find('<'));
  return plain.substr(0, plain.find(':')) + "::" + plain.substr(plain.rfind(':') + 1);
}

/// instrument_ir leaves a pragma wherever a library's code is entered.
void note_libraries(const ptx::Function& function, std::set<std::string>& libraries) {
  constexpr std::string_view kMark = "wg.library.";
  for (const ptx::Statement& statement : function.body) {
    if (statement.kind == ptx::Statement::Kind::pragma && statement.text.starts_with(kMark))
      libraries.insert(statement.text.substr(kMark.size()));
  }
}

}  // namespace

/// Notes what the function names while it is translated.
class Program::FunctionSurroundings : public Surroundings {
 public:
  FunctionSurroundings(Program& program, Origin& origin) : program_(program), origin_(origin) {}

  std::optional<Binding> find(const std::string& name) override {
    const std::optional<Binding> binding = program_.find(origin_.unit, name);
    // A kernel that is named is launched, and not called.
    if (binding && binding->kind == Binding::Kind::function &&
        !program_.origins_[binding->value].source->is_kernel)
      origin_.callees.insert(binding->value);
    if (binding && binding->space == Space::shared) note_shared(*binding);
    return binding;
  }

  Binding add_shared(const ptx::Variable& variable) override {
    const Binding binding = program_.add_variable(origin_.unit, variable);
    note_shared(binding);
    return binding;
  }

  Place place_of(const ptx::Location& location) const override {
    const std::map<int, std::string>& files = program_.units_[origin_.unit].module.files;
    const auto file = files.find(location.file);
    // A library's own kernel has lines in its headers. The line of the launch stands for those.
    if (file == files.end() || file->second.starts_with('/')) return {};
    return {file->second, location.line, location.column};
  }

 private:
  void note_shared(const Binding& binding) {
    origin_.shared_ids.insert(shared_array_id(binding.value));
  }

  Program& program_;
  Origin& origin_;
};

int Program::add_unit(std::string_view ptx, int image) {
  const int number = static_cast<int>(units_.size());
  Unit& unit = units_.emplace_back(Unit{ptx::parse(ptx), image});
  std::map<std::string, Binding>& exported = exported_[image];
  const auto define = [&](const std::string& name, Binding binding, bool is_visible) {
    unit.symbols.emplace(name, binding);
    if (is_visible) exported.emplace(name, binding);
  };
  for (const ptx::Function& function : unit.module.functions) {
    const auto id = static_cast<uint32_t>(origins_.size());
    origins_.push_back({number, &function});
    code_.functions.push_back(
        {.id = id, .name = function_name(function.name), .source = &function});
    define(function.name, {Binding::Kind::function, id}, function.is_visible);
  }
  for (const ptx::Variable& variable : unit.module.variables) {
    if (variable.is_extern && variable.space != "shared") continue;
    define(variable.name, add_variable(number, variable), variable.is_visible);
  }
  return number;
}

const Kernel* Program::kernel(int unit, const std::string& symbol) {
  initialise_new_variables();
  const std::optional<Binding> binding = find(unit, symbol);
  if (!binding || binding->kind != Binding::Kind::function) return nullptr;
  const auto id = static_cast<uint32_t>(binding->value);
  if (!origins_[id].source->is_kernel) return nullptr;
  if (!kernels_.contains(id)) kernels_.emplace(id, describe_kernel(id));
  return &kernels_.at(id);
}

Buffer* Program::variable(int unit, const std::string& symbol) {
  initialise_new_variables();
  const std::optional<Binding> binding = find(unit, symbol);
  if (!binding || binding->kind != Binding::Kind::address || binding->space != Space::global) {
    return nullptr;
  }
  return memory_.nearest(binding->value);
}

void Program::reset_variables(int image) {
  for (const GlobalVariable& variable : variables_) {
    if (units_[variable.unit].image == image) initialise(variable);
  }
}

std::optional<Binding> Program::find(int unit, const std::string& symbol) const {
  const Unit& own = units_.at(unit);
  for (const auto* symbols : {&own.symbols, &exported_.at(own.image)}) {
    if (const auto entry = symbols->find(symbol); entry != symbols->end()) return entry->second;
  }
  return std::nullopt;
}

Binding Program::add_variable(int unit, const ptx::Variable& variable) {
  const std::string name = variable_name(variable.name);
  if (variable.space == "shared") {
    const uint32_t id = variable.is_extern ? kDynamicSharedId : shared_arrays_.size();
    if (id >= kMaxSharedArrays) throw Unsupported("more than 4,094 __shared__ variables");
    // An array this large fails at launch, as it does on a GPU.
    const auto size = static_cast<uint32_t>(std::min(variable.size, kMaxSharedArrayBytes));
    if (!variable.is_extern) shared_arrays_.push_back({id, size, name});
    return {Binding::Kind::address, shared_array_address(id), Space::shared};
  }
  Buffer* buffer = memory_.allocate(
      variable.space == "const" ? BufferKind::constant : BufferKind::variable, variable.size, {});
  if (buffer == nullptr) throw Unsupported("the device variable '" + name + "', for its size");
  buffer->name = name;
  variables_.push_back({unit, &variable, buffer});
  return {Binding::Kind::address, buffer->address};
}

/// Put off until every unit is loaded, since a first value may hold another unit's address.
void Program::initialise_new_variables() {
  while (initialised_ < variables_.size()) initialise(variables_[initialised_++]);
}

void Program::initialise(const GlobalVariable& variable) {
  Buffer& buffer = *variable.buffer;
  const std::string& initial = variable.source->initial;
  std::memset(buffer.bytes, 0, buffer.size);
  std::memcpy(buffer.bytes, initial.data(), initial.size());
  std::memset(buffer.state, kByteSet, buffer.size);
  for (const ptx::Relocation& relocation : variable.source->relocations) {
    // A pure virtual function has no body; its entry stays null.
    const std::optional<Binding> target = find(variable.unit, relocation.symbol);
    if (!target) continue;
    const uint64_t window =
        target->kind == Binding::Kind::function ? kFunctionWindow : window_of(target->space);
    const uint64_t address = (window + target->value + relocation.addend) >> relocation.shift;
    std::memcpy(buffer.bytes + relocation.offset, &address, relocation.size);
  }
}

void Program::ensure_decoded(uint32_t id) {
  if (!code_.functions[id].code.empty()) return;
  Origin& origin = origins_[id];
  FunctionSurroundings surroundings(*this, origin);
  Function function{id, code_.functions[id].name};
  translate(*origin.source, surroundings, code_, function);
  code_.functions[id] = std::move(function);
  if (!calls_through_pointer(code_.functions[id])) return;
  for (uint32_t other = 0; other < origins_.size(); ++other) {
    if (!origins_[other].source->is_kernel) origin.callees.insert(other);
  }
}

/// Holds `function` itself only if it is recursive.
std::set<uint32_t> Program::reachable_from(uint32_t function) {
  std::set<uint32_t> reached;
  for (std::vector<uint32_t> pending{function}; !pending.empty();) {
    const uint32_t id = pending.back();
    pending.pop_back();
    ensure_decoded(id);
    for (const uint32_t callee : origins_[id].callees) {
      if (reached.insert(callee).second) pending.push_back(callee);
    }
  }
  return reached;
}

Kernel Program::describe_kernel(uint32_t id) {
  const ptx::Function& source = *origins_[id].source;
  std::set<uint32_t> functions = reachable_from(id);
  functions.insert(id);
  const ParameterLayout layout = lay_out_kernel_parameters(source);
  Kernel kernel{{source.name, title_of(source.name, code_.functions[id].name), origins_[id].unit},
                &code_.functions[id],
                layout.offsets,
                layout.bytes};
  for (const ptx::Variable& parameter : source.parameters)
    kernel.parameter_sizes.push_back(parameter.size);
  if (source.max_threads != 0)
    kernel.max_threads = std::min(source.max_threads, kernel.max_threads);
  kernel.local_bytes = kernel.function->frame_bytes;

  std::set<uint32_t> shared_ids;
  uint64_t stack = 0;
  for (const uint32_t each : functions) {
    shared_ids.insert(origins_[each].shared_ids.begin(), origins_[each].shared_ids.end());
    stack += code_.functions[each].frame_bytes + code_.functions[each].argument_bytes;
    note_libraries(*origins_[each].source, kernel.libraries);
    kernel.recurses = kernel.recurses || reachable_from(each).contains(each);
  }
  kernel.stack_bytes = align_up(std::min(stack, kMaxStackBytes), 16);
  kernel.module = &units_[kernel.unit].module;
  for (const uint32_t shared_id : shared_ids) {
    kernel.shared_arrays.push_back(shared_arrays_[shared_id]);
    kernel.static_shared_bytes += shared_arrays_[shared_id].size;
  }
  return kernel;
}

}  // namespace warpgrade::vgpu
