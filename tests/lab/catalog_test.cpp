#include "lab/catalog.h"

#include "lab/scratch_lab.h"

namespace warpgrade::lab {
namespace {

class Catalog : public ScratchLab {
 protected:
  fs::path add(const std::string& folder, const std::string& more = "") const {
    put(folder + "/generate.cpp", "");
    return put(folder + "/lab.yaml", kSmallSpec + more).parent_path();
  }
  std::vector<fs::path> roots() const { return {root() / "own", root() / "installed"}; }
  fs::path find(const std::string& name) const { return find_lab(name, roots()).folder; }
};

TEST_F(Catalog, FindsByNameAliasOrPath) {
  const fs::path scan = add("installed/scan", "aliases:\n- lab5\n- prefix\ntitle: Scan\n");
  for (const std::string name : {"scan", "lab5", "prefix"}) EXPECT_EQ(find(name), scan);
  for (const fs::path& path : {scan, scan / "", scan / "lab.yaml"}) EXPECT_EQ(find(path), scan);
  EXPECT_EQ(error_of([&] { find("prefxi"); }), "unknown lab 'prefxi'; did you mean 'prefix'?");
  EXPECT_THAT(error_of([&] { find(root() / "installed"); }), HasSubstr("there is no lab.yaml in"));
}

TEST_F(Catalog, OwnLabsComeFirst) {
  add("installed/scan", "aliases: [lab5]");
  add("installed/sort", "aliases: [lab6]");
  const fs::path scan = add("own/scan");
  const fs::path blur = add("own/blur", "aliases: [lab6]");
  EXPECT_EQ(find("scan"), scan);
  EXPECT_EQ(find("lab5"), scan);
  EXPECT_EQ(find("lab6"), blur);
  EXPECT_THAT(lab_folders(roots()), ElementsAre(blur, scan, root() / "installed/sort"));
}

TEST_F(Catalog, ABrokenLabStopsOnlyThoseWhoAskForIt) {
  add("own/broken", "aliases: [lab5]\nlimits: {");
  add("installed/scan", "aliases: [lab5]");
  const fs::path sort = add("installed/sort", "aliases: [lab6]");
  EXPECT_EQ(find("lab6"), sort);
  EXPECT_THAT(error_of([&] { find("lab5"); }), HasSubstr("own/broken/lab.yaml:"));
}

TEST_F(Catalog, AnAliasOfTwoLabsIsRefused) {
  add("own/scan", "aliases: [lab5]");
  add("own/sort", "aliases: [lab5]");
  EXPECT_THAT(error_of([&] { find("lab5"); }), HasSubstr("have the alias 'lab5'"));
}

}  // namespace
}  // namespace warpgrade::lab
