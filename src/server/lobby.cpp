#include "server/lobby.hpp"

#include <fmt/format.h>

#include <thread>

namespace terrella {

Lobby::Lobby(const ServerParts& server, CommandRunner run_command)
    : server_(server),
      authority_(server.state.authority()),
      run_command_(std::move(run_command)),
      doorkeeper_(server.options, server.state.rules(), server.records),
      planet_(terrella::record_of(server.state.world().planet())),
      welcome_{{planet_.values.begin(), planet_.values.end()}} {
  if (!planet_.attachment) return;
  welcome_.attachment_digest = sha256(*planet_.attachment);
  welcome_.attachment_size = std::uint32_t(planet_.attachment->size());
}

Lobby::~Lobby() {
  is_closing_ = true;
  for (auto& [link, guest] : guests_) {
    try {
      remove(guest, "the server has stopped");
    } catch (const std::exception& failure) {
      std::fputs(failure.what(), stderr);
    }
  }
}

void Lobby::close() {
  is_closing_ = true;
  for (auto& [link, guest] : guests_) send_off(guest);
  for (const Stopwatch waited; server_.transport.has_links() && waited.seconds() < 1;) {
    receive();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  is_closing_ = false;
}

void Lobby::send_off(Guest& guest) {
  elsewhere.empty() ? dismiss(guest, "the server has stopped") : hand_over(guest, elsewhere);
}

std::vector<Guest*> Lobby::guests() {
  std::vector<Guest*> admitted;
  for (auto& [link, guest] : guests_) {
    if (guest.is_admitted()) admitted.push_back(&guest);
  }
  std::ranges::sort(admitted, {}, &Guest::name);
  return admitted;
}

void Lobby::for_each_guest(const std::function<void(const Guest&)>& visit) const {
  for (const auto& [link, guest] : guests_) {
    if (guest.is_admitted()) visit(guest);
  }
}

Guest* Lobby::guest_with(const std::string& key) {
  const auto found = std::ranges::find_if(
      guests_, [&key](const auto& entry) { return entry.second.is_admitted() && entry.second.key == key; });
  return found != guests_.end() ? &found->second : nullptr;
}

Guest* Lobby::guest_on(LinkId link) {
  const auto found = guests_.find(link);
  return found != guests_.end() && found->second.is_admitted() ? &found->second : nullptr;
}

PlayerRecord Lobby::record_of(const Guest& guest) const {
  return server_.state.world_state().players().find(guest.key).value_or(authority_.spawn());
}

Vec3 Lobby::position_of(const Guest& guest) const {
  const entt::registry& registry = server_.state.registry();
  const auto* pose = guest.seat && registry.valid(guest.player) ? registry.try_get<Pose>(guest.player) : nullptr;
  return pose != nullptr ? pose->position : record_of(guest).position;
}

void Lobby::send(const Guest& guest, const ServerMessage& message, Channel channel) const {
  server_.transport.send(guest.link, channel, encode_from_server(message));
}

void Lobby::guarded(Guest& guest, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& failure) {
    server_.log.write(failure.what());
    dismiss(guest, fault_dismissal);
  }
}

void Lobby::dismiss(Guest& guest, const std::string& reason) {
  if (guest.stage == Guest::Stage::gone) return;
  send(guest, Refusal{reason});
  server_.transport.close(guest.link);
  remove(guest, reason);
}

void Lobby::ban(Account account) {
  account.is_banned = true;
  if (Guest* guest = guest_with(account.key)) {
    if (!is_loopback(guest->address)) account.banned_address = guest->address;
    dismiss(*guest, "you are banned from this server");
  }
  server_.records.store(account);
}

void Lobby::hand_over(Guest& guest, std::vector<std::string> servers) {
  if (guest.stage == Guest::Stage::gone) return;
  const std::string why = "handed over to " + servers.front();
  send(guest, Redirect{std::move(servers)});
  server_.transport.close(guest.link);
  remove(guest, why, false);
}

void Lobby::tell_of_fleet(FleetReport report) {
  const bool has_changed = report != fleet_;
  fleet_ = std::move(report);
  const Bytes message = encode_from_server(fleet_);
  for (auto& [link, guest] : guests_) {
    if (guest.stage == Guest::Stage::waiting) guest.heard_at = now();
    if (guest.stage == Guest::Stage::waiting || (guest.seat && has_changed))
      server_.transport.send(link, Channel::events, message);
  }
}

void Lobby::drop(Guest& guest, Parting parting) {
  server_.transport.drop(guest.link, parting);
  remove(guest, describe(parting));
}

void Lobby::remove(Guest& guest, std::string_view why, bool is_announced) {
  if (guest.is_admitted()) {
    server_.log.write(fmt::format("{} left: {}", guest.name, why));
    ++revision_;
  }
  const Guest::Stage was = std::exchange(guest.stage, Guest::Stage::gone);
  if (was == Guest::Stage::greeting)
    server_.log.write_of_stranger(fmt::format("refused {}: {}", guest.address, why), now());
  if (was != Guest::Stage::playing) return;
  remember(*guest.seat);
  const entt::entity player = vacated_.emplace_back(std::move(guest.seat))->player();
  authority_.vacate(player);
  // As all leave, telling each of the others would cost the square of their number.
  if (is_announced && !is_closing_) authority_.announce(guest.name + " left");
  if (!server_.state.registry().valid(player)) return;
  guarded(guest, [&] {
    // In a fleet, they may be playing on another server in a moment.
    const bool stays = !server_.state.world_state().is_shared() &&
                       first_veto(server_.state.rules().veto_leave, server_.state.simulation(), player);
    if (!stays) server_.state.simulation().remove_player(player);
  });
}

void Lobby::grant_abilities(const Guest& guest) const {
  if (!guest.seat || !server_.state.registry().valid(guest.seat->player())) return;
  auto& may = server_.state.registry().get_or_emplace<Abilities>(guest.seat->player());
  may.change_time = server_.records.account(guest.key).is_operator;
  may.travel = may.change_time || server_.options.travel;
}

void Lobby::remember(const RemoteSeat& seat) {
  authority_.remember(seat.player());
  server_.records.store_sun(server_.state.sun_longitude);
}

void Lobby::remember_players() {
  for (const auto& [link, guest] : guests_) {
    if (guest.seat) remember(*guest.seat);
  }
}

void Lobby::send() {
  answer_queries();
  for (auto& [link, guest] : guests_) {
    const bool waits = guests_.size() > Authority::most_seats_in_step && guest.seat &&
                       !Authority::is_update_due(guest.player, server_.state.ticks());
    if (!waits) guarded(guest, [this, &attended = guest] { attend(attended); });
  }
  send_updates();
  std::erase_if(guests_, [](const auto& entry) { return entry.second.stage == Guest::Stage::gone; });
  vacated_.clear();
  server_.transport.flush();
}

void Lobby::send_updates() {
  const std::vector<Guest*> guests = std::exchange(updated_, {});
  std::vector<std::exception_ptr> faults(guests.size());
  server_.crew.for_each_in_runs(guests.size(), [&](std::size_t i) {
    try {
      if (guests[i]->seat) guests[i]->seat->send_update();
    } catch (...) {
      faults[i] = std::current_exception();
    }
  });
  for (std::size_t i = 0; i < guests.size(); ++i) {
    if (faults[i]) guarded(*guests[i], [&] { std::rethrow_exception(faults[i]); });
  }
}

// A query may need chunks generated, so guests take turns within a budget.
void Lobby::answer_queries() {
  constexpr double budget_seconds = 0.002;
  if (!std::exchange(has_queries_, false)) return;
  const Stopwatch spent;
  auto next = guests_.upper_bound(last_answered_);
  for (std::size_t asked = 0; asked < guests_.size() && spent.seconds() < budget_seconds; ++asked, ++next) {
    if (next == guests_.end()) next = guests_.begin();
    Guest& guest = next->second;
    if (!guest.seat) continue;
    guarded(guest, [this, &guest] {
      if (guest.seat->answer_query()) last_answered_ = guest.link;
    });
  }
  has_queries_ = spent.seconds() >= budget_seconds;
}

void Lobby::attend(Guest& guest) {
  if (guest.stage == Guest::Stage::gone) return;
  if (now() - guest.heard_at > (guest.stage == Guest::Stage::greeting ? greeting_patience : playing_patience)) {
    drop(guest, Parting::silent);
  } else if (guest.seat) {
    attend(guest, *guest.seat);
  } else if (guest.downloaded) {
    send_attachment(guest, *guest.downloaded);
  }
}

void Lobby::attend(Guest& guest, RemoteSeat& seat) {
  if (!server_.state.registry().valid(seat.player())) return dismiss(guest, "you were removed from the game");
  if (!seat.dismissal().empty()) return dismiss(guest, seat.dismissal());
  if (!Authority::is_update_due(guest.player, server_.state.ticks())) return;
  seat.gather_update();
  updated_.push_back(&guest);
  if ((server_.state.ticks() + entt::to_entity(guest.player)) % (ticks_per_second / 4) == 0) remember(seat);
}

void Lobby::send_attachment(Guest& guest, std::size_t& done) {
  constexpr std::size_t piece_bytes = 16 << 10;
  const std::span attachment(*planet_.attachment);
  while (done < attachment.size() && server_.transport.backlog(guest.link) <= comfortable_backlog &&
         !server_.transport.address(guest.link).empty()) {
    const std::span piece = attachment.subspan(done, std::min(piece_bytes, attachment.size() - done));
    send(guest, AttachmentPiece{{piece.begin(), piece.end()}}, Channel::bulk);
    done += piece.size();
    guest.heard_at = now();
  }
}

}  // namespace terrella
