#include "ui/client.hpp"

#include <fmt/format.h>

#include "base/os/signals.hpp"
#include "sim/tick_clock.hpp"
#include "ui/hud/hud.hpp"
#include "ui/hud/presentation.hpp"
#include "ui/map/map_screen.hpp"
#include "ui/menus/game_menus.hpp"
#include "ui/menus/settings_menu.hpp"
#include "ui/menus/start_menu.hpp"
#include "ui/play/cameras.hpp"
#include "ui/window/display.hpp"
#include "world/user_worlds.hpp"

namespace terrella {
namespace {

// The longest that a new game waits for its first view, in seconds; the rest streams in.
constexpr double longest_wait = 5;

void print_now(const std::string& line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

class Client {
 public:
  Client(const App& app, const ViewRequest& view, int workers)
      : app_(app),
        settings_path_(settings_path(app.name())),
        settings_(Settings::load(settings_path_, &app)),
        saved_settings_(settings_),
        own_display_(std::make_unique<Display>(Presentation::of(app).title, view, settings_)),
        display_(*own_display_),
        speaker_(Speaker::Output::device, Presentation::of(app).sounds),
        jobs_(workers),
        settings_menu_(settings_),
        hud_(app, settings_) {}

  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  // A window that will not take its last picture cannot be closed either, and is left to the end of the process.
  ~Client() {
    if (!display_.wait_until_ready(2)) std::ignore = own_display_.release();
  }

  void accept(GameRequest request) {
    if (request.join.name.empty()) request.join.name = settings_.name;
    view_ = request.view;
    last_join_ = request.join;
    game_ = std::make_unique<ActiveGame>(app_, std::move(request), jobs_);
    if (const HostedServer* hosted = game_->hosted()) print_now("listening on " + hosted->endpoint().text());
    if (game_->remote() == nullptr) {
      start_playing();
      return;
    }
    was_asked_to_join_ = !menu_;
    if (!menu_) menu_ = std::make_unique<StartMenu>(app_, settings_, jobs_, display_.arena());
    show(Screen::joining);
  }

  void run() {
    if (!game_) open_menu();
    for (Stopwatch clock; !finished_;) {
      // While the window holds a picture up, the network and the saving go on.
      can_draw_ = display_.wait_until_ready(0.03);
      handle_events();
      if (finished_) break;
      const Stopwatch simulating;
      advance(std::min(std::exchange(clock, {}).seconds(), TickClock::longest_frame));
      figures_.simulation_seconds = simulating.seconds();
      if (can_draw_) {
        figures_.frame_seconds = std::exchange(since_drawn_, {}).seconds();
        draw(std::min(figures_.frame_seconds, TickClock::longest_frame));
      }
      if (StopSignals::have_come()) {
        finished_ = true;
        take_last_picture();
        if (game_) game_->save();
      } else if (screen_ == Screen::leaving) {
        try_to_leave();
      }
    }
    save_settings();
  }

 private:
  // `leaving` lasts as long as the world cannot be saved, and `games_own` as long as the game has a screen open.
  enum class Screen : std::uint8_t { game, chat, map, games_own, menu, settings, joining, leaving };

  bool is_playing() const { return screen_ <= Screen::games_own; }
  bool has_cursor() const { return screen_ >= Screen::map; }

  void show(Screen screen) {
    if (screen_ == Screen::settings) save_settings();
    screen_ = screen;
    map_ = screen == Screen::map ? std::make_unique<MapScreen>(app_, *play_, pads_) : nullptr;
    SDL_SetRelativeMouseMode(has_cursor() ? SDL_FALSE : SDL_TRUE);
    // Taking the mouse moves it, and that is not the player's doing.
    SDL_PumpEvents();
    SDL_FlushEvent(SDL_MOUSEMOTION);
    if (play_) play_->controls().set_active(screen == Screen::game);
  }

  void open_menu() {
    map_.reset();
    play_.reset();
    game_.reset();
    if (!menu_) menu_ = std::make_unique<StartMenu>(app_, settings_, jobs_, display_.arena());
    show(Screen::menu);
  }

  void start_playing() {
    play_ = std::make_unique<Play>(app_, game_->session(),
                                   Play::Devices{settings_, pads_, speaker_, jobs_, display_.arena()});
    menu_.reset();
    hud_.chat() = {};
    display_.renderer().forget_shadows();
    RemoteSession* remote = game_->remote();
    if (remote != nullptr) play_->look_towards(view_);
    // A server must be answered meanwhile, and has edits to send.
    for (Stopwatch waited, slice; waited.seconds() < longest_wait;) {
      play_->meshes().settle(display_.detail_for(play_->scene(longest_wait)), remote != nullptr ? 0.05 : longest_wait);
      if (remote == nullptr || (play_->meshes().is_settled() && remote->terrain().is_settled())) break;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      play_->advance(std::exchange(slice, {}).seconds());
    }
    was_asked_to_join_ = has_shown_game_ = announced_ready_ = false;
    show(Screen::game);
  }

  // A server's game goes on whatever the player is looking at.
  void advance(double seconds) {
    RemoteSession* remote = game_ ? game_->remote() : nullptr;
    if (play_ && (remote != nullptr || (is_playing() && !display_.window().is_hidden()))) play_->advance(seconds);
    if (play_) play_->session().autosave();
    if (play_ && screen_ == (play_->has_screen() ? Screen::game : Screen::games_own))
      show(play_->has_screen() ? Screen::games_own : Screen::game);
    if (remote == nullptr || screen_ == Screen::leaving) return;
    if (!play_) remote->advance(seconds, {});
    if (!play_ && can_draw_ && remote->status() == Connection::Status::playing) start_playing();
    if (remote->status() != Connection::Status::ended) return;

    const std::string problem = remote->problem();
    if (was_asked_to_join_) throw Error(problem);
    const std::string changed_key = remote->changed_key();
    const bool was_guest = game_->hosted() == nullptr;
    leave(false);
    if (was_guest && menu_) menu_->offer_to_rejoin(last_join_, changed_key);
    report(Error(problem));
  }

  void report(const Error& failure) {
    menu_ ? menu_->show_problem(failure.what()) : hud_.announce(failure.what());
    fmt::print(stderr, "{}: {}\n", app_.name(), printable(failure.what()));
  }

  void save_settings() {
    if (std::exchange(saved_settings_, settings_) == settings_) return;
    try {
      settings_.save(settings_path_);
    } catch (const Error& failure) {
      report(failure);
    }
  }

  // For the list of worlds.
  void take_last_picture() {
    if (!play_ || !app_.shows.worlds || !game_->has_own_world() || !display_.wait_until_ready(0.5)) return;
    Scene scene = play_->scene(0);
    // From orbit, the player's own view may be of nothing but stars.
    if (const Generator& generator = scene.parts->generator();
        generator.has_ground() && glm::length(scene.camera.position) > 1.5 * generator.radius() + generator.highest())
      scene.camera = orbit_camera(generator, Pose::at(scene.camera.position), 1);
    game_->set_picture(display_.renderer().capture(scene, 2 * WorldPicture::width, 2 * WorldPicture::height));
  }

  void leave(bool quit) {
    quit_on_leaving_ = quit;
    take_last_picture();
    show(Screen::leaving);
    try_to_leave();
  }

  void try_to_leave() {
    try {
      if (game_) game_->save();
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
      const std::optional<Gamepads::Change> button = pads_.handle(event);
      if (screen_ == Screen::settings && (button ? settings_menu_.handle(*button) : settings_menu_.handle(event)))
        continue;
      // The menus must hear every release, or a key would stay down in them.
      if (has_cursor() || event.type == SDL_KEYUP || event.type == SDL_MOUSEBUTTONUP) Gui::handle(event);
      // Esc and B leave any menu, whatever they do in the game.
      const bool is_escape =
          button ? button->down && (button->button == "start" || (button->button == "b" && has_cursor()))
                 : event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE && event.key.repeat == 0;
      const bool has_no_menu_key = !button && !settings_.key(Control::menu).is_bound();
      if (is_escape && (screen_ != Screen::game || has_no_menu_key)) {
        escape();
      } else if (screen_ == Screen::game) {
        std::optional<Control> control = play_->controls().handle(event);
        if (button) control = play_->controls().handle(*button);
        if (control) act(*control);
      } else if (screen_ == Screen::games_own || screen_ == Screen::map) {
        press_over_screen(button ? HeldKeys().handle(*button, settings_) : HeldKeys().handle(event, settings_), event);
      } else if (screen_ == Screen::chat) {
        type_in_chat(event);
      }
    }
  }

  void type_in_chat(const SDL_Event& event) {
    // The key that opened the chat is not part of the line.
    if (event.type == SDL_KEYDOWN) is_chat_key_pending_ = false;
    if (event.type == SDL_TEXTINPUT && std::exchange(is_chat_key_pending_, false)) return;
    const std::optional<std::string> line = hud_.chat().type(event, play_->session());
    if (line && !line->empty()) play_->session().say(*line);
    if (line) show(Screen::game);
  }

  void press_over_screen(std::optional<Control> control, const SDL_Event& event) {
    if (!control || ImGui::GetIO().WantTextInput || event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEWHEEL)
      return;
    if (map_ && *control == Control::map) return show(Screen::game);
    if (*control == Control::interact) play_->close_screen();
    play_->controls().note_press(*control);
  }

  void escape() {
    if (screen_ == Screen::games_own) {
      play_->close_screen();
    } else if (screen_ == Screen::joining) {
      open_menu();
    } else if (screen_ != Screen::menu && screen_ != Screen::chat && screen_ != Screen::map) {
      show(Screen::menu);
    } else if (play_) {
      show(Screen::game);
    } else {
      menu_->back();
    }
  }

  void act(Control control) {
    play_->act(control);
    if (control == Control::menu) show(Screen::menu);
    if (control == Control::map && play_->status().may.map) show(Screen::map);
    if (control == Control::help) hud_.cycle();
    if (control == Control::chat || control == Control::command) {
      hud_.chat().begin(control == Control::command ? "/" : "");
      is_chat_key_pending_ = true;
      show(Screen::chat);
    }
    if (control == Control::figures) hud_.toggle_figures();
    if (control == Control::fullscreen) display_.window().toggle_fullscreen();
    if (control == Control::screenshot) take_screenshot();
  }

  void take_screenshot() {
    try {
      OutputFile file(new_screenshot_path());
      const auto [width, height] = display_.window().pixels();
      Scene scene = play_->scene(0);
      write_png(display_.renderer().capture(scene, int(width), int(height)), file);
      hud_.announce("Saved " + file.path().string());
    } catch (const Error& failure) {
      report(failure);
    }
  }

  void draw(double seconds) {
    const auto [width, height] = display_.window().pixels();
    if (display_.window().is_hidden() || width == 0 || height == 0) {
      speaker_.update({}, settings_.volumes);
      SDL_Delay(50);
      return;
    }

    if (has_shown_game_ && !std::exchange(announced_ready_, true)) {
      display_.gpu().wait_idle();
      print_now("ready");
    }
    display_.follow_settings();
    // The HUD needs the scene's camera, while a menu may change what there is to show.
    display_.gui().begin_frame();
    if (!is_playing()) draw_menu();
    const bool with_ghosts = screen_ <= Screen::chat && !hud_.is_hidden();
    Scene scene = play_ ? play_->scene(seconds, with_ghosts) : menu_->scene(seconds, double(width) / height);
    if (play_ && (is_playing() || game_->remote() != nullptr)) {
      play_->play_sounds(scene, seconds);
    } else {
      speaker_.update({}, settings_.volumes);
    }
    // The player's own view stays in detail while the map is open.
    std::vector views = {display_.detail_for(scene)};
    if (map_) {
      if (!map_->draw(scene, seconds)) show(Screen::game);
      hud_.chat().draw(play_->session(), ChatBox::Showing::last_line);
      views.push_back(display_.detail_for(scene));
    } else if (is_playing()) {
      draw_hud(scene.camera);
    }
    if (screen_ == Screen::games_own) play_->draw_screen();
    Gui::end_frame();
    if (play_ && game_->remote() != nullptr) game_->remote()->set_detail(views.front().reach);
    const Stopwatch streaming;
    // A slow device has long frames, and would stream slowly on a budget meant for short ones.
    const double budget = std::clamp(seconds / 8, MeshScheduler::default_budget, 0.025);
    (play_ ? play_->meshes() : menu_->meshes()).update(views, seconds, budget);
    if (play_) play_->update_liquids(scene.camera, budget);
    figures_.streaming_seconds = streaming.seconds();

    has_shown_game_ = (display_.present(scene) && play_) || has_shown_game_;
  }

  void draw_hud(const Camera& camera) {
    figures_.drawn = display_.renderer().statistics();
    figures_.passes = display_.renderer().pass_seconds();
    figures_.resolution = display_.resolution();
    figures_.mesh_bytes = display_.arena().bytes_in_use();
    figures_.quality = display_.renderer().quality();
    figures_.device = &display_.gpu().properties().deviceName[0];
    hud_.announce(play_->take_notice());
    hud_.draw(*play_, camera, screen_ == Screen::chat, figures_);
  }

  void draw_menu() {
    using enum MenuButton;
    if (screen_ == Screen::joining) {
      if (draw_joining(game_->remote()->progress()) == main_menu) open_menu();
    } else if (screen_ == Screen::settings) {
      if (settings_menu_.draw()) show(Screen::menu);
    } else if (screen_ == Screen::leaving) {
      const MenuButton pressed = draw_save_failure(*game_, save_problem_);
      if (pressed == resume) show(Screen::game);
      if (pressed == quit) throw Error(save_problem_ + "; the latest changes were not saved");
    } else if (play_) {
      const MenuButton pressed = draw_pause_menu(*game_);
      if (pressed == resume) show(Screen::game);
      if (pressed == settings) show(Screen::settings);
      if (pressed == main_menu || pressed == quit) leave(pressed == quit);
    } else {
      draw_start_menu();
    }
  }

  void draw_start_menu() {
    StartMenu::Choice choice = menu_->draw();
    if (choice.settings) show(Screen::settings);
    finished_ = finished_ || choice.quit;
    if (choice.play.empty()) return;
    try {
      accept(std::move(choice.play));
      save_settings();
    } catch (const Error& failure) {
      open_menu();
      report(failure);
    }
  }

  const App& app_;
  std::filesystem::path settings_path_;
  Settings settings_;
  Settings saved_settings_;
  std::unique_ptr<Display> own_display_;
  Display& display_;
  Speaker speaker_;
  Gamepads pads_;
  JobPool jobs_;
  SettingsMenu settings_menu_;
  Hud hud_;
  std::unique_ptr<ActiveGame> game_;
  ViewRequest view_;
  JoinOptions last_join_;
  // One of these two is set while the client runs.
  std::unique_ptr<Play> play_;
  std::unique_ptr<StartMenu> menu_;
  std::unique_ptr<MapScreen> map_;

  Screen screen_ = Screen::menu;
  FrameFigures figures_;
  Stopwatch since_drawn_;
  std::string save_problem_;
  bool quit_on_leaving_ = false;
  bool was_asked_to_join_ = false;  // From the command line, so a failed join throws.
  bool is_chat_key_pending_ = false;
  bool can_draw_ = true;
  bool has_shown_game_ = false;
  bool announced_ready_ = false;
  bool finished_ = false;
};

}  // namespace

void run_client(const App& app, PlayRequest request) {
  const StopSignals signals;
  Client client(app, request.view, request.workers);
  if (request.on_open) request.on_open();
  if (request.new_planet) {
    const std::filesystem::path path = create_user_world(app.name(), "", *request.new_planet);
    fmt::print(stderr, "saving to {}\n", printable(path.string()));
    request.world = World::open_for(app.planet, path);
  }
  if (!request.empty()) client.accept(std::move(request));
  client.run();
}

}  // namespace terrella
