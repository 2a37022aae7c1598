#pragma once

#include <terrella/dweller/cells.hpp>
#include <terrella/game/game.hpp>

namespace shepherd {

using namespace terrella;

/// A cell near a level's centre: so many steps out from one of its sides, and so many layers above the meadow.
struct Spot {
  int side = 0;
  int steps = 0;
  int height = 0;
};

/// All the columns within `radius` steps of a spot are raised or dug to its height.
struct Landform {
  Spot spot;
  int radius = 0;
  Material rock = Material::stone;
};

struct Level {
  std::string name;
  std::string hint;
  std::array<int, 3> centre;  ///< A patch, x and y on the grid.
  std::vector<Landform> land;
  std::vector<Spot> sheep;
  std::vector<Spot> bales;
  Spot home;
  Spot start;
};

const std::vector<Level>& levels();
HexCell cell_of(const HexCells& cells, const Level& level, const Spot& spot);
/// Makes every level, and the woods between them.
void build_levels(World& world, Material hay);

struct Sheep {};

/// On a shepherd who has picked up a bale. Replicated.
struct Carrying {};

/// On one entity with no place, so that everyone has it.
struct Progress {
  std::uint32_t level = 0;
  int sheep_home = 0;
  bool is_won = false;

  void fields(auto& visit) { visit(level, sheep_home, is_won); }
};

/// Null on a client that has not heard of it yet.
Progress* progress_in(entt::registry& registry);

/// Makes a game into Shepherd. Returns the model of a bale.
Model add_rules(Game& game);

}  // namespace shepherd
