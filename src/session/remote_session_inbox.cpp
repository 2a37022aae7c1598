#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "base/os/user.hpp"
#include "base/text.hpp"
#include "session/remote_session.hpp"

namespace terrella {

void RemoteSession::linked(LinkId link, const std::string& fingerprint) {
  link_ = link;
  try {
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
    send(Hello{
        .game = rules_.name, .rules = rules_.hash(), .name = setup_.options.name, .password = setup_.options.password});
  } catch (const Error& failure) {
    end(failure.what());
  }
}

void RemoteSession::parted(LinkId /*link*/, const std::string& /*address*/, Parting parting, bool by_peer) {
  if (link_ == LinkId() && parting == Parting::timed_out) {
    end("no answer; check the address, that the server is running, and that its UDP port is open");
  } else if (parting == Parting::closed) {
    end("the server closed the connection");
  } else {
    end((by_peer ? "dropped by the server: " : "") + std::string(describe(parting)));
  }
}

void RemoteSession::received(LinkId /*link*/, Channel /*channel*/, std::span<const std::uint8_t> bytes) {
  since_heard_ = {};
  const std::optional<ServerMessage> message = decode_from_server(bytes);
  try {
    if (!message || !std::visit([this](const auto& body) { return this->take(body); }, *message))
      end(describe(Parting::malformed));
  } catch (const Error& failure) {
    end(failure.what());
  }
}

bool RemoteSession::take(const Refusal& refusal) {
  end(clipped(refusal.reason, 1000));
  return true;
}

bool RemoteSession::take(const Welcome& welcome) {
  if (download_ || world_) return false;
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
  send(Ready{});
}

bool RemoteSession::take(const Spawned& spawned) {
  if (!world_ || simulation_) return false;
  simulation_ = SimulationState::make(rules_, *world_, jobs_, SimulationState::Part::mirrors);
  state().send_request = [this](const GameMessage& request) { send(request); };
  if (!setup_.is_drawn) state().terrain().ignore_coarse_levels();
  auto playing = std::make_unique<Playing>(
      Playing{TerrainReplica(state().terrain()), {registry(), state().rules().components}, Prediction(spawned.motion)});
  if (!playing->entities.adopt(spawned.player) || !state().avatar(spawned.player).restore(spawned.motion)) return false;
  state().avatar(spawned.player).equip();
  state().local_player = spawned.player;
  state().sun_longitude = std::remainder(spawned.sun_longitude, 360);
  playing_ = std::move(playing);
  return true;
}

bool RemoteSession::take(const Materials& materials) {
  if (!playing_) return false;
  for (const auto& [number, info] : materials.entries) state().world_state().materials().define(number, info);
  return true;
}

bool RemoteSession::take(const TerrainUpdate& update) {
  if (!update.notice.empty()) notice_ = clipped(update.notice, longest_chat);
  return playing_ && playing_->terrain.receive(update);
}

bool RemoteSession::take(const LayerUpdate& update) {
  return playing_ && std::ranges::all_of(update.pieces, [&layers = state().layers()](const LayerUpdate::Piece& piece) {
           return piece.layer < layers.size() && layers[piece.layer]->receive(piece.where.key, piece.bytes);
         });
}

bool RemoteSession::take(const EntityUpdate& update) {
  return playing_ && playing_->entities.receive(update, player());
}

bool RemoteSession::take(const PoseUpdate& poses) {
  // These are unordered: one may come before the player does, or after a newer one.
  if (!playing_ || poses.tick <= playing_->latest_tick) return true;
  if (glm::length(poses.own.pose.position) > 1e9) return false;
  playing_->latest_tick = poses.tick;
  playing_->entities.receive(poses, player());
  playing_->latest_poses = poses;
  if (std::abs(std::remainder(poses.sun_longitude - state().sun_longitude, 360)) > 0.5)
    state().sun_longitude = std::remainder(poses.sun_longitude, 360);
  return true;
}

bool RemoteSession::take(const Chat& chat) {
  for (const absl::string_view line : absl::StrSplit(std::string(clipped(chat.text, largest_event)), '\n'))
    add_chat({printable(clipped(chat.from, 100)), printable(clipped(std::string(line), 2000))});
  return true;
}

}  // namespace terrella
