#pragma once

#include <map>
#include <terrella/client/screen.hpp>
#include <terrella/client/sound.hpp>
#include <terrella/engine/server.hpp>

namespace terrella {

struct Presentation;

/// A box on the HUD, filled anew each frame from the top down. An empty one is not drawn. Text is shown as it is.
class Panel {
 public:
  using Colour = std::array<std::uint8_t, 3>;

  void title(std::string text) { lines_.push_back({Line::Kind::title, std::move(text), {}, 0}); }
  void text(std::string text, Colour colour = {255, 255, 255}) {
    lines_.push_back({Line::Kind::text, std::move(text), colour, 0});
  }
  /// Filled by a share from 0 to 1.
  void bar(double share, std::string label, Colour colour) {
    lines_.push_back({Line::Kind::bar, std::move(label), colour, share});
  }

 private:
  friend struct Presentation;
  struct Line {
    enum class Kind : std::uint8_t { title, text, bar } kind;
    std::string text;
    Colour colour;
    double share;
  };

  std::vector<Line> lines_;
};

/// For drawing what is not an entity, such as a blast, in one frame.
class Canvas {
 public:
  void draw(Model model, const Pose& pose, double scale = 1) { items_.push_back({model, EntityAxes::of(pose), scale}); }
  /// The same, turned any way.
  void draw_turned(Model model, const EntityAxes& axes, double scale = 1) { items_.push_back({model, axes, scale}); }
  /// Text at a place, whatever is in front of it. A marker stays at the window's edge while its place is out of view.
  void label(const Vec3& place, std::string text, Panel::Colour colour = {255, 255, 255}, bool is_marker = false) {
    labels_.push_back({place, std::move(text), colour, is_marker});
  }

 private:
  friend struct Presentation;
  struct Item {
    Model model;
    EntityAxes axes;
    double scale;
  };
  struct Label {
    Vec3 place;
    std::string text;
    Panel::Colour colour;
    bool is_marker;
  };

  std::vector<Item> items_;
  std::vector<Label> labels_;
};

/// What the player sees from.
struct CameraView {
  Vec3 position{};
  Vec3 ahead{};
  Vec3 up{};                 ///< It need not be at right angles to `ahead`.
  double field_of_view = 0;  ///< From top to bottom, in radians.
  bool shows_player = false;
};

/// One frame on a player's machine.
struct ClientFrame {
  double seconds = 0;  ///< Since the last.
  std::string screen;  ///< The one of App::add_screen's that is open, if any.
  /// A bit for each Action whose key has gone down since the last frame, even while a screen is open.
  std::uint32_t presses = 0;
  /// What the player has bound to one of the game's actions or to a built-in control, by its name, such as "E".
  std::function<std::string(const std::string& name)> key_for;

  bool pressed(Action action) const { return (presses >> unsigned(action) & 1) != 0; }
};

/// A material's own texture, which repeats. Any of the three may be empty. They are scaled to 512 pixels square.
struct MaterialImages {
  PixelImage colour{};     ///< In place of the material's.
  PixelImage normals{};    ///< As glTF has them, with green pointing up the picture.
  PixelImage roughness{};  ///< In its green, in place of the material's.
  int cells = 1;           ///< How wide it is on the ground: 1, 2 or 4.
};

/// A Game in a window, with a camera, a HUD, menus, settings and multiplayer.
///
/// When a player hosts, the game is decided on a second thread, in a Simulation of its own. So keep a game's state in
/// its registry, and not in what the handlers capture.
class App : public Game {
 public:
  /// Which of the built-in parts of the interface there are.
  struct Interface {
    bool position = true;  ///< Place, time and heading.
    bool tools = true;     ///< The tool bar, the keys that change it, and what each stroke dug and built.
    bool help = true;      ///< The list of controls.
    bool worlds = false;   ///< Menus for making and opening saved worlds. Without them, `planet` is played unsaved.
    bool title_screen = false;   ///< Whether it starts in the menu, unless the command line names a world or a planet.
    bool planet_options = true;  ///< Whether that menu offers other presets and sizes than `planet`'s.
    /// Whether the tool bar also drags out walls and openings, sizes and turns a brush's sides, picks materials, and is
    /// kept for a player's next visit.
    bool building = false;
  };

  /// `name` is as for Game, and `title` is for the window and the menus.
  explicit App(const std::string& name = "terrella", const std::string& title = "Terrella");
  App(App&& other) noexcept;
  App& operator=(App&& other) noexcept;
  ~App();

  Interface shows;
  /// The materials on keys 1 to 9. If empty, they are the game's own, and then some built-in ones.
  std::vector<Material> hotbar;
  /// What the player starts with. By default, that is the first material and a small brush.
  std::optional<Toolbox> toolbox;
  /// Other default keys for built-in controls, by their names in the settings file: `keys["dig"] = "E"`.
  std::map<std::string, std::string> keys;
  /// Default gamepad buttons, by the name of an action or a built-in control: `pad_buttons["craft"] = "y"`.
  std::map<std::string, std::string> pad_buttons;
  /// Which built-in material each of the game's own sounds like. By default that is metal, foliage or stone.
  std::map<Material, Material> sounds_like;
  /// What a server of it has, but for what a user asks for.
  ServerOptions server;
  /// For `--version`. If it is empty, that gives Terrella's.
  std::string version;

  /// `x` and `y` run from 0, at the left and the top of the window, to 1.
  void add_panel(double x, double y, std::function<void(Simulation&, Panel&)> fill);
  void on_draw(std::function<void(Simulation&, Canvas&)> draw);
  void on_frame(std::function<void(Simulation&, const ClientFrame&)> handler);
  /// Changes the view, which comes as the player's own. They still aim from their own eye.
  void on_camera(std::function<void(Simulation&, CameraView&)> handler);

  /// A screen for Simulation::open_screen. While it is open the cursor is free, and the game goes on.
  void add_screen(const std::string& name, std::function<void(Simulation&, ScreenPage&)> fill);
  /// Fills the top of the start menu, in place of the title.
  void on_title(std::function<void(ScreenPage&)> fill);
  /// Fills the hotbar each frame, with up to nine slots, in place of the tool bar. The keys 1 to 9 and the wheel choose
  /// one, which is the player's Input::slot. They build only with one that has a material; with
  /// any other, Input::use is for the game to act on.
  void fill_hotbar(std::function<void(Simulation&, std::vector<ItemSlot>&)> fill);
  void add_picture(const std::string& name, PixelImage image);
  /// For up to 64 materials, built-in or the game's own.
  void set_images(Material material, MaterialImages images);
  /// For Simulation::play_sound and LoopingSound. It takes the place of any built-in one of that name: "click",
  /// "splash", "waves", "wind", or "step/" or "dig/" and one of stone, soil, sand, gravel, snow, foliage, wood and
  /// metal.
  void add_sound(const std::string& name, SoundSamples sound);

  /// An option for the command line, such as "--difficulty". Without a `value_name` it takes no value. `take` is called
  /// before the game starts, if it is given, and may throw a UsageError.
  void add_flag(const std::string& flag, const std::string& value_name, const std::string& help,
                std::function<void(const std::string& value)> take);

  /// A game's whole `main`: it plays, or hosts, joins or serves as the command line says, and returns the exit status.
  /// `--help` lists the options. Errors are printed as one line.
  int run(int argc, char** argv) const;

 private:
  friend struct Presentation;
  std::unique_ptr<Presentation> presentation_;
};

}  // namespace terrella
