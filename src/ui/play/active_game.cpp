#include "ui/play/active_game.hpp"

#include "session/local_session.hpp"

namespace terrella {
namespace {

// The player is where they left off, unless the view names a place.
PlayerRecord starting_record(WorldState& world, const ViewRequest& view) {
  const std::optional<PlayerRecord> saved = view.place ? std::nullopt : world.player(single_player_record);
  PlayerRecord record = saved ? *saved : new_player(world.terrain(), view.place);
  const LatLon place = view.place ? view.place->lat_lon : lat_lon_of(record.position);
  if (view.heading) record.forward = LocalFrame::at(place).bearing(*view.heading);
  if (view.pitch) record.pitch = radians(*view.pitch);
  if (view.hour) record.sun_longitude = sun_longitude_at(place, *view.hour);
  return record;
}

}  // namespace

ActiveGame::ActiveGame(const Game& game, GameRequest request, JobPool& jobs)
    : world_(std::move(request.world)), is_saved_(!world_ || WorldState::of(*world_).store() != nullptr) {
  RemoteSession::Setup setup = {.options = std::move(request.join), .is_drawn = true};
  JoinOptions& join = setup.options;
  if (join.name.empty()) join.name = default_player_name();
  if (const auto fault = fault_in_name(join.name)) throw UsageError(*fault);
  if (world_ && !request.hosting) {
    session_ = std::make_unique<LocalSession>(Rules::of(game), *world_, jobs, join.name,
                                              starting_record(WorldState::of(*world_), request.view));
    return;
  }
  if (world_ && request.hosting) {
    hosted_ = std::make_unique<HostedServer>(game, *world_, *request.hosting,
                                             Keyring(join.folder).identity(join.name).fingerprint());
    join.server = hosted_->local_endpoint().text();
    join.password = request.hosting->password;
    setup.only_key = hosted_->fingerprint();
  }
  session_ = std::make_unique<RemoteSession>(game, std::move(setup), jobs);
}

void ActiveGame::save() {
  if (hosted_) hosted_->stop();
  session_->autosave();
  if (world_) world_->save();
}

}  // namespace terrella
