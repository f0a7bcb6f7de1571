#include "vgpu/device/ptx/declarations.h"

#include <algorithm>
#include <bit>

namespace warpgrade::vgpu::ptx {
namespace {

/// 0 if `type` is not a type.
uint32_t bytes_of_type(std::string_view type) {
  if (type == "pred") return 1;
  if (type == "f16x2" || type == "bf16x2") return 4;
  if (type == "bf16") return 2;
  if (type.empty() || std::string_view("bsuf").find(type[0]) == std::string_view::npos) return 0;
  const std::string_view bits = type.substr(1);
  if (bits == "128") return 16;
  return bits == "8" ? 1 : bits == "16" ? 2 : bits == "32" ? 4 : bits == "64" ? 8 : 0;
}

uint64_t bits_as(const Operand& value, const std::string& type) {
  if (type == "f32" && value.kind == Operand::Kind::real) {
    return std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(value.bits)));
  }
  return value.bits;
}

Relocation parse_symbol_address(Lexer& lexer) {
  Relocation relocation;
  const bool generic = lexer.accept("generic");
  if (generic && !lexer.accept("(")) {
    relocation.symbol = "generic";
  } else {
    relocation.symbol = lexer.expect(Token::Kind::word, "a symbol");
    if (generic) lexer.expect(")");
  }
  relocation.addend = parse_offset(lexer);
  return relocation;
}

void parse_initial_element(Lexer& lexer, Variable& variable) {
  const uint32_t size = std::min(bytes_of_type(variable.type), 8U);
  uint64_t bits = 0;
  if (lexer.at(Token::Kind::word)) {
    variable.relocations.push_back(parse_symbol_address(lexer));
  } else {
    bits = bits_as(lexer.number(), variable.type);
    if (!lexer.accept("(")) {
      for (uint32_t i = 0; i < size; ++i) variable.initial += static_cast<char>(bits >> (8 * i));
      return;
    }
    // 0xFF00(symbol) is the second byte of the symbol's address.
    variable.relocations.push_back(parse_symbol_address(lexer));
    variable.relocations.back().shift = std::countr_zero(bits) % 64;
    lexer.expect(")");
  }
  variable.relocations.back().offset = variable.initial.size();
  variable.relocations.back().size = size;
  variable.initial.append(size, '\0');
}

void parse_initial_value(Lexer& lexer, Variable& variable) {
  size_t depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (!lexer.at("}")) parse_initial_element(lexer, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("expected '}'");
  if (variable.size == 0) variable.size = variable.initial.size();
  if (variable.initial.size() > variable.size) lexer.fail("too many initial values");
}

}  // namespace

bool at_state_space(const Lexer& lexer) {
  return lexer.at(".reg") || lexer.at(".param") || lexer.at(".local") || lexer.at(".shared") ||
         lexer.at(".global") || lexer.at(".const");
}

Variable parse_attributes(Lexer& lexer) {
  if (!at_state_space(lexer)) lexer.fail("expected a state space");
  Variable variable{.space = std::string(lexer.next().substr(1))};
  bool describes_pointee = false;
  while (lexer.at(Token::Kind::directive)) {
    const std::string_view word = lexer.peek().text.substr(1);
    const bool is_type = bytes_of_type(word) != 0;
    if (!is_type && word != "align" && word != "ptr" && word != "attribute" && !describes_pointee) {
      lexer.fail("variables of this kind are not supported");
    }
    lexer.next();
    if (is_type) variable.type = word;
    if (word == "ptr") describes_pointee = true;
    if (word == "attribute") lexer.skip_past(")");
    if (word == "align") {
      const auto alignment = static_cast<uint32_t>(lexer.count(1 << 16));
      if (!describes_pointee) variable.alignment = alignment;
    }
  }
  variable.size = bytes_of_type(variable.type);
  if (variable.size == 0) lexer.fail("expected a type");
  variable.alignment = std::max<uint32_t>(variable.alignment, variable.size);
  return variable;
}

Variable parse_declarator(Lexer& lexer, Variable attributes) {
  Variable variable = std::move(attributes);
  variable.name = lexer.expect(Token::Kind::word, "a name");
  if (lexer.accept("<")) {
    variable.is_range = true;
    lexer.count(UINT32_MAX);
    lexer.expect(">");
  }
  while (lexer.accept("[")) {
    variable.size *= lexer.at("]") ? 0 : lexer.count(kMaxVariableBytes);
    if (variable.size > kMaxVariableBytes) lexer.fail("a variable is larger than 2 GiB");
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initial_value(lexer, variable);
  return variable;
}

int64_t parse_offset(Lexer& lexer) {
  uint64_t offset = 0;
  while (lexer.accept("+") || lexer.at("-")) offset += lexer.number().bits;
  return static_cast<int64_t>(offset);
}

}  // namespace warpgrade::vgpu::ptx
