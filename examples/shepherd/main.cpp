// Shepherd in a window.

#include <terrella/client/app.hpp>

#include "shepherd.hpp"

namespace shepherd {
namespace {

const Level& level_of(const Progress& progress) { return levels()[progress.level % levels().size()]; }

void show_task(Simulation& simulation, Panel& panel) {
  const Progress* progress = progress_in(simulation.registry());
  if (progress == nullptr) return;
  const Level& level = level_of(*progress);
  panel.title(std::to_string(progress->level + 1) + ". " + level.name);
  panel.text(level.hint, {190, 200, 215});
  panel.bar(progress->sheep_home / double(level.sheep.size()),
            std::to_string(progress->sheep_home) + " of " + std::to_string(level.sheep.size()) + " sheep home",
            {70, 160, 80});
}

void show_praise(Simulation& simulation, Panel& panel) {
  const Progress* progress = progress_in(simulation.registry());
  if (progress == nullptr || progress->sheep_home < std::ssize(level_of(*progress).sheep)) return;
  panel.title(progress->is_won ? "The whole flock is home. You win!" : "Well done");
}

}  // namespace
}  // namespace shepherd

int main(int argc, char** argv) {
  using namespace shepherd;
  App app("shepherd", "Shepherd");
  const Model bale = add_rules(app);
  app.shows = {.position = false, .tools = false};
  app.add_panel(0, 0, show_task);
  app.add_panel(0.5, 0.3, show_praise);
  app.on_draw([bale](Simulation& simulation, Canvas& canvas) {
    for (const auto [player, pose] : simulation.registry().view<Carrying, Pose>().each()) canvas.draw(bale, pose);
  });
  return app.run(argc, argv);
}
