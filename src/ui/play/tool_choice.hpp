#pragma once

#include <terrella/client/app.hpp>

#include "session/session.hpp"
#include "ui/settings.hpp"

namespace terrella {

/// The tool bar: what a player has chosen for their Toolbox.
class ToolChoice {
 public:
  /// Both must outlive it.
  ToolChoice(const App& app, Session& session);

  /// False in a game that has no tool bar, where nothing here has any effect.
  bool is_offered() const { return is_offered_; }
  bool offers_building() const { return is_offered_ && app_.shows.building; }
  bool offers_liquids() const;
  /// A game that has chosen its materials offers no others.
  bool has_pages() const { return offers_building() && app_.hotbar.empty(); }
  const std::vector<Material>& materials() const { return materials_; }
  /// The side that is being resized: 0 for the width, and so on. With none, it is all three.
  std::optional<int> side() const { return side_; }

  /// Acts on the controls that are the tool bar's.
  void act(Control control);
  void choose_slot(std::size_t slot);

 private:
  Toolbox& toolbox() const { return session_.registry().get<Toolbox>(session_.player()); }
  void resize(int notches);
  void turn_page();
  void hold(Material material);
  void next_tool();
  void pick();
  void restore(const KeptTools& kept);
  void keep();

  const App& app_;
  Session& session_;
  bool is_offered_;
  std::vector<Material> materials_;
  std::size_t page_ = 0;
  std::optional<int> side_;
};

}  // namespace terrella
