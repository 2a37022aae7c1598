// What a server does about the rest of its fleet: their saves, their letters and their time of day.

#include "server/console/console.hpp"
#include "server/fleet/fleet.hpp"
#include "world/liquids/liquids.hpp"

namespace terrella {

void Fleet::watch_sun() {
  const double now = server_.state.sun_longitude;
  const double expected =
      std::exchange(status_.sun_longitude, now) - 360 * tick_seconds / server_.state.rules().day_seconds;
  if (std::abs(std::remainder(now - expected, 360)) > 0.25 && has_met_peers_) ++status_.sun_settings;
}

void Fleet::follow_peers() {
  const std::vector<std::string> known = std::exchange(lobby_.elsewhere, peers_.addresses());
  if (!has_met_peers_ || !std::ranges::is_permutation(known, lobby_.elsewhere)) report_to_guests();
  authority_.players_elsewhere.clear();
  SimulationState& state = server_.state;
  // Of those that have heard of the latest setting, the oldest keeps the time.
  std::pair<std::uint64_t, std::int64_t> best = {status_.sun_settings, -store_.number()};
  const ServerStatus* timekeeper = nullptr;
  for (const Peers::Peer& peer : peers_.all()) {
    for (const auto& [name, position, is_on_maps] : peer.status.people) {
      if (is_on_maps) authority_.players_elsewhere.push_back({name, position});
    }
    if (!has_met_peers_ && peer.status.age > state.age()) state.age_at_start += peer.status.age - state.age();
    if (!peer.takes_players || std::pair(peer.status.sun_settings, -peer.number) < best) continue;
    best = {peer.status.sun_settings, -peer.number};
    timekeeper = &peer.status;
  }
  has_met_peers_ = true;
  // A status may be a second old, and the sun has moved since.
  const double slack = 0.25 + 2 * 360 / state.rules().day_seconds;
  if (timekeeper == nullptr) return;
  if (std::exchange(status_.sun_settings, timekeeper->sun_settings) < timekeeper->sun_settings ||
      std::abs(std::remainder(timekeeper->sun_longitude - state.sun_longitude, 360)) > slack)
    status_.sun_longitude = state.sun_longitude = timekeeper->sun_longitude;
}

void Fleet::take_news() {
  // News is given only once, so a fault in one part must not cost the rest.
  const auto attempt = [this](const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& fault) {
      server_.log.write_fault(fault.what(), authority_.now());
    }
  };
  for (const News& news : store_.take_news()) {
    if (!store_.is_shared()) continue;
    for (const std::function<void()>& tell : news.to_tell) tell();
    attempt([&] {
      for (const ChunkKey& key : world_.take_news(news)) server_.terrain.broadcast_change(key);
    });
    for (const auto& note : news.common.notes) attempt([&] { take_note(note.first, note.second, news.is_own); });
    for (const auto& record : news.common.records)
      attempt([&] { authority_.saved().shared().receive(record.first, record.second); });
    for (const Bytes& bytes : news.is_own ? std::vector<Bytes>() : news.common.letters) {
      if (const std::optional<Letter> letter = decode_variant<Letter>(bytes))
        attempt([&] { std::visit([this](const auto& body) { this->take(body); }, *letter); });
    }
  }
}

void Fleet::take_note(const std::string& name, const std::string& text, bool is_own) {
  const std::string subject = name.substr(name.find('/') + 1);
  if (const auto old = server_.records.regions().find(subject);
      !is_own && name.starts_with("region/") && old != server_.records.regions().end() && world_.nature().rules().flow)
    world_.liquids().wake_within(old->second);
  const bool was_operator = server_.records.account(subject).is_operator;
  if (!world_.notes().receive(name, text, is_own)) return;
  server_.records.read_note(name, text);
  Guest* guest = name.starts_with("account/") ? lobby_.guest_with(subject) : nullptr;
  if (guest == nullptr) return;
  const Account account = server_.records.account(subject);
  if (account.is_banned) return lobby_.ban(account);
  if (account.is_operator != was_operator) lobby_.grant_abilities(*guest);
}

void Fleet::take(const Chat& line) { authority_.tell_those_here(line); }

void Fleet::take(const WhisperLetter& letter) {
  if (const Guest* guest = lobby_.guest_with(letter.key); guest != nullptr && guest->seat)
    guest->seat->hear(letter.line);
}

void Fleet::take(const KickLetter& letter) {
  if (Guest* guest = lobby_.guest_with(letter.key)) lobby_.dismiss(*guest, letter.reason);
}

void Fleet::take(const TeleportLetter& letter) {
  const Guest* guest = lobby_.guest_with(letter.key);
  if (guest != nullptr && guest->seat && server_.state.registry().valid(guest->player))
    move_player(server_.state, guest->player, letter.point, letter.flies);
}

void Fleet::take(const RollbackLetter& letter) { rollbacks_.help_with(letter); }

}  // namespace terrella
