#pragma once

#include "model/model_data.hpp"

namespace terrella {

/// A moment of one clip, and its share of a pose.
struct ClipMoment {
  std::size_t clip = 0;
  float seconds = 0;  ///< Held at either end.
  float weight = 1;
};

/// Works out poses of models. It only keeps its memory from one to the next.
class Poser {
 public:
  /// Appends a palette: three rows for each joint, and then the morphs' weights by fours. Whatever the moments' weights
  /// leave of 1 goes to the pose at rest.
  void pose(const ModelData& model, std::span<const ClipMoment> moments, std::vector<glm::vec4>& palette);

 private:
  struct Sampled {
    std::vector<ModelData::Transform> nodes;
    std::vector<float> weights;
  };

  static void rest(const ModelData& model, Sampled& into);
  static void sample(const ModelData::Clip& clip, float seconds, Sampled& into);

  Sampled pose_;
  Sampled layer_;
  std::vector<glm::mat4x3> placed_;
};

/// Where a palette puts a vertex, as shaders/model.vert has it.
glm::vec3 posed_position(const ModelData& model, const ModelData::Vertex& vertex, std::span<const glm::vec4> palette);

}  // namespace terrella
