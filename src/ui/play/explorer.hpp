#pragma once

#include "render/scene.hpp"

namespace terrella {

/// A person as tall as a Walker, whose clothes, skin and hair follow from a name.
std::shared_ptr<const ModelData> explorer_model(std::string_view name);

/// Poses one explorer from what it is seen to do.
class ExplorerGait {
 public:
  struct Doing {
    bool flies = false;
    bool swims = false;
    bool rides = false;
    bool works = false;
  };

  /// Moves on by so many seconds, and sets the figure's moments.
  void advance(const Doing& doing, double seconds, Figure& figure);

 private:
  std::optional<Vec3> position_;
  std::array<float, 7> weights_{};  ///< By clip.
  float strides_ = 0;
  float time_ = 0;
  float swing_ = 0;  ///< How far through one, or 0.
};

}  // namespace terrella
