// How a client goes from one server of a fleet to another, when it is handed over or its server fails.

#include "base/text.hpp"
#include "session/remote_session.hpp"
#include "world/liquids/liquids.hpp"

namespace terrella {

bool RemoteSession::take(const FleetReport& report) {
  if (report.servers.size() > FleetReport::most_servers || report.names.size() > FleetReport::most_names) return false;
  for (const std::string& server : report.servers) Endpoint::parse("a server of the fleet", server, 0);
  fleet_ = report;
  return true;
}

bool RemoteSession::take(const Redirect& redirect) {
  if (redirect.servers.empty() || redirect.servers.size() > FleetReport::most_servers) return false;
  relocate(redirect.servers, "");
  return true;
}

bool RemoteSession::reconnect(const std::string& cause) {
  if (fleet_.servers.empty() || !problem_.empty()) return false;
  // The one that was lost is last in its own list. Clients start at different places among the rest.
  std::vector<std::string> servers = fleet_.servers;
  const std::size_t start =
      std::hash<std::string>()(setup_.options.name) % std::max<std::size_t>(servers.size() - 1, 1);
  std::rotate(servers.begin(), servers.begin() + std::ptrdiff_t(start), servers.end() - 1);
  relocate(servers, cause);
  return true;
}

// The transport is replaced later, since this may be called from within it.
void RemoteSession::relocate(const std::vector<std::string>& servers, const std::string& cause) {
  if (!relocation_) relocation_.emplace(cause);
  relocation_->try_these(servers, server_.host);
  link_ = {};
  download_.reset();
}

void RemoteSession::keep_looking(Relocation& relocation) {
  if (relocation.seconds() > Relocation::patience)
    return end((relocation.cause().empty() ? "it handed you over" : relocation.cause()) +
               ", and no other server took you");
  if (relocation.seconds() > 1) notice_ = "Finding a server";
  const std::optional<Endpoint> next =
      relocation.next(link_ != LinkId() ? std::optional(since_heard_.seconds()) : std::nullopt);
  if (!next) return;
  server_ = *next;
  link_ = {};
  download_.reset();
  try {
    call_server();
  } catch (const Error&) {
    relocation.note_failure();
  }
}

// The terrain stays, so nothing is loaded again. Entities are known by each server's own numbers, and start afresh.
bool RemoteSession::resume(const Spawned& spawned, Playing& playing) {
  const Relocation relocation = std::exchange(relocation_, std::nullopt).value_or(Relocation(""));
  relocation.cause().empty() ? moves_.pauses.push_back(relocation.seconds()) : void(++moves_.reconnects);

  const auto [toolbox, input, pose] = registry().get<Toolbox, Input, Pose>(player());
  const std::tuple kept(toolbox, input, pose.position + playing.correction);
  // A game's panels may count on these, so they stand in until the server sends its own.
  const ComponentBytes components = encode_components(registry(), player(), state().rules().components);
  registry().clear();
  state().add_cue({.kind = Cue::Kind::screen});
  playing.entities.restart();
  playing.terrain.restart();
  playing.prediction.restart(spawned.motion);
  playing.latest_poses.reset();
  playing.latest_tick = playing.requests_sent = playing.requests_done = 0;
  playing.queries_sent = playing.terrain.counts().queries;
  playing.to_compare.reset();
  playing.requests.clear();
  playing.watch = {};
  playing.moved_at = state().ticks();
  playing.old_pieces = {state().world_state().liquids().store().layer().pieces_in_memory()};
  for (const PieceLayer* layer : state().layers()) playing.old_pieces.push_back(layer->pieces_in_memory());

  const std::uint64_t age_at_start = state().age_at_start;
  if (!embody(spawned, playing)) return false;
  decode_components(registry(), player(), state().rules().components, components);
  state().age_at_start = age_at_start;
  registry().emplace_or_replace<Toolbox>(player(), std::get<Toolbox>(kept));
  registry().emplace_or_replace<Input>(player(), std::get<Input>(kept));
  const Vec3 step_back = std::get<Vec3>(kept) - spawned.motion.pose.position;
  playing.correction = glm::length(step_back) < 4 ? step_back : Vec3(0);
  for (const ClientMessage& message : relocation.unsent) send(message);
  return state().avatar(player()).restore(spawned.motion);
}

// A server never takes back what it has not sent.
void RemoteSession::drop_old_pieces(Playing& playing) {
  if (playing.old_pieces.empty() || state().ticks() < playing.moved_at + 3 * ticks_per_second) return;
  Liquids& liquids = state().world_state().liquids();
  const auto old_pieces = std::exchange(playing.old_pieces, {});
  for (std::size_t i = 0; i < old_pieces.size(); ++i) {
    PieceLayer& layer = i == 0 ? liquids.store().layer() : *state().layers()[i - 1];
    for (const auto& [key, piece] : old_pieces[i]) {
      if (layer.get(key).data() == piece.bytes->data()) i == 0 ? liquids.receive(key, {}) : layer.receive(key, {});
    }
  }
}

}  // namespace terrella
