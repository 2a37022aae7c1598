#pragma once

#include <optional>
#include <string>
#include <terrella/core/geometry.hpp>
#include <terrella/terrain/brush.hpp>
#include <vector>

/// \file
/// The components that the built-in systems act on. Lengths are in metres, and angles in radians.

namespace terrella {

inline constexpr int ticks_per_second = 60;
inline constexpr double tick_seconds = 1.0 / ticks_per_second;

/// Where an entity's feet are, and which way it faces.
struct Pose {
  Vec3 position{};
  /// A level unit vector. It is carried along as the entity moves, never rebuilt from north, so poles are not special.
  Vec3 forward{};

  /// Facing so many degrees clockwise from north.
  static Pose at(const Vec3& position, double heading = 0) {
    return {position, LocalFrame::at(position).bearing(heading)};
  }

  Vec3 up() const { return up_at(position); }
  Vec3 right() const { return glm::cross(forward, up()); }
  /// Moves, and tilts `forward` to stay level.
  void move_to(const Vec3& to);
  /// Turns to the right.
  void turn(double angle);
  /// The direction of a gaze so far above level.
  Vec3 gaze(double pitch) const;

  bool operator==(const Pose&) const = default;
  void fields(auto& visit) { visit(position, forward); }
};

/// A person on foot, as an upright capsule. With a Pose and an Input, it walks, jumps, swims and flies.
struct Walker {
  static constexpr double radius = 0.35;
  static constexpr double height = 1.75;
  static constexpr double eye_height = 1.6;
  static constexpr double max_pitch = radians(90);

  Vec3 velocity{};
  double pitch = 0;
  double step_lag = 0;  ///< How far the eye trails below its place after a step up.
  bool flying = false;
  bool grounded = false;
  bool swimming = false;
  double size = 1;       ///< Multiplies its radius and heights, from 0.1 to 8. If it has Abilities, they set this.
  bool landing = false;  ///< It stopped flying high up, and is coming down fast, steered by its Input.

  Vec3 eye(const Pose& pose) const { return pose.position + pose.up() * (eye_height * size - step_lag); }

  bool operator==(const Walker&) const = default;
  void fields(auto& visit) { visit(velocity, pitch, step_lag, flying, grounded, swimming, size, landing); }
};

/// One of a game's own keys: see Game::add_action.
enum class Action : std::uint8_t {};

/// What a Walker or a CellDweller is asked to do. A player's comes from their keys; a system may set any other's.
struct Input {
  double forward = 0;  ///< From -1 to 1.
  double right = 0;    ///< From -1 to 1. A walker steps aside, and a dweller turns.
  bool jump = false;   ///< Or rise, when swimming or flying.
  bool descend = false;
  bool sprint = false;
  bool dig = false;
  bool use = false;  ///< The Toolbox's tool. A dweller places a block.
  // The tick that acts on these four clears them.
  double turn = 0;  ///< To the right.
  double tilt = 0;  ///< Upward.
  bool toggle_flight = false;
  bool toggle_cells = false;  ///< Between a Walker and a CellDweller.
  std::uint32_t actions = 0;  ///< A bit for each Action.
  bool interact = false;      ///< With what it aims at: see Game::on_use. The tick that acts on it clears it.
  std::uint8_t slot = 0;      ///< Of the hotbar, from 0.
  std::uint32_t presses = 0;  ///< Set by "movement": the actions that were not held in the tick before.

  bool holds(Action action) const { return (actions >> unsigned(action) & 1) != 0; }
  /// True for one tick each time that the key goes down.
  bool pressed(Action action) const { return (presses >> unsigned(action) & 1) != 0; }
  void hold(Action action, bool down = true) {
    const std::uint32_t bit = std::uint32_t{1} << unsigned(action);
    actions = down ? actions | bit : actions & ~bit;
  }
};

/// What an entity digs and builds with. A player chooses theirs on their own machine: a server sees only the brushes.
struct Toolbox {
  static constexpr double reach = 48;       ///< In metres, or in cells if they are larger.
  static constexpr double max_radius = 16;  ///< In cells.

  /// What it drags out, from where a button goes down to where that is let go.
  enum class Piece : std::uint8_t { none, wall, floor, ramp, pillar };

  Tool tool = Tool::build;  ///< What `Input::use` does.
  Shape shape = Shape::sphere;
  Material material = Material::stone;  ///< With air, `Input::use` does nothing to the terrain.
  double radius = 0;                    ///< On hex terrain, 0 is one block.
  // The state of the stroke in hand.
  int cooldown = 0;
  bool stroking = false;
  double level = 0;     ///< The distance from the planet's centre at which it began, for `flatten`.
  double progress = 0;  ///< Through something hard, from 0 to 1: see Game::set_hardness.
  Vec3 working_at{};
  Material too_hard = Material::air;  ///< What it is being held against in vain, if anything.

  Vec3 sides{};     ///< As Brush::sides.
  double turn = 0;  ///< As Brush::turn.
  /// With one of these, `Input::use` drags it out, and `Input::dig` drags out a rectangular opening.
  Piece piece = Piece::none;
  double wall_height = 0;  ///< In metres. With 0, it suits the terrain.

  /// What the built-in tools keep between ticks, which a game has no need to set.
  struct Memory {
    /// Where a piece ends, for the next to snap to.
    struct Joint {
      Vec3 foot{};
      double height = 0;
      Vec3 direction{};  ///< Of the piece.
    };

    // Where the stroke began, and the way out of the ground there.
    Vec3 origin{};
    Vec3 normal{};
    bool digs = false;
    bool is_cancelled = false;
    std::optional<Brush> next{};  ///< The rest of the piece, for the next tick.
    std::vector<Joint> joints{};  ///< The latest last.
  } memory{};

  LiquidKind liquid = LiquidKind::water;  ///< What it pours.
};

/// What an entity's Input may do. Without this component, it may do anything. Replicated, predicted, and enforced by a
/// server.
struct Abilities {
  bool move = true;
  bool fly = true;
  bool switch_mode = true;  ///< Between walking and dwelling.
  bool edit = true;
  bool undo = true;  ///< Undoing is not heard of or vetoed, so players start without it in a game that does either.
  bool change_time = true;                 ///< Of day. On a server, only operators can.
  double max_brush = Toolbox::max_radius;  ///< In cells.
  double min_brush = 0;                    ///< In cells. A smaller one is made this large.
  double reach = Toolbox::reach;           ///< Of its tools, as Toolbox::reach and no further.
  double tool_speed = 1;                   ///< Multiplies how fast it digs and builds.
  double max_hardness = 1e9;               ///< Its tools leave alone whatever is harder.
  double move_speed = 1;                   ///< Multiplies how fast it walks and swims, up to 10.
  double body_size = 1;                    ///< As Walker::size.
  /// Whether a player may copy and paste. They start with this wherever they start with `undo`.
  bool paste = false;
  /// Whether a player has the map, the compass and markers, and so sees where the others are. They start with this
  /// only in a Game that has no name and no rules of its own.
  bool map = false;
  bool travel = false;  ///< To their markers and to the spawn, at once. See ServerOptions::travel.
  /// Whether a player may pour and drain, where liquids flow. They start with this wherever they start with `map`.
  bool pour = false;

  void fields(auto& visit) {
    visit(move, fly, switch_mode, edit, undo, change_time, max_brush);
    visit(min_brush, reach, tool_speed, max_hardness, move_speed, body_size, paste, map, travel, pour);
  }
};

/// A person, or a computer that stands for one. Replicated to everyone, however far away.
struct Player {
  std::string name;

  void fields(auto& visit) { visit(name); }
};

/// Something thrown. With a Pose, it arcs under the planet's gravity and bounces off the ground.
struct Body {
  Vec3 velocity{};
  double radius = 0.1;
  double bounce = 0.35;   ///< The share of its speed into the ground that it keeps.
  bool touching = false;  ///< Whether it met the ground in the last tick.

  void fields(auto& visit) { visit(velocity, radius, bounce, touching); }
};

/// One of a game's own meshes: see Game::add_model and Game::add_animated_model.
enum class Model : std::uint16_t {  // NOLINT(performance-enum-size): games add more.
  explorer,                         ///< How a Player without an Appearance looks.
  invisible,                        ///< And nameless.
};

/// How an entity with a Pose is drawn. Replicated.
struct Appearance {
  Model model = Model::explorer;
  float scale = 1;
  std::array<std::uint8_t, 3> tint = {255, 255, 255};  ///< sRGB. It multiplies the model's colours.

  void fields(auto& visit) { visit(model, scale, tint); }
};

/// Makes a server send an entity to its clients: its Pose and its replicated components. One with a Pose goes to the
/// players near it, and one without goes to all.
struct Replicated {};

}  // namespace terrella
