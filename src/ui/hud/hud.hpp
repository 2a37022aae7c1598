#pragma once

#include <array>
#include <string>

#include "base/stopwatch.hpp"
#include "render/renderer.hpp"
#include "ui/hud/chat_box.hpp"
#include "ui/play/play.hpp"

namespace terrella {

/// What one frame cost.
struct FrameFigures {
  double frame_seconds = 0;
  double simulation_seconds = 0;
  double streaming_seconds = 0;
  Renderer::Statistics drawn;
  std::optional<PassSeconds> passes;
  double resolution = 1;
  std::size_t mesh_bytes = 0;
  Quality quality = Quality::low;
  const char* device = "";
};

/// What is drawn over the game: crosshair, position, compass, tools, materials, controls, chat and figures.
class Hud {
 public:
  /// Both must outlive it.
  Hud(const App& app, const Settings& settings)
      : app_(app), settings_(settings), shown_(app.shows.help ? Shown::all : Shown::no_help) {}

  /// Hides the list of controls, then all the rest, and then brings both back.
  void cycle();
  bool is_hidden() const { return shown_ == Shown::nothing; }
  void toggle_figures() { figures_ = !figures_; }
  /// Shows a line for a few seconds.
  void announce(std::string notice);

  ChatBox& chat() { return chat_; }
  void draw(Play& game, const Camera& camera, bool is_typing, const FrameFigures& figures);

 private:
  enum class Shown : std::uint8_t { all, no_help, nothing };

  void draw_parts(Play& game, const Play::Status& status, const Camera& camera);
  void draw_figures(Play& game, const FrameFigures& figures);

  const App& app_;
  const Settings& settings_;
  ChatBox chat_;
  Shown shown_;
  bool figures_ = false;
  std::string notice_;
  Stopwatch since_notice_;
  std::array<float, 120> frame_milliseconds_{};
  std::size_t frames_ = 0;
};

}  // namespace terrella
