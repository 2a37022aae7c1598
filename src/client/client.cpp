#include "client/client.hpp"

#include <fmt/core.h>

#include "client/gui.hpp"
#include "client/hud.hpp"
#include "client/settings_menu.hpp"
#include "client/start_menu.hpp"
#include "render/swapchain.hpp"
#include "sim/tick_clock.hpp"
#include "world/user_folders.hpp"

namespace terrella {
namespace {

// The longest that a new game waits for its first view, in seconds; the rest streams in.
constexpr double longest_wait = 5;
constexpr double software_pixels = 704 * 396;

class Client {
 public:
  Client(const ViewRequest& view, int workers)
      : settings_(Settings::load(settings_path())),
        saved_settings_(settings_),
        asked_quality_(view.quality),
        window_(view.width, view.height),
        gpu_(window_.surface()),
        arena_(gpu_),
        swapchain_(gpu_, [this] { return window_.pixels(); }),
        renderer_(std::make_unique<Renderer>(gpu_, arena_, quality())),
        gui_(window_, gpu_, renderer_->output_pass()),
        jobs_(workers),
        settings_menu_(settings_) {}

  void start(std::unique_ptr<OpenWorld> world, const ViewRequest& view) {
    game_ = std::make_unique<Game>(std::move(world), view, settings_, jobs_, arena_);
    menu_.reset();
    renderer_->forget_shadows();
    game_->meshes().settle(detail_for(game_->scene(longest_wait)), longest_wait);
    announced_ready_ = false;
    show(Screen::game);
  }

  void run() {
    if (!game_) open_menu();
    for (Stopwatch clock; !finished_;) {
      figures_.frame_seconds = std::exchange(clock, {}).seconds();
      handle_events();
      frame(std::min(figures_.frame_seconds, TickClock::longest_frame));
      if (Window::was_signalled()) {
        finished_ = true;
        if (game_) save_game();
      } else if (screen_ == Screen::leaving) {
        try_to_leave();
      }
    }
    save_settings();
  }

 private:
  // `leaving` lasts as long as the world cannot be saved.
  enum class Screen : std::uint8_t { game, menu, settings, leaving };

  Quality quality() const {
    const bool chosen_since = settings_.quality != loaded_quality_;
    return (chosen_since || !asked_quality_ ? settings_.quality : asked_quality_)
        .value_or(gpu_.is_software() ? Quality::low : Quality::medium);
  }

  // A software renderer's time goes on pixels, so it is given few.
  double resolution() const {
    const auto [width, height] = window_.pixels();
    const bool thrifty = gpu_.is_software() && quality() == Quality::low;
    return settings_.resolution.value_or(thrifty ? std::min(std::sqrt(software_pixels / width / height), 1.0) : 1);
  }

  DetailView detail_for(const Scene& scene) const {
    return renderer_->detail_for(scene, int(window_.pixels().height * resolution()));
  }

  void show(Screen screen) {
    if (screen_ == Screen::settings) save_settings();
    screen_ = screen;
    SDL_SetRelativeMouseMode(screen == Screen::game ? SDL_TRUE : SDL_FALSE);
    // Taking the mouse moves it, and that is not the player's doing.
    SDL_PumpEvents();
    SDL_FlushEvent(SDL_MOUSEMOTION);
    if (game_) game_->release_controls();
  }

  void open_menu() {
    game_.reset();
    menu_ = std::make_unique<StartMenu>(jobs_, arena_);
    show(Screen::menu);
  }

  void report(const Error& failure) {
    menu_ ? menu_->show_problem(failure.what()) : hud_.announce(failure.what());
    fmt::print(stderr, "terrella: {}\n", printable(failure.what()));
  }

  void save_settings() {
    if (std::exchange(saved_settings_, settings_) == settings_) return;
    try {
      settings_.save(settings_path());
    } catch (const Error& failure) {
      report(failure);
    }
  }

  void save_game() {
    game_->autosave();
    game_->world().save();
  }

  void leave(bool quit) {
    quit_on_leaving_ = quit;
    show(Screen::leaving);
    try_to_leave();
  }

  void try_to_leave() {
    try {
      if (game_) save_game();
    } catch (const Error& failure) {
      save_problem_ = failure.what();
      return;
    }
    if (quit_on_leaving_) {
      finished_ = true;
    } else {
      open_menu();
    }
  }

  void handle_events() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT) leave(true);
      if (screen_ == Screen::settings && settings_menu_.handle(event)) continue;
      // The menus must hear every release, or a key would stay down in them.
      if (screen_ != Screen::game || event.type == SDL_KEYUP) Gui::handle(event);
      if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE && event.key.repeat == 0) {
        escape();
      } else if (screen_ == Screen::game) {
        if (const std::optional<Action> action = game_->handle(event)) act(*action);
      }
    }
  }

  void escape() {
    if (screen_ != Screen::menu) {
      show(Screen::menu);
    } else if (game_) {
      show(Screen::game);
    } else {
      menu_->back();
    }
  }

  void act(Action action) {
    if (action == Action::help) hud_.toggle_help();
    if (action == Action::figures) hud_.toggle_figures();
    if (action == Action::fullscreen) window_.toggle_fullscreen();
    if (action == Action::screenshot) take_screenshot();
  }

  void take_screenshot() {
    try {
      OutputFile file(new_screenshot_path());
      const auto [width, height] = window_.pixels();
      Scene scene = game_->scene(0);
      write_png(renderer_->capture(scene, int(width), int(height)), file);
      hud_.announce("Saved " + file.path().string());
    } catch (const Error& failure) {
      report(failure);
    }
  }

  void frame(double seconds) {
    const Stopwatch simulating;
    if (game_ && screen_ == Screen::game && !window_.is_hidden()) game_->advance(seconds);
    if (game_) game_->autosave();
    figures_.simulation_seconds = simulating.seconds();
    const auto [width, height] = window_.pixels();
    if (window_.is_hidden() || width == 0 || height == 0) {
      SDL_Delay(50);
      return;
    }

    Gui::begin_frame();
    draw_interface();
    Gui::end_frame();
    if (renderer_->quality() != quality()) renderer_ = std::make_unique<Renderer>(gpu_, arena_, quality());
    const Scene scene = game_ ? game_->scene(seconds) : menu_->scene(seconds, double(width) / height);
    const Stopwatch streaming;
    // A slow device has long frames, and would stream slowly on a budget meant for short ones.
    const double budget = std::clamp(seconds / 8, MeshScheduler::default_budget, 0.025);
    (game_ ? game_->meshes() : menu_->meshes()).update(detail_for(scene), seconds, budget);
    figures_.streaming_seconds = streaming.seconds();

    if (!renderer_->present(scene, swapchain_, resolution(), Gui::record)) return;
    if (game_ && !std::exchange(announced_ready_, true)) {
      gpu_.wait_idle();
      fmt::print("ready\n");
      std::fflush(stdout);
    }
  }

  void draw_interface() {
    if (screen_ == Screen::game) {
      figures_.drawn = renderer_->statistics();
      figures_.mesh_bytes = arena_.bytes_in_use();
      figures_.quality = renderer_->quality();
      figures_.device = &gpu_.properties().deviceName[0];
      hud_.announce(game_->take_notice());
      hud_.draw(*game_, settings_, figures_);
    } else if (screen_ == Screen::settings) {
      if (settings_menu_.draw()) show(Screen::menu);
    } else if (screen_ == Screen::leaving) {
      draw_save_failure();
    } else if (game_) {
      draw_pause_menu();
    } else {
      draw_start_menu();
    }
  }

  void draw_pause_menu() {
    const gui::Panel panel("pause", {0.5F, 0.5F}, true);
    gui::title("Paused");
    const bool saved = game_->world().store() != nullptr;
    gui::text(saved ? "Your world is saved as you play." : "This planet is not saved.", gui::dim);
    if (gui::button("Resume")) show(Screen::game);
    if (gui::button("Settings")) show(Screen::settings);
    if (gui::button("Other worlds")) leave(false);
    if (gui::button("Quit")) leave(true);
  }

  void draw_save_failure() {
    const gui::Panel panel("leaving", {0.5F, 0.5F}, true);
    gui::title("Cannot save");
    gui::text(printable(save_problem_), gui::alarm, gui::menu_width());
    gui::text("Your latest edits are kept in memory, and will be saved as soon as that is put right.", gui::dim,
              gui::menu_width());
    if (gui::button("Keep playing")) show(Screen::game);
    if (gui::button("Quit, and lose them")) throw Error(save_problem_ + "; the latest changes were not saved");
  }

  void draw_start_menu() {
    const StartMenu::Choice choice = menu_->draw();
    if (choice.settings) show(Screen::settings);
    finished_ = finished_ || choice.quit;
    if (choice.play.empty()) return;
    try {
      start(std::make_unique<OpenWorld>(choice.play, Access::write), {});
    } catch (const Error& failure) {
      open_menu();
      report(failure);
    }
  }

  Settings settings_;
  Settings saved_settings_;
  std::optional<Quality> loaded_quality_ = settings_.quality;
  std::optional<Quality> asked_quality_;  // On the command line. It holds until the player chooses another.
  Window window_;
  Gpu gpu_;
  MeshArena arena_;
  Swapchain swapchain_;
  std::unique_ptr<Renderer> renderer_;
  Gui gui_;
  JobPool jobs_;
  SettingsMenu settings_menu_;
  Hud hud_;
  // One of these two is set while the client runs.
  std::unique_ptr<Game> game_;
  std::unique_ptr<StartMenu> menu_;

  Screen screen_ = Screen::menu;
  FrameFigures figures_;
  std::string save_problem_;
  bool quit_on_leaving_ = false;
  bool announced_ready_ = false;
  bool finished_ = false;
};

}  // namespace

void run_client(PlayRequest request) {
  Client client(request.view, request.workers);
  if (request.on_open) request.on_open();
  if (request.new_planet) {
    const std::filesystem::path path = create_user_world("", *request.new_planet);
    fmt::print(stderr, "saving to {}\n", printable(path.string()));
    request.world = std::make_unique<OpenWorld>(path, Access::write);
  }
  if (request.world) client.start(std::move(request.world), request.view);
  client.run();
}

}  // namespace terrella
