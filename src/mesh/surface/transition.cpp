#include "mesh/surface/transition.hpp"

#include "mesh/surface/contour.hpp"

namespace terrella {
namespace {

//   6 7 8     11  12
//   3 4 5                 The coarse corners, on the right, lie beyond the fine ones.
//   0 1 2      9  10
constexpr std::array<CellFace, 9> faces = {{{0, 3, 4, 1, -1},
                                            {1, 4, 5, 2, -1},
                                            {3, 6, 7, 4, -1},
                                            {4, 7, 8, 5, -1},
                                            {9, 10, 12, 11, -1},
                                            {0, 1, 2, 10, 9},
                                            {2, 5, 8, 12, 10},
                                            {8, 7, 6, 11, 12},
                                            {6, 3, 0, 9, 11}}};
constexpr int fine_corners = 9;
constexpr int corner_count = 13;

// A Contour in few bytes.
struct TransitionCase {
  std::array<std::uint8_t, 20> edges;      // Four bits for each corner.
  std::array<std::uint8_t, 8> loop_sizes;  // Ended by a zero.
};

const std::vector<TransitionCase>& transition_cases() {
  static const std::vector<TransitionCase> cases = [] {
    std::vector<TransitionCase> made(1U << corner_count);
    for (unsigned solid = 0; solid < made.size(); ++solid) {
      const Contour contour(faces, solid);
      std::ranges::transform(contour.edges, made[solid].edges.begin(),
                             [](const CellEdge& edge) { return std::uint8_t(edge[0] | edge[1] << 4); });
      for (int i = 0; i < contour.loop_count; ++i)
        made[solid].loop_sizes.data()[i] = std::uint8_t(contour.loop(i).size());
    }
    return made;
  }();
  return cases;
}

struct Sample {
  const Block* block;
  Int3 at;

  int offset() const { return Block::offset(at); }
  std::uint8_t density() const { return block->density[offset()]; }

  glm::vec3 outward() const {
    const auto fall = [this](int stride) {
      return float(block->density[offset() - stride] - block->density[offset() + stride]);
    };
    return {fall(1), fall(Block::row_stride), fall(Block::slice_stride)};
  }
};

// For each line of a square of samples, a bit for each that is solid.
template <int Size>
std::array<std::uint32_t, Size> solid_in_face(const Sample& first, const Int3& u, const Int3& v) {
  std::array<std::uint32_t, Size> lines{};
  const std::uint8_t* line = &first.block->density[first.offset()];
  const int along = Block::offset(u);
  for (std::uint32_t& bits : lines) {
#pragma GCC unroll 17
    for (int i = 0; i < Size; ++i) bits |= std::uint32_t{is_solid(line[i * along])} << i;
    line += Block::offset(v);
  }
  return lines;
}

// A seam is shaded as the ground beside it, not as the wall that it is, so that it does not show.
Vertex vertex_between(const Sample& from, const Sample& to, bool from_is_solid, const PlaceVertex& place) {
  const Sample& solid = from_is_solid ? from : to;
  Vertex vertex = {{}, Material(solid.block->material[solid.offset()]), solid.block->shore[solid.offset()], 0};
  glm::vec3 normal = to.outward();
  Int3 steps = (to.at - 1) * steps_per_cell;
  if (from.block == to.block) {
    const int crossing = crossing_steps(from.density(), to.density(), surface_level);
    steps = (from.at - 1) * steps_per_cell + (to.at - from.at) * crossing;
    normal = glm::mix(from.outward(), normal, float(crossing) / steps_per_cell);
  }
  vertex.move_to(steps);
  vertex.surface = pack_normal(normal) | 255U << Vertex::shade_shift;
  place(*to.block, vertex);
  return vertex;
}

}  // namespace

void add_transition_cells(const ChunkKey& key, int axis, const Block& fine, const Block& coarse, bool cap,
                          const PlaceVertex& place, ProtoMesh& mesh) {
  const bool high = (key.index()[axis] & 1) != 0;
  Int3 corner(0);
  Int3 u(0);
  Int3 v(0);
  corner[axis] = high ? chunk_size / 2 : 0;
  u[(axis + (high ? 1 : 2)) % 3] = 1;
  v[(axis + (high ? 2 : 1)) % 3] = 1;

  // The corners of the first cell; the others' are a number of strides on.
  std::array<Sample, corner_count> samples;
  samples[0] = {&fine, corner * 2 + 1};
  samples[fine_corners] = {&coarse, corner + 1};
  const auto near = solid_in_face<chunk_size + 1>(samples[0], u, v);
  const auto far = solid_in_face<chunk_size / 2 + 1>(samples[fine_corners], u, v);
  for (int number = 1; number < fine_corners; ++number)
    samples.data()[number] = {&fine, samples[0].at + u * (number % 3) + v * (number / 3)};
  for (int number = 1; number < corner_count - fine_corners; ++number)
    samples.data()[fine_corners + number] = {&coarse, samples[fine_corners].at + u * (number % 2) + v * (number / 2)};
  const TransitionCase* cases = transition_cases().data();

  const auto add_cell = [&](int i, int j) {
    const auto three = [&](int line) { return near.data()[2 * j + line] >> 2 * i & 7; };
    const auto two = [&](int line) { return far.data()[j + line] >> i & 3; };
    unsigned solid = (two(0) | two(1) << 2) << fine_corners;
    const unsigned of_fine = three(0) | three(1) << 3 | three(2) << 6;
    if (solid + of_fine == 0 || solid + of_fine == (1U << corner_count) - 1) return;
    if (!cap) solid |= of_fine;

    const Int3 moved = u * i + v * j;
    const auto sample = [&](int number) {
      const Sample& first = samples.data()[number];
      return Sample{first.block, first.at + moved * (number < fine_corners ? 2 : 1)};
    };
    const std::uint8_t* edge = cases[solid].edges.data();
    for (const std::uint8_t* size = cases[solid].loop_sizes.data(); *size != 0; ++size) {
      mesh.add_polygon(1 + axis, *size);
      for (const std::uint8_t* end = edge + *size; edge != end; ++edge) {
        const int from = *edge & 15;
        mesh.vertices.push_back(vertex_between(sample(from), sample(*edge >> 4), (solid >> from & 1) != 0, place));
      }
    }
  };
  for (int j = 0; j < chunk_size / 2; ++j) {
    const std::uint32_t* lines = near.data() + 2 * j;
    const bool is_air = (lines[0] | lines[1] | lines[2] | far.data()[j] | far.data()[j + 1]) == 0;
    const bool is_rock = (lines[0] & lines[1] & lines[2]) == 0x1ffff && (far.data()[j] & far.data()[j + 1]) == 0x1ff;
    for (int i = 0; i < chunk_size / 2 && !is_air && !is_rock; ++i) add_cell(i, j);
  }
}

}  // namespace terrella
