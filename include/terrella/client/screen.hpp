#pragma once

#include <terrella/game/simulation.hpp>

namespace terrella {

struct ScreenContext;

/// sRGB and alpha, top row first.
struct PixelImage {
  static constexpr int max_size = 4096;

  int width = 0;
  int height = 0;
  std::vector<std::array<std::uint8_t, 4>> pixels{};
};

/// Throws an Error that names the file and the cause.
PixelImage read_png(const std::filesystem::path& path);

/// A square that stands for something in a bag, a chest or the hotbar. With neither a picture nor a material, it is
/// empty.
struct ItemSlot {
  std::string picture{};  ///< One of App::add_picture's.
  /// Shown if there is no picture. In the hotbar, it is what the player builds with.
  std::optional<Material> material{};
  std::optional<std::int64_t> count{};
  std::string label{};  ///< Shown under the cursor, or over the hotbar.
  bool is_selected = false;
  bool is_dimmed = false;
};

/// A screen, filled anew each frame from the top down. A control says at once whether it has been used. Text is shown
/// as it is, in any script that the system has a font for. A control is told from the others by its place in the order.
class ScreenPage {
 public:
  using Colour = std::array<std::uint8_t, 3>;
  enum class Click : std::uint8_t { none, left, right };

  /// What Simulation::open_screen was given. The screen closes once that entity is gone.
  entt::entity subject() const;
  /// Esc and the key for using things do this too.
  void close();

  void title(const std::string& text);
  /// It wraps at about 60 letters.
  void text(const std::string& text, Colour colour = {255, 255, 255});
  /// Filled by a share from 0 to 1.
  void bar(double share, const std::string& label, Colour colour);
  /// So many lines of text high.
  void picture(const std::string& name, double lines = 4);

  bool button(const std::string& label, bool is_enabled = true);
  bool check_box(const std::string& label, bool& is_on);
  /// Returns whether the choice has changed. `chosen` may be past the end, for none.
  bool list(const std::vector<std::string>& rows, std::size_t& chosen, int lines = 6);
  /// Returns whether Enter was pressed.
  bool text_field(const std::string& label, std::string& text, std::size_t max_bytes = 200);
  Click slot(const ItemSlot& item);

  /// Puts the next thing beside the last, instead of under it.
  void same_line();
  /// A little space.
  void gap();
  /// Puts what follows beside all that has come since the last call, or since the title.
  void next_column();

 private:
  friend struct ScreenContext;
  explicit ScreenPage(ScreenContext& context) : context_(context) {}

  ScreenContext& context_;
};

}  // namespace terrella
