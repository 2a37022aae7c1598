#pragma once

#include <thread>

#include "bench.hpp"
#include "render/renderer.hpp"
#include "session/local_session.hpp"
#include "support/scratch_folder.hpp"

namespace terrella::bench {

/// Single player as the client runs it, on a saved world, with its streaming and uploads but no drawing. The view is of
/// medium quality at 1280×720, or has `scale` times as many chunks.
class Stage {
 public:
  Stage(const Planet& planet, double scale) : world_(World::create(folder_ / "world", planet)), scale_(scale) {
    session_.registry().get<Walker>(session_.player()).flying = true;
  }

  World& world() { return world_; }
  Terrain& terrain() { return session_.state().terrain(); }
  const Lattice& lattice() { return terrain().lattice(); }
  const PlanetParts& parts() { return terrain().parts(); }
  MeshScheduler& meshes() { return meshes_; }
  const MeshArena& arena() const { return arena_; }
  JobPool& jobs() { return jobs_; }

  Vec3 position() { return session_.registry().get<Pose>(session_.player()).position; }
  void move_to(const Vec3& place) { session_.registry().get<Pose>(session_.player()).move_to(place); }

  /// Completes the view.
  void settle() {
    meshes_.settle(view());
    arena_.begin_frame(Renderer::frames_in_flight);
    frame_ = {};
  }

  /// The first part of a frame.
  void simulate(const Input& input = {}) {
    session_.registry().replace<Input>(session_.player(), input);
    session_.advance(tick_seconds, {});
    session_.autosave();
  }

  /// The second.
  void stream() {
    meshes_.update(view(), tick_seconds);
    arena_.begin_frame(Renderer::frames_in_flight);
  }

  /// Waits for the next frame at 60 Hz, and returns how long this one's work took.
  double end_frame() {
    const double seconds = frame_.seconds();
    std::this_thread::sleep_for(std::chrono::duration<double>(tick_seconds - seconds));
    frame_ = {};
    return seconds;
  }

 private:
  DetailView view() {
    const double error = QualitySettings::of(Quality::medium).cell_pixels;
    DetailView made = DetailView::of(terrain().lattice(), position(), error, 720, Camera().field_of_view);
    made.reach *= std::sqrt(scale_);
    return made;
  }

  ScratchFolder folder_;
  World world_;
  double scale_;
  std::unique_ptr<Gpu> device_ = Gpu::open_best();
  Gpu& gpu_ = *device_;
  MeshArena arena_{gpu_};
  JobPool jobs_{std::max(JobPool::hardware_threads() - 1, 1)};
  LocalSession session_{Game(), world_, jobs_, "pilot"};
  MeshScheduler meshes_{terrain(), jobs_, arena_};
  Stopwatch frame_;
};

}  // namespace terrella::bench
