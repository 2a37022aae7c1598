#pragma once

#include <array>
#include <string>

#include "base/stopwatch.hpp"
#include "render/renderer.hpp"
#include "ui/hud/multiplayer_hud.hpp"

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

/// What is drawn over the game: crosshair, position, tools, materials, controls, chat and figures.
class Hud {
 public:
  /// Both must outlive it.
  Hud(const App& app, const Settings& settings) : app_(app), settings_(settings), help_(app.shows.help) {}

  void toggle_help() { help_ = !help_; }
  void toggle_figures() { figures_ = !figures_; }
  /// Shows a line for a few seconds.
  void announce(std::string notice);

  ChatBox& chat() { return chat_; }
  void draw(Play& game, const Camera& camera, bool is_typing, const FrameFigures& figures);

 private:
  void draw_figures(Play& game, const FrameFigures& figures);

  const App& app_;
  const Settings& settings_;
  ChatBox chat_;
  bool help_;
  bool figures_ = false;
  std::string notice_;
  Stopwatch since_notice_;
  std::array<float, 120> frame_milliseconds_{};
  std::size_t frames_ = 0;
};

}  // namespace terrella
