#include <bit>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "model/gltf_looks.hpp"
#include "model/posing.hpp"

namespace terrella {
namespace {

// Attributes, morph targets, and how texture coordinates are read.
using VertexSource =
    std::tuple<std::map<std::string, int>, std::vector<std::map<std::string, int>>, int, std::array<float, 6>>;

struct VertexRange {
  std::size_t first = 0;
  std::size_t count = 0;
};

// Copies each mesh for each node that places it, so that a whole model is one skin.
class GltfScene {
 public:
  explicit GltfScene(GltfFile& file) : file_(file), places_(file->nodes.size(), -1) {}

  ModelData read() {
    read_nodes();
    for (const int node : shown_) read_mesh(node);
    for (const tinygltf::Animation& animation : file_->animations) read_clip(animation);
    read_pictures();
    model_.to_entity = {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
    return std::move(model_);
  }

 private:
  // Only those that are shown: a file may offer others, in formats that an extension reads.
  void read_pictures() {
    model_.images.resize(file_->images.size());
    for (const auto& part : model_.parts) {
      for (const ModelData::Map& map : part.look.maps) {
        if (map.image >= 0 && model_.images[std::size_t(map.image)].rgba.empty())
          model_.images[std::size_t(map.image)] = file_.picture(map.image);
      }
    }
  }

  // A skin's joints need not be in the scene, so every node is kept.
  void read_nodes() {
    std::vector<int> parents(places_.size(), -1);
    for (int i = 0; const tinygltf::Node& node : file_->nodes) {
      for (const int child : node.children) {
        GltfFile::pick(file_->nodes, child, "node");
        if (std::exchange(parents[std::size_t(child)], i) >= 0) throw Error("one of its nodes has two parents");
      }
      ++i;
    }
    std::vector<int> order;
    for (int i = 0; i < std::ssize(parents); ++i) {
      if (parents[std::size_t(i)] < 0) order.push_back(i);
    }
    std::vector<bool> is_shown(places_.size(), file_->scenes.empty());
    if (!file_->scenes.empty()) {
      for (const int root : GltfFile::pick(file_->scenes, std::max(file_->defaultScene, 0), "scene").nodes) {
        GltfFile::pick(file_->nodes, root, "node");
        is_shown[std::size_t(root)] = true;
      }
    }
    for (std::size_t place = 0; place < order.size(); ++place) {
      const auto number = std::size_t(order[place]);
      const tinygltf::Node& node = file_->nodes[number];
      const int parent = parents[number];
      places_[number] = int(place);
      if (parent >= 0 && is_shown[std::size_t(parent)]) is_shown[number] = true;
      if (is_shown[number] && node.mesh >= 0) shown_.push_back(int(number));
      add_node(node, parent < 0 ? -1 : places_[std::size_t(parent)]);
      order.insert(order.end(), node.children.begin(), node.children.end());
    }
    if (order.size() != places_.size()) throw Error("its nodes are each other's parents");
  }

  void add_node(const tinygltf::Node& from, int parent) {
    const auto floats = [](const std::vector<double>& numbers) {
      std::vector<float> made(numbers.size());
      std::ranges::transform(numbers, made.begin(),
                             [](double number) { return float(std::clamp(number, -1e18, 1e18)); });
      return made;
    };
    ModelData::Node& node = model_.nodes.emplace_back(ModelData::Node{parent});
    if (from.translation.size() == 3) node.rest.translation = glm::make_vec3(floats(from.translation).data());
    if (const std::vector<float> q = floats(from.rotation); q.size() == 4)
      node.rest.rotation = {q[3], q[0], q[1], q[2]};
    if (from.scale.size() == 3) node.rest.scale = glm::make_vec3(floats(from.scale).data());
    if (from.matrix.size() == 16) node.matrix = glm::mat4x3(glm::make_mat4(floats(from.matrix).data()));
    const glm::vec3& scale = node.rest.scale;
    const bool flips = (node.matrix ? glm::determinant(glm::mat3(*node.matrix)) : scale.x * scale.y * scale.z) < 0;
    is_mirrored_.push_back(flips != (parent >= 0 && is_mirrored_[std::size_t(parent)]));
  }

  std::size_t place_of(int node) const { return std::size_t(GltfFile::pick(places_, node, "node")); }

  std::size_t add_joint(std::size_t place, const glm::mat4x3& inverse_bind) {
    if (model_.joints.size() >= ModelData::most_joints)
      throw Error(fmt::format("it has over {} joints and placed meshes", ModelData::most_joints));
    model_.joints.push_back({place, inverse_bind});
    return model_.joints.size() - 1;
  }

  std::size_t first_joint_of(int skin) {
    const auto [entry, is_new] = skins_.try_emplace(skin, model_.joints.size());
    const tinygltf::Skin& from = GltfFile::pick(file_->skins, skin, "skin");
    if (!is_new) return entry->second;
    const std::vector<float> binds =
        from.inverseBindMatrices < 0 ? std::vector<float>() : file_.floats(from.inverseBindMatrices, 16);
    for (std::size_t i = 0; i < from.joints.size(); ++i)
      add_joint(place_of(from.joints[i]),
                glm::mat4x3(16 * i < binds.size() ? glm::make_mat4(&binds[16 * i]) : glm::mat4(1)));
    return entry->second;
  }

  void read_mesh(int number) {
    const tinygltf::Node& node = file_->nodes[std::size_t(number)];
    const tinygltf::Mesh& mesh = GltfFile::pick(file_->meshes, node.mesh, "mesh");
    std::size_t targets = 0;
    for (const tinygltf::Primitive& primitive : mesh.primitives) targets = std::max(targets, primitive.targets.size());
    const std::size_t first_weight = model_.weights.size();
    weights_[number] = {first_weight, targets};
    const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
    file_.spend(targets + 100 * mesh.primitives.size());
    for (std::size_t i = 0; i < targets; ++i)
      model_.weights.push_back(i < weights.size() ? float(std::clamp(weights[i], -1e9, 1e9)) : 0);

    const auto own_joint = std::uint16_t(add_joint(place_of(number), glm::mat4x3(1)));
    // Primitives often differ only in their indices and materials.
    std::map<VertexSource, VertexRange> shared;
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      const bool has_triangles = primitive.mode < 0 || primitive.mode >= TINYGLTF_MODE_TRIANGLES;
      if (!has_triangles || !primitive.attributes.contains("POSITION")) continue;
      const GltfLook look = read_look(file_, primitive.material);
      const bool is_skinned = node.skin >= 0 && primitive.attributes.contains("JOINTS_0");
      const auto [range, is_first] = shared.try_emplace(
          {primitive.attributes, primitive.targets, look.uv_set, std::bit_cast<std::array<float, 6>>(look.to_uv)});
      if (is_first) {
        const std::size_t first = model_.vertices.size();
        const std::span<ModelData::Vertex> vertices = add_vertices(primitive, look, own_joint);
        if (is_skinned) bind(primitive, node.skin, vertices);
        add_morphs(primitive, first_weight, vertices);
        range->second = {first, vertices.size()};
      }
      const auto [part, is_new] = parts_.try_emplace(primitive.material, model_.parts.size());
      if (is_new) model_.parts.push_back({look.look, {}});
      add_triangles(primitive, range->second, model_.parts[part->second].indices);
    }
  }

  // Empty if there is no such attribute.
  std::vector<float> attribute(const std::map<std::string, int>& attributes, const std::string& name, std::size_t width,
                               std::size_t count) {
    const auto found = attributes.find(name);
    std::vector<float> numbers = found != attributes.end() ? file_.floats(found->second, width) : std::vector<float>();
    if (found != attributes.end() && numbers.size() < width * count)
      throw Error(fmt::format("a mesh has too few of {} for its vertices", name));
    return numbers;
  }

  std::span<ModelData::Vertex> add_vertices(const tinygltf::Primitive& primitive, const GltfLook& look,
                                            std::uint16_t joint) {
    const std::vector<float> positions = attribute(primitive.attributes, "POSITION", 3, 0);
    const std::size_t count = positions.size() / 3;
    if (model_.vertices.size() + count > AnimatedModel::max_vertices)
      throw Error(fmt::format("it has over {} vertices", AnimatedModel::max_vertices));
    const std::vector<float> normals = attribute(primitive.attributes, "NORMAL", 3, count);
    const std::vector<float> uvs = attribute(primitive.attributes, fmt::format("TEXCOORD_{}", look.uv_set), 2, count);
    const std::vector<float> colours = attribute(primitive.attributes, "COLOR_0", 4, count);
    for (std::size_t i = 0; i < count; ++i) {
      ModelData::Vertex& vertex = model_.vertices.emplace_back();
      vertex.position = glm::make_vec3(&positions[3 * i]);
      if (!normals.empty()) vertex.normal = glm::make_vec3(&normals[3 * i]);
      if (!uvs.empty()) vertex.uv = look.to_uv * glm::vec3(uvs[2 * i], uvs[2 * i + 1], 1);
      if (!colours.empty()) vertex.colour = glm::make_vec4(&colours[4 * i]);
      vertex.joints[0] = joint;
    }
    return std::span(model_.vertices).last(count);
  }

  // Each vertex keeps its four heaviest joints.
  void bind(const tinygltf::Primitive& primitive, int skin, std::span<ModelData::Vertex> vertices) {
    const std::size_t first_joint = first_joint_of(skin);
    const auto joint_count = float(file_->skins[std::size_t(skin)].joints.size());
    std::array<std::vector<float>, 2> joints;
    std::array<std::vector<float>, 2> weights;
    for (std::size_t set = 0; set < 2; ++set) {
      joints[set] = attribute(primitive.attributes, fmt::format("JOINTS_{}", set), 4, vertices.size());
      weights[set] = attribute(primitive.attributes, fmt::format("WEIGHTS_{}", set), 4, vertices.size());
    }
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      std::array<std::pair<float, float>, 8> pulls{};
      for (std::size_t k = 0; k < pulls.size(); ++k) {
        if (!joints[k / 4].empty() && !weights[k / 4].empty() && weights[k / 4][4 * i + k % 4] > 0)
          pulls[k] = {weights[k / 4][4 * i + k % 4], joints[k / 4][4 * i + k % 4]};
      }
      std::ranges::sort(pulls, std::greater());
      const float sum = pulls[0].first + pulls[1].first + pulls[2].first + pulls[3].first;
      for (std::size_t k = 0; k < 4 && sum > 0; ++k) {
        if (!(pulls[k].second >= 0 && pulls[k].second < joint_count))
          throw Error("a vertex names a joint that its skin lacks");
        vertices[i].joints[k] = std::uint16_t(first_joint + std::size_t(pulls[k].second));
        vertices[i].weights[int(k)] = pulls[k].first / sum;
      }
    }
  }

  void add_morphs(const tinygltf::Primitive& primitive, std::size_t first_weight,
                  std::span<ModelData::Vertex> vertices) {
    const std::size_t targets = primitive.targets.size();
    const std::size_t first = model_.morphs.size() / 2;
    file_.spend(8 * targets * vertices.size());
    model_.morphs.resize(2 * (first + targets * vertices.size()));
    for (std::size_t i = 0; i < vertices.size(); ++i) vertices[i].morph = {first + i * targets, targets, first_weight};
    for (std::size_t target = 0; target < targets; ++target) {
      for (std::size_t half = 0; half < 2; ++half) {
        const std::vector<float> changes =
            attribute(primitive.targets[target], half == 0 ? "POSITION" : "NORMAL", 3, vertices.size());
        for (std::size_t i = 0; i < vertices.size() && !changes.empty(); ++i)
          model_.morphs[2 * (first + i * targets + target) + half] = {glm::make_vec3(&changes[3 * i]), 0};
      }
    }
  }

  bool is_mirrored(const ModelData::Vertex& vertex) const {
    const ModelData::Joint& joint = model_.joints[vertex.joints[0]];
    return is_mirrored_[joint.node] != (glm::determinant(glm::mat3(joint.inverse_bind)) < 0);
  }

  void add_triangles(const tinygltf::Primitive& primitive, const VertexRange& range, std::vector<std::uint32_t>& into) {
    const auto [first, count] = range;
    if (primitive.indices < 0) file_.spend(3 * count);
    std::vector<std::uint32_t> indices(primitive.indices < 0 ? count : 0);
    std::iota(indices.begin(), indices.end(), 0);
    if (primitive.indices >= 0) indices = file_.integers(primitive.indices, 1);
    const bool is_strip = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP;
    const bool is_fan = primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
    for (std::size_t i = 0; i + 2 < indices.size(); i += is_strip || is_fan ? 1 : 3) {
      std::array corners = {indices[is_fan ? 0 : i], indices[i + 1], indices[i + 2]};
      if (std::ranges::max(corners) >= count) throw Error("a triangle names a vertex that its mesh lacks");
      if (is_mirrored(model_.vertices[first + corners[0]]) != (is_strip && i % 2 == 1))
        std::swap(corners[1], corners[2]);
      for (const std::uint32_t corner : corners) into.push_back(std::uint32_t(first + corner));
    }
  }

  void read_clip(const tinygltf::Animation& animation) {
    using Path = ModelData::Channel::Path;
    using Curve = ModelData::Channel::Curve;
    constexpr std::array<std::string_view, 4> paths = {"translation", "rotation", "scale", "weights"};
    ModelData::Clip clip = {animation.name.empty() ? std::to_string(model_.clips.size()) : animation.name};
    file_.spend(100 * (model_.nodes.size() + model_.joints.size() + 1000));
    for (const tinygltf::AnimationChannel& from : animation.channels) {
      const auto path = std::size_t(std::ranges::find(paths, from.target_path) - paths.begin());
      if (path == paths.size() || from.target_node < 0) continue;
      const tinygltf::AnimationSampler& sampler = GltfFile::pick(animation.samplers, from.sampler, "animation sampler");
      ModelData::Channel channel = {place_of(from.target_node), Path(path),
                                    sampler.interpolation == "STEP"          ? Curve::step
                                    : sampler.interpolation == "CUBICSPLINE" ? Curve::cubic
                                                                             : Curve::linear,
                                    Path(path) == Path::rotation ? 4U : 3U, file_.floats(sampler.input, 1)};
      channel.values = file_.floats(sampler.output, channel.path == Path::weights ? 1 : channel.width);
      if (channel.path == Path::weights) {
        std::tie(channel.target, channel.width) = weights_[from.target_node];
      } else {
        model_.nodes[channel.target].matrix.reset();
      }
      if (channel.times.empty() || !std::ranges::is_sorted(channel.times) ||
          channel.values.size() < channel.times.size() * channel.width * (channel.curve == Curve::cubic ? 3 : 1))
        throw Error(fmt::format("its animation '{}' has times and values that do not match", clip.name));
      clip.seconds = std::max(clip.seconds, channel.times.back());
      clip.channels.push_back(std::move(channel));
    }
    model_.clips.push_back(std::move(clip));
  }

  GltfFile& file_;
  ModelData model_;
  std::vector<int> places_;  // Of the file's nodes, among the model's.
  std::vector<int> shown_;   // Those that place a mesh in the scene.
  std::vector<bool> is_mirrored_;
  std::map<int, std::size_t> skins_;                            // Their first joints.
  std::map<int, std::size_t> parts_;                            // By material.
  std::map<int, std::pair<std::size_t, std::size_t>> weights_;  // By node: its first, and how many.
};

}  // namespace

ModelData parse_gltf(std::span<const std::uint8_t> bytes, const std::optional<std::filesystem::path>& folder) {
  GltfFile file(bytes, folder);
  return GltfScene(file).read();
}

}  // namespace terrella
