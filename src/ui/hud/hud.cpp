#include "ui/hud/hud.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "ui/hud/presentation.hpp"
#include "ui/window/gui.hpp"

namespace terrella {
namespace {

std::string length_text(double metres) {
  return std::abs(metres) < 10'000 ? fmt::format("{:.1f} m", metres) : fmt::format("{:.0f} km", metres / 1000);
}

void draw_crosshair() {
  const ImVec2 middle = {std::floor(ImGui::GetIO().DisplaySize.x / 2), std::floor(ImGui::GetIO().DisplaySize.y / 2)};
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const auto& [grow, colour] :
       {std::pair{1.0F, IM_COL32(0, 0, 0, 110)}, std::pair{0.0F, IM_COL32(255, 255, 255, 235)}}) {
    const float arm = std::round(ImGui::GetFontSize() * 0.45F) + grow;
    list.AddRectFilled({middle.x - arm, middle.y - 1 - grow}, {middle.x + arm, middle.y + 1 + grow}, colour);
    list.AddRectFilled({middle.x - 1 - grow, middle.y - arm}, {middle.x + 1 + grow, middle.y + arm}, colour);
  }
}

void draw_position(Play& game, const Play::Status& status) {
  WorldState& world = game.world();
  constexpr std::array compass = {"N", "NE", "E", "SE", "S", "SW", "W", "NW", "N"};
  const auto [latitude, longitude] = lat_lon_of(status.position);
  const int digits = world.planet().radius > 50'000 ? 5 : 3;
  const gui::Panel panel("position", {0, 0}, false);
  gui::text(fmt::format("{:.{}f}° {}  {:.{}f}° {}  {}", std::abs(latitude), digits, latitude < 0 ? 'S' : 'N',
                        std::abs(longitude), digits, longitude < 0 ? 'W' : 'E',
                        length_text(glm::length(status.position) - world.planet().radius)));
  gui::text(fmt::format("{}  facing {}  {}", clock_text(status.hour),
                        compass.at(std::size_t(std::lround(status.heading / 45))), status.mode),
            gui::dim);
  if (world.store() == nullptr && !game.session().round_trip()) gui::text("This planet is not saved", gui::dim);
  if (const std::string problem = world.autosave().status().problem; !problem.empty()) {
    gui::text("Cannot save. Your edits are kept, and will be saved as soon as possible.\n" + printable(problem),
              gui::alarm, gui::menu_width());
  }
}

void draw_tools(Play& game, const Play::Status& status) {
  const Palette& palette = game.world().terrain().palette();
  const std::vector<Material>& hotbar = game.hotbar();
  const Toolbox& toolbox = status.toolbox;
  const gui::Panel panel("tools", {0.5F, 1}, false);
  for (const Tool tool : {Tool::build, Tool::paint, Tool::smooth, Tool::flatten}) {
    if (status.dwelling) break;
    gui::text(std::string(name_of(tool)), tool == toolbox.tool ? gui::accent : IM_COL32(150, 160, 175, 255));
    ImGui::SameLine();
  }
  const std::string brush =
      status.dwelling || toolbox.radius == 0
          ? "one block"
          : fmt::format("{} {}", game.session().state().rules().shape_name(toolbox.shape), length_text(toolbox.radius));
  gui::text(fmt::format("{}{}, {}", status.dwelling ? "" : " |  ", palette[toolbox.material].name, brush));

  const float slot = ImGui::GetFontSize() * 2.8F;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (std::size_t i = 0; i < hotbar.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, 2);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 middle = {corner.x + slot / 2, corner.y + slot / 2};
    const auto [red, green, blue] = palette[hotbar[i]].colour;
    list.AddNgonFilled(middle, slot * 0.42F, IM_COL32(red, green, blue, 255), 6);
    if (hotbar[i] == toolbox.material) list.AddNgon(middle, slot * 0.47F, gui::accent, 6, 3);
    const std::string number = std::to_string(i + 1);
    const ImVec2 size = ImGui::CalcTextSize(number.c_str());
    list.AddText({middle.x - size.x / 2, middle.y - size.y / 2}, red + green > 340 ? IM_COL32_BLACK : IM_COL32_WHITE,
                 number.c_str());
    ImGui::Dummy({slot, slot});
  }
}

void draw_help(const Settings& settings, Play& game, const Play::Status& status, bool has_tools) {
  const Abilities& may = status.may;
  const gui::Panel panel("help", {1, 0}, false);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {8, 1});
  const auto line = [](const std::string& keys, const std::string& does) {
    gui::text(keys, gui::accent);
    ImGui::SameLine(ImGui::GetFontSize() * 7);
    gui::text(does, gui::dim);
  };
  const auto key = [&settings](Control control) { return key_label(settings.key(control)); };
  const auto bound = [&](std::initializer_list<Control> list) {
    for (const Control control : list) {
      if (settings.key(control) != SDL_SCANCODE_UNKNOWN)
        line(key(control), settings.controls[std::size_t(control)].label);
    }
  };
  std::string moves;
  for (const Control control : {Control::forward, Control::left, Control::back, Control::right})
    moves += key(control) + " ";
  line(moves, status.dwelling ? "Step, turn" : "Move");
  for (std::size_t i = built_in_controls; i < settings.controls.size(); ++i) bound({Control(i)});
  if (may.edit) {
    line(key(Control::dig), status.dwelling ? "Take a block" : "Dig");
    line(key(Control::use), status.dwelling ? "Place a block" : has_tools ? "Use the tool" : "Build");
  }
  if (has_tools) line(fmt::format("1 to {}", game.hotbar().size()), "Material");
  if (!status.dwelling) {
    if (has_tools) {
      line("Wheel", "Brush size");
      bound({Control::tool, Control::shape});
    }
    bound({Control::jump, Control::sprint});
    if (may.fly) bound({Control::fly, Control::descend});
  }
  if (may.switch_mode && game.world().lattice().columns() != nullptr)
    line(key(Control::cells), status.dwelling ? "Walk freely" : "Cell by cell");
  if (may.undo) line("Ctrl+Z, Y", "Undo, redo");
  if (may.change_time) bound({Control::later});
  if (game.session().round_trip()) bound({Control::chat, Control::players});
  bound({Control::lamp, Control::help, Control::screenshot, Control::figures});
  line("Esc", "Menu");
  ImGui::PopStyleVar();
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
  if (!status.dwelling) draw_crosshair();
  draw_name_tags(game.tags(), camera);
  if (app_.shows.position || !game.world().autosave().status().problem.empty()) draw_position(game, status);
  if (app_.shows.tools) draw_tools(game, status);
  if (help_) draw_help(settings_, game, status, app_.shows.tools);
  Presentation::of(app_).draw_panels(game.session().simulation());
  chat_.draw(game.session(), is_typing);
  if (game.holds(Control::players)) draw_player_list(game.session());
  if (figures_) draw_figures(game, figures);
  if (!notice_.empty() && since_notice_.seconds() < 3) {
    const gui::Panel panel("notice", {0.5F, 0.8F}, false);
    gui::text(printable(notice_));
  }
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
                        "{} quality on {}",
                        figures.simulation_seconds * 1000, figures.streaming_seconds * 1000, figures.drawn.triangles,
                        figures.drawn.chunks, figures.drawn.draw_calls, meshes.nodes, meshes.waiting,
                        mebibytes(figures.mesh_bytes), terrain.loaded().size(), mebibytes(terrain.loaded().bytes()),
                        game.world().ground().edit_count(), terrain.edits().records_in_memory(),
                        quality_names[std::size_t(figures.quality)], figures.device),
            gui::dim, gui::menu_width());
}

}  // namespace terrella
