// What a server sends to its guests.

#include "base/text.hpp"
#include "server/server_state.hpp"

namespace terrella {
namespace {

// In metres, or in cells if they are larger.
constexpr double sight_range = 400;
// With more bytes than this on their way to a guest, it is sent only what cannot wait.
constexpr std::size_t comfortable_backlog = 96 << 10;
constexpr std::size_t attachment_piece = 16 << 10;
constexpr double query_seconds = 0.002;

}  // namespace

void ServerState::send(const Guest& guest, const ServerMessage& message, Channel channel) {
  transport_.send(guest.link, channel, encode_from_server(message));
}

void ServerState::send_to_players(const ServerMessage& message) {
  const Bytes bytes = encode_from_server(message);
  for (const auto& [link, guest] : guests_) {
    if (guest.seat) transport_.send(link, Channel::events, bytes);
  }
}

void ServerState::announce(const std::string& text) {
  send_to_players(Chat{"", std::string(clipped(text, largest_event))});
}

void ServerState::send_event(entt::entity to, const GameMessage& event) {
  for (const auto& [link, guest] : guests_) {
    if (guest.seat && (to == entt::null || guest.seat->player == to)) guest.seat->events.push_back(event);
  }
}

// A query may need chunks generated, so guests take turns within a budget.
void ServerState::answer_queries() {
  const Stopwatch spent;
  auto next = guests_.upper_bound(last_answered_);
  for (std::size_t asked = 0; asked < guests_.size() && spent.seconds() < query_seconds; ++asked, ++next) {
    if (next == guests_.end()) next = guests_.begin();
    Guest& guest = next->second;
    const std::optional<ChunkQuery> query = guest.seat ? std::exchange(guest.seat->query, std::nullopt) : std::nullopt;
    if (!query) continue;
    last_answered_ = guest.link;
    guarded(guest, [&] { guest.seat->terrain.answer(*query); });
  }
}

void ServerState::attend(Guest& guest) {
  if (guest.stage == Guest::Stage::gone) return;
  if (now() - guest.heard_at > (guest.stage == Guest::Stage::greeting ? greeting_patience : playing_patience)) {
    drop(guest, Parting::silent);
  } else if (guest.seat && !simulation_->registry().valid(guest.seat->player)) {
    dismiss(guest, "you were removed from the game");
  } else if (guest.seat && !guest.seat->dismissal.empty()) {
    dismiss(guest, guest.seat->dismissal);
  } else if (guest.seat) {
    // Guests take turns, which spreads the work over the ticks.
    const std::uint64_t turn = ticks_ + entt::to_entity(guest.seat->player);
    if (turn % ticks_per_update == 0) update(guest, *guest.seat);
    if (turn % (ticks_per_second / 4) == 0) remember(guest);
  } else if (guest.downloaded) {
    for (std::size_t& done = *guest.downloaded; done < planet_.attachment->size();) {
      if (transport_.backlog(guest.link) > comfortable_backlog || transport_.address(guest.link).empty()) break;
      const auto piece =
          std::span(*planet_.attachment).subspan(done, std::min(attachment_piece, planet_.attachment->size() - done));
      send(guest, AttachmentPiece{{piece.begin(), piece.end()}}, Channel::bulk);
      done += piece.size();
      guest.heard_at = now();
    }
  }
}

void ServerState::update(Guest& guest, Seat& seat) {
  const Motion own = state().avatar(seat.player).motion();
  const Vec3& eye = own.pose.position;
  const double range = sight_range * std::max(1.0, simulation_->world().cell_size());
  const bool behind = transport_.backlog(guest.link) > comfortable_backlog;
  if (const std::uint64_t revision = state().world_state().palette_revision();
      std::exchange(seat.palette_revision, revision) != revision) {
    Materials materials;
    for (const auto& [number, info] : state().terrain().palette().own()) materials.entries.push_back({number, info});
    send(guest, materials);
  }
  if (auto entities = behind && seat.events.empty() ? std::nullopt : seat.entities.take_update(snapshot_, eye, range))
    send(guest, std::move(*entities));
  // Events follow the entities that they may name.
  for (GameMessage& event : std::exchange(seat.events, {})) send(guest, std::move(event));
  seat.terrain.look_from(eye, seat.detail);
  if (auto terrain = seat.terrain.take(now(), behind)) send(guest, std::move(*terrain));
  send(guest,
       PoseUpdate{ticks_, seat.inputs.received(), seat.inputs.done(), own, float(state().sun_longitude),
                  seat.entities.poses(snapshot_, seat.player, eye, range)},
       Channel::states);
}

}  // namespace terrella
