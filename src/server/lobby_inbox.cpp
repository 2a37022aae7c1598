#include <fmt/format.h>

#include "base/text.hpp"
#include "server/lobby.hpp"

namespace terrella {

void Lobby::linked(LinkId link, const std::string& fingerprint) {
  guests_[link] = {.link = link, .key = fingerprint, .address = server_.transport.address(link), .heard_at = now()};
}

void Lobby::parted(LinkId link, const std::string& address, Parting parting, bool /*by_peer*/) {
  if (const auto found = guests_.find(link); found != guests_.end()) {
    remove(found->second, describe(parting));
  } else {
    server_.log.write_of_stranger(fmt::format("dropped {}: {}", address, describe(parting)), now());
  }
}

void Lobby::received(LinkId link, Channel /*channel*/, std::span<const std::uint8_t> bytes) {
  const auto found = guests_.find(link);
  if (found == guests_.end() || found->second.stage == Guest::Stage::gone) return;
  Guest& guest = found->second;
  // A game may have destroyed the player since the last tick.
  if (guest.seat && !server_.state.registry().valid(guest.seat->player())) return;
  guarded(guest, [&] {
    const std::optional<ClientMessage> message = decode_from_client(bytes);
    if (!message || !std::visit([&](const auto& body) { return this->take(guest, body); }, *message))
      drop(guest, Parting::malformed);
  });
}

bool Lobby::take(Guest& guest, const Hello& hello) {
  if (guest.stage != Guest::Stage::greeting) return false;
  Doorkeeper::Caller caller = {guest.key, guest.address};
  for (const Guest* other : guests()) {
    caller.others += int{other->key != guest.key};
    caller.others_at_address += int{other->key != guest.key && other->address == guest.address};
  }
  Game::Veto refusal = is_closing_ ? "the server has stopped" : doorkeeper_.judge(hello, caller, now());
  if (!refusal) refusal = first_veto(server_.state.rules().veto_join, server_.state.simulation(), hello.name);
  if (refusal) {
    dismiss(guest, *refusal);
    return true;
  }
  if (Guest* earlier = guest_with(guest.key)) dismiss(*earlier, "you have joined from somewhere else");
  Account account = server_.records.account(guest.key);
  account.name = guest.name = hello.name;
  server_.records.store(account);
  guest.stage = Guest::Stage::loading;
  guest.heard_at = now();
  server_.log.write(fmt::format("{} joined from {} with key {}", guest.name, guest.address, guest.key));
  send(guest, welcome_);
  return true;
}

bool Lobby::take(Guest& guest, const Fetch& /*fetch*/) const {
  if (guest.stage != Guest::Stage::loading || !planet_.attachment || guest.downloaded) return false;
  guest.downloaded = 0;
  return true;
}

bool Lobby::take(Guest& guest, const Ready& /*ready*/) {
  if (guest.stage != Guest::Stage::loading) return false;
  SimulationState& state = server_.state;
  const entt::entity player =
      authority_.create_player(guest.name, state.world_state().players().find(guest.key).value_or(authority_.spawn()));
  auto& may = state.registry().get<Abilities>(player);
  may.max_brush = server_.options.max_brush;
  may.change_time = server_.records.account(guest.key).is_operator;
  authority_.announce(guest.name + " joined");
  guest.seat = std::make_unique<RemoteSeat>(server_, guest.link, guest.key, player);
  authority_.seat(player, *guest.seat,
                  {.record_name = guest.key, .edits_per_second = server_.options.edits_per_second});
  guest.stage = Guest::Stage::playing;
  guest.heard_at = now();
  send(guest, Spawned{player, state.avatar(player).motion(), float(state.sun_longitude)});
  if (!server_.options.greeting.empty()) send(guest, Chat{"", server_.options.greeting});
  authority_.welcome(player);
  return true;
}

bool Lobby::take(Guest& guest, const Inputs& inputs) const {
  if (!guest.seat) return false;
  guest.heard_at = now();
  return guest.seat->receive(inputs);
}

bool Lobby::take(Guest& guest, const Say& say) {
  if (!guest.seat || say.text.size() > longest_chat) return false;
  const std::string text = printable(say.text);
  if (!guest.chat.take(now())) {
    guest.seat->notify("You are typing too fast");
  } else if (!text.starts_with('/')) {
    server_.log.write(fmt::format("<{}> {}", guest.name, text));
    authority_.tell_all({guest.name, text});
  } else if (!server_.records.account(guest.key).is_operator) {
    send(guest, Chat{"", "Only operators can use commands"});
  } else {
    server_.log.write(fmt::format("{} typed {}", guest.name, text));
    send(guest, Chat{"", run_command_(text, guest)});
  }
  return true;
}

bool Lobby::take(Guest& guest, const Undo& undo) {
  if (guest.seat) authority_.undo(guest.seat->player(), undo.redo);
  return guest.seat != nullptr;
}

bool Lobby::take(Guest& guest, const ChunkQuery& query) { return guest.seat && guest.seat->receive(query); }

bool Lobby::take(Guest& guest, const GameMessage& request) {
  if (!guest.seat || request.bytes.size() > largest_request) return false;
  if (guest.requests.take(now())) return authority_.request(guest.seat->player(), request);
  drop(guest, Parting::flooding);
  return true;
}

}  // namespace terrella
