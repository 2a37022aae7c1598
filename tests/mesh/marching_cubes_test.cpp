#include "mesh/surface/marching_cubes.hpp"

#include <map>
#include <random>

#include "mesh/surface/contour.hpp"
#include "mesh/surface/volume_mesher.hpp"
#include "support/simd_targets.hpp"
#include "support/surface_sums.hpp"

namespace terrella {
namespace {

Vertex reference_vertex(const Block& block, const Int3& from, const Int3& to, float level) {
  const auto density = [&block](const Int3& at) { return int{block.density[Block::offset(at)]}; };
  const float fraction = (level - float(density(from))) / float(density(to) - density(from));
  glm::vec3 normal{};
  int laplacian = 0;
  for (int axis = 0; axis < 3; ++axis) {
    Int3 step(0);
    step[axis] = 1;
    const auto fall = [&](const Int3& at) { return float(density(at - step) - density(at + step)); };
    normal[axis] = fall(from) + (fall(to) - fall(from)) * fraction;
    for (const Int3& at : {from, to}) laplacian += density(at - step) + density(at + step) - 2 * density(at);
  }
  const int solid = Block::offset(float(density(from)) > level ? from : to);
  const float shade = std::max(255 - float(std::max(laplacian, 0)) * hollow_shading, darkest_hollow);
  Vertex vertex = {
      {}, Material(block.material[solid]), block.shore[solid], pack_normal(normal) | std::uint32_t(shade) << 24};
  vertex.move_to((from - 1) * steps_per_cell +
                 (to - from) * crossing_steps(std::uint8_t(density(from)), std::uint8_t(density(to)), level));
  return vertex;
}

// Cube by cube, with a vertex for every corner of every triangle.
std::vector<Vertex> reference_march(const Block& block, float level) {
  std::vector<Vertex> corners;
  for (int cell = 0; cell < chunk_cells; ++cell) {
    const auto at = [cell](int corner) {
      return cell_local(cell) + 1 + Int3(corner & 1, corner >> 1 & 1, corner >> 2);
    };
    std::size_t number = 0;
    for (int i = 0; i < 8; ++i) number |= std::size_t(float(block.density[Block::offset(at(i))]) > level) << i;
    const CubeCase& cube = cube_cases()[number];
    for (std::size_t i = 0; i < cube.index_count; ++i) {
      corners.push_back(reference_vertex(block, at(cube.edges[i][0]), at(cube.edges[i][1]), level));
    }
  }
  return corners;
}

TEST(MarchingCubes, AgreesWithTheReferenceOnEveryTarget) {
  std::mt19937 engine(1);
  Block block;
  for (int round = 0; round < 12; ++round) {
    for (int i = 0; i < Block::capacity; ++i) {
      // Noise, rare specks, and a checkerboard, which has the most vertices that a chunk can.
      const int checker =
          (i % Block::row_stride + i % Block::slice_stride / Block::row_stride + i / Block::slice_stride) % 2;
      block.density[i] = std::uint8_t(round == 0                             ? 255U * unsigned(checker)
                                      : round % 2 == 0 || engine() % 50 == 0 ? engine()
                                                                             : 0);
      block.material[i] = std::uint8_t(engine());
      block.shore[i] = std::int8_t(engine());
    }
    const float level = std::array{127.5F, 0.5F, 200.25F, 254.5F}[std::size_t(round / 3)];
    const std::vector<Vertex> expected = reference_march(block, level);
    for_each_simd_target([&] {
      ProtoMesh mesh;
      march_cubes(block, level, mesh);
      ASSERT_EQ(mesh.indices.size(), expected.size());
      for (std::size_t i = 0; i < expected.size(); ++i)
        ASSERT_TRUE(mesh.vertices.at(mesh.indices[i]) == expected[i]) << round << " " << i;
    });
  }
}

TEST(MarchingCubes, RandomVolumesGiveClosedManifoldSurfaces) {
  std::mt19937 engine(2);
  for (const Int3 size : {Int3(1, 1, 1), Int3(15, 16, 17), Int3(33, 5, 32)}) {
    std::vector<std::uint8_t> samples(std::size_t(size.x) * std::size_t(size.y) * std::size_t(size.z));
    for (std::uint8_t& sample : samples) sample = samples.size() == 1 ? 255 : std::uint8_t(engine());
    std::vector<ProtoMesh> meshes;
    mesh_volume({samples, size}, 128, meshes);
    SurfaceSums sums;
    std::map<std::array<std::int64_t, 6>, int> edges;
    for (const ProtoMesh& mesh : meshes) {
      sums += SurfaceSums::of(mesh, ProtoMesh::body, mesh.step);
      mesh.for_each_triangle(ProtoMesh::body, [&](const Vertex& a, const Vertex& b, const Vertex& c) {
        for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
          const glm::i64vec3 p = mesh.steps(from);
          const glm::i64vec3 q = mesh.steps(to);
          ASSERT_EQ((++edges[{p.x, p.y, p.z, q.x, q.y, q.z}]), 1);
        }
      });
    }
    EXPECT_EQ(sums.open_edges, 0U);
    EXPECT_GT(sums.volume, 0);
  }
}

TEST(MarchingCubes, NormalsSurvivePacking) {
  for (int i = 0; i < 1000; ++i) {
    const glm::vec3 normal = direction_of({-90 + 0.18 * i, 137.5 * i});
    const Vertex vertex = {.surface = pack_normal(normal * 3.0F)};
    ASSERT_LT(glm::distance(vertex.normal(), normal), 0.005F);
  }
}

}  // namespace
}  // namespace terrella
