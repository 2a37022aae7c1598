#include "hex/prism_mesher.hpp"

#include <bit>
#include <cstring>

#include "core/hash.hpp"

namespace terrella {
namespace {

// In 256ths: the brightness of a corner with so many solid cells over or beside it.
constexpr std::array<std::uint32_t, 3> occlusion = {256, 189, 143};
// Leaves room for the largest stack before indices run out.
constexpr std::size_t piece_vertices = 65'536 - 36 * chunk_size;

template <typename Visit>
void for_each_bit(Layers bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

// Without assuming an instruction for it.
std::size_t count_bits(std::uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

}  // namespace

// Where the next vertex and index go.
struct PrismMesher::Pen {
  Vertex* vertex;
  std::uint16_t* index;
  const Vertex* piece;  // Its first vertex.
  glm::u64vec3 origin;

  // The triangles of a polygon whose vertices are to follow, as a fan.
  template <int Corners>
  void begin() {
    const auto first = std::uint16_t(vertex - piece);
    for (int i = 2; i < Corners; ++i) {
      for (const int corner : {0, i - 1, i}) *index++ = std::uint16_t(first + corner);
    }
  }

  // The first eight bytes of a vertex at a point, in steps. Adding 1.5 × 2^52 leaves the nearest whole number in the
  // low bits.
  std::uint64_t place(const Vec3& point, std::uint64_t cover) const {
    const auto steps = [&](int axis) { return (std::bit_cast<std::uint64_t>(point[axis] + 0x1.8p52) - origin[axis]) & 0xffff; };
    return steps(0) | steps(1) << 16 | steps(2) << 32 | cover;
  }

  void add(std::uint64_t placed, std::uint32_t surface) {
    std::memcpy(static_cast<void*>(vertex), &placed, sizeof placed);
    vertex++->surface = surface;
  }
};

PrismMesher::PrismMesher(const HexKind& kind, const Block& block, ProtoMesh& mesh)
    : kind_(kind), block_(block), mesh_(mesh) {
  for (int x = 0; x < Block::max_size; ++x) radii_.data()[x] = kind.layer_radius(block.region.first.x + x) / mesh.step;
}

void PrismMesher::find_corners(int z) {
  if (lines_found_[std::size_t(z)]) return;
  lines_found_[std::size_t(z)] = true;
  auto& line = corners_.data()[z];
  for (int y = 0; y + 1 < Block::max_size; ++y) {
    const Vec3& east = block_.row(y + 1, z).axis;
    const Vec3& north = block_.row(y, z + 1).axis;
    line.data()[y] = {GeodesicGrid::corner(east, north, block_.row(y, z).axis),
                      GeodesicGrid::corner(east, north, block_.row(y + 1, z + 1).axis)};
  }
}

PrismMesher::Corners PrismMesher::corners_of(const Stack& stack) {
  const auto [y, z] = std::pair(stack.y, stack.z);
  Corners corners{};
  if (stack.is_pentagon || !stack.is_own) {
    const Row& row = block_.row(y, z);
    odd_corners_ = kind_.grid().outline(kind_.column({row.patch, {0, row.y, row.z}}));
    for (int i = 0; i < 7; ++i) corners.data()[i] = &odd_corners_[i];
    return corners;
  }
  find_corners(z - 1);
  find_corners(z);
  const auto* here = &corners_.data()[z].data()[y];
  const auto* before = &corners_.data()[z - 1].data()[y];
  return {here[0].data(),   &here[-1][1],  here[-1].data(), &before[-1][1],
          before[0].data(), &before[0][1], here[0].data()};
}

template <int Sides>
void PrismMesher::draw(const Stack& stack, const Corners& corners, Pen& pen) const {
  const Row& row = block_.row(stack.y, stack.z);
  const int first = Block::offset(0, stack.y, stack.z);
  const std::uint64_t column_hash = mix(std::uint64_t(row.y), std::uint64_t(row.z));
  const auto cover = [&](int x) {
    return std::uint64_t(block_.material[first + x] | std::uint8_t(block_.shore[first + x]) << 8) << 48;
  };
  // Each block has a tint of its own.
  const auto tint = [&](int x) {
    const std::uint64_t hash = (column_hash ^ std::uint64_t(block_.region.first.x + x) * 0xbf58476d1ce4e5b9) * 0x9e3779b97f4a7c15;
    return 255 - std::uint32_t(hash >> 58) * 29 / 32;
  };
  const auto surface = [](std::uint32_t normal, unsigned corner, std::uint32_t brightness, Layers crowding) {
    return normal | corner << Vertex::corner_shift | brightness * occlusion[crowding] >> 8 << Vertex::shade_shift;
  };
  const auto beside = [&stack](int side) { return stack.beside.data()[side % Sides]; };

  const auto caps = [&]<bool Top>(Layers layers, std::bool_constant<Top>) {
    if (layers == 0) return;
    const std::uint32_t normal = pack_normal(glm::vec3(Top ? row.axis : -row.axis));
    for_each_bit(layers, [&](int x) {
      const double radius = radii_.data()[Top ? x + 1 : x];
      const int open = Top ? x + 1 : x - 1;
      const auto [made_of, brightness] = std::pair(cover(x), tint(x));
      pen.begin<Sides>();
#pragma GCC unroll 6
      for (int k = 0; k < Sides; ++k) {
        // Both faces fan out from corner 0, as the collision triangles do.
        const int i = Top || k == 0 ? k : Sides - k;
        pen.add(pen.place(*corners.data()[i] * radius, made_of),
                surface(normal, (Sides == 6 ? face_corner::hexagon : face_corner::pentagon) + unsigned(i), brightness,
                        (beside(i) >> open & 1) + (beside(i + 1) >> open & 1)));
      }
    });
  };
  caps(stack.tops, std::true_type());
  caps(stack.bottoms, std::false_type());

  Layers sides = 0;
  for (int side = 0; side < Sides; ++side) sides |= Layers(stack.walls.data()[side] != 0) << side;
  for_each_bit(sides, [&](int side) {
    const int before = side == 0 ? Sides - 1 : side - 1;
    const Vec3 left = *corners.data()[before];
    const Vec3 right = *corners.data()[before + 1];
    const std::uint32_t normal = pack_normal(glm::vec3(glm::cross(right - left, left)));
    const Layers on_left = stack.beside.data()[before];
    const Layers on_right = stack.beside.data()[side == Sides - 1 ? 0 : side + 1];
    const Layers facing = stack.beside.data()[side];
    for_each_bit(stack.walls.data()[side], [&](int x) {
      const auto [low, high] = std::pair(radii_.data()[x], radii_.data()[x + 1]);
      const auto [made_of, brightness] = std::pair(cover(x), tint(x));
      const auto add = [&](unsigned corner, const Vec3& point, Layers flank, int layer) {
        pen.add(pen.place(point, made_of),
                surface(normal, face_corner::wall + corner, brightness, (flank >> x & 1) + (facing >> layer & 1)));
      };
      pen.begin<4>();
      add(0, left * low, on_left, x - 1);
      add(1, right * low, on_right, x - 1);
      add(2, right * high, on_right, x + 1);
      add(3, left * high, on_left, x + 1);
    });
  });
}

void PrismMesher::add(int part, std::span<const Stack> stacks) {
  while (!stacks.empty()) {
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    std::size_t taken = 0;
    for (; taken < stacks.size() && vertices <= piece_vertices; ++taken) {
      const Stack& stack = stacks[taken];
      const auto three = [&stack](std::size_t i) {
        return count_bits(stack.walls[i] | std::uint64_t{stack.walls[i + 1]} << 21 | std::uint64_t{stack.walls[i + 2]} << 42);
      };
      const std::size_t caps = count_bits(stack.tops | std::uint64_t{stack.bottoms} << 32);
      const std::size_t walls = three(0) + three(3);
      vertices += caps * (stack.is_pentagon ? 5 : 6) + walls * 4;
      triangles += caps * (stack.is_pentagon ? 3 : 4) + walls * 2;
    }
    const ProtoMesh::Piece piece = {part, std::uint32_t(mesh_.vertices.size()), std::uint32_t(mesh_.indices.size()),
                                    std::uint32_t(3 * triangles)};
    mesh_.pieces.push_back(piece);
    mesh_.vertices.resize(piece.first_vertex + vertices);
    mesh_.indices.resize(piece.first_index + piece.index_count);
    Vertex* first = &mesh_.vertices[piece.first_vertex];
    Pen pen = {first, &mesh_.indices[piece.first_index], first, glm::u64vec3(mesh_.origin)};
    for (const Stack& stack : stacks.first(taken)) {
      stack.is_pentagon ? draw<5>(stack, corners_of(stack), pen) : draw<6>(stack, corners_of(stack), pen);
    }
    stacks = stacks.subspan(taken);
  }
}

}  // namespace terrella
