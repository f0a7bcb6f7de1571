#include "compile/sources.h"

#include <gmock/gmock.h>

#include <map>

namespace warpgrade::compile {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

std::map<std::string, Language> languages_of(const Request& request) {
  const Sources sources(request);
  std::map<std::string, Language> languages;
  for (const Unit& unit : sources.units({})) {
    languages[sources.files()[unit.file].name] = unit.language;
  }
  return languages;
}

std::string first_staged(const Request& request) {
  const Sources sources(request);
  return sources.staged_text(sources.files().front(), request.target, {});
}

std::set<std::string> leading_headers_of(const std::string& source,
                                         const std::string& header = "") {
  return Sources({.files = {{"a.cu", source}, {"own.h", header}}}).units({}).at(0).leading_headers;
}

TEST(Sources, AreCompiledInTheLanguageOfTheirContents) {
  EXPECT_THAT(
      languages_of({.files = {{"a.c", "#include \"a.h\""},
                              {"a.h", "#ifdef __CUDACC__\n__global__ void k();\n#endif"},
                              {"b.c", "__global__ void k() {}"},
                              {"c.C", "#include <iostream>"},
                              {"d.cpp", "#include \"KERNEL.cu\""},
                              {"e.CU", ""},
                              {"kernel.cu", "__global__ void k() {}"},
                              {"notes.txt", ""}}}),
      ElementsAre(Pair("a.c", Language::c), Pair("b.c", Language::cuda), Pair("c.C", Language::cpp),
                  Pair("d.cpp", Language::cuda), Pair("e.CU", Language::cuda)));
}

TEST(Sources, LeaveOutCopiesOfTheLibraryAndOfSuppliedFiles) {
  EXPECT_THAT(
      languages_of({.files = {{"libwb/wbArg.cpp", ""},
                              {"libwb/vendor/json11.cpp", ""},
                              {"libwb/wb_histogram.cu", ""},
                              {"old/Driver.c", ""}},
                    .supplied = {{"driver.c", ""}}}),
      ElementsAre(Pair("driver.c", Language::c), Pair("libwb/wb_histogram.cu", Language::cuda)));
}

TEST(Sources, ResolveIncludesAsWindowsWould) {
  EXPECT_EQ(first_staged({.files = {{"src/a.cu",
                                     "#include \"../wb.h\"\n#include <Math.h>\n"
                                     "#include \"..\\INC\\util.h\"\n#include <util.h>\n"
                                     "#include <time.h>\n#include \"time.h\"\n"
                                     "#include <sys\\types.h>\n#include \"stdafx.h\"\n"
                                     "#include \"C:\\CUDA\\include\\cuda_runtime.h\"\n"},
                                    {"inc/Util.h", ""},
                                    {"src/time.h", ""},
                                    {"wb.h", "theirs"}}}),
            "#line 1 \"src/a.cu\"\n#include <wb.h>\n#include <math.h>\n"
            "#include \"../inc/Util.h\"\n#include \"../inc/Util.h\"\n"
            "#include <time.h>\n#include \"time.h\"\n"
            "#include <sys/types.h>\n#include <tchar.h>\n#include <cuda_runtime.h>\n");
}

TEST(Sources, NeverReachAToolkitsHeadersForTheVirtualGpu) {
  const std::string include = "#include <cudnn.h>\n";
  EXPECT_THAT(first_staged({.files = {{"a.cu", include + "cudnnCreate"}}}),
              HasSubstr("<unsupported/cudnn.h>"));
  EXPECT_THAT(first_staged({.files = {{"a.cu", include}}}), HasSubstr("idle_library"));
  EXPECT_THAT(first_staged({.target = Target::gpu, .files = {{"a.cu", include}}}),
              HasSubstr(include));
}

TEST(Sources, AreStagedUnderHarmlessNames) {
  const Sources sources({.files = {{"-o $(x)\".cu", ""}, {"../../up.cu", ""}, {"/top.cu", ""}}});
  for (const File& file : sources.files())
    EXPECT_THAT(file.staged_name, testing::StartsWith("renamed+"));
  EXPECT_EQ(sources.staged_text(sources.files()[0], Target::cpu, {}),
            "#line 1 \"-o $(x)\\\".cu\"\n\n");
}

TEST(Sources, PrecompileOnlyWhatComesFirst) {
  EXPECT_THAT(leading_headers_of(
                  "#define BINS 4\nusing namespace std;\n#include <wb.h>\nint a;\n#include <map>"),
              ElementsAre("wb.h"));
  EXPECT_THAT(leading_headers_of("#include \"own.h\"",
                                 "#ifndef _OWN_H\n#define _OWN_H\n#include <wb.h>\n#endif"),
              ElementsAre("wb.h"));
  EXPECT_THAT(leading_headers_of("#define NDEBUG\n#include <wb.h>"), IsEmpty());
  EXPECT_THAT(leading_headers_of("#ifdef LIBWB\n#include <wb.h>\n#endif"), IsEmpty());
  EXPECT_THAT(leading_headers_of("#include \"own.h\"\n#include <wb.h>", "int string;"), IsEmpty());
}

}  // namespace
}  // namespace warpgrade::compile
