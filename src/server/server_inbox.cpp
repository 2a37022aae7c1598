#include "base/text.hpp"
#include "server/server_state.hpp"

namespace terrella {

void ServerState::linked(LinkId link, const std::string& fingerprint) {
  guests_[link] = {.link = link, .key = fingerprint, .address = transport_.address(link), .heard_at = now()};
}

void ServerState::parted(LinkId link, const std::string& address, Parting parting, bool /*by_peer*/) {
  if (const auto found = guests_.find(link); found != guests_.end()) {
    remove(found->second, describe(parting));
  } else if (strangers_logged_.take(now())) {
    log(fmt::format("dropped {}: {}", address, describe(parting)));
  }
}

void ServerState::received(LinkId link, Channel /*channel*/, std::span<const std::uint8_t> bytes) {
  const auto found = guests_.find(link);
  if (found == guests_.end() || found->second.stage == Guest::Stage::gone) return;
  Guest& guest = found->second;
  // A game may have destroyed the player since the last tick.
  if (guest.seat && !simulation_->registry().valid(guest.seat->player)) return;
  guarded(guest, [&] {
    const std::optional<ClientMessage> message = decode_from_client(bytes);
    if (!message || !std::visit([&](const auto& body) { return this->take(guest, body); }, *message))
      drop(guest, Parting::malformed);
  });
}

bool ServerState::take(Guest& guest, const Hello& hello) {
  if (guest.stage != Guest::Stage::greeting) return false;
  Doorkeeper::Caller caller = {guest.key, guest.address};
  for (const Guest* other : guests()) {
    caller.others += int{other->key != guest.key};
    caller.others_at_address += int{other->key != guest.key && other->address == guest.address};
  }
  Game::Veto refusal = is_stopping ? "the server has stopped" : doorkeeper_.judge(hello, caller, now());
  if (!refusal) refusal = first_veto(state().rules().veto_join, *simulation_, hello.name);
  if (refusal) {
    dismiss(guest, *refusal);
    return true;
  }
  if (Guest* earlier = guest_with(guest.key)) dismiss(*earlier, "you have joined from somewhere else");
  Account account = records_.account(guest.key);
  account.name = guest.name = hello.name;
  records_.store(account);
  guest.stage = Guest::Stage::loading;
  guest.heard_at = now();
  log(fmt::format("{} joined from {} with key {}", guest.name, guest.address, guest.key));
  send(guest, welcome_);
  return true;
}

bool ServerState::take(Guest& guest, const Fetch& /*fetch*/) const {
  if (guest.stage != Guest::Stage::loading || !planet_.attachment || guest.downloaded) return false;
  guest.downloaded = 0;
  return true;
}

bool ServerState::take(Guest& guest, const Ready& /*ready*/) {
  if (guest.stage != Guest::Stage::loading) return false;
  entt::registry& registry = simulation_->registry();
  const entt::entity player =
      state().create_player(guest.name, state().world_state().player(guest.key).value_or(state().spawn()));
  registry.emplace<RemotePlayer>(player, guest.key);
  auto& may = registry.get<Abilities>(player);
  may.max_brush = options_.max_brush;
  may.change_time = records_.account(guest.key).is_operator;
  announce(guest.name + " joined");
  // NOLINTNEXTLINE(modernize-make-unique): a feed cannot be moved.
  guest.seat.reset(new Seat{
      player, {state(), registry, player, options_.edits_per_second}, {source_, options_.kilobytes_per_second * 1000}});
  guest.stage = Guest::Stage::playing;
  guest.heard_at = now();
  send(guest, Spawned{player, state().avatar(player).motion(), float(state().sun_longitude)});
  if (!options_.greeting.empty()) send(guest, Chat{"", options_.greeting});
  state().welcome(player);
  return true;
}

bool ServerState::take(Guest& guest, const Inputs& inputs) const {
  if (!guest.seat) return false;
  guest.heard_at = now();
  guest.seat->detail = inputs.detail;
  return guest.seat->inputs.receive(inputs);
}

bool ServerState::take(Guest& guest, const Say& say) {
  if (!guest.seat || say.text.size() > longest_chat) return false;
  const std::string text = printable(say.text);
  if (!guest.chat.take(now())) {
    guest.seat->terrain.notify("You are typing too fast");
  } else if (!text.starts_with('/')) {
    log(fmt::format("<{}> {}", guest.name, text));
    send_to_players(Chat{guest.name, text});
  } else if (!records_.account(guest.key).is_operator) {
    send(guest, Chat{"", "Only operators can use commands"});
  } else {
    log(fmt::format("{} typed {}", guest.name, text));
    send(guest, Chat{"", run_command(*this, text, &guest)});
  }
  return true;
}

bool ServerState::take(Guest& guest, const Undo& undo) const {
  if (guest.seat) guest.seat->terrain.notify(guest.seat->editor.undo(undo.redo, now()));
  return guest.seat != nullptr;
}

bool ServerState::take(Guest& guest, const ChunkQuery& query) {
  // A client waits for each answer before it asks again.
  if (!guest.seat || query.keys.size() > most_keys || guest.seat->query) return false;
  guest.seat->query = query;
  return true;
}

bool ServerState::take(Guest& guest, const GameMessage& request) {
  if (!guest.seat || request.bytes.size() > largest_request) return false;
  if (guest.requests.take(now())) return state().handle_request(guest.seat->player, request);
  drop(guest, Parting::flooding);
  return true;
}

}  // namespace terrella
