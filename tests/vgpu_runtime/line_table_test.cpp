#include "vgpu/client/line_table.h"

#include <gtest/gtest.h>

namespace warpgrade::vgpu::host {
namespace {

using namespace std::string_literals;

std::string with_length(const std::string& bytes) {
  return static_cast<char>(bytes.size()) + "\0\0\0"s + bytes;
}

/// DWARF 4. From 0x1000: 4 bytes of src/a.cu:7, 4 of line 9, then 4 inlined from a library.
std::string sample_unit() {
  const std::string header = "\1\1\1\xfb\x0e\x0d\0\1\1\1\1\0\0\0\1\0\0\1"s +
                             "src\0/usr/include\0\0"s + "a.cu\0\1\0\0vector\0\2\0\0\0"s;
  const std::string program = "\0\x09\2\0\x10\0\0\0\0\0\0"s  // set the address
                              + "\3\6\1"                     // line += 6; a row
                              +
                              static_cast<char>(13 + 4 * 14 + 7)  // address += 4, line += 2; a row
                              + "\2\4\4\2\1"                      // address += 4; file 2; a row
                              + "\2\4\0\1\1"s;                    // address += 4; the end
  return with_length("\4\0"s + with_length(header) + program);
}

TEST(LineTable, FindsTheStudentsLines) {
  const std::string unit = sample_unit();
  const LineTable table({.line = unit});
  EXPECT_EQ(table.find(0xfff), std::nullopt);
  EXPECT_EQ(table.find(0x1003), (Place{"src/a.cu", 7}));
  EXPECT_EQ(table.find(0x1004), (Place{"src/a.cu", 9}));
  EXPECT_EQ(table.find(0x100b), (Place{"src/a.cu", 9}));
  EXPECT_EQ(table.find(0x100c), std::nullopt);
}

TEST(LineTable, DamageLosesOnlyWhatFollowsIt) {
  const std::string unit = sample_unit();
  for (size_t at = 0; at < unit.size(); ++at) {
    std::string damaged = unit;
    damaged[at] = '\xff';
    for (const std::string& second : {damaged, unit.substr(0, at)}) {
      const std::string both = unit + second;
      EXPECT_TRUE(LineTable({.line = both}).find(0x1003)) << at;
    }
  }
}

}  // namespace
}  // namespace warpgrade::vgpu::host
