#include "vgpu/device/ptx/parser.h"

#include <algorithm>

#include "base/error.h"
#include "vgpu/device/ptx/declarations.h"

namespace warpgrade::vgpu::ptx {
namespace {

/// Undoes the backslash and octal escapes with which a file name is written.
std::string unescape(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool escaped = text[i] == '\\' && i + 1 < text.size();
    if (escaped) ++i;
    if (escaped && i + 2 < text.size() && text[i] >= '0' && text[i] <= '3') {
      plain +=
          static_cast<char>((text[i] - '0') * 64 + (text[i + 1] - '0') * 8 + text[i + 2] - '0');
      i += 2;
    } else {
      plain += text[i];
    }
  }
  return plain;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}

  Module parse_module() {
    while (!lexer_.at(Token::Kind::end)) parse_top_level();
    return std::move(module_);
  }

 private:
  void parse_top_level() {
    if (lexer_.accept(".version") || lexer_.accept(".target") || lexer_.accept(".address_size")) {
      lexer_.skip_line();
    } else if (lexer_.accept(".file")) {
      parse_file();
    } else if (lexer_.accept(".section")) {
      lexer_.skip_past("}");
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(";");
    } else {
      parse_definition();
    }
  }

  void parse_file() {
    std::string& name = module_.files[static_cast<int>(lexer_.count(INT32_MAX))];
    name = unescape(lexer_.expect(Token::Kind::text, "a file name"));
    if (lexer_.at(Token::Kind::text)) name = unescape(lexer_.next());  // The first was a folder.
    while (name.starts_with("./")) name.erase(0, 2);
    lexer_.skip_line();
  }

  void parse_definition() {
    const bool is_extern = lexer_.accept(".extern");
    const bool is_visible =
        lexer_.accept(".visible") || lexer_.accept(".weak") || lexer_.accept(".common");
    if (lexer_.at(".entry") || lexer_.at(".func")) {
      parse_function(is_visible);
      return;
    }
    Variable attributes = parse_attributes(lexer_);
    attributes.is_extern = is_extern;
    attributes.is_visible = is_visible;
    do {
      module_.variables.push_back(parse_declarator(lexer_, attributes));
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parse_function(bool is_visible) {
    Function function{.is_kernel = lexer_.next() == ".entry", .is_visible = is_visible};
    function.results = parse_parameters();
    function.name = lexer_.expect(Token::Kind::word, "a function's name");
    function.parameters = parse_parameters();
    while (lexer_.at(Token::Kind::directive)) parse_tuning(function);
    if (lexer_.accept(";")) return;
    lexer_.expect("{");
    location_ = {};
    parse_body(function);
    module_.functions.push_back(std::move(function));
  }

  std::vector<Variable> parse_parameters() {
    std::vector<Variable> parameters;
    if (!lexer_.accept("(")) return parameters;
    while (!lexer_.accept(")")) {
      if (!parameters.empty()) lexer_.expect(",");
      parameters.push_back(parse_declarator(lexer_, parse_attributes(lexer_)));
    }
    return parameters;
  }

  /// Of the directives that tune a kernel, only the bound on threads changes what it may do.
  void parse_tuning(Function& function) {
    const bool bounds_threads = lexer_.next() == ".maxntid";
    uint64_t product = 1;
    while (lexer_.at(Token::Kind::number)) {
      product = std::min<uint64_t>(product * lexer_.count(INT32_MAX), INT32_MAX);
      lexer_.accept(",");
    }
    if (bounds_threads) function.max_threads = product;
  }

  void parse_body(Function& function) {
    for (int depth = 0;;) {
      if (lexer_.accept("{")) {
        if (++depth > kMaxScopeDepth) lexer_.fail("braces are nested too deeply");
        function.body.push_back({.kind = Statement::Kind::open});
      } else if (lexer_.accept("}")) {
        if (depth-- == 0) return;
        function.body.push_back({.kind = Statement::Kind::close});
      } else if (lexer_.at(Token::Kind::directive)) {
        parse_body_directive(function);
      } else if (!lexer_.accept(";")) {
        function.body.push_back(parse_statement());
      }
    }
  }

  void parse_body_directive(Function& function) {
    if (lexer_.accept(".loc")) {
      Location location;
      for (int* part : {&location.file, &location.line, &location.column}) {
        *part = static_cast<int>(lexer_.count(INT32_MAX));
      }
      // Line 0 marks code that the compiler made up; the line before it is the best there is.
      if (location.line != 0) location_ = location;
      lexer_.skip_line();
    } else if (lexer_.accept(".pragma")) {
      function.body.push_back(
          {.kind = Statement::Kind::pragma, .text = std::string(lexer_.next())});
      lexer_.skip_past(";");
    } else if (lexer_.accept(".callprototype")) {
      lexer_.skip_past(";");
    } else {
      const Variable attributes = parse_attributes(lexer_);
      do {
        function.body.push_back(
            {.kind = Statement::Kind::declaration, .variable = function.variables.size()});
        function.variables.push_back(parse_declarator(lexer_, attributes));
      } while (lexer_.accept(","));
      lexer_.expect(";");
    }
  }

  Statement parse_statement() {
    Statement statement{.location = location_};
    if (lexer_.accept("@")) statement.guard = parse_scalar();
    statement.text = lexer_.expect(Token::Kind::word, "an instruction");
    if (lexer_.accept(":")) {
      statement.kind = Statement::Kind::label;
      return statement;
    }
    while (lexer_.at(Token::Kind::directive)) statement.text += lexer_.next();
    while (!lexer_.accept(";")) {
      if (!statement.operands.empty()) lexer_.expect(",");
      statement.operands.push_back(parse_operand());
    }
    return statement;
  }

  Operand parse_operand() {
    if (lexer_.accept("[")) return parse_address();
    if (lexer_.accept("{")) return parse_list("}");
    if (lexer_.accept("(")) return parse_list(")");
    Operand operand = parse_scalar();
    if (!lexer_.accept("|")) return operand;
    return {.kind = Operand::Kind::list, .elements = {std::move(operand), parse_scalar()}};
  }

  Operand parse_address() {
    Operand address = parse_scalar();
    address.kind = Operand::Kind::address;
    // Texture coordinates follow a comma. Their instructions are refused by name, later.
    if (lexer_.at(",")) {
      lexer_.skip_past("]");
    } else {
      lexer_.expect("]");
    }
    return address;
  }

  Operand parse_list(std::string_view closer) {
    Operand list{.kind = Operand::Kind::list};
    while (!lexer_.accept(closer)) {
      if (!list.elements.empty()) lexer_.expect(",");
      list.elements.push_back(parse_scalar());
    }
    return list;
  }

  Operand parse_scalar() {
    const bool negated = lexer_.accept("!");
    Operand operand = lexer_.at(Token::Kind::word) ? Operand{.name = std::string(lexer_.next())}
                                                   : lexer_.number();
    operand.negated = negated;
    operand.bits += parse_offset(lexer_);
    return operand;
  }

  Lexer lexer_;
  Module module_;
  Location location_;
};

}  // namespace

Module parse(std::string_view text) {
  if (text.size() > kMaxTextBytes) throw Unsupported("device code of more than 64 MiB");
  return Parser(text).parse_module();
}

}  // namespace warpgrade::vgpu::ptx
