#pragma once

#include "generate/planet_record.hpp"
#include "server/baggage.hpp"
#include "server/doorkeeper.hpp"
#include "server/remote_seat.hpp"

namespace terrella {

/// One connection to a server, from the end of its handshake.
struct Guest {
  enum class Stage : std::uint8_t { greeting, loading, waiting, playing, gone };

  LinkId link{};
  std::string key;
  std::string address;
  std::string name;
  Stage stage = Stage::greeting;
  double heard_at = 0;                    ///< When it last got any further.
  std::optional<std::size_t> downloaded;  ///< Of the planet's attachment, once it has asked for that.
  RateLimit chat{1, 8};
  RateLimit map_queries{4, 8};
  bool resumes = false;  ///< As in its Hello.
  std::uint8_t detail = 0;
  entt::entity player = entt::null;
  std::unique_ptr<RemoteSeat> seat;  ///< Set exactly while it is playing.

  bool is_admitted() const { return stage != Stage::greeting && stage != Stage::gone; }
};

/// Takes each guest from their greeting to a seat, and sees them out. lobby_inbox.cpp acts on what they send.
class Lobby final : Transport::Listener {
 public:
  /// In seconds: how long a guest may take to say hello, and then to get any further.
  static constexpr double greeting_patience = 10;
  static constexpr double playing_patience = 30;

  /// Returns the answer to what a player has typed after a slash.
  using CommandRunner = std::function<std::string(std::string_view line, Guest& by)>;

  Lobby(const ServerParts& server, CommandRunner run_command);
  Lobby(const Lobby&) = delete;
  Lobby& operator=(const Lobby&) = delete;
  ~Lobby() override;

  /// The first part of a tick, and the last.
  void receive();
  void send();
  /// Sends every guest away, or `elsewhere`, lets no other in meanwhile, and waits a moment for them to hear why.
  void close();

  bool is_empty() const { return guests_.empty(); }
  /// Those who have been let in, in order of name.
  std::vector<Guest*> guests();
  /// The same, in no order.
  void for_each_guest(const std::function<void(const Guest&)>& visit) const;
  /// These give null unless they have been let in.
  Guest* guest_with(const std::string& key);
  Guest* guest_on(LinkId link);
  /// Where they are, or will start.
  Vec3 position_of(const Guest& guest) const;
  void dismiss(Guest& guest, const std::string& reason);
  /// Stores the ban. If they are here, it dismisses them, and bans their address too.
  void ban(Account account);
  /// Gives a guest who is playing the abilities that go with their account.
  void grant_abilities(const Guest& guest) const;
  /// Notes in the world where every player is, and the time of day.
  void remember_players();

  /// Of the guest, if any, who has the saved components of the one who plays alone.
  std::string owners_key;

  // For a Fleet.

  /// If not, a guest who is ready waits for `seat`.
  bool seats_at_once = true;
  /// The addresses of the other servers.
  std::vector<std::string> elsewhere;
  /// Changes whenever a guest comes, goes or types a command.
  std::uint64_t revision() const { return revision_; }
  /// One who has baggage was playing already, and is not announced.
  void seat(Guest& guest, const std::optional<Baggage>& baggage);
  void hand_over(Guest& guest, std::vector<std::string> servers);
  /// Call each second. Those who are playing are sent it if it has changed.
  void tell_of_fleet(FleetReport report);

 private:
  double now() const { return authority_.now(); }
  void send(const Guest& guest, const ServerMessage& message, Channel channel = Channel::events) const;
  /// Runs some work for a guest. If it meets a damaged chunk, or a handler throws an Error, that guest is told and the
  /// others play on.
  void guarded(Guest& guest, const std::function<void()>& work);
  void drop(Guest& guest, Parting parting);
  void remove(Guest& guest, std::string_view why, bool is_announced = true);
  void send_off(Guest& guest);
  Game::Veto judge(const Guest& guest, const Hello& hello);
  PlayerRecord record_of(const Guest& guest) const;
  void remember(const RemoteSeat& seat);
  void answer_queries();
  void send_updates();
  void attend(Guest& guest);
  void attend(Guest& guest, RemoteSeat& seat);
  void send_attachment(Guest& guest, std::size_t& done);

  void linked(LinkId link, const std::string& fingerprint) override;
  void received(LinkId link, Channel channel, std::span<const std::uint8_t> bytes) override;
  void parted(LinkId link, const std::string& address, Parting parting, bool by_peer) override;
  // Each of these is false for a message that is out of place.
  bool take(Guest& guest, const Hello& hello);
  bool take(Guest& guest, const Fetch& fetch) const;
  bool take(Guest& guest, const Ready& ready);
  bool take(Guest& guest, const Inputs& inputs) const;
  bool take(Guest& guest, const Say& say);
  bool take(Guest& guest, const Undo& undo);
  bool take(Guest& guest, const ChunkQuery& query);
  bool take(Guest& guest, const GameMessage& request);
  static bool take(Guest& guest, const Watch& watch);
  bool take(Guest& guest, const ClipboardUse& use);
  bool take(Guest& guest, const MapQuery& query);
  bool take(Guest& guest, const KeptTools& tools);
  void handle_requests(Guest& guest);

  ServerParts server_;
  Authority& authority_;
  CommandRunner run_command_;
  Doorkeeper doorkeeper_;
  PlanetRecord planet_;
  Welcome welcome_;
  std::map<LinkId, Guest> guests_;
  /// Kept until the end of the tick, since a handler may dismiss whoever it was called for.
  std::vector<std::unique_ptr<RemoteSeat>> vacated_;
  std::vector<Guest*> updated_;  ///< Whose updates have been gathered.
  LinkId last_answered_{};
  FleetReport fleet_;
  std::uint64_t revision_ = 0;
  // These save looking at every seat in every tick.
  bool has_requests_ = false;
  bool has_queries_ = false;
  bool is_closing_ = false;
};

}  // namespace terrella
