#include "ui/play/tool_choice.hpp"

#include "sim/building/pieces.hpp"
#include "ui/hud/presentation.hpp"

namespace terrella {
namespace {

// The bytes of KeptTools. The material goes by name, since its number may change.
struct StoredTools {
  Toolbox toolbox;
  std::string material;

  void fields(auto& visit) {
    visit(toolbox.tool, toolbox.shape, toolbox.radius, toolbox.sides, toolbox.turn, toolbox.piece, toolbox.wall_height);
    visit(material, toolbox.liquid);
  }
};

}  // namespace

ToolChoice::ToolChoice(const App& app, Session& session)
    : app_(app),
      session_(session),
      is_offered_(app.shows.tools && !Presentation::of(app).fill_hotbar),
      materials_(hotbar_of(app)) {
  toolbox().material = materials_.front();
  if (app.toolbox) toolbox() = *app.toolbox;
  if (offers_building()) restore(session.kept_tools());
}

void ToolChoice::restore(const KeptTools& kept) {
  const std::optional<StoredTools> stored = from_bytes<StoredTools>(kept.bytes);
  if (!stored) return;
  const Toolbox& was = stored->toolbox;
  const Rules& rules = session_.state().rules();
  if (was.tool <= Tool::drain && was.piece <= Toolbox::Piece::pillar && std::abs(was.turn) <= 360 &&
      (was.shape <= Shape::ramp || rules.completed({.shape = was.shape}).outline)) {
    const Material material = toolbox().material;
    toolbox() = was;
    toolbox().material = material;
  }
  hold(session_.state().terrain().palette().find(stored->material).value_or(Material::air));
}

void ToolChoice::keep() {
  if (offers_building())
    session_.keep_tools(
        {to_bytes(StoredTools{toolbox(), session_.state().terrain().palette()[toolbox().material].name})});
}

void ToolChoice::hold(Material material) {
  if (session_.state().terrain().palette().can_build_with(material) &&
      (app_.hotbar.empty() || std::ranges::count(app_.hotbar, material) != 0))
    toolbox().material = material;
}

// After the first come lights, glass and ores, then the rest that are built in, and then the world's own.
void ToolChoice::turn_page() {
  constexpr std::size_t slots = 9;
  const Palette& palette = session_.state().terrain().palette();
  std::vector<Material> all = hotbar_of(app_);
  for (const auto& [first, end] : {std::pair(int(Material::glass), Palette::first_own), {0, Palette::size}}) {
    for (int number = first; number < end; ++number) {
      const auto material = Material(number);
      if (palette.can_build_with(material) && std::ranges::count(all, material) == 0 &&
          palette.find(palette[material].name) == material)
        all.push_back(material);
    }
  }
  page_ = (page_ + 1) * slots < all.size() ? page_ + 1 : 0;
  const std::span rest = std::span(all).subspan(page_ * slots);
  materials_.assign(rest.begin(), rest.begin() + std::ptrdiff_t(std::min(rest.size(), slots)));
  toolbox().material = materials_.front();
}

void ToolChoice::choose_slot(std::size_t slot) {
  if (!is_offered_ || slot >= materials_.size()) return;
  toolbox().material = materials_[slot];
  if (is_for_liquids(toolbox().tool)) toolbox().tool = Tool::build;
  keep();
}

void ToolChoice::resize(int notches) {
  const Lattice& lattice = session_.state().terrain().lattice();
  const Abilities may = session_.state().avatar(session_.player()).abilities();
  const double cell = lattice.cell_size();
  Toolbox& own = toolbox();
  if (own.piece != Toolbox::Piece::none) {
    own.wall_height = std::max(wall_height_of(own, may, lattice) + notches * cell, cell);
  } else if (own.sides == Vec3(0) && !side_) {
    own.radius = resize_brush(lattice, own.radius, notches);
  } else {
    const Vec3 cells = glm::max(glm::round(sides_allowed(own, may, lattice) / cell), 1.0);
    Vec3 change(side_ ? 0 : notches);
    if (side_) change[*side_] = notches;
    own.sides = glm::max(cells + change, 1.0) * cell;
  }
}

bool ToolChoice::offers_liquids() const {
  return offers_building() && session_.state().world().rules().flow &&
         session_.state().avatar(session_.player()).abilities().pour;
}

// Pouring comes once for each liquid.
void ToolChoice::next_tool() {
  Toolbox& own = toolbox();
  const std::vector<LiquidKind>& kinds = session_.state().world_state().nature().kinds();
  const auto poured = std::ranges::find(kinds, own.liquid);
  const bool has_next_liquid = own.tool == Tool::pour && offers_liquids() && kinds.end() - poured > 1;
  own.liquid = has_next_liquid ? poured[1] : LiquidKind::water;
  if (!has_next_liquid)
    own.tool = own.tool >= (offers_liquids() ? Tool::drain : Tool::flatten) ? Tool::build : Tool(int(own.tool) + 1);
}

void ToolChoice::pick() {
  if (const std::optional<AimHit> aimed = session_.simulation().aim_of(session_.player())) hold(aimed->material);
}

void ToolChoice::act(Control control) {
  const bool is_for_building = control >= Control::piece && control <= Control::pick;
  if (!(is_for_building ? offers_building() : is_offered_)) return;
  Toolbox& own = toolbox();
  const Toolbox::Piece piece = own.piece;
  // The brush's own keys put any piece away first.
  if (control == Control::tool || control == Control::shape || control == Control::side)
    own.piece = Toolbox::Piece::none;
  if (control == Control::piece) {
    own.piece = piece == Toolbox::Piece::pillar ? Toolbox::Piece::none : Toolbox::Piece(int(piece) + 1);
  } else if (piece != own.piece) {
    side_.reset();
  } else if (control == Control::tool) {
    next_tool();
  } else if (control == Control::shape) {
    own.shape = session_.state().rules().next_shape(own.shape);
    own.sides = {};
    side_.reset();
  } else if (control == Control::side) {
    side_ = !side_ ? std::optional(0) : *side_ < 2 ? std::optional(*side_ + 1) : std::nullopt;
  } else if (control == Control::turn) {
    own.turn = std::fmod(own.turn + 15, 360);
  } else if (control == Control::larger_brush || control == Control::smaller_brush) {
    resize(control == Control::larger_brush ? 1 : -1);
  } else if (control == Control::materials && has_pages()) {
    turn_page();
  } else if (control == Control::pick) {
    pick();
  } else {
    return;
  }
  if (own.piece != piece) own.stroking = false;
  keep();
}

}  // namespace terrella
