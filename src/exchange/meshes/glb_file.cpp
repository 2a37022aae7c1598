// Binary glTF 2.0. The ground has a primitive for each material. Colours are on the vertices, so that they blend from
// one material to the next, and glTF multiplies them by the material's own, which is therefore white.

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <terrella/core/error.hpp>

#include "base/srgb.hpp"
#include "exchange/meshes/mesh_file.hpp"

namespace terrella {
namespace {

// Linear, as glTF wants it.
using GlbColour = std::array<std::uint16_t, 4>;

struct GlbVertex {
  glm::vec3 position;
  glm::vec3 normal;
  GlbColour colour;
};
static_assert(sizeof(GlbVertex) == 32);

struct GlbPrimitive {
  std::vector<GlbVertex> vertices;
  std::vector<std::uint32_t> indices;
};

using GlbColours = std::array<GlbColour, Palette::size>;

GlbColours glb_colours_of(const Palette& palette) {
  const auto scaled = [](float share) { return std::uint16_t(std::lround(65'535 * share)); };
  GlbColours colours{};
  for (std::size_t i = 0; i < colours.size(); ++i) {
    const glm::vec3 linear = linear_colour(palette[Material(i)].colour);
    colours[i] = {scaled(linear.r), scaled(linear.g), scaled(linear.b), 65'535};
  }
  return colours;
}

// Normals come from the triangles, since cutting and simplifying both leave the mesher's own behind. A point becomes
// several vertices where materials meet, on the edges of blocks, and along a crease.
std::vector<GlbPrimitive> split_by_material(const SolidMesh& mesh, const GlbColours& colours) {
  constexpr float crease = 0.6F;
  constexpr float alike = 0.999F;
  std::vector<glm::vec3> smooth(mesh.is_faceted() ? 0 : mesh.points.size());
  if (!mesh.is_faceted()) {
    for (const SolidMesh::Corners& corners : mesh.triangles) {
      for (const std::uint32_t corner : corners) smooth[corner] += glm::vec3(mesh.across(corners));
    }
    for (glm::vec3& normal : smooth) normal = up_at(normal);
  }

  // The vertices made from each point are a linked list.
  struct Made {
    std::uint32_t earlier;
    std::uint32_t vertex;
    Material material;
  };
  constexpr std::uint32_t none = ~0U;
  std::vector<std::uint32_t> latest(mesh.points.size(), none);
  std::vector<Made> made;
  std::vector<GlbPrimitive> primitives(Palette::size);
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const Material material = mesh.material_of(i);
    auto& [vertices, indices] = primitives[std::size_t(material)];
    const glm::vec3 flat(up_at(mesh.across(mesh.triangles[i])));
    for (const std::uint32_t corner : mesh.triangles[i]) {
      const glm::vec3 normal = mesh.is_faceted() || glm::dot(smooth[corner], flat) < crease ? flat : smooth[corner];
      std::uint32_t found = latest[corner];
      while (found != none &&
             (made[found].material != material || glm::dot(vertices[made[found].vertex].normal, normal) < alike))
        found = made[found].earlier;
      if (found == none) {
        found = std::uint32_t(made.size());
        made.push_back({std::exchange(latest[corner], found), std::uint32_t(vertices.size()), material});
        const auto& [position, own] = mesh.points[corner];
        vertices.push_back({position, normal, colours[std::size_t(mesh.is_faceted() ? material : own)]});
      }
      indices.push_back(made[found].vertex);
    }
  }
  return primitives;
}

using Json = nlohmann::ordered_json;

class GlbDocument {
 public:
  // The primitive must outlive the document.
  void add_primitive(const GlbPrimitive& primitive, Json material) {
    constexpr int vertex_target = 34'962;
    constexpr int index_target = 34'963;
    constexpr int unsigned_short = 5123;
    constexpr int unsigned_int = 5125;
    constexpr int real = 5126;
    glm::vec3 low = primitive.vertices.front().position;
    glm::vec3 high = low;
    for (const GlbVertex& vertex : primitive.vertices) {
      low = glm::min(low, vertex.position);
      high = glm::max(high, vertex.position);
    }
    const std::size_t vertices = add_view(std::as_bytes(std::span(primitive.vertices)),
                                          {{"target", vertex_target}, {"byteStride", sizeof(GlbVertex)}});
    const std::size_t indices = add_view(std::as_bytes(std::span(primitive.indices)), {{"target", index_target}});
    const auto attribute = [&](std::size_t offset, int component, Json more) {
      return add_accessor(vertices, offset, component, primitive.vertices.size(), std::move(more));
    };
    const Json bounded = {{"type", "VEC3"}, {"min", {low.x, low.y, low.z}}, {"max", {high.x, high.y, high.z}}};
    Json& made = primitives_.emplace_back();
    Json& attributes = made["attributes"];
    attributes["POSITION"] = attribute(offsetof(GlbVertex, position), real, bounded);
    attributes["NORMAL"] = attribute(offsetof(GlbVertex, normal), real, {{"type", "VEC3"}});
    attributes["COLOR_0"] =
        attribute(offsetof(GlbVertex, colour), unsigned_short, {{"type", "VEC4"}, {"normalized", true}});
    made["indices"] = add_accessor(indices, 0, unsigned_int, primitive.indices.size(), {{"type", "SCALAR"}});
    made["material"] = add("materials", std::move(material));
  }

  // Makes a mesh and a node of the primitives since the last call, if there are any.
  void end_mesh(const char* name) {
    if (primitives_.empty()) return;
    const std::size_t mesh = add("meshes", {{"name", name}, {"primitives", std::exchange(primitives_, {})}});
    const std::size_t node = add("nodes", {{"name", name}, {"mesh", mesh}});
    root_["scenes"][0]["nodes"].push_back(node);
  }

  void write(OutputFile& file) {
    if (bytes_ > 0) add("buffers", {{"byteLength", bytes_}});
    std::string json = root_.dump();
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::size_t total = 20 + json.size() + (bytes_ > 0 ? 8 + bytes_ : 0);
    if (total > UINT32_MAX)
      throw Error(
          fmt::format("{}: a .glb holds at most 4 GiB; simplify it, or use a coarser level", file.path().string()));
    const auto write_word = [&file](std::size_t value) {
      const auto word = std::uint32_t(value);
      file.write(std::as_bytes(std::span(&word, 1)));
    };
    file.write("glTF");
    for (const std::size_t word : {std::size_t{2}, total, json.size()}) write_word(word);
    file.write("JSON");
    file.write(json);
    if (bytes_ == 0) return;
    write_word(bytes_);
    file.write(std::string_view("BIN\0", 4));
    for (const std::span<const std::byte> part : parts_) file.write(part);
  }

 private:
  // Returns its index. A list appears with its first item, since glTF allows no empty one.
  std::size_t add(const char* list, Json item) {
    root_[list].push_back(std::move(item));
    return root_[list].size() - 1;
  }

  std::size_t add_view(std::span<const std::byte> bytes, Json view) {
    view.update({{"buffer", 0}, {"byteOffset", bytes_}, {"byteLength", bytes.size()}});
    parts_.push_back(bytes);
    bytes_ += bytes.size();
    return add("bufferViews", std::move(view));
  }

  std::size_t add_accessor(std::size_t view, std::size_t offset, int component, std::size_t count, Json accessor) {
    accessor.update({{"bufferView", view}, {"byteOffset", offset}, {"componentType", component}, {"count", count}});
    return add("accessors", std::move(accessor));
  }

  Json root_ = {{"asset", {{"version", "2.0"}, {"generator", "Terrella"}}},
                {"scene", 0},
                {"scenes", Json::array({{{"name", "terrain"}}})}};
  std::vector<Json> primitives_;
  std::vector<std::span<const std::byte>> parts_;
  std::size_t bytes_ = 0;
};

}  // namespace

void write_glb(const SolidMesh& ground, const SolidMesh& sea, const Palette& palette, OutputFile& file) {
  GlbDocument document;
  const std::vector<GlbPrimitive> land = split_by_material(ground, glb_colours_of(palette));
  for (std::size_t i = 0; i < land.size(); ++i) {
    if (land[i].indices.empty()) continue;
    const MaterialInfo& material = palette[Material(i)];
    Json look = {{"name", material.name}};
    Json& surface = look["pbrMetallicRoughness"];
    surface = {{"metallicFactor", int{material.metal}}, {"roughnessFactor", material.roughness}};
    if (material.clarity > 0) {
      surface["baseColorFactor"] = {1, 1, 1, 1 - 0.8 * material.clarity};
      look["alphaMode"] = "BLEND";
    }
    if (const glm::vec3 light = linear_colour(material.colour) * material.glow; material.glow > 0)
      look["emissiveFactor"] = {light.r, light.g, light.b};
    document.add_primitive(land[i], look);
  }
  document.end_mesh("ground");

  GlbColours blue{};
  blue.fill({1300, 7000, 19'000, 65'535});
  const std::vector<GlbPrimitive> water = split_by_material(sea, blue);
  for (const GlbPrimitive& primitive : water) {
    if (primitive.indices.empty()) continue;
    const Json surface = {{"baseColorFactor", {1, 1, 1, 0.8}}, {"metallicFactor", 0}, {"roughnessFactor", 0.15}};
    document.add_primitive(
        primitive, {{"name", "sea"}, {"alphaMode", "BLEND"}, {"doubleSided", true}, {"pbrMetallicRoughness", surface}});
  }
  document.end_mesh("sea");
  document.write(file);
}

}  // namespace terrella
