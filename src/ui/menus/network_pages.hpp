#pragma once

#include <array>

#include "ui/play/active_game.hpp"
#include "ui/settings.hpp"

namespace terrella {

/// The fields of the start menu for joining and hosting. The name and the last server are kept in the settings.
class NetworkPages {
 public:
  /// `hosting` gives what the fields do not ask for.
  NetworkPages(Settings& settings, ServerOptions hosting);

  // Each draws its fields and its button, and gives what was asked for once that is pressed.
  std::optional<JoinOptions> draw_join();
  std::optional<std::pair<JoinOptions, ServerOptions>> draw_host();

  /// If `changed_key` is not empty, it also offers to trust that as the server's new one.
  void fill_in(const JoinOptions& options, std::string changed_key);

 private:
  void draw_name_and_password(const char* hint);
  JoinOptions chosen();

  Settings& settings_;
  ServerOptions hosting_;
  std::array<char, 300> server_{};
  std::array<char, 100> name_{};
  std::array<char, 500> password_{};
  std::array<char, 100> invitation_{};
  bool is_public_ = false;
  std::string changed_key_;
};

}  // namespace terrella
