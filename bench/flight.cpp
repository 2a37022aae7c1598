// Flies from orbit to the ground and back at 60 frames a second, in real time, with the game's own movement, streaming
// and uploads but no drawing. Reports the main thread's time for each frame, and the memory after each trip.

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "game/local_session.hpp"
#include "render/renderer.hpp"
#include "support/scenes.hpp"

namespace terrella {
namespace {

constexpr double orbit = 12'000'000;
constexpr double mebibyte = 1 << 20;

double resident_mebibytes() {
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * double(sysconf(_SC_PAGESIZE)) / mebibyte;
}

class Flight {
 public:
  explicit Flight(TerrainType terrain) : public_world_(scenes::earthlike(terrain, scenes::earth_radius)) {
    session_.simulation().teleport(session_.player(), Pose::at(position() + up_at(position()) * orbit));
    session_.registry().get<Walker>(session_.player()).flying = true;
  }

  void run(int trips) {
    std::string memory;
    for (int trip = 0; trip < trips; ++trip) {
      while (height() > 30) frame({.descend = true, .sprint = true});
      const Stopwatch landed;
      for (frame({}); !meshes_.is_settled();) frame({});
      catching_up_ = std::max(catching_up_, landed.seconds());
      memory += fmt::format(" {:.0f}", resident_mebibytes());
      while (height() < orbit) frame({.jump = true, .sprint = true});
    }
    std::ranges::sort(streaming_);
    std::ranges::sort(whole_);
    const auto at = [](const std::vector<double>& sorted, double share) {
      return sorted[std::size_t(share * double(sorted.size() - 1))] * 1000;
    };
    fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.2f}× | {:.2f} | {:.1f} |{} |\n",
               name_of(world_.kind().planet().terrain), whole_.size(), at(streaming_, 0.5), at(streaming_, 0.99),
               at(streaming_, 0.99) / 1000 / MeshScheduler::default_budget, at(whole_, 0.99), catching_up_, memory);
  }

 private:
  Vec3 position() { return session_.registry().get<Pose>(session_.player()).position; }
  double height() {
    return glm::length(position()) - glm::length(scenes::ground_at(world_.kind(), lat_lon_of(position())));
  }

  void frame(const Input& input) {
    const Stopwatch whole;
    session_.registry().replace<Input>(session_.player(), input);
    session_.advance(tick_seconds, {});
    const Stopwatch streaming;
    const double error = QualitySettings::of(Quality::medium).cell_pixels;
    meshes_.update(DetailView::of(world_.kind(), position(), error, 720, Camera().field_of_view), tick_seconds);
    arena_.begin_frame(Renderer::frames_in_flight);
    streaming_.push_back(streaming.seconds());
    whole_.push_back(whole.seconds());
    std::this_thread::sleep_for(std::chrono::duration<double>(tick_seconds - whole.seconds()));
  }

  World public_world_;
  OpenWorld& world_ = OpenWorld::of(public_world_);
  Gpu gpu_;
  MeshArena arena_{gpu_};
  JobPool jobs_{std::max(JobPool::hardware_threads() - 1, 1)};
  LocalSession session_{Rules::of(Game()), public_world_, jobs_, "pilot", new_player(world_.terrain(), std::nullopt)};
  MeshScheduler meshes_{world_.terrain(), jobs_, arena_};
  std::vector<double> streaming_;
  std::vector<double> whole_;
  double catching_up_ = 0;
};

}  // namespace
}  // namespace terrella

// The one argument, if given, is the number of trips.
int main(int argc, char** argv) try {
  using namespace terrella;
  const int trips = argc > 1 ? std::stoi(argv[1]) : 10;
  fmt::print(
      "| Terrain | Frames | Streaming and uploads: median, ms | 99th percentile, ms | Of the {} ms budget | With the "
      "simulation, "
      "ms | Full detail after landing, s | Memory at each landing, MiB |\n|---|---|---|---|---|---|---|---|\n",
      MeshScheduler::default_budget * 1000);
  for (const TerrainType terrain : {TerrainType::hex, TerrainType::smooth}) Flight(terrain).run(trips);
  return 0;
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
