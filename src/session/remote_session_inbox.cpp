#include <fmt/format.h>

#include "base/os/user.hpp"
#include "base/text.hpp"
#include "game/mailroom.hpp"
#include "net/interest/liquid_feed.hpp"
#include "session/remote_session.hpp"

namespace terrella {

void RemoteSession::check_key(const std::string& fingerprint) {
  const std::optional<std::string> pinned = setup_.only_key.empty() ? keyring_.pinned_key(server_) : setup_.only_key;
  const std::string accepted = folded_name(setup_.options.accept_key);
  if (pinned != fingerprint && accepted != fingerprint && (pinned || !accepted.empty())) {
    changed_key_ = fingerprint;
    throw Error(
        fmt::format("the server's key has changed from {0} to {1}, so it may be an impostor; if its operator "
                    "confirms the new key, join with --accept-key {1}",
                    pinned.value_or(accepted), fingerprint));
  }
  if (pinned != fingerprint) keyring_.pin(server_, fingerprint);
  server_key_ = fingerprint;
}

void RemoteSession::linked(LinkId link, const std::string& fingerprint) {
  if (relocation_ && fingerprint != server_key_) {
    transport_->close(link);
    return relocation_->note_failure();
  }
  link_ = link;
  since_heard_ = {};
  try {
    if (!relocation_) check_key(fingerprint);
    send(Hello{.game = rules_.name,
               .rules = rules_.hash(),
               .name = setup_.options.name,
               .password = setup_.options.password,
               .invitation = setup_.options.invitation,
               .resumes = playing_ != nullptr});
    if (world_) send(Ready{detail_});
  } catch (const Error& failure) {
    end(failure.what());
  }
}

void RemoteSession::parted(LinkId /*link*/, const std::string& /*address*/, Parting parting, bool by_peer) {
  const std::string cause = parting == Parting::closed
                                ? "the server closed the connection"
                                : (by_peer ? "dropped by the server: " : "") + std::string(describe(parting));
  const bool may_recur = parting != Parting::timed_out && parting != Parting::closed && parting != Parting::busy &&
                         parting != Parting::silent;
  if (relocation_ && !may_recur) {
    link_ = {};
    relocation_->note_failure();
  } else if (link_ == LinkId() && parting == Parting::timed_out) {
    end("no answer; check the address, that the server is running, and that its UDP port is open");
  } else if (may_recur || !reconnect(cause)) {
    end(cause);
  }
}

void RemoteSession::received(LinkId link, Channel /*channel*/, std::span<const std::uint8_t> bytes) {
  if (link != link_) return;
  const std::optional<ServerMessage> message = decode_from_server(bytes);
  try {
    if (!message || !std::visit([this](const auto& body) { return this->take(body); }, *message))
      end(describe(Parting::malformed));
  } catch (const Error& failure) {
    end(failure.what());
  }
  since_heard_ = {};
}

bool RemoteSession::take(const Refusal& refusal) {
  end(clipped(refusal.reason, 1000));
  return true;
}

bool RemoteSession::take(const Welcome& welcome) {
  if (world_) return relocation_ && welcome == welcome_;
  if (download_) return false;
  welcome_ = welcome;
  PlanetDownload& download =
      download_.emplace(welcome, (setup_.options.folder.empty() ? cache_folder() : setup_.options.folder) / "maps");
  download.is_complete() ? make_world(download) : send(Fetch{});
  return true;
}

bool RemoteSession::take(const AttachmentPiece& piece) {
  if (!download_) return false;
  PlanetDownload& download = *download_;
  download.add(piece.bytes);
  if (download.is_complete()) make_world(download);
  return true;
}

void RemoteSession::make_world(PlanetDownload& download) {
  const PlanetRecord record = download.take_record();
  download_.reset();
  try {
    world_.emplace(planet_from(record, generators_));
  } catch (const Error& fault) {
    throw Error(fmt::format("cannot make the server's planet: {}", fault.what()));
  }
  send(Ready{detail_});
}

bool RemoteSession::take(const Spawned& spawned) {
  if (playing_ && relocation_) return resume(spawned, *playing_);
  if (!world_ || simulation_) return false;
  relocation_.reset();
  simulation_ = SimulationState::make(rules_, *world_, jobs_, SimulationState::Part::mirrors);
  state().send_request = [this](const GameMessage& request) {
    if (playing_->requests.size() >= Mailroom::most_requests) throw UsageError("1000 requests are waiting already");
    playing_->requests.push_back(request);
    send_requests(*playing_);
  };
  if (!setup_.is_drawn) state().terrain().ignore_coarse_levels();
  auto playing = std::make_unique<Playing>(
      Playing{TerrainReplica(state().terrain()), {registry(), state().rules().components}, Prediction(spawned.motion)});
  if (!embody(spawned, *playing)) return false;
  kept_tools_ = spawned.tools;
  playing_ = std::move(playing);
  return true;
}

bool RemoteSession::embody(const Spawned& spawned, Playing& playing) {
  if (!playing.entities.adopt(spawned.player)) return false;
  state().local_player = spawned.player;
  state().avatar(spawned.player).equip();
  state().age_at_start = playing.age_at_start = spawned.age_at_start;
  state().sun_longitude = std::remainder(spawned.sun_longitude, 360);
  return state().avatar(spawned.player).restore(spawned.motion);
}

bool RemoteSession::take(const Materials& materials) {
  if (!playing_) return false;
  for (const auto& [number, info] : materials.entries) state().world_state().materials().define(number, info);
  return true;
}

bool RemoteSession::take(const TerrainUpdate& update) {
  if (!update.notice.empty()) notice_ = clipped(update.notice, longest_chat);
  if (!playing_ || !playing_->terrain.receive(update)) return false;
  for (const Edit& edit : playing_->terrain.take_shown()) see_edit(edit, false);
  if (!update.known) return true;
  std::vector<Sphere>& known = state().world_state().known_places;
  known.clear();
  for (const auto& [centre, radius] : *update.known) known.push_back({centre, radius});
  return known.size() <= most_watched_places + 1;
}

bool RemoteSession::take(const LayerUpdate& update) {
  return playing_ && std::ranges::all_of(update.pieces, [&layers = state().layers()](const LayerUpdate::Piece& piece) {
           return piece.layer < layers.size() && layers[piece.layer]->receive(piece.where.key, piece.bytes);
         });
}

bool RemoteSession::take(const LiquidUpdate& update) { return playing_ && receive(state().world_state(), update); }

bool RemoteSession::take(const EntityUpdate& update) {
  if (!playing_) return false;
  // What is predicted is newer than this.
  Avatar avatar = state().avatar(player());
  const Motion predicted = avatar.motion();
  return playing_->entities.receive(update, player()) && avatar.restore(predicted);
}

bool RemoteSession::take(const PoseUpdate& poses) {
  // These are unordered: one may come before the player does, or after a newer one.
  if (!playing_ || relocation_ || poses.tick <= playing_->latest_tick) return true;
  if (glm::length(poses.own.pose.position) > 1e9) return false;
  playing_->latest_tick = poses.tick;
  playing_->entities.receive(poses, player());
  playing_->latest_poses = poses;
  playing_->requests_done = poses.requests_done;
  state().age_at_start = playing_->age_at_start + poses.tick - state().ticks();
  if (std::abs(std::remainder(poses.sun_longitude - state().sun_longitude, 360)) > 0.5)
    state().sun_longitude = std::remainder(poses.sun_longitude, 360);
  return true;
}

bool RemoteSession::take(const MapReport& report) {
  constexpr std::size_t most_places = 1000;
  update_map(report);
  std::vector<Vec3> places = map().sites;
  places.push_back(report.spawn);
  for (const auto* list : {&map().players, &map().markers})
    std::ranges::transform(*list, std::back_inserter(places), &NamedPlace::position);
  return places.size() <= most_places &&
         std::ranges::all_of(places, [](const Vec3& place) { return glm::length(place) <= 1e9; });
}

bool RemoteSession::take(const Chat& chat) {
  add_chat(chat);
  return true;
}

}  // namespace terrella
