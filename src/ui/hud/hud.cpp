#include "ui/hud/hud.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "ui/hud/aim_hud.hpp"
#include "ui/hud/compass.hpp"
#include "ui/hud/controls_help.hpp"
#include "ui/hud/player_list.hpp"
#include "ui/hud/presentation.hpp"
#include "ui/hud/tool_bar.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

void draw_position(Play& game, const Play::Status& status) {
  WorldState& world = game.world();
  constexpr std::array compass = {"N", "NE", "E", "SE", "S", "SW", "W", "NW", "N"};
  const gui::Panel panel("position", {0, 0}, false);
  gui::text(lat_lon_text(status.position, world.planet().radius) + "  " +
            length_text(glm::length(status.position) - world.planet().radius));
  gui::text(fmt::format("{}  facing {}  {}", clock_text(status.hour),
                        compass.at(std::size_t(std::lround(status.heading / 45))), status.mode),
            gui::dim);
  if (world.store() == nullptr && !game.session().round_trip()) gui::text("This planet is not saved", gui::dim);
  if (const std::string problem = world.autosave().status().problem; !problem.empty()) {
    gui::text("Cannot save. Your edits are kept, and will be saved as soon as possible.\n" + printable(problem),
              gui::alarm, gui::menu_width());
  }
}

}  // namespace

void Hud::announce(std::string notice) {
  if (notice.empty()) return;
  notice_ = std::move(notice);
  since_notice_ = {};
}

void Hud::draw(Play& game, const Camera& camera, bool is_typing, const FrameFigures& figures) {
  const Play::Status status = game.status();
  frame_milliseconds_[frames_++ % frame_milliseconds_.size()] = float(figures.frame_seconds * 1000);
  if ((app_.shows.position && !is_hidden()) || !game.world().autosave().status().problem.empty())
    draw_position(game, status);
  if (!is_hidden()) draw_parts(game, status, camera);
  chat_.draw(game.session(), is_typing     ? ChatBox::Showing::typing
                             : is_hidden() ? ChatBox::Showing::nothing
                                           : ChatBox::Showing::news);
  if (game.controls().holds(Control::players)) draw_player_list(game.session());
  if (figures_) draw_figures(game, figures);
  if (!notice_.empty() && since_notice_.seconds() < 3) {
    const gui::Panel panel("notice", {0.5F, 0.8F}, false);
    gui::text(printable(notice_));
  }
}

void Hud::cycle() {
  shown_ = is_hidden() ? Shown::all : Shown(int(shown_) + 1);
  if (is_hidden()) announce(key_label(settings_.key(Control::help)) + " brings the HUD back");
}

void Hud::draw_parts(Play& game, const Play::Status& status, const Camera& camera) {
  draw_labels(game.labels(), camera);
  draw_bearings(game, status, camera);
  if (!game.has_screen()) draw_crosshair(game, status);
  draw_tool_bar(app_, settings_, game, status);
  if (shown_ == Shown::all && !game.has_screen()) draw_controls_help(settings_, game, status);
  Presentation::of(app_).draw_panels(game.session().simulation());
}

void Hud::draw_figures(Play& game, const FrameFigures& figures) {
  const gui::Panel panel("figures", {0, 0.4F}, false);
  Terrain& terrain = game.world().terrain();
  const MeshScheduler::Statistics meshes = game.meshes().statistics();
  const auto mebibytes = [](std::size_t bytes) { return double(bytes) / (1 << 20); };
  gui::text(fmt::format("frame {:.1f} ms ({:.0f} a second)", figures.frame_seconds * 1000,
                        1 / std::max(figures.frame_seconds, 1e-6)));
  ImGui::PlotLines("##frames", frame_milliseconds_.data(), int(frame_milliseconds_.size()),
                   int(frames_ % frame_milliseconds_.size()), nullptr, 0, FLT_MAX,
                   {ImGui::GetFontSize() * 16, ImGui::GetFontSize() * 2.5F});
  gui::text(fmt::format("simulation {:.2f} ms, streaming {:.2f} ms\n"
                        "{} triangles, {} meshes, {} calls\n"
                        "{} nodes, {} meshes waiting\n"
                        "meshes {:.1f} MiB\n"
                        "{} chunks loaded, {:.1f} MiB\n"
                        "{} edits, {} edit records in memory\n"
                        "{} quality at {:.0f}% on {}",
                        figures.simulation_seconds * 1000, figures.streaming_seconds * 1000, figures.drawn.triangles,
                        figures.drawn.chunks, figures.drawn.draw_calls, meshes.nodes, meshes.waiting,
                        mebibytes(figures.mesh_bytes), terrain.loaded().size(), mebibytes(terrain.loaded().bytes()),
                        game.world().ground().edit_count(), terrain.edits().records_in_memory(),
                        quality_names[std::size_t(figures.quality)], figures.resolution * 100, figures.device),
            gui::dim, gui::menu_width());
  if (!figures.passes) return;
  std::string passes = "passes, ms:";
  for (std::size_t i = 0; i < pass_names.size(); ++i)
    passes += fmt::format("{}{} {:.1f}", i % 3 == 0 ? "\n" : ",  ", pass_names[i], (*figures.passes)[i] * 1000);
  gui::text(passes, gui::dim);
}

}  // namespace terrella
