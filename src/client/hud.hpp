#pragma once

#include <array>
#include <string>

#include "client/game.hpp"
#include "core/stopwatch.hpp"

namespace terrella {

/// What one frame cost.
struct FrameFigures {
  double frame_seconds = 0;
  double simulation_seconds = 0;
  double streaming_seconds = 0;
  Renderer::Statistics drawn;
  std::size_t mesh_bytes = 0;
  Quality quality = Quality::low;
  const char* device = "";
};

/// What is drawn over the game: crosshair, position, tools, materials, controls and figures.
class Hud {
 public:
  void toggle_help() { help_ = !help_; }
  void toggle_figures() { figures_ = !figures_; }
  /// Shows a line for a few seconds.
  void announce(std::string notice);

  void draw(Game& game, const Settings& settings, const FrameFigures& figures);

 private:
  void draw_figures(Game& game, const FrameFigures& figures);

  bool help_ = true;
  bool figures_ = false;
  std::string notice_;
  Stopwatch since_notice_;
  std::array<float, 120> frame_milliseconds_{};
  std::size_t frames_ = 0;
};

}  // namespace terrella
