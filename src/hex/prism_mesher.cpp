// A prism's face has three times the vertices of a smooth surface with as many triangles, so they are made two at a
// time, in 16-bit lanes.

#include "hex/prism_mesher.hpp"

#include <bit>
#include <cstring>

#include "core/bits.hpp"
#include "core/hash.hpp"

namespace terrella {
namespace {

using Upright = PrismMesher::Upright;
using Lanes [[gnu::vector_size(16)]] = std::uint16_t;
using Halves [[gnu::vector_size(16)]] = std::uint64_t;

// Leaves room for the largest stack before indices run out.
constexpr std::size_t piece_vertices = 65'536 - 36 * chunk_size;

// In 256ths: the brightness of each corner of a face, by a bit for each side that has a solid cell over or beside it.
// Corner i lies between sides i and i + 1.
template <unsigned Sides>
constexpr auto occlusion = [] {
  constexpr std::array<std::uint16_t, 3> by_count = {256, 189, 143};
  std::array<std::array<std::uint16_t, 8>, 1U << Sides> table{};
  for (unsigned solid = 0; solid < table.size(); ++solid) {
    for (unsigned i = 0; i < Sides; ++i) table[solid][i] = by_count[(solid >> i & 1) + (solid >> (i + 1) % Sides & 1)];
  }
  return table;
}();

struct UprightPair {
  Lanes foot;
  Lanes rise;
  Lanes remainder;

  UprightPair(const Upright& a, const Upright& b)
      : foot(join(a.foot, b.foot)), rise(join(a.rise, b.rise)), remainder(join(a.remainder, b.remainder)) {}

  static Lanes join(std::uint64_t a, std::uint64_t b) { return Lanes(Halves{a, b}); }

  // The first eight bytes of two vertices, so many layers up.
  Halves at(Lanes layers, Lanes cover) const {
    return Halves(foot + rise * layers + ((remainder * layers + 8) >> 4) + cover);
  }
};

// Writes the faces of one stack.
class Pen {
 public:
  Pen(const Block& block, Vertex* first_vertex, std::uint16_t* first_index)
      : block_(block), piece_(first_vertex), vertex_(first_vertex), index_(first_index) {}

  template <unsigned Sides>
  void draw(const Stack& stack, const std::array<const Upright*, 7>& uprights) {
    const Row& row = block_.row(stack.y, stack.z);
    const glm::vec3 up(row.axis);
    first_sample_ = Block::offset(0, stack.y, stack.z);
    column_hash_ = mix(std::uint64_t(row.y), std::uint64_t(row.z));
    if (stack.tops != 0) draw_caps<Sides, true>(stack, &uprights[1], pack_normal(up));
    if (stack.bottoms != 0) draw_caps<Sides, false>(stack, &uprights[1], pack_normal(-up));
    Layers sides = 0;
    for (unsigned side = 0; side < Sides; ++side) sides |= Layers(stack.walls[side] != 0) << side;
    for_each_bit(sides,
                 [&](unsigned side) { draw_walls<Sides>(stack, side, *uprights[side], *uprights[side + 1], up); });
  }

 private:
  static Lanes all(int value) { return Lanes{} + std::uint16_t(value); }

  Lanes cover(int x) const {
    const auto bytes =
        std::uint64_t(block_.material[first_sample_ + x] | std::uint8_t(block_.shore[first_sample_ + x]) << 8);
    return Lanes(Halves{} + (bytes << 48));
  }

  // Each block has a tint of its own. The brightness of corner i is the high byte of lane i.
  Lanes shades(int x, const std::array<std::uint16_t, 8>& occluded) const {
    const std::uint64_t hash =
        (column_hash_ ^ std::uint64_t(block_.region.first.x + x) * 0xbf58476d1ce4e5b9) * 0x9e3779b97f4a7c15;
    return std::bit_cast<Lanes>(occluded) * all(255 - int(hash >> 58) * 29 / 32);
  }

  // The triangles of a polygon whose vertices are to follow, as a fan.
  template <unsigned Corners>
  void begin_polygon() {
    const Lanes first = all(int(vertex_ - piece_));
    const std::array fan = {first + Lanes{0, 1, 2, 0, 2, 3, 0, 3}, first + Lanes{4, 0, 4, 5}};
    std::memcpy(index_, fan.data(), std::size_t{3} * (Corners - 2) * sizeof *index_);
    index_ += std::size_t{3} * (Corners - 2);
  }

  void add_vertex(std::uint64_t place, std::uint32_t normal, unsigned corner, std::uint32_t shade) {
    std::memcpy(static_cast<void*>(vertex_), &place, sizeof place);
    vertex_++->surface = (normal | corner << Vertex::corner_shift) + (shade >> 8 << Vertex::shade_shift);
  }

  template <unsigned Sides, bool Top>
  void draw_caps(const Stack& stack, const Upright* const* uprights, std::uint32_t normal) {
    const std::array<UprightPair, 3> pairs = {
        {{*uprights[0], *uprights[1]}, {*uprights[2], *uprights[3]}, {*uprights[4], *uprights[Sides - 1]}}};
    for_each_bit(Top ? stack.tops : stack.bottoms, [&](int x) {
      unsigned crowding = 0;
      for (unsigned side = 0; side < Sides; ++side)
        crowding |= (stack.beside[side] >> (Top ? x + 1 : x - 1) & 1) << side;
      const Lanes shade = shades(x, occlusion<Sides>[crowding]);
      const Lanes layers = all(Top ? x : x - 1);
      const Lanes made_of = cover(x);
      const std::array places = {pairs[0].at(layers, made_of), pairs[1].at(layers, made_of),
                                 pairs[2].at(layers, made_of)};
      begin_polygon<Sides>();
#pragma GCC unroll 6
      for (unsigned k = 0; k < Sides; ++k) {
        // Both faces fan out from corner 0, as the collision triangles do.
        const unsigned i = Top || k == 0 ? k : Sides - k;
        add_vertex(places[i / 2][i % 2], normal, (Sides == 6 ? face_corner::hexagon : face_corner::pentagon) + i,
                   shade[i]);
      }
    });
  }

  template <unsigned Sides>
  void draw_walls(const Stack& stack, unsigned side, const Upright& left, const Upright& right, const glm::vec3& up) {
    const UprightPair ends(left, right);
    const auto along = [&](int axis) {
      return float(std::uint16_t(right.foot >> 16 * axis) - std::uint16_t(left.foot >> 16 * axis));
    };
    const std::uint32_t normal = pack_normal(glm::cross({along(0), along(1), along(2)}, up));
    const Layers on_left = stack.beside[side == 0 ? Sides - 1 : side - 1];
    const Layers on_right = stack.beside[side == Sides - 1 ? 0 : side + 1];
    const Layers facing = stack.beside[side];
    for_each_bit(stack.walls[side], [&](int x) {
      // Left, below, right and above.
      const unsigned crowding = (on_left >> x & 1) | (facing << 2 >> x & 0b1010) | (on_right >> x & 1) << 2;
      const Lanes shade = shades(x, occlusion<4>[crowding]);
      const Lanes made_of = cover(x);
      const Lanes layers = all(x);
      const Halves low = ends.at(layers - 1, made_of);
      const Halves high = ends.at(layers, made_of);
      begin_polygon<4>();
      add_vertex(low[0], normal, face_corner::wall, shade[0]);
      add_vertex(low[1], normal, face_corner::wall + 1, shade[1]);
      add_vertex(high[1], normal, face_corner::wall + 2, shade[2]);
      add_vertex(high[0], normal, face_corner::wall + 3, shade[3]);
    });
  }

  const Block& block_;
  const Vertex* piece_;
  Vertex* vertex_;
  std::uint16_t* index_;
  int first_sample_ = 0;
  std::uint64_t column_hash_ = 0;
};

}  // namespace

PrismMesher::PrismMesher(const HexKind& kind, const Block& block, ProtoMesh& mesh)
    : kind_(kind),
      block_(block),
      mesh_(mesh),
      floor_(kind.layer_radius(block.region.first.x + 1) / mesh.step),
      ceiling_(kind.layer_radius(block.region.first.x + 1 + chunk_size) / mesh.step) {}

inline Upright PrismMesher::upright_along(const Vec3& direction) const {
  using Doubles [[gnu::vector_size(16)]] = double;
  const Doubles scale = Doubles{floor_, ceiling_} / std::sqrt(glm::dot(direction, direction));
  // Adding 1.5 × 2^52 leaves the nearest whole number in the low bits.
  const auto steps = [&](int axis) { return Halves(scale * direction[axis] + 0x1.8p52); };
  // Borrows between the fields cancel out, since every result fits its own.
  const auto origin = glm::u64vec3(mesh_.origin) + std::bit_cast<std::uint64_t>(0x1.8p52);
  const Halves ends = steps(0) + (steps(1) << 16) + (steps(2) << 32) - (origin.x + (origin.y << 16) + (origin.z << 32));
  constexpr std::uint64_t each = 0x1'0001'0001;
  const std::uint64_t height = ends[1] - ends[0] + 0x4000 * each;
  return {ends[0], ((height >> 4 & 0xfff * each) + (0x8000 - 0x400) * each) ^ 0x8000 * each, height & 15 * each};
}

void PrismMesher::find_uprights(int z) {
  lines_found_[std::size_t(z)] = true;
  auto& line = uprights_.data()[z];
  for (int y = 0; y + 1 < Block::max_size; ++y) {
    // Sums of centres are exact, so their order does not matter.
    const Vec3 shared = block_.row(y + 1, z).axis + block_.row(y, z + 1).axis;
    line.data()[y] = {upright_along(shared + block_.row(y, z).axis),
                      upright_along(shared + block_.row(y + 1, z + 1).axis)};
  }
}

PrismMesher::Uprights PrismMesher::uprights_of(const Stack& stack) {
  const auto [y, z] = std::pair(stack.y, stack.z);
  if (stack.is_pentagon || !stack.is_own) {
    const GeodesicGrid& grid = kind_.grid();
    const Row& row = block_.row(y, z);
    const Around<Column> around = grid.neighbours(kind_.column({row.patch, {0, row.y, row.z}}));
    Uprights uprights{};
    for (int i = 0; i < around.size(); ++i) {
      odd_uprights_.data()[i] = upright_along(row.axis + grid.centre(around[i]) + grid.centre(around[i + 1]));
      uprights[0] = uprights.data()[i + 1] = &odd_uprights_.data()[i];
    }
    return uprights;
  }
  for (const int line : {z - 1, z}) {
    if (!lines_found_[std::size_t(line)]) find_uprights(line);
  }
  const auto* here = &uprights_.data()[z].data()[y];
  const auto* before = &uprights_.data()[z - 1].data()[y];
  return {&before[0][1],  here[0].data(),   &here[-1][1], here[-1].data(),
          &before[-1][1], before[0].data(), &before[0][1]};
}

void PrismMesher::add(std::span<const std::vector<Stack>> parts) {
  // Counting first lets the mesh be sized once.
  std::vector<std::span<const Stack>> runs;
  std::size_t vertices = 0;
  std::size_t indices = 0;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (std::span<const Stack> rest = parts[part]; !rest.empty(); rest = rest.subspan(runs.back().size())) {
      ProtoMesh::Piece piece = {int(part), std::uint32_t(vertices), std::uint32_t(indices)};
      std::size_t taken = 0;
      for (; taken < rest.size() && vertices - piece.first_vertex <= piece_vertices; ++taken) {
        const Stack& stack = rest[taken];
        const auto four = [](std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d) {
          return count_bits(a >> 1 | b << 15 | c << 31 | d << 47);
        };
        const std::size_t caps = four(stack.tops, stack.bottoms, 0, 0);
        const auto& sides = stack.walls;
        const std::size_t walls = four(sides[0], sides[1], sides[2], sides[3]) + four(sides[4], sides[5], 0, 0);
        vertices += caps * (stack.is_pentagon ? 5 : 6) + walls * 4;
        indices += caps * (stack.is_pentagon ? 9 : 12) + walls * 6;
      }
      piece.index_count = std::uint32_t(indices) - piece.first_index;
      mesh_.pieces.push_back(piece);
      runs.push_back(rest.first(taken));
    }
  }
  // With room for a few transition cells.
  const std::size_t spare = parts.size() > 1 ? 256 : 0;
  mesh_.vertices.reserve(vertices + spare);
  mesh_.indices.reserve(indices + 2 * spare);
  mesh_.indices.resize(indices);
  // Growing a vector of vertices would set each one, at half the cost of making it.
  thread_local std::vector<Vertex> made;
  made.resize(std::max(made.size(), vertices));
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Pen pen(block_, &made[mesh_.pieces[i].first_vertex], &mesh_.indices[mesh_.pieces[i].first_index]);
    for (const Stack& stack : runs[i]) {
      stack.is_pentagon ? pen.draw<5>(stack, uprights_of(stack)) : pen.draw<6>(stack, uprights_of(stack));
    }
  }
  mesh_.vertices.assign(made.data(), made.data() + vertices);
}

}  // namespace terrella
