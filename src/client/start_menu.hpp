#pragma once

#include <array>

#include "render/scene.hpp"
#include "world/open_world.hpp"

namespace terrella {

/// The menu for continuing, opening or creating a world, in front of a turning preview of it.
class StartMenu {
 public:
  struct Choice {
    std::filesystem::path play;  ///< A world to open, if not empty.
    bool settings = false;
    bool quit = false;
  };

  StartMenu(JobPool& jobs, MeshDevice& device);

  Choice draw();
  /// Goes back to the first page.
  void back();
  void show_problem(std::string problem) { problem_ = std::move(problem); }

  MeshScheduler& meshes() { return preview_->meshes; }
  /// `aspect` is the picture's width for its height.
  Scene scene(double seconds, double aspect);

 private:
  enum class Page : std::uint8_t { first, create, open };

  struct Preview {
    std::unique_ptr<OpenWorld> world;
    MeshScheduler meshes;
    Preview(std::unique_ptr<OpenWorld> shown, JobPool& jobs, MeshDevice& device)
        : world(std::move(shown)), meshes(world->terrain(), jobs, device) {}
  };

  void draw_first(Choice& choice);
  void draw_create(Choice& choice);
  void draw_open(Choice& choice);
  void preview(std::unique_ptr<OpenWorld> world);
  void select(const std::filesystem::path& path);

  JobPool& jobs_;
  MeshDevice& device_;
  Page page_ = Page::first;
  std::vector<std::filesystem::path> worlds_;
  std::array<char, 4096> path_{};
  std::array<char, 64> name_{};
  Planet draft_;
  std::string problem_;
  std::unique_ptr<Preview> preview_;
  double time_ = 0;
};

}  // namespace terrella
