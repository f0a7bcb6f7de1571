#include <gmock/gmock.h>
#include <wb.h>

#include "base/files.h"

namespace warpgrade {
namespace {

using testing::ElementsAre;

/// Copies and frees what the library allocated.
template <class T>
std::vector<T> taken(void* data, int count) {
  std::vector<T> values(static_cast<T*>(data), static_cast<T*>(data) + count);
  free(data);
  return values;
}

class WbApi : public testing::Test {
 protected:
  std::string file(const char* name, std::string_view contents = "") const {
    write_file(folder_.path() / name, contents);
    return folder_.path() / name;
  }

  int rows_ = 0;
  int columns_ = 0;

 private:
  TempDir folder_;
};

TEST_F(WbApi, TheTypeStringChoosesTheElements) {
  const std::string numbers = file("a.raw", "2\n3\n4");
  EXPECT_THAT(taken<float>(wbImport(numbers.c_str(), &rows_), 2), ElementsAre(3, 4));
  EXPECT_THAT(taken<int>(wbImport(numbers.c_str(), &rows_, "Integers"), 2), ElementsAre(3, 4));
  EXPECT_THAT(taken<int>(wbImportInts(numbers.c_str(), &rows_), 2), ElementsAre(3, 4));
  const std::string text = file("a.txt", "hi\n");
  EXPECT_THAT(taken<char>(wbImport(text.c_str(), &rows_, "Text"), 3), ElementsAre('h', 'i', '\n'));
  EXPECT_THAT(taken<unsigned>(wbImportChar(text.c_str(), &rows_), 3), ElementsAre('h', 'i', '\n'));
  EXPECT_EQ(rows_, 3);
  EXPECT_EQ(wbImport_flag(file("mode.flag", "2\r\n").c_str()), 2);
}

TEST_F(WbApi, ReportsRowsAndColumns) {
  EXPECT_THAT(taken<float>(wbImport(file("column.csv", "1,5\n2,25").c_str(), &rows_), 2),
              ElementsAre(1.5, 2.25));
  free(wbImport(file("row.csv", "1,2,3").c_str(), &rows_));
  EXPECT_EQ(rows_, 3);
  free(wbImport(file("row.raw", "1 3\n1 2 3").c_str(), &rows_, &columns_));
  EXPECT_EQ(std::pair(rows_, columns_), std::pair(1, 3));
  free(wbImport(file("matrix.raw", "2 2\n1 2 3 4").c_str(), &rows_, nullptr, "Integer"));
  EXPECT_EQ(rows_, 2);
}

TEST_F(WbApi, AnImageIsBothPointerAndValue) {
  wbImage_t image = nullptr;
  EXPECT_TRUE(image == nullptr);
  image = wbImage_new(4, 2);
  EXPECT_EQ(image->pitch, 12);
  EXPECT_EQ(image.data, wbImage_getData(image));

  const wbImage_t alias = image;
  wbImage_setWidth(alias, 3);
  EXPECT_EQ(wbImage_getWidth(image), 3);
  wbImage_t own = image;
  own.height = 1;
  EXPECT_EQ(wbImage_getHeight(own), 1);
  EXPECT_EQ(wbImage_getHeight(image), 2);
  wbImage_delete(image);
  wbImage_delete(alias);
}

TEST_F(WbApi, AVolumeSurvivesExport) {
  const std::string path = file("volume.ppm");
  const wbImage_t volume = wbImage_new(1, 1, 5);
  std::fill_n(volume->data, 5, 0.3F);
  wbExport(path.c_str(), volume);
  const wbImage_t again = wbImport(path.c_str());
  EXPECT_TRUE(wbImage_sameQ(volume, again));
  again->data[4] = NAN;
  EXPECT_FALSE(wbImage_sameQ(volume, again));
  wbImage_delete(volume);
  wbImage_delete(again);
}

TEST_F(WbApi, ThePointersTypeDecidesHowAnAnswerIsRead) {
  std::string expected = file("expected.raw", "2\n0 127");
  std::string type = "histogram";
  const wbArg_t args{.expectedOutput = expected.data(), .type = type.data()};
  const std::array<unsigned char, 2> bytes{0, 127};
  const std::vector<int> integers{0, 127};
  const std::vector<float> floats{0, 127};
  EXPECT_TRUE(wbSolution(args, bytes.data(), 2));
  EXPECT_TRUE(wbSolution(args, integers, 2));
  EXPECT_TRUE(wbSolution(args, floats.data(), floats.size()));
  EXPECT_TRUE(wbSolution(args, reinterpret_cast<const float*>(integers.data()), 2));
  EXPECT_FALSE(wbSolution(expected.c_str(), nullptr, "integral_vector", floats.data(), 2, 1));
}

TEST_F(WbApi, ConvertsToJaggedDiagonals) {
  const std::array starts{0, 1, 1, 3};
  const std::array columns{2, 0, 1};
  const std::array values{5.F, 6.F, 7.F};
  int *order, *lengths, *diagonals, *jds_columns;
  float* jds_values;
  CSRToJDS(3, starts.data(), columns.data(), values.data(), &order, &lengths, &diagonals,
           &jds_columns, &jds_values);
  EXPECT_THAT(taken<int>(order, 3), ElementsAre(2, 0, 1));
  EXPECT_THAT(taken<int>(lengths, 3), ElementsAre(2, 1, 0));
  EXPECT_THAT(taken<int>(diagonals, 2), ElementsAre(0, 2));
  EXPECT_THAT(taken<int>(jds_columns, 3), ElementsAre(0, 2, 1));
  EXPECT_THAT(taken<float>(jds_values, 3), ElementsAre(6, 5, 7));
}

TEST_F(WbApi, ServesDatasetGenerators) {
  char* parent = wbDirectory_name(file("any").c_str());
  char* folder = wbPath_join(parent, "Dataset/", 3);
  char* path = wbPath_join(wbDirectory_create(folder), "input.raw");
  EXPECT_EQ(path, std::string(parent) + "/Dataset/3/input.raw");
  wbDataset_generate(path, wbExportKind_raw, {.raw = {2, 2, 7, 7, wbType_integer}});
  EXPECT_EQ(read_file(path), "2 2\n7 7\n7 7\n");

  const std::array values{1.5F, 1e-8F};
  wbExport(path, values.data(), 2);
  wbFile_t written = wbFile_open(path);
  EXPECT_THAT(taken<char>(wbFile_readLine(written), 3), ElementsAre('2', '\n', 0));
  EXPECT_EQ(wbFile_size(written), strlen("2\n1.5\n1e-08\n"));
  wbFile_close(written);
  for (char* text : {parent, folder, path}) free(text);
}

}  // namespace
}  // namespace warpgrade
