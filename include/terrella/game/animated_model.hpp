#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <terrella/game/model_mesh.hpp>

namespace terrella {

struct ModelData;

/// How a part of a model has moved from where it was added, in the model's own axes.
struct PartMotion {
  Vec3 shift{};
  /// About its pivot: anticlockwise about x, then y, then z, in radians.
  Vec3 turn{};
  Vec3 scale{1};
};

/// A model with textures, skins, morphs and animations, from a glTF file or from code. Cheap to copy.
class AnimatedModel {
 public:
  static constexpr std::size_t max_file_bytes = 256 << 20;
  static constexpr std::size_t max_vertices = 4'000'000;

  struct Clip {
    std::string name;  ///< Its number, from 0, if the file gives it none.
    double seconds = 0;
  };
  struct Bounds {
    Vec3 low{};
    Vec3 high{};
  };

  /// With no parts yet.
  AnimatedModel();
  /// With one part.
  explicit AnimatedModel(const ModelMesh& mesh);
  /// The default scene of a `.gltf` or `.glb` file. It stands on its origin, and glTF's front is its forward. Throws an
  /// Error that names the file and the cause.
  static AnimatedModel read(const std::filesystem::path& path);
  /// The same from memory. It may name no other file.
  static AnimatedModel parse(std::span<const std::uint8_t> bytes);

  /// Adds a rigid part, and returns its number. The mesh and the pivot are as they stand in the whole model at rest. A
  /// part moves with its parent.
  int add_part(const ModelMesh& mesh, const Vec3& pivot = {}, std::optional<int> parent = {});
  /// Samples `motion` for each part so far, with a phase from 0 to 1.
  void add_clip(const std::string& name, double seconds,
                const std::function<PartMotion(int part, double phase)>& motion);

  /// As placed in the scene.
  std::size_t triangles() const;
  std::vector<Clip> clips() const;
  /// Of the vertices, in the file's own space: at rest, or so many seconds into a clip. Throws a UsageError for a clip
  /// that it lacks.
  Bounds bounds(std::optional<std::size_t> clip = {}, double seconds = 0) const;

 private:
  friend struct ModelData;
  ModelData& data_to_change();

  std::shared_ptr<ModelData> data_;
};

}  // namespace terrella
