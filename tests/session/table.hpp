#pragma once

#include <terrella/engine/server.hpp>

#include "session/remote_session.hpp"
#include "support/each_kind.hpp"
#include "support/link_end.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {

/// A server and its clients on loopback, stepped together on one thread.
class Table {
 public:
  explicit Table(const Planet& planet = scenes::ball(TerrainType::hex, 425), ServerOptions chosen = {},
                 Game played = Game())
      : game(std::move(played)), world(World::create(folder / "w", planet)), options(std::move(chosen)) {
    options.port = 0;
    options.key_file = folder / "server.key";
    options.log = [this](const std::string& line) { last_logged = line; };
    restart();
  }

  /// On the same port, with the world read afresh.
  void restart() {
    server.reset();
    world = World(world.planet());
    world = World::open_for(game.planet, folder / "w");
    server = std::make_unique<Server>(game, world, options);
    options.port = server->port();
  }

  /// Returns once it is playing or has been refused.
  RemoteSession& join(JoinOptions how, const Game* as = nullptr) {
    if (how.server == JoinOptions().server) how.server += ":" + std::to_string(server->port());
    if (how.folder.empty()) how.folder = folder / "home";
    RemoteSession& session = *clients.emplace_back(std::make_unique<RemoteSession>(
        as != nullptr ? *as : game, RemoteSession::Setup{.options = how, .is_drawn = true}, jobs));
    EXPECT_TRUE(until([&] {
      return !session.problem().empty() ||
             (session.has_played() && session.registry().all_of<Player>(session.player()));
    }));
    return session;
  }

  void leave(const RemoteSession& session) {
    std::erase_if(clients, [&session](const auto& client) { return client.get() == &session; });
  }

  void run(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      const Stopwatch clock;
      server->tick();
      for (const auto& client : clients) client->advance(tick_seconds, {});
      if (each_tick) each_tick();
      std::this_thread::sleep_for(std::chrono::duration<double>(tick_seconds / speed - clock.seconds()));
    }
  }

  bool until(const std::function<bool()>& done, int most_ticks = 60 * ticks_per_second) {
    for (; !done(); run(1)) {
      if (--most_ticks < 0) return false;
    }
    return true;
  }

  /// Whether, once all is quiet, every chunk that the server has edited is the same on a client.
  bool agrees(RemoteSession& session) {
    run(2 * ticks_per_update);
    if (!until([&] { return session.terrain().is_settled(); })) return false;
    const auto same = [&](const ChunkKey& key) {
      return session.state().terrain().chunk(key).hash() == terrain().chunk(key).hash();
    };
    return std::ranges::all_of(terrain().edits().edited_chunks(), same) &&
           std::ranges::all_of(session.state().terrain().edits().edited_chunks(), same);
  }

  /// Gives the server's last word on it, whether it was done at once or went on in the background.
  std::string roll_back(const std::string& arguments) {
    last_logged = server->command("rollback " + arguments);
    EXPECT_TRUE(until([&] { return last_logged.starts_with("took back"); })) << last_logged;
    return last_logged;
  }

  /// Holds a button for one tick, looking so many degrees up.
  void click(RemoteSession& session, bool Input::* button, double pitch = -40) {
    aim(session, button, pitch);
    run(1);
    input(session) = {};
    run(1);
  }

  static void aim(RemoteSession& session, bool Input::* button, double pitch = -40) {
    input(session).tilt = radians(pitch) - session.registry().get<Walker>(session.player()).pitch;
    input(session).*button = true;
  }
  static Input& input(RemoteSession& session) { return session.registry().get<Input>(session.player()); }
  static Vec3 position(RemoteSession& session) { return session.registry().get<Pose>(session.player()).position; }
  entt::registry& registry() const { return server->simulation().registry(); }
  Terrain& terrain() { return WorldState::of(world).terrain(); }

  std::string last_logged;
  ScratchFolder folder;
  Game game;
  World world;
  ServerOptions options;
  std::unique_ptr<Server> server;
  JobPool jobs{1};
  std::vector<std::unique_ptr<RemoteSession>> clients;
  std::function<void()> each_tick;
  double speed = 6;  ///< Times real time, at most.
};

/// A client that speaks the protocol by hand, and so can break its rules.
class Cheat {
 public:
  explicit Cheat(Table& table, const Identity& identity = Identity::generate())
      : end(LinkEnd::dial(table.server->port(), identity)), table_(table) {
    until([this] { return end.link != LinkId(); });
  }

  bool until(const std::function<bool()>& done) {
    return table_.until([&] { return end.poll(), done(); });
  }
  void send(const ClientMessage& message) {
    end.transport.send(end.link, Channel::events, encode_from_client(message));
  }

  /// Waits for the first message of a type that has not been taken yet.
  template <typename Message>
  Message take() {
    Message found{};
    EXPECT_TRUE(until([&] {
      for (; !end.inbox.empty(); end.inbox.erase(end.inbox.begin())) {
        const ServerMessage message = decode_from_server(end.inbox.front()).value_or(ServerMessage());
        if (!std::holds_alternative<Message>(message)) continue;
        found = std::get<Message>(message);
        end.inbox.erase(end.inbox.begin());
        return true;
      }
      return false;
    }));
    return found;
  }

  Hello hello() const { return {.game = "terrella", .rules = Rules::of(table_.game).hash(), .name = "cheat"}; }
  Spawned join(const std::string& name) {
    Hello greeting = hello();
    greeting.name = name;
    send(greeting);
    send(Ready{});
    return take<Spawned>();
  }

  LinkEnd end;

 private:
  Table& table_;
};

inline testing::AssertionResult mentions(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos ? testing::AssertionSuccess()
                                              : testing::AssertionFailure() << "got: " << text;
}

}  // namespace terrella
