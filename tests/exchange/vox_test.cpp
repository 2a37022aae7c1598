#include <algorithm>
#include <set>

#include "exchange/vox_files.hpp"
#include "support/errors.hpp"

namespace terrella {
namespace {

using Voxels = std::vector<VoxelModel::Voxel>;
using Colour = std::array<std::uint8_t, 3>;

// An arm of a different colour along each axis, so that every turn and mirror of it is different.
const std::string tripod = vox::model({2, 2, 2}, {{0, 0, 0, 1}, {1, 0, 0, 2}, {0, 1, 0, 3}, {0, 0, 1, 4}});
std::string dot_model(std::uint8_t colour) { return vox::model({1, 1, 1}, {{0, 0, 0, colour}}); }

glm::ivec3 place_of(const VoxelModel& model, int colour) {
  const auto found = std::ranges::find(model.voxels, colour, &VoxelModel::Voxel::colour);
  return found == model.voxels.end() ? glm::ivec3(-99) : glm::ivec3(found->x, found->y, found->z);
}

TEST(Vox, EveryRotationAndMirrorMovesTheAxesAsItsMatrixSays) {
  int valid = 0;
  for (int bits = 0; bits < 128; ++bits) {
    const std::string bytes =
        vox::file(tripod + vox::transform(0, 1, {{{"_r", std::to_string(bits)}}}) + vox::shape(1, 0));
    const std::array columns = {bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
    if (columns[0] == columns[1] || std::max(columns[0], columns[1]) == 3) {
      EXPECT_TRUE(fails_with("a rotation is impossible", [&] { vox::parse(bytes); }));
      continue;
    }
    ++valid;
    const VoxelModel model = vox::parse(bytes);
    for (int row = 0; row < 3; ++row) {
      glm::ivec3 expected(0);
      expected[row] = (bits >> (4 + row) & 1) != 0 ? -1 : 1;
      EXPECT_TRUE(place_of(model, 2 + columns[std::size_t(row)]) - place_of(model, 1) == expected) << bits;
    }
  }
  EXPECT_EQ(valid, 48);
}

TEST(Vox, TransformsNestAndModelsTurnAboutTheirMiddles) {
  // 17 turns x into y. The bar's middle is its voxel 1, and its far end lies from 1 to 2 along its own x.
  const std::string bar = vox::model({3, 1, 1}, {{2, 0, 0, 7}});
  const VoxelModel model = vox::parse(vox::file(bar + dot_model(9) + vox::transform(0, 1) + vox::group(1, {2, 6}) +
                                                    vox::transform(2, 3, {{{"_r", "17"}, {"_t", "10 0 5"}}}) +
                                                    vox::group(3, {4}) + vox::transform(4, 5, {{{"_t", "3 -2 0"}}}) +
                                                    vox::shape(5, 0) + vox::transform(6, 7) + vox::shape(7, 1),
                                                200));
  EXPECT_TRUE(place_of(model, 7) - place_of(model, 9) == glm::ivec3(11, 4, 5));
  EXPECT_TRUE(model.size == glm::ivec3(12, 5, 6));
}

TEST(Vox, InstancesAreEachPlacedAndTheLastWinsAnOverlap) {
  const VoxelModel model = vox::parse(vox::file(
      dot_model(1) + dot_model(2) + vox::transform(0, 1) + vox::group(1, {2, 3, 4}) + vox::transform(2, 5) +
      vox::transform(3, 5, {{{"_t", "4 0 0"}}}) + vox::transform(4, 6) + vox::shape(5, 0) + vox::shape(6, 1)));
  EXPECT_TRUE(model.voxels == Voxels({{0, 0, 0, 2}, {4, 0, 0, 1}}));
}

TEST(Vox, HiddenNodesAndLayersAndUnknownChunksAreLeftOut) {
  const auto layer = [](int id, const char* hidden) {
    return vox::chunk("LAYR", vox::numbers({id}) + vox::dictionary({{"_hidden", hidden}}) + vox::numbers({-1}));
  };
  const VoxelModel model = vox::parse(vox::file(
      vox::chunk("WHAT", "12345", dot_model(8)) + dot_model(1) + vox::transform(0, 1) + vox::group(1, {2, 3, 4}) +
      vox::transform(2, 5, {{}}, 0) + vox::transform(3, 5, {{{"_t", "1 0 0"}}}, 1) +
      vox::transform(4, 5, {{{"_t", "2 0 0"}}}, 0, {{"_hidden", "1"}}) + vox::shape(5, 0) + layer(0, "0") +
      layer(1, "1")));
  EXPECT_TRUE(model.voxels == Voxels({{0, 0, 0, 1}}));
}

TEST(Vox, AnAnimationGivesItsFirstFrame) {
  const std::string frames = dot_model(1) + dot_model(2) + dot_model(3);
  EXPECT_TRUE(vox::parse(vox::file(vox::chunk("PACK", vox::numbers({3})) + frames)).voxels == Voxels({{0, 0, 0, 1}}));
  const std::string changing = vox::chunk("nSHP", vox::numbers({3, 0, 2, 0}) + vox::dictionary({{"_f", "5"}}) +
                                                      vox::numbers({1}) + vox::dictionary({{"_f", "0"}}));
  const VoxelModel model =
      vox::parse(vox::file(frames + vox::transform(0, 1) + vox::group(1, {2, 4}) +
                           vox::transform(2, 3, {{{"_f", "9"}, {"_t", "9 0 0"}}, {{"_f", "0"}, {"_t", "2 0 0"}}}) +
                           changing + vox::transform(4, 5) + vox::shape(5, 2)));
  EXPECT_TRUE(model.voxels == Voxels({{0, 0, 0, 3}, {2, 0, 0, 2}}));
}

TEST(Vox, ModelsWithNoSceneAreAllKeptAndTheUserIsTold) {
  const std::string empty = vox::model({1, 1, 1}, {});
  const VoxelModel model = vox::parse(vox::file(empty + tripod + dot_model(8) + dot_model(9)));
  EXPECT_EQ(model.voxels.size(), 6U);
  EXPECT_TRUE(place_of(model, 8) - place_of(model, 1) == glm::ivec3(4, 1, 0));
  EXPECT_TRUE(place_of(model, 9) - place_of(model, 1) == glm::ivec3(1, 4, 0));
  EXPECT_EQ(model.warning, "it has 3 models and no scene to place them, so they stand side by side");
  EXPECT_EQ(vox::parse(vox::file(empty + tripod)).warning, "");

  const VoxelModel frames =
      vox::parse(vox::file(vox::chunk("PACK", vox::numbers({3})) + empty + dot_model(8) + tripod));
  EXPECT_TRUE(frames.voxels == Voxels({{0, 0, 0, 8}}));
  EXPECT_EQ(frames.warning, "it has 2 frames of an animation, and only the first was taken");
}

TEST(Vox, ThePaletteCountsFromOneAndHasADefault) {
  const auto standard = vox::parse(vox::file(tripod)).palette;
  for (const auto& [index, colour] : std::map<std::size_t, Colour>{{1, {255, 255, 255}},
                                                                   {2, {255, 255, 204}},
                                                                   {36, {255, 0, 0}},
                                                                   {215, {0, 0, 51}},
                                                                   {216, {238, 0, 0}},
                                                                   {228, {0, 187, 0}},
                                                                   {245, {0, 0, 17}},
                                                                   {255, {17, 17, 17}}}) {
    EXPECT_EQ(standard[index], colour) << index;
  }
  EXPECT_EQ(std::set(standard.begin(), standard.end()).size(), 256U);
  EXPECT_EQ(vox::parse(vox::file(tripod + vox::chunk("RGBA", "abcd" + std::string(1020, 'z')))).palette[1],
            Colour({'a', 'b', 'c'}));
}

TEST(Vox, EveryTruncationIsAnError) {
  const std::string chunks = tripod + vox::transform(0, 1, {{{"_t", "1 2 3"}}}) + vox::shape(1, 0);
  const std::string whole = vox::file(chunks);
  for (std::size_t size = 1; size < whole.size(); ++size)
    ASSERT_TRUE(fails_with("truncated", [&] { vox::parse(whole.substr(0, size)); })) << size;
  // With a header that agrees, only a cut after the model leaves a whole file.
  for (std::size_t size = 0; size < chunks.size(); ++size) {
    if (size == tripod.size()) continue;
    ASSERT_THROW(vox::parse(vox::file(chunks.substr(0, size))), Error) << size;
  }
}

TEST(Vox, BadAndHugeScenesAreRefused) {
  const auto doubling = [](int levels) {
    std::string nodes;
    for (int i = 0; i < levels; ++i) nodes += vox::group(i, {i + 1, i + 1});
    return nodes + vox::shape(levels, 0);
  };
  const auto moved = [](const char* shift) {
    return tripod + vox::group(0, {1, 2}) + vox::transform(1, 2, {{{"_t", shift}}}) + vox::shape(2, 0);
  };
  for (const auto& [bytes, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "is empty"},
           {"ply\nformat", "is not a MagicaVoxel"},
           {vox::file(tripod, 999), "is version 999"},
           {vox::file(""), "no visible voxels"},
           {vox::file(dot_model(0)), "no visible voxels"},
           {vox::file(vox::model({1, 1, -1}, {{0, 0, 0, 1}})), "outside its model"},
           {vox::file(vox::chunk("SIZE", vox::numbers({1, 1, 1})) + vox::chunk("XYZI", vox::numbers({-1}))), "shorter"},
           {vox::file(tripod + vox::transform(0, 0)), "loops"},
           {vox::file(tripod + vox::transform(0, 1)), "a node is missing"},
           {vox::file(tripod + vox::shape(0, 1)), "a model that is missing"},
           {vox::file(tripod + vox::shape(0, 0) + vox::shape(0, 0)), "the same number"},
           {vox::file(moved("1 2")), "garbled"},
           {vox::file(moved("2147483647 0 -2147483648")), "the limit is 2048 a side"},
           {vox::file(dot_model(1) + doubling(60)), "1048576 nodes"},
           {vox::file(vox::model({1, 1, 1}, Voxels(5000)) + doubling(12)), "16777216 voxels"}}) {
    EXPECT_TRUE(fails_with(words, [&contents = bytes] { vox::parse(contents); })) << words;
  }
}

}  // namespace
}  // namespace terrella
