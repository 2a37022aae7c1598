#pragma once

#include <terrella/game/game.hpp>

#include "net/protocol.hpp"
#include "sim/tools.hpp"
#include "store/records.hpp"

namespace terrella {

/// One tick's worth of what an entity is asked to do.
struct Turn {
  Input input;
  /// If so, its Toolbox chooses any brush, by the input. Otherwise its player's own machine has chosen.
  bool uses_toolbox = true;
  std::optional<BrushRequest> brush{};
  entt::entity target = entt::null;  ///< What their own machine saw them use.

  /// What a client has sent.
  static Turn of(const InputFrame& frame) {
    return {frame.input(), false,
            frame.command ? std::optional(BrushRequest{frame.command->brush, frame.starts_stroke}) : std::nullopt,
            frame.target.value_or(entt::null)};
  }
};

/// How an Authority reaches one person, who may be in the same process or across a network. The rules are the
/// Authority's, and the same for both.
class Seat {
 public:
  struct Terms {
    std::string record_name;  ///< What their place is saved under, and their edits in the journal.
    /// The one who plays alone. Their edits are not journalled, and their undo reaches into earlier sessions.
    bool owns_world = false;
    std::optional<double> edits_per_second{};    ///< With a limit, undoing has one too.
    std::string own_key = single_player_record;  ///< What their markers and their choice of tool are saved under.
  };

  virtual ~Seat() = default;

  /// Appends the turns that are due in this tick.
  virtual void take_turns(std::vector<Turn>& turns) = 0;
  /// The verdict on each brush, in order.
  virtual void answer_edit(const Game::Veto& refusal) = 0;
  virtual void notify(std::string notice) = 0;
  virtual void hear(const Chat& line) = 0;
  virtual void send_event(const GameMessage& event) = 0;
  virtual void show_map(MapReport report) = 0;
  /// The game wants them gone by the end of the tick.
  virtual void kick(const std::string& /*reason*/) {}
  /// Their turn has thrown an Error. Returns whether the others can play on without them; if not, the tick throws it.
  virtual bool absorb_fault(const Error& /*fault*/) { return false; }

  /// Why they may not change what lies in a sphere, if they may not.
  virtual Game::Veto protection_of(const Sphere& /*sphere*/) const { return std::nullopt; }
  /// As EditSource's.
  virtual std::optional<std::size_t> predictor() const { return std::nullopt; }
};

}  // namespace terrella
