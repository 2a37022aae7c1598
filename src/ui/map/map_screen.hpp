#pragma once

#include "ui/map/globe_view.hpp"
#include "ui/map/pins.hpp"
#include "ui/play/play.hpp"

namespace terrella {

/// The globe, turned and zoomed by the mouse, beside a list of places. It acts by the commands that a player could
/// type.
class MapScreen {
 public:
  /// All of these must outlive it.
  MapScreen(const App& app, Play& game, const Gamepads& pads);
  MapScreen(const MapScreen&) = delete;
  MapScreen& operator=(const MapScreen&) = delete;
  ~MapScreen();

  /// Turns the player's own scene into the map's, and draws what goes over that. Returns whether it should stay open.
  bool draw(Scene& scene, double seconds);

 private:
  /// Where the mouse holds the globe.
  struct Grip {
    glm::dvec2 point;
    bool has_moved;
  };

  std::vector<Pin> listed_pins() const;
  void steer(double seconds);
  void draw_pins(const std::vector<Pin>& listed);
  void fill_panel(ScreenPage& page, const std::vector<Pin>& listed);
  void offer_actions(ScreenPage& page);
  void mark(const std::string& name);
  void watch_middle();

  const App& app_;
  Play& game_;
  Session& session_;
  const Gamepads& pads_;
  GlobeView view_;
  Pin chosen_;
  std::string name_;  ///< For the next marker.
  std::optional<Grip> grip_;
  bool is_clicked_ = false;
};

}  // namespace terrella
