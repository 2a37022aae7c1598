#include "window/window.hpp"

int main(int argc, char** argv) {
  using namespace outpost;
  tl::App app("outpost", "Outpost");
  const auto is_short = std::make_shared<bool>(false);
  app.add_flag("--short", "", "Make a new world's game about a quarter as long",
               [is_short](const std::string&) { *is_short = true; });
  const Parts parts = add_rules(app, is_short);

  app.shows = {
      .position = false, .tools = false, .help = false, .worlds = true, .title_screen = true, .planet_options = false};
  app.server.max_players = 8;
  app.pad_buttons = {{"craft", "y"}, {"pack_up", "dpdown"}};
  app.sounds_like = {{parts.crystal, tl::Material::crystal}};
  add_pictures(app);
  add_sounds(app);
  add_hud(app, parts);
  add_screens(app, parts);
  return app.run(argc, argv);
}
