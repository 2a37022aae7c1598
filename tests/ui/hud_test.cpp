#include "support/each_kind.hpp"
#include "ui/hud/chat_draft.hpp"
#include "ui/map/globe_view.hpp"
#include "ui/play/ghost_mesh.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Overlays);

TEST(ChatDraft, RecallsWhatWasSentAndCompletesCommandsPlayersAndPlaces) {
  ChatDraft draft;
  const auto completed = [&draft](const std::string& text, int presses) {
    draft.begin(text);
    for (int i = 0; i < presses; ++i)
      draft.complete({{"teleport", "time", "travel"}, {"Ada", "bo"}, {"old mine", "oak"}});
    return draft.text();
  };
  EXPECT_EQ(completed("/te", 1), "/teleport ");
  EXPECT_EQ(completed("/t", 2), "/time");
  EXPECT_EQ(completed("/t", 4), "/teleport");
  EXPECT_EQ(completed("/teleport bo old m", 1), "/teleport bo old mine ");
  EXPECT_EQ(completed("hello o", 1), "hello o");
  EXPECT_EQ(completed("hello a", 1), "hello Ada ");
  EXPECT_EQ(draft.take(), "hello Ada");
  draft.add("two");
  draft.take();
  draft.add("thré");
  draft.erase_last();
  for (const auto& [step, text] :
       {std::pair(-1, "two"), {-1, "hello Ada"}, {-1, "hello Ada"}, {1, "two"}, {1, "thr"}}) {
    draft.recall(step);
    EXPECT_EQ(draft.text(), text);
  }
}

TEST_P(Overlays, AGhostEnclosesJustWhatItsBrushAdds) {
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  const Outline diamond = [](const Vec3& point) {
    return (std::abs(point.x) + std::abs(point.y) + std::abs(point.z) - 1) / 2;
  };
  for (const Shape shape : {Shape::sphere, Shape::box, Shape::cylinder, Shape::ramp, Shape(16)}) {
    const Brush brush = {Tool::build,
                         shape,
                         random_direction() * (scenes::small_radius + 12),
                         0,
                         Material::brick,
                         1,
                         shape == Shape(16) ? diamond : Outline(),
                         {12, 20, 16},
                         25};
    double enclosed = 0;
    for (const auto& [corners, normal] : GhostMesh::of(terrain, brush).faces) {
      const double area = glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
      enclosed += area * glm::dot(corners[0] - brush.centre, normal) / 3;
    }
    const Lattice& lattice = terrain.lattice();
    const Cell middle = lattice.cell_at(brush.centre);
    const auto added = double(resolve(terrain, brush).tally().added[std::size_t(Material::brick)]);
    EXPECT_NEAR(enclosed / (added * lattice.volume_by_row(middle) * lattice.volume_by_x(middle.at.x)), 1, 0.08)
        << int(shape);
  }
}

TEST_P(Overlays, TheGlobeFollowsTheMouseFromOrbitToTheGround) {
  for (const double radius : {53.0, scenes::earth_radius}) {
    const Terrain terrain(make_parts(scenes::ball(GetParam(), radius)));
    GlobeView view(terrain.parts(), direction_of({50, 179}));
    EXPECT_FALSE(view.point_of(direction_of({-50, 0}) * radius));
    EXPECT_FALSE(view.place_at({1, 1}));
    const glm::dvec2 mouse = {0.3, -0.2};
    const Vec3 place = view.place_at(mouse).value_or(Vec3());
    for (int notch = 0; notch < 60; ++notch) view.zoom(1, mouse);
    EXPECT_LT(view.height(), 50);
    EXPECT_LT(glm::distance(view.point_of(place).value_or(glm::dvec2(9)), mouse), 0.02);
    view.drag({0.1, 0.1});
    EXPECT_LT(glm::distance(view.point_of(place).value_or(glm::dvec2(9)), mouse + 0.1), 0.05);
  }
}

}  // namespace
}  // namespace terrella
