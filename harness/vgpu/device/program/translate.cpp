#include "vgpu/device/program/translate.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "vgpu/device/isa/decode.h"
#include "vgpu/device/isa/read_groups.h"
#include "vgpu/device/program/layout.h"
#include "vgpu/device/program/rows.h"
#include "vgpu/device/program/simplify.h"
#include "vgpu/device/program/value_uses.h"

namespace warpgrade::vgpu {
namespace {

/// Caller and callee place each argument by this rule alone, and so agree.
constexpr uint32_t kArgumentAlignment = 16;
constexpr uint64_t kMaxFrameBytes = 512 << 10;

/// Returns where the variable goes, and moves `end` past it.
uint32_t place_after(uint32_t& end, const ptx::Variable& variable, uint32_t alignment) {
  const uint64_t offset = align_up(end, alignment);
  if (offset + variable.size > kMaxFrameBytes) {
    throw Unsupported("a device function with more than 512 KiB of local variables");
  }
  end = offset + variable.size;
  return offset;
}

Width register_width(const ptx::Variable& variable) {
  return variable.type == "pred" ? Width::predicate
         : variable.size == 8    ? Width::wide
                                 : Width::word;
}

bool ends_block(const Instruction& instruction) {
  return instruction.flow == Flow::jump || instruction.flow == Flow::branch ||
         instruction.flow == Flow::leave || instruction.flow == Flow::exit;
}

/// Walks a function's statements, keeping track of names and blocks.
class Translator : public Names {
 public:
  Translator(const ptx::Function& source, Surroundings& surroundings, Code& code,
             Function& function)
      : source_(source), surroundings_(surroundings), code_(code), function_(function) {
    draft_.is_kernel = source.is_kernel;
    function.source = &source;
  }

  Draft draft() && {
    open_scope(0);
    declare_frame();
    // The entry block must not be a loop's header.
    continue_in(draft_.add_block());
    for (size_t index = 0; index < source_.body.size(); ++index) translate_statement(index);
    for (std::vector<Instruction>& block : draft_.blocks) {
      if (block.empty() || !ends_block(block.back())) block.push_back({.flow = Flow::leave});
    }
    return std::move(draft_);
  }

  std::optional<Binding> find(const std::string& name) override {
    const std::string prefix = name.substr(0, name.find_last_not_of("0123456789") + 1);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto entry = scope->names.find(name); entry != scope->names.end())
        return entry->second;
      if (const auto range = scope->ranges.find(prefix);
          range != scope->ranges.end() && prefix != name) {
        return scope->names[name] = {Binding::Kind::reg, draft_.add_register(range->second)};
      }
    }
    return surroundings_.find(name);
  }

 private:
  struct Scope {
    std::unordered_map<std::string, Binding> names;
    std::unordered_map<std::string, Width> ranges;  ///< %r stands for %r0, %r1 and so on
    uint32_t argument_bytes = 0;
  };

  void declare_frame() {
    const ParameterLayout layout = lay_out_kernel_parameters(source_);
    uint32_t end = 0;
    for (size_t i = 0; i < source_.parameters.size(); ++i) {
      const ptx::Variable& parameter = source_.parameters[i];
      scopes_[0].names[parameter.name] =
          source_.is_kernel
              ? Binding{Binding::Kind::address, kStackOrigin + layout.offsets[i], Space::parameter}
              : Binding{Binding::Kind::stack, place_after(end, parameter, kArgumentAlignment)};
    }
    for (const ptx::Variable& result : source_.results) {
      scopes_[0].names[result.name] = {Binding::Kind::stack,
                                       place_after(end, result, kArgumentAlignment)};
    }
    function_.locals_offset = end;
    for (const ptx::Variable& variable : source_.variables) {
      local_offsets_.push_back(
          variable.space == "local" ? place_after(end, variable, variable.alignment) : 0);
    }
    function_.frame_bytes = align_up(end, kArgumentAlignment);
  }

  /// Labels are declared up front, since jumps may lead forward.
  void open_scope(size_t first_statement) {
    scopes_.emplace_back();
    int depth = 0;
    for (size_t index = first_statement; index < source_.body.size() && depth >= 0; ++index) {
      const ptx::Statement& statement = source_.body[index];
      if (statement.kind == ptx::Statement::Kind::open) ++depth;
      if (statement.kind == ptx::Statement::Kind::close) --depth;
      if (statement.kind == ptx::Statement::Kind::label && depth == 0) {
        scopes_.back().names[statement.text] = {Binding::Kind::label, draft_.add_block()};
      }
    }
  }

  void translate_statement(size_t index) {
    const ptx::Statement& statement = source_.body[index];
    switch (statement.kind) {
      case ptx::Statement::Kind::open:
        return open_scope(index + 1);
      case ptx::Statement::Kind::close:
        return scopes_.pop_back();
      case ptx::Statement::Kind::label:
        return enter_label(statement.text);
      case ptx::Statement::Kind::declaration:
        return declare(index);
      case ptx::Statement::Kind::instruction:
        return translate_instruction(index);
      case ptx::Statement::Kind::pragma:
        // From instrument_ir; each describes the next access.
        next_access_.is_volatile |= statement.text == "wg.volatile";
        next_access_.is_copy |= statement.text == "wg.copy";
    }
  }

  void enter_label(const std::string& name) {
    const Binding label = scopes_.back().names.at(name);
    if (label.kind != Binding::Kind::label || !draft_.blocks[label.value].empty()) {
      throw Unsupported("the PTX label '" + name + "', which is defined twice");
    }
    continue_in(label.value);
  }

  void declare(size_t index) {
    const size_t number = source_.body[index].variable;
    const ptx::Variable& variable = source_.variables[number];
    Scope& scope = scopes_.back();
    if (variable.is_range) {
      scope.ranges[variable.name] = register_width(variable);
    } else if (variable.space == "reg") {
      scope.names[variable.name] = {Binding::Kind::reg,
                                    draft_.add_register(register_width(variable))};
    } else if (variable.space == "local") {
      scope.names[variable.name] = {Binding::Kind::stack, local_offsets_[number]};
    } else if (variable.space == "shared") {
      scope.names[variable.name] = surroundings_.add_shared(variable);
    } else if (variable.space == "param" && precedes_library_call(index)) {
      scope.names[variable.name] = {Binding::Kind::argument,
                                    draft_.add_register(register_width(variable))};
    } else if (variable.space == "param") {
      const uint32_t offset = place_after(scope.argument_bytes, variable, kArgumentAlignment);
      scope.names[variable.name] = {Binding::Kind::stack, function_.frame_bytes + offset};
      function_.argument_bytes = std::max(function_.argument_bytes, scope.argument_bytes);
    }
  }

  bool precedes_library_call(size_t index) {
    for (; index < source_.body.size(); ++index) {
      const ptx::Statement& statement = source_.body[index];
      if (statement.kind != ptx::Statement::Kind::instruction ||
          !statement.text.starts_with("call"))
        continue;
      const auto callee =
          std::ranges::find(statement.operands, ptx::Operand::Kind::name, &ptx::Operand::kind);
      return callee != statement.operands.end() && !find(callee->name);
    }
    return false;
  }

  void translate_instruction(size_t index) {
    const ptx::Statement& statement = source_.body[index];
    const bool is_access =
        (statement.text.starts_with("ld.") || statement.text.starts_with("st.")) &&
        statement.text.find(".param") == std::string::npos;
    Site site = is_access ? std::exchange(next_access_, {}) : Site{};
    site.place = surroundings_.place_of(statement.location);
    site.source = &source_;
    site.statement = index;
    const std::optional<uint32_t> rejoin = enter_guard(statement, site);
    const std::optional<ptx::Statement> changed =
        statement.text == "handed.b64" ? note_size(statement) : tag_local_address(statement);
    decode_instruction(changed ? *changed : statement, site, draft_, *this, code_);
    if (rejoin) {
      continue_in(*rejoin);
    } else if (current_block_has_ended()) {
      draft_.current_block = draft_.add_block();
    }
  }

  /// clang puts all of a function's variables in one array, and takes the address of each by adding
  /// its offset to %SP or %SPL. That is the only trace of where one ends and the next begins.
  std::optional<ptx::Statement> tag_local_address(const ptx::Statement& statement) {
    const std::vector<ptx::Operand>& operands = statement.operands;
    if (operands.size() != 3 || (operands[1].name != "%SP" && operands[1].name != "%SPL") ||
        !statement.text.starts_with("add.") || operands[2].kind != ptx::Operand::Kind::integer) {
      return std::nullopt;
    }
    const auto depot = std::ranges::find(source_.variables, "local", &ptx::Variable::space);
    if (depot == source_.variables.end()) return std::nullopt;
    const uint32_t start = local_offsets_[depot - source_.variables.begin()];
    const uint32_t tag = (function_.id * 37 + function_.locals.size()) % (kLocalTags - 1) + 1;
    function_.locals_end = start + depot->size;
    const auto [local, is_new] = function_.locals.try_emplace(start + operands[2].bits, tag);
    local_addresses_[operands[0].name] = local->first;
    ptx::Statement tagged = statement;
    tagged.operands[2].bits += uint64_t{local->second} << 32;
    return tagged;
  }

  /// `handed copy, pointer, variable, bytes`, from instrument_ir, is a move that tells a size.
  std::optional<ptx::Statement> note_size(ptx::Statement handed) {
    if (handed.operands.size() != 4) return std::nullopt;
    if (const auto local = local_addresses_.find(handed.operands[2].name);
        local != local_addresses_.end()) {
      uint32_t& size = function_.local_sizes[local->second];
      size = std::max<uint32_t>(size, handed.operands[3].bits);
    }
    handed.text = "mov.b64";
    handed.operands.resize(2);
    return handed;
  }

  /// Turns `@p op` into a branch around `op`. Returns the block that follows.
  std::optional<uint32_t> enter_guard(const ptx::Statement& statement, Site site) {
    if (statement.guard.name.empty()) return std::nullopt;
    const std::optional<Binding> guard = find(statement.guard.name);
    if (!guard || guard->kind != Binding::Kind::reg || code_.sites.size() >= kMaxSites) {
      throw Unsupported("the PTX guard '" + statement.guard.name + "'");
    }
    site.is_source_branch = statement.text.starts_with("bra");
    code_.sites.push_back(std::move(site));
    const Instruction branch{.sources = {static_cast<Slot>(guard->value)},
                             .flow = Flow::branch,
                             .source_count = 1,
                             .site = static_cast<SiteId>(code_.sites.size() - 1),
                             .invert = statement.guard.negated ? kAllLanes : 0,
                             .target = draft_.add_block(),
                             .otherwise = draft_.add_block()};
    draft_.append(branch);
    draft_.current_block = branch.target;
    return branch.otherwise;
  }

  bool current_block_has_ended() const {
    const std::vector<Instruction>& block = draft_.blocks[draft_.current_block];
    return !block.empty() && ends_block(block.back());
  }

  void continue_in(uint32_t block) {
    if (!current_block_has_ended()) {
      draft_.append({.flow = Flow::jump,
                     .site = static_cast<SiteId>(code_.sites.size() - 1),
                     .target = block});
    }
    draft_.current_block = block;
  }

  const ptx::Function& source_;
  Surroundings& surroundings_;
  Code& code_;
  Function& function_;
  Draft draft_;
  std::vector<Scope> scopes_;
  std::vector<uint32_t> local_offsets_;                        ///< for each of source_.variables
  std::unordered_map<std::string, uint32_t> local_addresses_;  ///< offsets, by register
  Site next_access_;
};

}  // namespace

ParameterLayout lay_out_kernel_parameters(const ptx::Function& kernel) {
  ParameterLayout layout;
  for (const ptx::Variable& parameter : kernel.parameters) {
    layout.offsets.push_back(place_after(layout.bytes, parameter, parameter.alignment));
  }
  return layout;
}

void translate(const ptx::Function& source, Surroundings& surroundings, Code& code,
               Function& function) {
  Draft draft = Translator(source, surroundings, code, function).draft();
  note_value_uses(draft, code);
  const std::vector<uint32_t> order = order_blocks(draft);
  simplify(draft, order);
  assign_rows(draft, function);
  function.prologue = draft.prologue;
  function.code = join_blocks(draft, order);
  group_shared_reads(function.code);
}

}  // namespace warpgrade::vgpu
