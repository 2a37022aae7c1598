#pragma once

#include "server/server_state.hpp"
#include "session/table.hpp"
#include "store/world_address.hpp"
#include "support/database_relay.hpp"

namespace terrella {

/// The servers of a fleet and their clients, stepped together on one thread, in real time.
class FleetTable {
 public:
  struct Member {
    Member(FleetTable& table, ServerOptions options)
        : relay(table.database.folder()), world(World::open_for(table.game.planet, relay.url(), Access::share)) {
      options.key_file = folder / "server.key";
      options.log = [this](const std::string& line) { log += line + "\n"; };
      server = std::make_unique<Server>(table.game, world, options);
    }

    entt::registry& registry() const { return server->simulation().registry(); }
    Fleet& fleet() const { return *ServerState::of(*server).fleet(); }
    std::size_t players() const { return registry().view<Player>().size(); }

    ScratchFolder folder;
    std::string log;
    DatabaseRelay relay;
    World world;
    std::unique_ptr<Server> server;
  };

  FleetTable(const Planet& planet, Game played, int servers) : game(std::move(played)) {
    game.allow_fleet();
    create_world(database.url(), planet);
    for (int i = 0; i < servers; ++i) add();
  }

  /// Returns once all know of each other.
  Member& add(std::uint16_t port = 0) {
    Member& member = members.emplace_back(*this, ServerOptions{.port = port});
    EXPECT_TRUE(until([this] {
      return std::ranges::all_of(members, [this](const Member& each) {
        return each.fleet().peers().addresses().size() + 1 == members.size();
      });
    }));
    return member;
  }
  Member& operator[](int index) { return *std::next(members.begin(), index); }

  /// Nothing more of its reaches the database, and its lease ends at once.
  void kill(Member& member) {
    const std::int64_t number = WorldState::of(member.world).store()->served()->number();
    member.relay.bytes_left = 0;
    members.remove_if([&member](const Member& each) { return &each == &member; });
    database.run("DELETE FROM writers WHERE id = " + std::to_string(number));
  }

  /// Returns once it is playing or has been refused.
  RemoteSession& join(const std::string& name, Member& at) {
    const JoinOptions how = {
        .server = "127.0.0.1:" + std::to_string(at.server->port()), .name = name, .folder = home.path()};
    RemoteSession& session = clients.emplace_back(game, RemoteSession::Setup{.options = how, .is_drawn = true}, jobs);
    EXPECT_TRUE(until([&] { return !session.problem().empty() || is_seated(session); }));
    return session;
  }
  /// An operator, who is alone on a server, at a place.
  RemoteSession& settle(const std::string& name, Member& at, const std::string& place) {
    RemoteSession& session = join(name, at);
    at.server->command("operator " + name);
    at.server->command("teleport " + name + " " + place);
    EXPECT_TRUE(until([&] {
      WorldState& world = WorldState::of(at.world);
      const Vec3 position = Table::position(session);
      return glm::distance(up_at(position), direction_of(parse_place("", place).lat_lon)) < 1e-3 &&
             world.holds(Sphere{position, 8});
    }));
    return session;
  }

  static bool is_seated(RemoteSession& session) {
    return session.has_played() && !session.is_moving() && session.registry().all_of<Player>(session.player());
  }
  static bool is_on(RemoteSession& session, const Member& member) {
    return is_seated(session) && session.server().port == member.server->port();
  }
  bool hears(RemoteSession& session, const std::string& words) {
    return until([&] {
      return std::ranges::any_of(session.take_chat(),
                                 [&words](const Chat& line) { return mentions(line.from + ": " + line.text, words); });
    });
  }
  /// Returns whether the server took the edit.
  bool click(RemoteSession& session, bool Input::* button) {
    const TerrainReplica::Counts before = session.terrain().counts();
    const TerrainReplica::Counts& now = session.terrain().counts();
    Table::aim(session, button, -50);
    step();
    Table::input(session) = {};
    EXPECT_TRUE(until([&] { return now.accepted + now.refused > before.accepted + before.refused; }));
    return now.accepted > before.accepted;
  }

  void step() {
    const Stopwatch clock;
    for (const Member& member : members) member.server->tick();
    for (RemoteSession& client : clients) client.advance(tick_seconds, {});
    std::this_thread::sleep_for(std::chrono::duration<double>(tick_seconds / 2 - clock.seconds()));
  }
  bool until(const std::function<bool()>& done) {
    for (const Stopwatch clock; !done(); step()) {
      if (clock.seconds() > 120) return false;
    }
    return true;
  }
  std::vector<std::string> faults() const {
    return World::open_for(game.planet, database.url(), Access::read).check().faults;
  }

  Postgres database;
  ScratchFolder home;
  Game game;
  JobPool jobs{1};
  std::list<Member> members;
  std::list<RemoteSession> clients;
};

}  // namespace terrella
