#pragma once

#include <deque>

#include "base/stopwatch.hpp"
#include "ui/play/play.hpp"

namespace terrella {

/// Lines of chat, and the one being typed.
class ChatBox {
 public:
  /// Takes an event while the player is typing. Gives the line once Enter is pressed.
  std::optional<std::string> type(const SDL_Event& event);
  void clear_draft() { draft_.clear(); }
  /// Lines fade after a while, but all the latest come back while the player is typing.
  void draw(Session& session, bool is_typing);

 private:
  std::deque<std::pair<Chat, Stopwatch>> lines_;
  std::string draft_;
};

void draw_name_tags(const std::vector<NameTag>& tags, const Camera& camera);
void draw_player_list(Session& session);

}  // namespace terrella
