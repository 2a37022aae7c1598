#include "core/text.hpp"

#include "core/files.hpp"
#include "core/geometry.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {
namespace {

using namespace std::string_literals;

TEST(Text, NumbersAreFiniteAndWhole) {
  EXPECT_EQ(parse_number(" -33.9 "), -33.9);
  EXPECT_EQ(parse_number("+1e3"), 1000);
  for (const char* bad : {"", "nan", "inf", "1e999", "12m", "1,5", "--1"}) EXPECT_FALSE(parse_number(bad)) << bad;
}

TEST(Text, ChoicesTakeAnyCaseAndListThemselves) {
  constexpr std::array<std::string_view, 3> choices = {"radius", "seed", "preset"};
  EXPECT_EQ(parse_choice("key", " SeEd", choices), 1U);
  EXPECT_TRUE(
      fails_with("key: 'x' is unknown; use radius, seed or preset", [&] { parse_choice("key", "x", choices); }));
  EXPECT_EQ(nearest_choice("raduis", choices), "radius");
  EXPECT_EQ(nearest_choice("presets", choices), "preset");
}

TEST(Text, FilesAsPeopleSaveThemBecomePlain) {
  for (const std::string& saved :
       {"a -1\nb\n"s, "\xef\xbb\xbf"s + "a -1\r\nb\r\n", "a\u00a0\u22121\rb\r"s,
        "\xff\xfe"s + "a\0 \0\x12\x22"s + "1\0\r\0\n\0b\0\n\0"s, "\xfe\xff\0a\0 \0-\0"s + "1\0\n\0b\0\n"s}) {
    EXPECT_EQ(plain_text(saved), "a -1\nb\n");
  }
  EXPECT_EQ(printable("a\nb\x1b[2J"), "a?b?[2J");
}

TEST(Geometry, FollowsTheCommandLinesAxes) {
  EXPECT_LT(glm::distance(direction_of({0, 0}), Vec3(0, 0, 1)), 1e-15);
  EXPECT_LT(glm::distance(direction_of({0, 90}), Vec3(1, 0, 0)), 1e-15);
  EXPECT_EQ(direction_of({90, 123}), Vec3(0, 1, 0));
  const LatLon back = lat_lon_of(direction_of({-33.9, 18.4}) * 5.0);
  EXPECT_NEAR(back.latitude, -33.9, 1e-12);
  EXPECT_NEAR(back.longitude, 18.4, 1e-12);
  EXPECT_LT(glm::distance(LocalFrame::at(LatLon{0, 0}).bearing(90), Vec3(1, 0, 0)), 1e-15);
}

TEST(OutputFile, AppearsWholeOrNotAtAll) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.write("out", "old");
  OutputFile(path).write("abandoned");
  EXPECT_EQ(read_file(path, 100), "old");
  {
    OutputFile file(path);
    file.write("new");
    EXPECT_EQ(read_file(path, 100), "old");
    file.commit();
  }
  EXPECT_EQ(read_file(path, 100), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  EXPECT_TRUE(fails_with("longer than the limit", [&] { read_file(path, 2); }));
  EXPECT_TRUE(fails_with("No such file", [&] { OutputFile(folder / "missing/out").commit(); }));
}

}  // namespace
}  // namespace terrella
