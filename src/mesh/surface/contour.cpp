#include "mesh/surface/contour.hpp"

#include <algorithm>

namespace terrella {
namespace {

constexpr std::array<CellFace, 6> cube_faces = {
    {{0, 4, 6, 2, -1}, {1, 3, 7, 5, -1}, {0, 1, 5, 4, -1}, {2, 6, 7, 3, -1}, {0, 2, 3, 1, -1}, {4, 5, 7, 6, -1}}};

bool share_a_face(const CellEdge& a, const CellEdge& b) {
  const int all = a[0] & a[1] & b[0] & b[1];
  const int any = a[0] | a[1] | b[0] | b[1];
  return all != 0 || any != 7;
}

// A diagonal that lay in a face could coincide with one of the next cube's, and four triangles would meet at it.
std::size_t fan_vertex(std::span<const CellEdge> loop) {
  for (std::size_t start = 0; start < loop.size(); ++start) {
    bool clear = true;
    for (std::size_t i = 2; i + 1 < loop.size(); ++i)
      clear &= !share_a_face(loop[start], loop[(start + i) % loop.size()]);
    if (clear) return start;
  }
  return 0;
}

std::array<CubeCase, 256> derive_cube_cases() {
  std::array<CubeCase, 256> cases{};
  for (unsigned solid = 0; solid < cases.size(); ++solid) {
    const Contour contour(cube_faces, solid);
    CubeCase& made = cases[solid];
    for (int i = 0; i < contour.loop_count; ++i) {
      const std::span<const CellEdge> loop = contour.loop(i);
      const std::size_t start = fan_vertex(loop);
      for (std::size_t k = 2; k < loop.size(); ++k) {
        for (const std::size_t step : {std::size_t{0}, k - 1, k}) {
          made.edges.at(made.index_count++) = loop[(start + step) % loop.size()];
        }
      }
    }
  }
  return cases;
}

}  // namespace

Contour::Contour(std::span<const CellFace> faces, unsigned solid) {
  // Each run of solid corners around a face is cut off by one segment, from where the run starts to where it ends.
  std::array<std::array<CellEdge, 2>, 20> segments{};
  std::size_t count = 0;
  for (const CellFace& face : faces) {
    const std::size_t size = face.back() < 0 ? 4 : 5;
    const auto is_solid = [&](std::size_t i) { return (solid >> face[i % size] & 1) != 0; };
    const auto edge_after = [&](std::size_t i) {
      const int a = face[i % size];
      const int b = face[(i + 1) % size];
      return CellEdge{std::min(a, b), std::max(a, b)};
    };
    for (std::size_t start = 0; start < size; ++start) {
      if (is_solid(start) || !is_solid(start + 1)) continue;
      std::size_t end = start + 1;
      while (is_solid(end + 1)) ++end;
      segments.at(count++) = {edge_after(start), edge_after(end)};
    }
  }

  // Sort the segments into chains, in place.
  std::size_t loop_start = 0;
  for (std::size_t i = 0; i < count; ++i) {
    edges[i] = segments[i][0];
    if (segments[i][1] == edges[loop_start]) {
      loop_start = i + 1;
      loop_ends.at(std::size_t(loop_count++)) = int(loop_start);
    } else {
      std::size_t next = i + 1;
      while (segments.at(next)[0] != segments[i][1]) ++next;
      std::swap(segments[i + 1], segments[next]);
    }
  }
}

const std::array<CubeCase, 256>& cube_cases() {
  static const std::array<CubeCase, 256> cases = derive_cube_cases();
  return cases;
}

}  // namespace terrella
