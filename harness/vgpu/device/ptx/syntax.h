#pragma once

// PTX as written, before any meaning is given to it.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warpgrade::vgpu::ptx {

struct Operand {
  enum class Kind : uint8_t {
    name,     ///< a register, variable, label or function, plus `bits` as an offset
    integer,  ///< `bits`
    single,   ///< `bits` of a float
    real,     ///< `bits` of a double
    address,  ///< [name + bits], or [bits]
    list,     ///< {a, b}, (a, b) or a|b
  };

  Kind kind = Kind::name;
  bool negated = false;
  std::string name;
  uint64_t bits = 0;
  std::vector<Operand> elements;
};

/// The address of `symbol` belongs in a variable's first value.
struct Relocation {
  uint64_t offset = 0;
  uint32_t size = 8;
  uint32_t shift = 0;  ///< for an address given a byte at a time
  std::string symbol;
  int64_t addend = 0;
};

struct Variable {
  std::string space;  ///< reg, param, local, shared, global or const
  std::string type;
  std::string name;
  uint64_t size = 0;
  uint32_t alignment = 1;
  bool is_range = false;  ///< %r<9> declares %r0 to %r8
  bool is_extern = false;
  bool is_visible = false;
  std::string initial;  ///< may be shorter than `size`; the rest is zero
  std::vector<Relocation> relocations;
};

struct Location {
  int file = 0;
  int line = 0;
  int column = 0;
};

struct Statement {
  enum class Kind : uint8_t { instruction, label, declaration, pragma, open, close };

  Kind kind = Kind::instruction;
  std::string text;  ///< the opcode with its modifiers, the label or the pragma
  std::vector<Operand> operands;
  Operand guard;  ///< nameless if there is none
  Location location;
  size_t variable = 0;  ///< of a declaration: its index in Function::variables
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_visible = false;
  std::vector<Variable> parameters;
  std::vector<Variable> results;
  std::vector<Variable> variables;
  std::vector<Statement> body;
  uint32_t max_threads = 0;  ///< 0 if unbounded
};

struct Module {
  std::vector<Variable> variables;
  std::vector<Function> functions;  ///< those with a body
  std::map<int, std::string> files;
};

}  // namespace warpgrade::vgpu::ptx
