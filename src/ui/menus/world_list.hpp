#pragma once

#include <map>
#include <terrella/client/screen.hpp>

namespace terrella {

/// A player's own worlds, to choose among, and to rename, copy, delete and bring back.
class WorldList {
 public:
  struct Hooks {
    std::function<void(const std::filesystem::path&)> select;  ///< With an empty path, none is.
    std::function<void(std::string)> complain;
  };

  WorldList(std::string game, Hooks hooks);

  /// The last played first.
  const std::vector<std::filesystem::path>& worlds() const { return worlds_; }
  /// So many rows high. Returns whether one was double-clicked.
  bool draw_rows(const std::filesystem::path& selected, float rows);
  void draw_buttons(const std::filesystem::path& selected);
  /// In place of the other two.
  void draw_deleted();
  bool shows_deleted = false;

 private:
  struct Card {
    std::string details;
    std::string played;
    PixelImage picture;
    std::uint64_t picture_hash = 0;
  };

  const Card& card_of(const std::filesystem::path& world);
  /// Returns the row that was clicked, if any.
  const std::filesystem::path* draw_cards(const std::vector<std::filesystem::path>& worlds,
                                          const std::filesystem::path& selected, float rows);
  /// Lets go of the selected world, acts, and selects what the action returns or, if that fails, `chosen` again.
  void change(std::filesystem::path chosen, const std::function<std::filesystem::path()>& action);

  std::string game_;
  Hooks hooks_;
  std::vector<std::filesystem::path> worlds_;
  std::vector<std::filesystem::path> deleted_;
  std::map<std::filesystem::path, Card> cards_;
  std::filesystem::path renaming_;
  bool wants_focus_ = false;
  std::array<char, 200> name_{};
  std::filesystem::path last_deleted_;
  std::filesystem::path chosen_deleted_;
  bool is_erasing_ = false;
};

}  // namespace terrella
