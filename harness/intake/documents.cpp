#include "intake/documents.h"

#include <fmt/core.h>

#include <algorithm>

#include "intake/choose.h"
#include "intake/code_listing.h"
#include "intake/document_text.h"
#include "intake/notebook.h"
#include "source/tokens.h"

namespace warpgrade::intake {
namespace {

/// Adds the sources within a document. True if it may hold code, whether or not any was found.
bool open_document(const source::SourceFile& document, std::vector<source::SourceFile>& files) {
  const std::string extension = extension_of(document.name);
  if (extension == ".ipynb") {
    std::ranges::move(notebook_sources(document), std::back_inserter(files));
    return true;
  }
  const std::optional<DocumentText> found = text_of_document(document);
  if (!found) {
    // A PDF with no stream has no page. Word's files, whole or damaged, start as these do.
    return !is_paper(document.name) || document.bytes.find("endstream") != std::string::npos ||
           document.bytes.starts_with("PK\3\4") || document.bytes.starts_with("\xD0\xCF\x11\xE0");
  }
  if (!shows_code(found->text)) return found->has_pictures;
  std::string listing = listing_within(found->text);
  const char* name =
      listing.find("__global__") == std::string::npos && listing.find("CL/") != std::string::npos
          ? "listing.cpp"
          : "listing.cu";
  if (!listing.empty()) files.push_back({join_path(document.name, name), std::move(listing)});
  return true;
}

}  // namespace

bool is_paper(std::string_view name) {
  return source::is_one_of(extension_of(name), {".pdf", ".docx", ".doc", ".odt"});
}

std::optional<Submission> choose_from_documents(const Gathered& gathered, const Wanted& wanted) {
  Gathered opened{.files = gathered.files};
  std::vector<std::string> holders = gathered.oversized;
  for (const source::SourceFile& document : gathered.documents) {
    if (open_document(document, opened.files)) holders.push_back(document.name);
  }
  if (holders.empty()) return std::nullopt;
  Submission submission = choose_program(opened, wanted);
  if (submission.problem == Problem::ambiguous) return submission;
  if (submission.program.empty()) {
    return Submission{.problem = Problem::refused,
                      .explanation = fmt::format(
                          "there is no source file, and any code is within {}: save it as a "
                          "source file and grade again",
                          list_names(holders))};
  }
  const std::string_view holder = folder_of(submission.program);
  if (extension_of(holder) == ".ipynb") {
    submission.notes.push_back(fmt::format("the source was taken from the cells of {}", holder));
    return submission;
  }
  submission.notes.push_back(fmt::format("the source was taken from the text of {}", holder));
  submission.doubt = fmt::format(
      "the listing taken from {} does not compile, and may have been misread: save it as a source "
      "file and grade again",
      file_name(holder));
  return submission;
}

}  // namespace warpgrade::intake
