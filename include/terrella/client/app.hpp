#pragma once

#include <map>
#include <terrella/game/game.hpp>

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
  void draw(Model model, const Pose& pose, double scale = 1) { items_.push_back({model, pose, scale}); }

 private:
  friend struct Presentation;
  struct Item {
    Model model;
    Pose pose;
    double scale;
  };

  std::vector<Item> items_;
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

  /// `x` and `y` run from 0, at the left and the top of the window, to 1.
  void add_panel(double x, double y, std::function<void(Simulation&, Panel&)> fill);
  void on_draw(std::function<void(Simulation&, Canvas&)> draw);

  /// A game's whole `main`: it plays, or hosts, joins or serves as the command line says, and returns the exit status.
  /// `--help` lists the options. Errors are printed as one line.
  int run(int argc, char** argv) const;

 private:
  friend struct Presentation;
  std::unique_ptr<Presentation> presentation_;
};

}  // namespace terrella
