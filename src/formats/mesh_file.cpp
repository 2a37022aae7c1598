#include "formats/mesh_file.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <terrella/core/error.hpp>

namespace terrella {
namespace {

static_assert(std::endian::native == std::endian::little);

// Writes values side by side, as they lie in memory.
template <typename... Values>
void write_record(OutputFile& file, const Values&... values) {
  std::array<std::byte, (sizeof(Values) + ...)> record{};
  std::byte* next = record.data();
  ((std::memcpy(next, &values, sizeof values), next += sizeof values), ...);
  file.write(record);
}

void write_ply(const WeldedMesh& mesh, OutputFile& file) {
  file.write(
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment Terrella terrain, in metres\n"
                  "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
                  "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                  "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                  mesh.points().size(), mesh.triangles().size()));
  for (const auto& [position, material] : mesh.points())
    write_record(file, position, built_in_materials()[std::min<std::size_t>(std::size_t(material), 23)].colour);
  for (const auto& corners : mesh.triangles()) write_record(file, std::uint8_t{3}, corners);
}

void write_stl(const WeldedMesh& mesh, OutputFile& file) {
  file.write(fmt::format("{:80}", "Terrella terrain, in metres"));
  write_record(file, std::uint32_t(mesh.triangles().size()));
  for (const auto& corners : mesh.triangles()) {
    const auto at = [&](std::size_t i) { return mesh.points()[corners[i]].position; };
    const Vec3 across = glm::cross(Vec3(at(1) - at(0)), Vec3(at(2) - at(0)));
    write_record(file, glm::vec3(up_at(across)), at(0), at(1), at(2), std::uint16_t{0});
  }
}

}  // namespace

MeshFormat mesh_format_of(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".ply") return MeshFormat::ply;
  if (extension == ".stl") return MeshFormat::stl;
  throw UsageError(fmt::format("{}: the name of a mesh must end in .ply or .stl", path.string()));
}

void write_mesh(const WeldedMesh& mesh, MeshFormat format, OutputFile& file) {
  (format == MeshFormat::ply ? write_ply : write_stl)(mesh, file);
  file.commit();
}

}  // namespace terrella
