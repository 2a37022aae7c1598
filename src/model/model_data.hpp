#pragma once

#include <algorithm>
#include <glm/ext/quaternion_float.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <terrella/game/animated_model.hpp>
#include <utility>

namespace terrella {

/// What lies behind an AnimatedModel. Every vertex is skinned: a rigid part has one joint.
struct ModelData {
  static constexpr std::size_t most_joints = 65'535;

  /// As shaders/model.vert reads it.
  struct Vertex {
    glm::vec3 position{};
    glm::vec3 normal{};  ///< Zero for flat shading.
    glm::vec2 uv{};
    glm::vec4 colour{1};  ///< Linear.
    float glow = 0;       ///< As Paint's.
    std::array<std::uint16_t, 4> joints{};
    glm::vec4 weights{1, 0, 0, 0};  ///< They sum to 1.
    /// Where its pairs begin in `morphs`, how many there are, and where their weights begin among the model's.
    glm::uvec3 morph{};
  };

  struct Transform {
    glm::vec3 translation{};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 scale{1};
  };
  struct Node {
    int parent = -1;  ///< It comes earlier.
    Transform rest{};
    std::optional<glm::mat4x3> matrix{};  ///< Instead of `rest`, unless a clip moves it.
  };
  struct Joint {
    std::size_t node = 0;
    glm::mat4x3 inverse_bind{1};
  };

  struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba;
  };
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };
  struct Map {
    int image = -1;  ///< Or none.
    std::array<Wrap, 2> wrap{};
    bool is_blocky = false;
  };
  struct Look {
    glm::vec4 colour{1};
    glm::vec3 emission{};
    float metal = 0;
    float roughness = 0.45F;
    float cutoff = 0;  ///< Where alpha is lower, there is a hole. If it is negative, holes thin it out by its alpha.
    bool is_unlit = false;
    bool is_double_sided = false;
    std::array<Map, 4> maps{};  ///< Colour, emission, metal and roughness, and normals.
  };
  /// The triangles that look alike.
  struct Part {
    Look look;
    std::vector<std::uint32_t> indices;
  };

  struct Channel {
    enum class Path : std::uint8_t { translation, rotation, scale, weights };
    enum class Curve : std::uint8_t { step, linear, cubic };

    std::size_t target = 0;  ///< A node, or the first of some weights.
    Path path = Path::translation;
    Curve curve = Curve::linear;
    std::size_t width = 3;      ///< The numbers in one value.
    std::vector<float> times;   ///< At least one, in order.
    std::vector<float> values;  ///< One for each time or, if it is cubic, a slope before and after each as well.
  };
  struct Clip {
    std::string name;
    float seconds = 0;
    std::vector<Channel> channels;
  };

  static std::shared_ptr<const ModelData> of(const AnimatedModel& model) { return model.data_; }
  std::optional<std::size_t> find_clip(std::string_view name) const;

  std::vector<Vertex> vertices;
  std::vector<Part> parts;
  std::vector<Image> images;
  std::vector<Node> nodes;
  std::vector<Joint> joints;
  std::vector<glm::vec4> morphs;  ///< A change of position, and then one of normal.
  std::vector<float> weights;     ///< Of the morphs, at rest.
  std::vector<Clip> clips;
  glm::mat3 to_entity{1};  ///< From its own space to right, forward and up.
  float reach = 0;         ///< No vertex goes much further from the origin, in any clip.
};

/// `folder` is where the files that it names are; without one it may name none. Throws an Error.
ModelData parse_gltf(std::span<const std::uint8_t> bytes, const std::optional<std::filesystem::path>& folder);

}  // namespace terrella
