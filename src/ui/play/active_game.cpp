#include "ui/play/active_game.hpp"

#include "session/local_session.hpp"
#include "world/user_worlds.hpp"

namespace terrella {
namespace {

void turn_to_view(PlayerRecord& record, const ViewRequest& view) {
  const LatLon place = view.place ? view.place->lat_lon : lat_lon_of(record.position);
  if (view.heading) record.forward = LocalFrame::at(place).bearing(*view.heading);
  if (view.pitch) record.pitch = radians(*view.pitch);
  if (view.hour) record.sun_longitude = sun_longitude_at(place, *view.hour);
}

}  // namespace

ActiveGame::ActiveGame(const Game& game, GameRequest request, JobPool& jobs)
    : world_(std::move(request.world)), is_saved_(!world_ || world_->info().is_saved) {
  RemoteSession::Setup setup = {.options = std::move(request.join), .is_drawn = true};
  JoinOptions& join = setup.options;
  if (join.name.empty()) join.name = default_player_name();
  if (const auto fault = fault_in_name(join.name)) throw UsageError(*fault);
  if (world_ && !request.hosting) {
    session_ = std::make_unique<LocalSession>(game, *world_, jobs, join.name, request.view.place,
                                              [&](PlayerRecord& record) { turn_to_view(record, request.view); });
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

void ActiveGame::set_picture(const Picture& picture) {
  picture_.clear();
  const auto row = std::size_t(picture.width);
  for_each_point(Int3(0), {2, WorldPicture::width - 1, WorldPicture::height - 1}, [&](const Int3& at) {
    const std::size_t first = 2 * (std::size_t(at.z) * row + std::size_t(at.y));
    int sum = 0;
    for (const std::size_t pixel : {first, first + 1, first + row, first + row + 1})
      sum += picture.pixels[pixel][std::size_t(at.x)];
    picture_.push_back(std::uint8_t(sum / 4));
  });
}

void ActiveGame::save() {
  if (hosted_) hosted_->stop();
  session_->autosave();
  if (!world_) return;
  if (!picture_.empty()) WorldState::of(*world_).records().put(WorldPicture::record_name, std::exchange(picture_, {}));
  world_->save();
}

}  // namespace terrella
