// A server's ticks, under puppets.

#include <fmt/format.h>
#include <sched.h>

#include <future>
#include <list>
#include <thread>

#include "bench.hpp"
#include "server/server_state.hpp"
#include "sim/tools.hpp"
#include "support/puppet.hpp"
#include "support/scratch_folder.hpp"

namespace terrella::bench {
namespace {

// Threads that this one starts later have the same cores.
void keep_to_cores(int first, int count) {
  static const cpu_set_t allowed = [] {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    return set;
  }();
  cpu_set_t chosen{};
  for (int core = 0, seen = 0; core < CPU_SETSIZE; ++core) {
    if (!CPU_ISSET(core, &allowed)) continue;
    if (seen >= first && seen < first + count) CPU_SET(core, &chosen);
    ++seen;
  }
  if (sched_setaffinity(0, sizeof chosen, &chosen) != 0) throw Error("this needs two cores");
}

Planet dry(Planet planet) {
  planet.land = 1;
  return planet;
}

class Venue {
 public:
  Venue(const Setting& setting, const Audience& audience, const Game& game)
      : world_(World::create(folder_ / "world", dry(setting.planet()))),
        server_(game, world_,
                {.port = 0, .max_players = int(audience.players * setting.scale), .key_file = folder_ / "key"}) {
    const int players = int(audience.players * setting.scale);
    for (int first = 0; first < players; first += 16) {
      // A server takes a hundred handshakes a second.
      const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(160);
      const int last = std::min(first + 16, players);
      for (int i = first; i < last; ++i)
        puppets_.emplace_back(server_.port(), Rules::of(game).name, Rules::of(game).hash(), i);
      while (!std::ranges::all_of(puppets_, &Puppet::is_playing)) step();
      for (int i = first; i < last; ++i) {
        const LatLon place = spiral_place(i / audience.group, (players - 1) / audience.group + 1, 0.9);
        server_.command(fmt::format("teleport puppet-{} {},{}", i, place.latitude, place.longitude));
      }
      std::this_thread::sleep_until(end);
    }
    const Lattice& lattice = WorldState::of(world_).lattice();
    for (Puppet& puppet : puppets_) {
      puppet.edits_per_second = audience.edits_per_second;
      puppet.radii = {resize_brush(lattice, 0, 0), resize_brush(lattice, 0, 1), resize_brush(lattice, 0, 2),
                      resize_brush(lattice, 0, 3)};
    }
  }

  Server& server() { return server_; }
  /// Half of the puppets act in each tick.
  void pull_strings() {
    for (std::size_t i = ++turns_; Puppet & puppet : puppets_) {
      if (i++ % 2 == 0) puppet.advance(2);
    }
  }
  double timed_tick() {
    return best_seconds(1, [this] { server_.tick(); });
  }
  double step() {
    pull_strings();
    return timed_tick();
  }
  /// For each puppet.
  Figures totals() const {
    Figures sums;
    for (const Puppet& puppet : puppets_) {
      sums["edits"] += double(puppet.edits_accepted) / double(puppets_.size());
      sums["bytes"] += double(puppet.bytes_received()) / double(puppets_.size());
    }
    return sums;
  }

 private:
  ScratchFolder folder_;
  World world_;
  Server server_;
  std::list<Puppet> puppets_;
  std::size_t turns_ = 0;
};

// Calls `work` for each tick of some seconds, on time if it can.
template <typename Work>
void in_real_time(int seconds, Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  const Stopwatch clock;
  for (int tick = 0; tick < seconds * ticks_per_second && clock.seconds() < seconds + 0.5; ++tick) {
    std::this_thread::sleep_until(start + std::chrono::duration<double>(tick * tick_seconds));
    work();
  }
}

struct Charge {
  float level = 0;
  void fields(auto& visit) { visit(level); }
};

}  // namespace

Figures hosting(const Setting& setting, const Audience& audience) {
  constexpr int seconds = 10;
  keep_to_cores(0, 1);
  Venue venue(setting, audience, Game());
  std::vector<double> ticks;
  Figures before;
  Stopwatch clock;
  for (const int length : {5, seconds}) {
    ticks.clear();
    before = venue.totals();
    clock = {};
    std::future puppeteer = std::async(std::launch::async, [&] {
      keep_to_cores(1, 1);
      in_real_time(length, [&] { venue.pull_strings(); });
    });
    in_real_time(length, [&] { ticks.push_back(venue.timed_tick()); });
    puppeteer.get();
  }
  return {{"median_seconds", percentile(ticks, 0.5)},
          {"p99_seconds", percentile(ticks, 0.99)},
          {"edits_per_second", (venue.totals()["edits"] - before["edits"]) / clock.seconds()},
          {"bytes_per_second", (venue.totals()["bytes"] - before["bytes"]) / clock.seconds()}};
}

// The puppets act between the ticks, so the server has all the cores while it is timed.
Figures hosting_on_threads(const Setting& setting) {
  Figures figures;
  for (const int cores : {1, 2}) {
    keep_to_cores(0, cores);
    Venue venue(setting, {512, 8, 2}, Game());
    std::vector<double> ticks;
    in_real_time(3, [&] { venue.step(); });
    in_real_time(7, [&] { ticks.push_back(venue.step()); });
    figures[cores == 1 ? "one_seconds" : "two_seconds"] = percentile(ticks, 0.5);
  }
  return figures;
}

// A hundred change and move in every tick, and all are in the sight of eight players.
Figures replication(const Setting& setting) {
  Figures figures;
  for (const int count : {100, int(10'000 * setting.scale)}) {
    Game game;
    game.replicate<Charge>("charge");
    Venue venue({setting.terrain}, {8, 8, 0}, game);
    entt::registry& registry = venue.server().simulation().registry();
    const Vec3 middle = registry.get<Pose>(registry.view<Player>().front()).position;
    std::vector<entt::entity> entities(static_cast<std::size_t>(count));
    for (int i = 0; entt::entity & entity : entities) {
      registry.emplace<Replicated>(entity = registry.create());
      registry.emplace<Charge>(entity);
      registry.emplace<Pose>(entity).move_to(middle + LocalFrame::at(middle).bearing(137.5 * i) * (300.0 * i / count));
      ++i;
    }
    std::vector<double> ticks;
    in_real_time(4 + count / 5000, [&] {
      for (std::size_t i = 0; i < entities.size(); i += entities.size() / 100) {
        ++registry.get<Charge>(entities[i]).level;
        registry.get<Pose>(entities[i]).position.x += 0.01;
      }
      ticks.push_back(venue.step());
    });
    figures[count == 100 ? "few_seconds" : "many_seconds"] = percentile({ticks.end() - 120, ticks.end()}, 0.5);
  }
  return figures;
}

}  // namespace terrella::bench
