#pragma once

#include "render/scene.hpp"

namespace terrella {

/// How far one entity has got through its ModelAnimation, on this machine.
class Playback {
 public:
  /// `start` is the phase, from 0 to 1, at which a loop that is already going is first seen, so that a crowd is not in
  /// step.
  explicit Playback(float start) : start_(start) {}

  /// Moves on by so many seconds, and sets a figure's moments.
  void advance(const ModelAnimation& wanted, float seconds, Figure& figure);

 private:
  struct Track {
    ModelAnimation animation;
    std::array<std::optional<std::size_t>, 2> clips;
    float phase = 0;
  };

  static void advance(Track& track, float seconds, float weight, Figure& figure);

  float start_;
  const ModelData* model_ = nullptr;
  Track now_;
  Track before_;
  float faded_ = 1;
};

}  // namespace terrella
