#include "exchange/meshes/mesh_file.hpp"

#include <fmt/format.h>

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

void write_obj(const SolidMesh& mesh, const Palette& palette, OutputFile& file) {
  file.write("# Terrella terrain, in metres\no ground\n");
  std::array<std::string, Palette::size> colours;
  for (std::size_t i = 0; i < colours.size(); ++i) {
    const auto [red, green, blue] = palette[Material(i)].colour;
    colours[i] = fmt::format("{:.3f} {:.3f} {:.3f}", red / 255.0, green / 255.0, blue / 255.0);
  }
  for (const auto& [at, material] : mesh.points)
    file.write(fmt::format("v {} {} {} {}\n", at.x, at.y, at.z, colours[std::size_t(material)]));
  for (const auto& [a, b, c] : mesh.triangles) file.write(fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1));
}

void write_ply(const SolidMesh& mesh, const Palette& palette, OutputFile& file) {
  file.write(
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment Terrella terrain, in metres\n"
                  "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
                  "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                  "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                  mesh.points.size(), mesh.triangles.size()));
  for (const auto& [position, material] : mesh.points) write_record(file, position, palette[material].colour);
  for (const auto& corners : mesh.triangles) write_record(file, std::uint8_t{3}, corners);
}

void write_stl(const SolidMesh& mesh, OutputFile& file) {
  file.write(fmt::format("{:80}", "Terrella terrain, in metres"));
  write_record(file, std::uint32_t(mesh.triangles.size()));
  for (const auto& corners : mesh.triangles) {
    const auto at = [&](std::size_t i) { return mesh.points[corners[i]].position; };
    write_record(file, glm::vec3(up_at(mesh.across(corners))), at(0), at(1), at(2), std::uint16_t{0});
  }
}

}  // namespace

MeshFormat mesh_format_of(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".glb") return MeshFormat::glb;
  if (extension == ".obj") return MeshFormat::obj;
  if (extension == ".ply") return MeshFormat::ply;
  if (extension == ".stl") return MeshFormat::stl;
  throw UsageError(fmt::format("{}: the name of a mesh must end in .glb, .obj, .ply or .stl", path.string()));
}

void write_mesh(const SolidMesh& ground, const SolidMesh& sea, const Palette& palette, MeshFormat format,
                OutputFile& file) {
  switch (format) {
    case MeshFormat::glb:
      write_glb(ground, sea, palette, file);
      break;
    case MeshFormat::obj:
      write_obj(ground, palette, file);
      break;
    case MeshFormat::ply:
      write_ply(ground, palette, file);
      break;
    case MeshFormat::stl:
      write_stl(ground, file);
      break;
  }
  file.commit();
}

}  // namespace terrella
