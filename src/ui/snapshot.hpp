#pragma once

#include <string>

#include "base/job_pool.hpp"
#include "exchange/picture.hpp"
#include "render/pass_timer.hpp"
#include "render/scene.hpp"
#include "ui/view_request.hpp"

namespace terrella {

struct SnapshotRequest {
  ViewRequest view;
  /// Looks down on the whole globe, or from the place's height if it has one. Otherwise it looks level, from a person's
  /// eyes.
  bool from_orbit = false;
  bool lamp = false;
  bool mask = false;
  std::vector<Figure> figures{};
  int frames = 0;  ///< To time, after the picture.
};

struct Snapshot {
  Picture picture;
  std::size_t triangles = 0;
  std::size_t chunks = 0;
  std::size_t draw_calls = 0;
  std::size_t mesh_bytes = 0;
  double load_seconds = 0;
  double draw_seconds = 0;
  std::string device;
  // The medians of the frames that were timed.
  double frame_seconds = 0;
  PassSeconds pass_seconds{};
};

/// Draws one picture offscreen, once all that it shows is loaded.
Snapshot take_snapshot(World& world, const SnapshotRequest& request, JobPool& jobs);
/// A model on plain ground, as AnimatedModel::bounds poses it. Of the view, only the size, quality and device count.
Picture draw_model(const AnimatedModel& model, std::optional<std::size_t> clip, double seconds,
                   const ViewRequest& view);

}  // namespace terrella
