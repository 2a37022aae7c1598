// A prism's face has three times the vertices of a smooth surface with as many triangles, so they are made two at a
// time, in 16-bit lanes.

#include "kinds/hex/prism_mesher.hpp"

#include <cstring>

#include "base/hash.hpp"
#include "kinds/hex/prism_outlines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kinds/hex/prism_mesher.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrella::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Lanes [[gnu::vector_size(16)]] = std::uint16_t;
using Words [[gnu::vector_size(16)]] = std::uint32_t;
using Halves [[gnu::vector_size(16)]] = std::uint64_t;

constexpr std::size_t piece_vertices = 65'536;
constexpr std::size_t most_stack_vertices = std::size_t{36} * chunk_size;

// In 256ths, in the high half of a word: the brightness of each corner of a face, by a bit for each side that has a
// solid cell over or beside it. Corner i lies between sides i and i + 1.
template <unsigned Sides>
alignas(32) constexpr auto occlusion = [] {
  constexpr std::array<std::uint32_t, 3> by_count = {256 << 16, 189 << 16, 143 << 16};
  std::array<std::array<std::uint32_t, 8>, 1U << Sides> table{};
  for (unsigned solid = 0; solid < table.size(); ++solid) {
    for (unsigned i = 0; i < Sides; ++i) table[solid][i] = by_count[(solid >> i & 1) + (solid >> (i + 1) % Sides & 1)];
  }
  return table;
}();

HWY_INLINE Lanes all(int value) { return Lanes{} + std::uint16_t(value); }

// Signed, and rounded to the nearest. `share` is in 32768ths.
HWY_INLINE Lanes share_of(Lanes whole, Lanes share) {
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < 8; ++i)
    whole[i] = std::uint16_t((std::int16_t(whole[i]) * std::int16_t(share[i]) + 0x4000) >> 15);
#else
  const hn::FixedTag<std::int16_t, 8> tag;
  std::array<std::int16_t, 16> lanes{};
  std::memcpy(lanes.data(), &whole, sizeof whole);
  std::memcpy(&lanes[8], &share, sizeof share);
  hn::StoreU(hn::MulFixedPoint15(hn::LoadU(tag, lanes.data()), hn::LoadU(tag, &lanes[8])), tag, lanes.data());
  std::memcpy(&whole, lanes.data(), sizeof whole);
#endif
  return whole;
}

// Writes faces, one after another, to room that is known to be enough.
class Pen {
 public:
  Pen(const Block& block, Vertex* vertices, std::uint16_t* indices)
      : block_(block), first_layer_(block.region.first.x), vertex_(vertices), index_(indices) {}

  Vertex* next_vertex() const { return vertex_; }
  std::uint16_t* next_index() const { return index_; }

  template <unsigned Sides>
  HWY_INLINE void draw(const Stack& stack, const Outline& outline) {
    const Row& row = block_.row(stack.y, stack.z);
    first_sample_ = Block::offset(0, stack.y, stack.z);
    column_hash_ = mix(std::uint64_t(row.y), std::uint64_t(row.z));
    // Bit 16 × face + layer is set for each wall to draw.
    std::uint64_t walls = 0;
    std::uint32_t more_walls = 0;
    std::memcpy(&walls, stack.faces.data(), sizeof walls);
    std::memcpy(&more_walls, &stack.faces[4], sizeof more_walls);
    for (unsigned tops = stack.faces[Stack::top]; tops != 0; tops &= tops - 1)
      draw_cap<Sides, true>(stack, outline, std::countr_zero(tops) + 1);
    for (unsigned bottoms = stack.faces[Stack::bottom]; bottoms != 0; bottoms &= bottoms - 1)
      draw_cap<Sides, false>(stack, outline, std::countr_zero(bottoms) + 1);
    for (; walls != 0; walls &= walls - 1) draw_wall(stack, outline, unsigned(std::countr_zero(walls)));
    for (; more_walls != 0; more_walls &= more_walls - 1)
      draw_wall(stack, outline, 64 + unsigned(std::countr_zero(more_walls)));
  }

 private:
  // The first eight bytes of the vertices at two corners, so many layers up.
  static HWY_INLINE Halves places(const Outline& outline, unsigned first, unsigned second, int layers, Halves cover) {
    const Upright& a = outline.uprights[outline.corners[first]];
    const Upright& b = outline.uprights[outline.corners[second]];
    return Halves(Lanes(Halves{a.foot, b.foot} | cover) + share_of(Lanes(Halves{a.fall, b.fall}), all(layers * -2048)));
  }

  HWY_INLINE Halves cover(int x) const {
    const auto bytes =
        std::uint64_t(block_.material[first_sample_ + x] | std::uint8_t(block_.shore[first_sample_ + x]) << 8);
    return Halves{} + (bytes << 48);
  }

  // Each block has a tint of its own.
  HWY_INLINE Lanes tint(int x) const {
    const std::uint64_t hash =
        (column_hash_ ^ std::uint64_t(first_layer_ + x) * 0xbf58476d1ce4e5b9) * 0x9e3779b97f4a7c15;
    return all(255 - int(hash >> 58) * 29 / 32);
  }

  // The last four bytes of the vertices at four corners.
  static HWY_INLINE Words surfaces(std::uint32_t normal, unsigned corner, const std::uint32_t* occluded, Lanes tint) {
    Lanes light;
    std::memcpy(&light, occluded, sizeof light);
    return (Words(light * tint) & 0xffU << Vertex::shade_shift) | normal |
           (Words{0, 1, 2, 3} + corner) << Vertex::corner_shift;
  }

  // The triangles of a polygon whose vertices are to follow, as a fan.
  template <unsigned Corners>
  HWY_INLINE void begin_polygon() {
    const Lanes start = number_ + Lanes{0, 1, 2, 0, 2, 3, 0, 3};
    const Lanes rest = number_ + Lanes{4, 0, 4, 5};
    std::memcpy(index_, &start, sizeof start);
    if (Corners > 4) std::memcpy(index_ + 8, &rest, sizeof rest / 2);
    index_ += std::size_t{3} * (Corners - 2);
    number_ += all(Corners);
  }

  HWY_INLINE void add_vertex(std::uint64_t place, std::uint32_t surface) {
    std::memcpy(static_cast<void*>(vertex_), &place, sizeof place);
    vertex_++->surface = surface;
  }

  template <unsigned Sides, bool Top>
  HWY_INLINE void draw_cap(const Stack& stack, const Outline& outline, int x) {
    unsigned crowding = 0;
    for (unsigned side = 0; side < Sides; ++side)
      crowding |= (stack.beside[side + 1] >> (Top ? x + 1 : x - 1) & 1) << side;
    const std::uint32_t normal = outline.normals[(Top ? Stack::top : Stack::bottom) * PrismOutlines::count];
    constexpr unsigned corner = Sides == 6 ? face_corner::hexagon : face_corner::pentagon;
    const std::uint32_t* occluded = occlusion<Sides>[crowding].data();
    const std::array surface = {surfaces(normal, corner, occluded, tint(x)),
                                surfaces(normal, corner + 4, occluded + 4, tint(x))};
    const int layers = Top ? x : x - 1;
    const Halves made_of = cover(x);
    const std::array place = {places(outline, 1, 2, layers, made_of), places(outline, 3, 4, layers, made_of),
                              places(outline, 5, Sides, layers, made_of)};
    begin_polygon<Sides>();
#pragma GCC unroll 6
    for (unsigned k = 0; k < Sides; ++k) {
      // Both faces fan out from corner 0, as the collision triangles do.
      const unsigned i = Top || k == 0 ? k : Sides - k;
      add_vertex(place[i / 2][i % 2], surface[i / 4][i % 4]);
    }
  }

  HWY_INLINE void draw_wall(const Stack& stack, const Outline& outline, unsigned bit) {
    const unsigned side = bit / 16;
    const int x = int(bit % 16) + 1;
    const Layers* solid = &stack.beside[side];
    // Left, below, right and above.
    const unsigned crowding = (solid[0] >> x & 1) | (solid[1] << 2 >> x & 0b1010) | (solid[2] >> x & 1) << 2;
    const Words surface = surfaces(outline.normals[std::size_t{side} * PrismOutlines::count], face_corner::wall,
                                   occlusion<4>[crowding].data(), tint(x));
    const Halves low = places(outline, side, side + 1, x - 1, cover(x));
    const Halves high = places(outline, side, side + 1, x, cover(x));
    begin_polygon<4>();
    add_vertex(low[0], surface[0]);
    add_vertex(low[1], surface[1]);
    add_vertex(high[1], surface[2]);
    add_vertex(high[0], surface[3]);
  }

  const Block& block_;
  int first_layer_;
  Vertex* vertex_;
  std::uint16_t* index_;
  Lanes number_{};  // Of the next vertex.
  int first_sample_ = 0;
  std::uint64_t column_hash_ = 0;
};

void draw_prisms(const HexLattice& lattice, const Block& block, std::span<const std::vector<Stack>> parts,
                 std::vector<Vertex>& vertices, std::vector<std::uint16_t>& indices, ProtoMesh& mesh) {
  PrismOutlines outlines(lattice, block, mesh);
  std::uint32_t vertex_count = 0;
  std::uint32_t index_count = 0;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (auto stack = parts[part].begin(), last = parts[part].end(); stack != last;) {
      vertices.resize(std::max(vertices.size(), vertex_count + piece_vertices));
      indices.resize(std::max(indices.size(), index_count + 2 * piece_vertices + 8));
      Pen pen(block, &vertices[vertex_count], &indices[index_count]);
      const Vertex* full = pen.next_vertex() + (piece_vertices - most_stack_vertices);
      for (; stack != last && pen.next_vertex() <= full; ++stack) {
        if (stack->is_pentagon) {
          pen.draw<5>(*stack, outlines.from_grid(*stack));
        } else if (stack->is_own) {
          pen.draw<6>(*stack, outlines.from_lattice(*stack));
        } else {
          pen.draw<6>(*stack, outlines.from_grid(*stack));
        }
      }
      const auto added = std::uint32_t(pen.next_index() - &indices[index_count]);
      mesh.pieces.push_back({int(part), vertex_count, index_count, added});
      vertex_count = std::uint32_t(pen.next_vertex() - vertices.data());
      index_count += added;
    }
  }
  // With room for a few transition cells.
  const std::size_t spare = parts.size() > 1 ? 256 : 0;
  mesh.vertices.reserve(vertex_count + spare);
  mesh.indices.reserve(index_count + 2 * spare);
  mesh.vertices.assign(vertices.data(), vertices.data() + vertex_count);
  mesh.indices.assign(indices.data(), indices.data() + index_count);
}

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

HWY_EXPORT(draw_prisms);

void mesh_prisms(const HexLattice& lattice, const Block& block, std::span<const std::vector<Stack>> parts,
                 ProtoMesh& mesh) {
  if (std::ranges::all_of(parts, &std::vector<Stack>::empty)) return;
  // Writing here first, and copying, costs less than counting the faces and clearing room for them.
  thread_local std::vector<Vertex> vertices;
  thread_local std::vector<std::uint16_t> indices;
  HWY_DYNAMIC_DISPATCH(draw_prisms)(lattice, block, parts, vertices, indices, mesh);
}

}  // namespace terrella
#endif
