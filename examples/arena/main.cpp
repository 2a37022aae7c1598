// The arena in a window.

#include <algorithm>
#include <terrella/client/app.hpp>

#include "arena.hpp"

namespace arena {
namespace {

void show_health(Simulation& simulation, Panel& panel) {
  const auto* own = simulation.registry().try_get<Fighter>(simulation.local_player());
  if (own == nullptr) return;
  panel.bar(double(own->health) / full_health, std::to_string(own->health),
            own->health > 35 ? Panel::Colour{70, 160, 80} : Panel::Colour{210, 60, 50});
}

void show_scores(Simulation& simulation, Panel& panel) {
  entt::registry& registry = simulation.registry();
  if (const Round* round = round_in(registry)) {
    const std::string seconds = std::to_string(100 + round->seconds_left % 60).substr(1);
    panel.text("Round " + std::to_string(round->number) + ", first to " + std::to_string(round->score_to_win) + "   " +
                   std::to_string(round->seconds_left / 60) + ":" + seconds,
               {190, 200, 215});
  }
  std::vector<std::tuple<int, std::string, bool>> rows;
  for (const auto [entity, player, fighter] : registry.view<Player, Fighter>().each())
    rows.emplace_back(-fighter.score, player.name, entity == simulation.local_player());
  std::ranges::sort(rows);
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const auto& [minus_score, name, is_own] = rows[place];
    if (place < 8 || is_own)
      panel.text(std::to_string(-minus_score) + "   " + name,
                 is_own ? Panel::Colour{255, 205, 110} : Panel::Colour{255, 255, 255});
  }
}

void show_news(Simulation& simulation, Panel& panel) {
  const Round* round = round_in(simulation.registry());
  const auto* own = simulation.registry().try_get<Fighter>(simulation.local_player());
  if (round != nullptr && !round->winner.empty()) {
    panel.title(round->winner + " wins");
  } else if (own != nullptr && !own->is_alive()) {
    panel.title("Back in " + std::to_string(own->respawn_seconds));
  }
}

// A fireball that swells and dies, and embers thrown from it.
void draw_blasts(Simulation& simulation, Canvas& canvas, Model fire, Model ember) {
  for (const Blast& blast : simulation.registry().ctx().emplace<std::vector<Blast>>()) {
    const double age = double(simulation.ticks() - blast.tick + 2) * tick_seconds;
    const LocalFrame frame = LocalFrame::at(blast.centre);
    if (age < 0.45) canvas.draw(fire, Pose::at(blast.centre, 400 * age), 1.7 * std::sin(radians(400 * age)));
    for (int i = 0; i < 14 && age < 0.9; ++i) {
      const Vec3 velocity = frame.bearing(137.5 * i) * (3.0 + i % 5) + frame.up * (5.0 + i % 4 * 2);
      canvas.draw(
          ember, Pose::at(blast.centre + velocity * age - frame.up * (simulation.gravity() * age * age / 2), 900 * age),
          1 - age);
    }
  }
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) {
  using namespace arena;
  App app("arena", "Arena");
  const Parts parts = add_rules(app);
  app.shows = {.position = false, .tools = false};
  app.toolbox = {.material = Material::brick, .radius = 1.8};
  app.keys["dig"] = "E";
  app.add_panel(0.5, 1, show_health);
  app.add_panel(0, 0, show_scores);
  app.add_panel(0.5, 0.3, show_news);
  app.on_draw([fire = parts.fire, ember = parts.ember](Simulation& simulation, Canvas& canvas) {
    draw_blasts(simulation, canvas, fire, ember);
  });
  return app.run(argc, argv);
}
