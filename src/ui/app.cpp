#include "base/text.hpp"
#include "ui/client.hpp"
#include "ui/hud/presentation.hpp"

namespace terrella {

App::App(const std::string& name, const std::string& title)
    : Game(name), presentation_(std::make_unique<Presentation>()) {
  presentation_->title = title;
}

App::App(App&& other) noexcept = default;
App& App::operator=(App&& other) noexcept = default;
App::~App() = default;

void App::add_panel(double x, double y, std::function<void(Simulation&, Panel&)> fill) {
  require_range("a panel's x", x, 0, 1);
  require_range("a panel's y", y, 0, 1);
  presentation_->panels.push_back({x, y, std::move(fill)});
}

void App::on_draw(std::function<void(Simulation&, Canvas&)> draw) { presentation_->on_draw.push_back(std::move(draw)); }

int App::run(int argc, char** argv) const {
  const auto start = [this](const Arguments& arguments) {
    if (arguments.has("--serve")) {
      const ServerOptions options = server_options_in(arguments);
      World world = open_or_create(arguments, planet);
      serve(*this, world, options, [&arguments] { arguments.announce_seed(); });
      return;
    }
    PlayRequest request = play_request_in(arguments);
    if (!arguments.has("--connect")) request.world = open_or_create(arguments, planet);
    request.on_open = [&arguments] { arguments.announce_seed(); };
    run_client(*this, std::move(request));
  };
  const Options options =
      Options{{"WORLD", "FILE", "A world file, made if it is missing. Without one, nothing is saved"},
              {"--serve", "", "Run a server, with no window"}} +
      multiplayer_options() + view_options() + planet_options();
  return run_program({name(), presentation_->title, "--host --bind 0.0.0.0", options, start}, argc, argv);
}

}  // namespace terrella
