#pragma once

#include <array>
#include <terrella/client/app.hpp>

#include "render/scene.hpp"
#include "ui/menus/network_pages.hpp"
#include "ui/menus/world_list.hpp"

namespace terrella {

/// The menu for continuing, opening, creating, hosting or joining a world, in front of a turning preview.
class StartMenu {
 public:
  struct Choice {
    GameRequest play;
    bool settings = false;
    bool quit = false;
  };

  /// All of these must outlive it.
  StartMenu(const App& app, Settings& settings, JobPool& jobs, MeshDevice& device);

  Choice draw();
  /// Goes back to the first page.
  void back();
  void show_problem(std::string problem) { problem_ = std::move(problem); }
  /// Turns to the page for joining, as NetworkPages::fill_in.
  void offer_to_rejoin(const JoinOptions& options, std::string changed_key);

  MeshScheduler& meshes() { return preview_->meshes; }
  /// `aspect` is the picture's width for its height.
  Scene scene(double seconds, double aspect);

 private:
  enum class Page : std::uint8_t { first, create, open, join, host };

  struct Preview {
    std::unique_ptr<WorldState> world;
    MeshScheduler meshes;
    Preview(std::unique_ptr<WorldState> shown, JobPool& jobs, MeshDevice& device)
        : world(std::move(shown)), meshes(world->terrain(), jobs, device) {}
  };

  void draw_first(Choice& choice);
  void draw_create(Choice& choice);
  void draw_open(Choice& choice);
  /// Returns whether one was double-clicked.
  bool draw_worlds();
  void draw_join(Choice& choice);
  void draw_host(Choice& choice);
  /// With no path, it makes a world of the draft.
  void open(const std::filesystem::path& path, Choice& choice);
  void preview(std::unique_ptr<WorldState> world);
  void choose_random_seed();
  /// With no path, it previews the draft.
  void select(const std::filesystem::path& path);

  const App& app_;
  NetworkPages network_;
  JobPool& jobs_;
  MeshDevice& device_;
  Page page_ = Page::first;
  WorldList list_;
  std::array<char, 4096> path_{};
  std::array<char, 64> name_{};
  std::array<char, 100> seed_{};
  NatureRules nature_ = {true, true};
  Planet draft_;
  std::string problem_;
  std::unique_ptr<Preview> preview_;
  double time_ = 0;
};

}  // namespace terrella
