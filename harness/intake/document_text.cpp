#include "intake/document_text.h"

#include <libxml/HTMLparser.h>
#include <libxml/parser.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <mutex>

#include "base/text.h"
#include "intake/archive_reader.h"
#include "source/tokens.h"

namespace warpgrade::intake {
namespace {

constexpr uint64_t kMostMarkupBytes = 32 << 20;

using MarkupTree = std::unique_ptr<xmlDoc, void (*)(xmlDoc*)>;

std::string_view as_text(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

/// OpenDocument writes a run of them as <text:s text:c="4"/>.
size_t count_of_spaces(const xmlNode* run) {
  constexpr long kMostSpaces = 32;
  const xmlAttr* count = xmlHasProp(run, reinterpret_cast<const xmlChar*>("c"));
  if (count == nullptr || count->children == nullptr) return 1;
  return std::clamp<long>(std::atol(std::string(as_text(count->children->content)).c_str()), 1,
                          kMostSpaces);
}

/// Word, OpenDocument and HTML name their elements much alike, once prefixes are dropped.
void add_text(const xmlNode* first, DocumentText& found) {
  using source::is_one_of;
  for (const xmlNode* node = first; node != nullptr; node = node->next) {
    if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) {
      std::string_view text = as_text(node->content);
      // The line break that follows a tag in the markup is not a second one.
      if (found.text.ends_with('\n') && text.find_first_not_of("\r\n") > 0) {
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
      }
      found.text += text;
    }
    if (node->type != XML_ELEMENT_NODE) continue;
    const std::string_view name = as_text(node->name);
    if (is_one_of(name, {"head", "script", "style", "pPr", "del", "moveFrom", "instrText",
                         "Fallback", "posOffset", "tracked-changes", "annotation"})) {
      continue;
    }
    found.has_pictures |= is_one_of(name, {"img", "blip", "imagedata", "image", "object"});
    const bool is_block =
        is_one_of(name, {"p", "h", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"});
    if (is_block && !found.text.empty() && !found.text.ends_with('\n')) found.text += '\n';
    if (is_one_of(name, {"br", "cr", "line-break"})) found.text += '\n';
    if (name == "tab") found.text += '\t';
    if (name == "s" && node->children == nullptr) found.text.append(count_of_spaces(node), ' ');
    if (name == "noBreakHyphen") found.text += '-';
    add_text(node->children, found);
    if (is_block && (node->children == nullptr || !found.text.ends_with('\n'))) found.text += '\n';
  }
}

std::optional<std::string> part_of_package(const std::string& bytes, std::string_view part) try {
  const TempDir scratch;
  write_file(scratch.path() / "document", bytes);
  ArchiveReader reader(scratch.path() / "document", "the document");
  while (const std::optional<ArchiveEntry> entry = reader.next()) {
    if (entry->name.path == part) return reader.read(kMostMarkupBytes);
    if (entry->size > kMostMarkupBytes) break;
  }
  return std::nullopt;
} catch (const Refusal&) {
  return std::nullopt;
}

MarkupTree parse_markup(const source::SourceFile& document) {
  static std::once_flag ready;
  std::call_once(ready, xmlInitParser);
  // With no further option, libxml2 loads nothing that a document refers to.
  constexpr int kQuiet = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING;
  const std::string extension = extension_of(document.name);
  if (extension == ".html" || extension == ".htm") {
    const std::string text = to_utf8(document.bytes);
    return {htmlReadMemory(text.data(), std::ssize(text), nullptr, "UTF-8",
                           kQuiet | HTML_PARSE_RECOVER | HTML_PARSE_IGNORE_ENC),
            xmlFreeDoc};
  }
  std::optional<std::string> xml;
  if (extension == ".docx") xml = part_of_package(document.bytes, "word/document.xml");
  if (extension == ".odt") xml = part_of_package(document.bytes, "content.xml");
  return {xml ? xmlReadMemory(xml->data(), std::ssize(*xml), nullptr, nullptr, kQuiet) : nullptr,
          xmlFreeDoc};
}

}  // namespace

std::optional<DocumentText> text_of_document(const source::SourceFile& document) {
  const MarkupTree tree = parse_markup(document);
  if (!tree) return std::nullopt;
  DocumentText found;
  add_text(tree->children, found);
  return found;
}

}  // namespace warpgrade::intake
