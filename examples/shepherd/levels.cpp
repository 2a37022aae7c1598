#include <random>

#include "shepherd.hpp"

namespace shepherd {
namespace {

void put(World& world, const HexCell& cell, Material material) {
  const Vec3 centre = HexCells(world).centre(cell);
  if (material == Material::air) {
    world.apply({Tool::dig, Shape::sphere, centre, 0});
    return;
  }
  for (const Tool tool : {Tool::build, Tool::paint}) world.apply({tool, Shape::sphere, centre, 0, material});
}

void build_level(World& world, const Level& level, Material hay) {
  const HexCells cells(world);
  const int meadow = cell_of(cells, level, {}).layer;
  for (const auto& [spot, radius, rock] : level.land) {
    for (const Column column : cells.grid().disk(cell_of(cells, level, spot).column, radius)) {
      for (int height = -4; height < 6; ++height) {
        const Material top = spot.height < 0 ? Material::sand : Material::moss;
        put(world, {column, meadow + height},
            height >= spot.height                          ? Material::air
            : height == spot.height - 1 && spot.height < 1 ? top
                                                           : rock);
      }
    }
  }
  for (const Spot& bale : level.bales) put(world, cell_of(cells, level, bale), hay);
  for (const Column column : cells.grid().disk(cell_of(cells, level, level.home).column, 1))
    put(world, {column, meadow - 1}, Material::planks);
}

void plant_tree(World& world, const HexCell& root, int height, Material leaves) {
  const HexCells cells(world);
  world.apply({Tool::build, Shape::sphere, cells.centre({root.column, root.layer + height}), 0.6 * height, leaves});
  for (int layer = 0; layer < height; ++layer) put(world, {root.column, root.layer + layer}, Material::trunk);
}

}  // namespace

// At a radius of 53 m the grid has 64 columns to a side. The pit lies on a seam, the moat round a pentagon and the
// tower on the pole.
const std::vector<Level>& levels() {
  static const std::vector<Level> all = {
      {.name = "The ledge",
       .hint = "A sheep steps up or down one block. Carry the bale to the rock.",
       .centre = {0, 40, 40},
       .land = {{{0, 0, 2}, 1, Material::limestone}},
       .sheep = {{0, 1, 2}},
       .bales = {{1, 4}},
       .home = {5, 5},
       .start = {0, 6}},
      {.name = "The pit",
       .hint = "Take a bale down with you, or you will be stuck too.",
       .centre = {1, 0, 36},
       .land = {{{0, 0, -2}, 2, Material::sandstone}},
       .sheep = {{2, 1, -2}, {4, 1, -2}},
       .bales = {{1, 5}},
       .home = {4, 6},
       .start = {0, 6}},
      {.name = "The moat",
       .hint = "A bale stays where you put it, even over a drop.",
       .centre = {2, 0, 64},
       .land = {{{0, 0, -3}, 3, Material::slate}, {{0, 0, 2}, 1, Material::brick}},
       .sheep = {{0, 0, 2}, {3, 1, 2}},
       .bales = {{1, 6}, {4, 5}},
       .home = {2, 7},
       .start = {0, 7}},
      {.name = "The tower",
       .hint = "There are too few bales for both rocks. Use them twice.",
       .centre = {Column::north_pole_patch, 0, 0},
       .land = {{{0, 0, 4}, 1, Material::limestone}, {{2, 7, 3}, 1, Material::clay}},
       .sheep = {{0, 0, 4}, {2, 1, 4}, {2, 7, 3}},
       .bales = {{1, 5}, {1, 6}, {4, 6}},
       .home = {3, 7},
       .start = {0, 8}},
  };
  return all;
}

HexCell cell_of(const HexCells& cells, const Level& level, const Spot& spot) {
  Heading heading = {cells.grid().column(level.centre[0], level.centre[1], level.centre[2]), spot.side};
  for (int i = 0; i < spot.steps; ++i) heading = cells.grid().step(heading);
  // The meadow is at sea level, a quarter of the way up from the planet's floor.
  return {heading.column, cells.grid().resolution() / 4 + spot.height};
}

void build_levels(World& world, Material hay) {
  const HexCells cells(world);
  std::minstd_rand random(5);
  const auto between = [&random](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  for (int i = 0; i < 900; ++i) {
    const Vec3 point =
        direction_of({degrees(std::asin(between(-1, 1))), between(-180, 180)}) * (world.planet().radius + 0.5);
    const auto is_near = [&](const Level& level) {
      return glm::distance(point, cells.centre(cell_of(cells, level, {}))) < 13;
    };
    if (i % 3 != 0) {
      world.apply(
          {Tool::paint, Shape::sphere, point, between(1.5, 3.5), i % 3 == 1 ? Material::moss : Material::grass});
    } else if (i > 300 && std::ranges::none_of(levels(), is_near)) {
      plant_tree(world, cells.cell_at(point), int(between(3, 5.5)),
                 i % 4 == 0 ? Material::amber_leaves : Material::leaves);
    }
  }
  for (const Level& level : levels()) build_level(world, level, hay);
}

}  // namespace shepherd
