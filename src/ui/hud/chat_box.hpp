#pragma once

#include <SDL_events.h>

#include <deque>

#include "base/stopwatch.hpp"
#include "session/session.hpp"
#include "ui/hud/chat_draft.hpp"

namespace terrella {

/// Lines of chat, and the one being typed.
class ChatBox {
 public:
  /// Lines fade after a while, but all the latest come back while the player is typing.
  enum class Showing : std::uint8_t { nothing, last_line, news, typing };

  /// Takes an event while the player is typing. Gives the line once Enter is pressed.
  std::optional<std::string> type(const SDL_Event& event, Session& session);
  void begin(const std::string& text) { draft_.begin(text); }
  void draw(Session& session, Showing showing);

 private:
  std::deque<std::pair<Chat, Stopwatch>> lines_;
  std::size_t latest_lines_ = 0;  ///< That came together.
  ChatDraft draft_;
};

}  // namespace terrella
