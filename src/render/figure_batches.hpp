#pragma once

#include "render/scene.hpp"

namespace terrella {

/// Where one figure is, from the eye, as shaders/model.vert reads it.
struct FigureInstance {
  std::array<glm::vec4, 3> rows;
  glm::vec3 tint;
  std::uint32_t first_joint;   ///< In the palettes.
  std::uint32_t first_weight;  ///< The same.
  glm::vec3 light;             ///< The level of the cells'.
  float depth;                 ///< Of the sea under it, as a vertex has its shore, but positive; or else -1.
};

/// Poses a frame's figures, and sorts them into one instanced draw for each model. It keeps its memory between frames.
///
/// The figures that look largest are posed exactly. The rest show their main clip at the nearest 30th of a second, and
/// share that pose with all others who do.
class FigureBatches {
 public:
  static constexpr std::size_t most_exact = 48;

  struct Batch {
    std::shared_ptr<const ModelData> model;
    std::uint32_t first_instance;
    std::uint32_t count;
  };

  /// `is_seen` takes a sphere, measured from the eye.
  void fill(const Scene& scene, const std::function<bool(const Sphere&)>& is_seen);

  const std::vector<Batch>& batches() const { return batches_; }
  const std::vector<FigureInstance>& instances() const { return instances_; }
  const std::vector<glm::vec4>& palettes() const { return palettes_; }

 private:
  struct Seen {
    const Figure* figure;
    float size;  ///< As an angle.
    bool is_exact;
  };

  std::uint32_t palette_for(const Seen& seen);

  Poser poser_;
  std::vector<Seen> seen_;
  absl::flat_hash_map<std::pair<std::size_t, int>, std::uint32_t> shared_;  ///< Of one model, by clip and frame.
  std::vector<Batch> batches_;
  std::vector<FigureInstance> instances_;
  std::vector<glm::vec4> palettes_;
};

}  // namespace terrella
