#include "voxel/cell_graph.hpp"

#include <map>

#include "support/each_kind.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(EveryCell);

template <typename Visit>
void for_each_cell(const Lattice& lattice, const ChunkKey& key, Visit&& visit) {
  for_each_point(Int3(0), lattice.extent(key) - 1, [&](const Int3& local) {
    visit(cell_index(local), Cell{key.patch, key.index() * chunk_size + local});
  });
}

std::vector<Cell> neighbours_of(const CellGraph& graph, int index) {
  std::vector<Cell> cells;
  graph.for_each_neighbour(index, [&](int chunk, int next) {
    const ChunkKey& key = graph.chunks()[std::size_t(chunk)];
    cells.push_back({key.patch, key.index() * chunk_size + cell_local(next)});
  });
  return cells;
}

// Whether a neighbour knows of the cell, once, and the two have a face in common.
bool is_mutual(const Lattice& lattice, const Cell& cell, const Cell& next, const CellGraph& around_next) {
  const Vec3 from = lattice.centre(cell);
  const Vec3 to = lattice.centre(next);
  return std::ranges::count(neighbours_of(around_next, next.index()), cell) == 1 &&
         lattice.cell_at(glm::mix(from, to, 0.4)) == cell && lattice.cell_at(glm::mix(from, to, 0.6)) == next;
}

TEST_P(EveryCell, KnowsExactlyTheCellsThatShareItsFaces) {
  // The first hex planet is its twelve roots, and the second has seams between chunks too.
  for (const double cell_size : {2.5, 1.25}) {
    const bool is_hex = GetParam() == TerrainType::hex;
    const auto parts = make_parts({.terrain = GetParam(), .radius = 32, .cell_size = is_hex ? cell_size : 3});
    const Lattice& lattice = parts->lattice();
    std::map<ChunkKey, CellGraph> graphs;
    for (const ChunkKey& key : scenes::all_chunks(*parts, 0)) graphs.try_emplace(key, lattice, key);
    std::map<std::size_t, std::int64_t> cells_by_neighbours;
    std::int64_t wrong = 0;
    for (const auto& [key, graph] : graphs) {
      for_each_cell(lattice, key, [&, &around = graph](int index, const Cell& cell) {
        const std::vector<Cell> neighbours = neighbours_of(around, index);
        ++cells_by_neighbours[neighbours.size()];
        for (const Cell& next : neighbours) wrong += is_mutual(lattice, cell, next, graphs.at(next.chunk())) ? 0 : 1;
      });
    }
    EXPECT_EQ(wrong, 0);

    // Only the cells at the edges of the planet's space have fewer than all.
    const std::int64_t n = std::int64_t{chunk_size} << (lattice.root_level() + (is_hex ? 0 : 1));
    const std::int64_t hexagons = 10 * n * n - 10;
    using Counts = decltype(cells_by_neighbours);
    const Counts prisms = {{8, hexagons * (n - 2)}, {7, hexagons * 2 + 12 * (n - 2)}, {6, 12 * 2}};
    const Counts cubes = {{6, (n - 2) * (n - 2) * (n - 2)}, {5, 6 * (n - 2) * (n - 2)}, {4, 12 * (n - 2)}, {3, 8}};
    EXPECT_EQ(cells_by_neighbours, is_hex ? prisms : cubes);
    if (!is_hex) break;
  }
}

TEST_P(EveryCell, PointsUpAndTogetherTheyFillThePlanetsSpace) {
  const auto parts = make_parts({.terrain = GetParam(), .radius = 32, .cell_size = 3});
  const Lattice& lattice = parts->lattice();
  double volume = 0;
  double worst = 0;
  for (const ChunkKey& key : scenes::all_chunks(*parts, 0)) {
    const CellShapes shapes(lattice, key);
    for_each_cell(lattice, key, [&](int index, const Cell& cell) {
      volume += shapes.volume(index);
      worst = std::max({worst, glm::distance(shapes.centre(index), lattice.centre(cell)),
                        glm::distance(shapes.up(index), up_at(lattice.centre(cell)))});
    });
  }
  EXPECT_LT(worst, 1e-9);
  const double layers = chunk_size << lattice.root_level();
  const auto ball = [&](double layer) {
    return 4 * std::numbers::pi / 3 * std::pow(32 + (layer - layers / 4) * lattice.cell_size(), 3);
  };
  const double space = GetParam() == TerrainType::hex ? ball(layers) - ball(0) : std::pow(2 * layers * 3, 3);
  EXPECT_NEAR(volume / space, 1, 1e-9);
}

TEST_P(EveryCell, AtTheAwkwardPlacesOfAnEarthHasItsNeighboursAndItsVolume) {
  const auto parts = make_parts(scenes::ball(GetParam(), scenes::earth_radius));
  const Lattice& lattice = parts->lattice();
  for (const LatLon place : scenes::awkward_places()) {
    const ChunkKey key = lattice.cell_at(scenes::ground_at(*parts, place)).chunk();
    const CellGraph graph(lattice, key);
    const CellShapes shapes(lattice, key);
    std::map<ChunkKey, CellGraph> around;
    for (const ChunkKey& next : graph.chunks()) around.try_emplace(next, lattice, next);
    for_each_cell(lattice, key, [&](int index, const Cell& cell) {
      // A regular hexagon whose neighbours are 1 apart has an area of 0.866, and a pentagon among such has a little
      // less.
      const bool is_pentagon = neighbours_of(graph, index).size() == 7;
      const double expected = GetParam() == TerrainType::smooth ? 1 : is_pentagon ? 0.65 : 0.866;
      ASSERT_NEAR(shapes.volume(index) / std::pow(lattice.cell_size(), 3), expected, 0.06);
      ASSERT_GE(neighbours_of(graph, index).size(), 6);
      for (const Cell& next : neighbours_of(graph, index))
        ASSERT_TRUE(is_mutual(lattice, cell, next, around.at(next.chunk())));
    });
  }
}

}  // namespace

}  // namespace terrella
