#include <fmt/format.h>

#include "base/text.hpp"
#include "server/console/console.hpp"
#include "server/lobby.hpp"

namespace terrella {

void Lobby::receive() {
  server_.transport.poll(*this);
  if (!authority_.pause_reason.empty() || !std::exchange(has_requests_, false)) return;
  for (auto& [link, guest] : guests_) {
    if (!guest.seat || !guest.seat->has_requests()) continue;
    has_requests_ = true;
    guarded(guest, [this, &asking = guest] { handle_requests(asking); });
  }
}

void Lobby::handle_requests(Guest& guest) {
  while (guest.seat && server_.state.registry().valid(guest.seat->player())) {
    const std::optional<GameMessage> request = guest.seat->take_request(now());
    if (!request) return;
    if (!authority_.request(guest.seat->player(), *request)) drop(guest, Parting::malformed);
  }
}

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

Game::Veto Lobby::judge(const Guest& guest, const Hello& hello) {
  Doorkeeper::Caller caller = {guest.key, guest.address};
  for_each_guest([&](const Guest& other) {
    caller.others += int{other.key != guest.key};
    caller.others_at_address += int{other.key != guest.key && other.address == guest.address};
  });
  // In a fleet, whether there is room depends on where they are, which is not known yet.
  if (server_.state.world_state().is_shared()) {
    caller.others = 0;
    if (hello.resumes) caller.others_at_address = 0;
  }
  if (Game::Veto refusal = doorkeeper_.judge(hello, caller, now())) return refusal;
  if (!authority_.pause_reason.empty() && !hello.resumes) return "the server cannot reach its database; try again soon";
  return first_veto(server_.state.rules().veto_join, server_.state.simulation(), hello.name);
}

bool Lobby::take(Guest& guest, const Hello& hello) {
  if (guest.stage != Guest::Stage::greeting) return false;
  if (is_closing_) {
    send_off(guest);
    return true;
  }
  if (const Game::Veto refusal = judge(guest, hello)) {
    dismiss(guest, *refusal);
    return true;
  }
  if (Guest* earlier = guest_with(guest.key)) dismiss(*earlier, "you have joined from somewhere else");
  Account account = server_.records.invited(server_.records.account(guest.key), hello.name);
  server_.records.invite(hello.name, std::nullopt);
  account.name = guest.name = hello.name;
  server_.records.store(account);
  ++revision_;
  guest.resumes = hello.resumes;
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

bool Lobby::take(Guest& guest, const Ready& ready) {
  if (guest.stage != Guest::Stage::loading) return false;
  ++revision_;
  guest.stage = Guest::Stage::waiting;
  guest.detail = ready.detail;
  if (seats_at_once) seat(guest, std::nullopt);
  return true;
}

void Lobby::seat(Guest& guest, const std::optional<Baggage>& baggage) {
  guarded(guest, [&] {
    SimulationState& state = server_.state;
    const std::string key = guest.key == owners_key ? single_player_record : guest.key;
    const entt::entity player = authority_.create_player(guest.name, record_of(guest), key);
    state.registry().get<Abilities>(player).max_brush = server_.options.max_brush;
    baggage ? baggage->restore_motion(state, player) : authority_.announce(guest.name + " joined");
    guest.player = player;
    guest.seat = std::make_unique<RemoteSeat>(server_, guest.link, guest.key, player);
    guest.seat->receive(Inputs{.detail = guest.detail});
    grant_abilities(guest);
    authority_.seat(player, *guest.seat,
                    {.record_name = guest.key, .edits_per_second = server_.options.edits_per_second, .own_key = key});
    guest.stage = Guest::Stage::playing;
    guest.heard_at = now();
    send(guest, Spawned{player, state.avatar(player).motion(), float(state.sun_longitude), state.age_at_start,
                        authority_.kept_tools(player)});
    if (!fleet_.servers.empty()) send(guest, fleet_);
    if (!server_.options.greeting.empty() && !guest.resumes) send(guest, Chat{"", server_.options.greeting});
    authority_.welcome(player, key);
    if (baggage) baggage->restore_ride(state, player);
  });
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
  } else {
    ++revision_;
    // Private messages stay out of the log.
    if (server_.records.account(guest.key).is_operator && !is_private_message(CommandLine(text)))
      server_.log.write(fmt::format("{} typed {}", guest.name, text));
    send(guest, Chat{"", std::string(clipped(run_command_(text, guest), largest_event))});
  }
  return true;
}

bool Lobby::take(Guest& guest, const Undo& undo) {
  if (guest.seat) authority_.undo(guest.seat->player(), undo.redo);
  return guest.seat != nullptr;
}

bool Lobby::take(Guest& guest, const ChunkQuery& query) {
  has_queries_ = true;
  return guest.seat && guest.seat->receive(query);
}

bool Lobby::take(Guest& guest, const GameMessage& request) {
  has_requests_ = true;
  return guest.seat && guest.seat->receive(request);
}

bool Lobby::take(Guest& guest, const Watch& watch) { return guest.seat && guest.seat->receive(watch); }

bool Lobby::take(Guest& guest, const ClipboardUse& use) {
  if (!guest.seat) return false;
  authority_.use_clipboard(guest.seat->player(), use);
  return true;
}

bool Lobby::take(Guest& guest, const MapQuery& query) {
  if (guest.seat && guest.map_queries.take(now())) authority_.show_map(guest.seat->player(), query);
  return guest.seat != nullptr;
}

bool Lobby::take(Guest& guest, const KeptTools& tools) {
  if (!guest.seat || tools.bytes.size() > KeptTools::largest) return false;
  authority_.keep_tools(guest.seat->player(), tools);
  return true;
}

}  // namespace terrella
