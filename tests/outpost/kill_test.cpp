#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <thread>

#include "outpost/castaway.hpp"
#include "support/each_kind.hpp"
#include "support/scratch_folder.hpp"
#include "world/falling/loose_ground.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

using outpost::Item;

// Moves things about in every way that the game has: chests, packs on the ground, and digging devices up.
void meddle(Simulation& simulation, entt::entity player, std::mt19937_64& dice) {
  entt::registry& registry = simulation.registry();
  if (dice() % 20'000 == 0) registry.get<outpost::Health>(player).points = 0;
  for (const entt::entity entity : simulation.entities_within(outpost::place_of(simulation, player), 10)) {
    if (!registry.valid(entity) || !registry.all_of<outpost::Device>(entity)) continue;
    simulation.request_from(player, outpost::Stow{entity, Item(dice() % 6), int(dice() % 7) - 4});
    const Vec3 cell = WorldCells(simulation.world()).centre(registry.get<CellAnchor>(entity).cell);
    if (dice() % 1500 == 0) simulation.edit({.centre = cell, .radius = 1}, dice() % 2 == 0 ? player : entt::null);
  }
}

// It writes to `saved` after its first save.
[[noreturn]] void play_for_ever(const Game& game, const std::filesystem::path& path, std::uint64_t seed,
                                int saved) noexcept {
  World world = World::open_for(game.planet, path);
  Simulation simulation(game, world);
  std::array<std::pair<entt::entity, outpost::Castaway>, 2> crew = {
      {{simulation.add_player("north"), {}}, {simulation.add_player("south"), {}}}};
  for (std::mt19937_64 dice(seed);;) {
    for (auto& [player, castaway] : crew) {
      castaway.act(simulation, player);
      meddle(simulation, player, dice);
    }
    simulation.tick();
    world.update();
    if (simulation.ticks() < 600 || dice() % 20 != 0) continue;
    world.save();
    if (saved >= 0) close(std::exchange(saved, -1));
  }
}

// The raw things in every bag and device, and those that are missing from the terrain or from crawlers.
struct Audit {
  outpost::Bag held;
  outpost::Bag taken;
  bool is_over = false;

  Audit(const Game& game, const std::filesystem::path& path) {
    World world = World::open_for(game.planet, path, Access::read);
    Simulation simulation(game, world);
    simulation.add_player("north");
    simulation.add_player("south");
    simulation.keep_known("everywhere", {}, 255);
    const auto& mission = simulation.shared<outpost::Mission>();
    const auto hold = [&](Item item, int count) {
      if (mission.cost_of(item).empty()) held.add(item, count);
      for (const auto& [part, each] : mission.cost_of(item)) held.add(part, each * count);
    };
    for (const auto [entity, bag] : simulation.registry().view<outpost::Bag>().each()) {
      for (const auto& [item, count] : bag.items) hold(item, count);
    }
    for (const auto [entity, device] : simulation.registry().view<outpost::Device>().each()) hold(device.item, 1);

    World untouched(world.planet());
    Terrain& terrain = WorldState::of(world).terrain();
    for (std::vector<ChunkKey> keys = terrain.edits().roots(); !keys.empty();) {
      const ChunkKey key = keys.back();
      keys.pop_back();
      if (terrain.edits().find(key) == nullptr) continue;
      if (key.level > 0) std::ranges::copy(terrain.lattice().children(key), std::back_inserter(keys));
      for (int index = 0; key.level == 0 && index < chunk_size * chunk_size * chunk_size; ++index) {
        const Cell cell = {key.patch, key.index() * chunk_size + cell_local(index)};
        const Material was = WorldState::of(untouched).terrain().voxel(cell).material;
        const Material is = terrain.voxel(cell).material;
        if (was == is) continue;
        if (const auto item = outpost::parts_of(simulation).item_from(was)) taken.add(*item, 1);
        if (const auto item = outpost::parts_of(simulation).item_from(is)) taken.add(*item, -1);
      }
    }
    for (const auto& [number, flight] : WorldState::of(world).loose_ground().flights().all()) {
      for (const auto& [material, count] : flight.piece.counts()) {
        if (const auto item = outpost::parts_of(simulation).item_from(material)) taken.add(*item, -count);
      }
    }
    taken.add(Item::shell, mission.kills);
    is_over = mission.rescued_at > 0;
  }
};

TEST(OutpostPacks, ThatAreOlderThanAPlayerAreAllPickedUpAtOnce) {
  const Game game = outpost::make_game(TerrainType::hex, true);
  World world(game.planet);
  Simulation simulation(game, world);
  const entt::entity scout = simulation.add_player("scout");
  const Vec3 spawn = outpost::place_of(simulation, scout);
  simulation.remove_player(scout);
  for (int i = 0; i < 3; ++i) outpost::give(simulation, entt::null, spawn, {{{Item::shell, 1}}});
  const entt::entity player = simulation.add_player("north");
  simulation.tick();
  EXPECT_EQ(simulation.registry().get<outpost::Bag>(player).count(Item::shell), 3);
}

TERRELLA_FOR_EACH_KIND(OutpostKills);

TEST_P(OutpostKills, NeverMakeOrLoseAnItem) {
  const Game game = outpost::make_game(GetParam(), true);
  const ScratchFolder folder;
  std::set<Item> kinds_seen;
  for (std::uint64_t kills = 0; kills < (outpost::is_long_check() ? 200U : 10U); ++kills) {
    if (!std::filesystem::exists(folder / "w")) World::create(folder / "w", game.planet);
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) play_for_ever(game, folder / "w", kills, ends[1]);
    close(ends[1]);
    char nothing = 0;
    EXPECT_EQ(read(ends[0], &nothing, 1), 0);
    close(ends[0]);
    std::this_thread::sleep_for(std::chrono::duration<double>(random(0, 0.15)));
    kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    ASSERT_EQ(WTERMSIG(status), SIGKILL);

    const Audit audit(game, folder / "w");
    ASSERT_EQ(audit.held.items, audit.taken.items) << "after kill " << kills;
    for (const auto& [item, count] : audit.held.items) kinds_seen.insert(item);
    for (const char* file : {"w", "w-wal", "w-shm"}) {
      if (audit.is_over) std::filesystem::remove(folder / file);
    }
  }
  EXPECT_GE(kinds_seen.size(), outpost::is_long_check() ? 5U : 2U);
}

}  // namespace
}  // namespace terrella
