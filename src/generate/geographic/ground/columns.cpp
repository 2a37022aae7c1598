#include "generate/geographic/ground/columns.hpp"

namespace terrella::geographic {
namespace {

Column column_of(const Land& land, const Climate::Place& place) {
  const float liquid = !land.has_level ? 0.0F : land.is_lava ? -1.0F : 1.0F;
  return {land.height,   1 / std::sqrt(1 + land.steepness * land.steepness), place.fold, land.edge, liquid, land.level,
          place.covering};
}

Vec3 grid_direction(int face, int i, int j, int side) {
  return FacePoint{face, double(i) / side, double(j) / side}.direction();
}

}  // namespace

Covering Columns::covering(const Column* first, float across, float along) {
  const std::array corners = {first[0].covering, first[1].covering, first[tile_side + 1].covering,
                              first[tile_side + 2].covering};
  const std::array weights = {(1 - across) * (1 - along), across * (1 - along), (1 - across) * along, across * along};
  std::size_t best = 0;
  float most = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    // Its own counts a little more, which settles the biome among corners of one cover.
    float share = weights[i] / 16;
    for (std::size_t other = 0; other < 4; ++other)
      share += corners[other].cover == corners[i].cover ? weights[other] : 0;
    best = share > most ? i : best;
    most = std::max(most, share);
  }
  return corners[best];
}

Column Columns::interpolate(const Column* first, float across, float along) {
  const Column* next = first + tile_side + 1;
  const auto mixed = [&](float Column::* part) {
    return blend(blend(first[0].*part, first[1].*part, across), blend(next[0].*part, next[1].*part, across), along);
  };
  const Essentials main = essentials(first, across, along);
  return {main[0], main[1], main[2], main[3], mixed(&Column::liquid), mixed(&Column::level), {}};
}

std::shared_ptr<const Columns::Tile> Columns::tile(int level, int face, int i, int j) const {
  return tiles_.get({level, key_of(face, i, j)}, [&] {
    auto made = std::make_shared<Tile>();
    fill(level, face, i * tile_side, j * tile_side, *made);
    return made;
  });
}

void Columns::fill(int level, int face, int i, int j, Tile& tile) const {
  // There is one more point all round, for slopes.
  constexpr std::size_t wide = tile_side + 3;
  std::vector<Vec3> directions;
  directions.reserve(wide * wide);
  for_each_point(
      Int3(i - 1, j - 1, 0), Int3(i + tile_side + 1, j + tile_side + 1, 0),
      [&, across = side(level)](const Int3& at) { directions.push_back(grid_direction(face, at.x, at.y, across)); });
  std::vector<Land> land(directions.size());
  relief_.sample(directions, spacing(level), land);

  const auto slope = [&](std::size_t before, std::size_t after) {
    const Vec3 apart = directions[after] - directions[before];
    const float rise = land[after].height - land[before].height;
    return rise * rise / float(glm::dot(apart, apart) * plan_.radius * plan_.radius);
  };
  // Slopes look gentler the further apart they are measured.
  const auto lost = float(0.05 * std::min(level, 10));
  std::vector<float> leans(land.size());
  for (std::size_t at = wide + 1; at < land.size() - wide - 1; ++at) {
    const float squared = slope(at - 1, at + 1) + slope(at - wide, at + wide);
    land[at].steepness = std::sqrt(squared) + lost * land[at].rugged;
    leans[at] = 1 / std::sqrt(1 + squared);
  }
  std::vector<Climate::Place> places(land.size());
  climate_.sample(directions, land, spacing(level), places);

  for_each_point(Int3(0), Int3(tile_side, tile_side, 0), [&](const Int3& at) {
    const std::size_t from = std::size_t(at.x + 1) + std::size_t(at.y + 1) * wide;
    Column& column = tile.points.data()[at.x + at.y * (tile_side + 1)] = column_of(land[from], places[from]);
    column.lean = leans[from];
    const bool is_wet = land[from].has_level && column.edge < float(3 * spacing(level));
    const Extent own = {column.height, is_wet ? std::max(column.height, column.level) : column.height,
                        is_wet ? column.edge : HUGE_VALF, is_wet ? column.level : HUGE_VALF,
                        is_wet ? column.level : -HUGE_VALF};
    constexpr int patches = tile_side / patch_side;
    for_each_point(glm::max(at - 1, 0) / patch_side, glm::min(at / patch_side, patches - 1),
                   [&](const Int3& patch) { tile.patches.data()[patch.x + patch.y * patches].include(own); });
  });
}

Columns::Extent Columns::extent(const Vec3& direction, double angle, int level) const {
  constexpr int patches = tile_side / patch_side;
  Reader reader(*this, level);
  Extent whole;
  for_each_face_near(direction, angle, reader.side() / patch_side, [&](int face, glm::ivec2 low, glm::ivec2 high) {
    for_each_point(Int3(low, 0), Int3(high, 0), [&](const Int3& at) {
      whole.include(
          reader.tile(face, at.x / patches, at.y / patches).patches.data()[at.x % patches + at.y % patches * patches]);
    });
  });
  return whole;
}

void Columns::sample_sparsely(std::span<const Vec3> points, std::span<Column> columns) const {
  constexpr std::size_t batch = noise_batch / 4;
  const int across = side(0);
  for (std::size_t first = 0; first < points.size(); first += batch) {
    const std::span some = points.subspan(first, std::min(batch, points.size() - first));
    absl::InlinedVector<Vec3, 4> directions;
    for (const Vec3& point : some) {
      const GridPoint at(FacePoint::of(point), across);
      for (int corner = 0; corner < 4; ++corner)
        directions.push_back(grid_direction(at.face, at.i + corner % 2, at.j + corner / 2, across));
    }
    absl::InlinedVector<Land, 4> land(directions.size());
    relief_.sample(directions, spacing(0), land);
    for (std::size_t i = 0; i < some.size(); ++i) {
      std::array<Column, tile_side + 3> square;
      for (std::size_t corner = 0; corner < 4; ++corner)
        square[corner % 2 + corner / 2 * (tile_side + 1)] = column_of(land[4 * i + corner], {});
      const GridPoint at(FacePoint::of(some[i]), across);
      columns[first + i] = interpolate(square.data(), at.across, at.along);
    }
  }
}

}  // namespace terrella::geographic
