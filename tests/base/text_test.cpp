#include "base/text.hpp"

#include "base/geometry.hpp"
#include "base/os/files.hpp"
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

TEST(Text, FilesAreDecodedAsPeopleSaveThem) {
  for (const std::string& saved :
       {"a\u2019\U0001f30d\nb\n"s, "\ufeffa\u2019\U0001f30d\r\nb\r\n"s, "a\u2019\U0001f30d\rb\r"s,
        "\xff\xfe"s + "a\0\x19\x20\x3c\xd8\x0d\xdf\r\0\n\0b\0\n\0"s,
        "\xfe\xff\0a\x20\x19\xd8\x3c\xdf\x0d\0\n\0b\0\n"s}) {
    EXPECT_EQ(decode_text(saved), "a\u2019\U0001f30d\nb\n");
  }
  EXPECT_EQ(decode_text("caf\xe9"), "caf\xe9");
}

TEST(Text, NumbersAndChoicesMayBeTypographic) {
  EXPECT_EQ(parse_number("\u00a0\u221212\u200b"), -12);
  EXPECT_EQ(parse_choice("key", "b\u00a0", std::array<std::string_view, 2>{"a", "b"}), 1U);
  EXPECT_EQ(trimmed("\ufeff\u00a0 a\u00a0\u2019b\u200b\n\x1a"), "a\u00a0\u2019b");
  EXPECT_EQ(trimmed(" \xe9\xa0 "), "\xe9\xa0");
}

TEST(Text, IsShownOnOneLineAndCutBetweenCharacters) {
  EXPECT_EQ(printable("a\nb\x1b[2J"), "a?b?[2J");
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  EXPECT_EQ(printable("\u00e9\xff\u202e\u202c\u2028\u0085\u200f\U0001f30d"), "\u00e9?????\u200f\U0001f30d");
  EXPECT_EQ(clipped("a\U0001f30d", 4), "a");
  EXPECT_EQ(clipped("a\U0001f30d", 5), "a\U0001f30d");
}

TEST(Text, ARangeIsStatedExactly) {
  EXPECT_TRUE(fails_with("from 0 to 0.6666666666666666, not 0.66666666667",
                         [] { require_range("x", 0.66666666667, 0, 2.0 / 3); }));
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
