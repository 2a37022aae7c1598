#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <set>
#include <thread>

#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"
#include "support/site.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(SavingAGame);

enum class Ware : std::uint8_t { salt, silk };

struct Stock {
  std::map<Ware, int> wares;
  void fields(auto& visit) { visit(wares); }
};

struct Serial {
  int number = 0;
  void fields(auto& visit) { visit(number); }
};

struct Leash {
  entt::entity to = entt::null;
  Material made_of = Material::air;
  void fields(auto& visit) { visit(to, made_of); }
};

Game trading_game() {
  Game game("trade");
  game.save<Stock>("stock");
  game.save<Serial>("serial");
  game.save<Leash>("leash");
  return game;
}

// One time that a world's file is played.
struct Sitting {
  Sitting(const Game& game, const std::filesystem::path& path) : world(World::open(path)), simulation(game, world) {}
  Sitting(const Sitting&) = delete;
  Sitting& operator=(const Sitting&) = delete;
  ~Sitting() = default;

  template <typename Component>
  std::size_t count() {
    return registry.view<Component>().size();
  }
  entt::entity numbered(int number) {
    for (const auto [entity, serial] : registry.view<Serial>().each()) {
      if (serial.number == number) return entity;
    }
    return entt::null;
  }

  World world;
  Simulation simulation;
  entt::registry& registry = simulation.registry();
  Site site{world};
};

struct SavedWorld {
  SavedWorld(TerrainType terrain, double radius = 425) { World::create(path, scenes::ball(terrain, radius)); }

  ScratchFolder folder;
  std::filesystem::path path = folder / "w";
};

TEST_P(SavingAGame, EntitiesPlayersTheWorldAndTheTimeComeBack) {
  const SavedWorld saved(GetParam(), scenes::earth_radius);
  Game game = trading_game();
  std::vector<bool> starts;
  game.on_start([&](Simulation& simulation) { starts.push_back(simulation.is_new_world()); });
  game.on_join([](Simulation& simulation, entt::entity player) { simulation.registry().emplace<Stock>(player); });
  {
    Sitting first(game, saved.path);
    const entt::entity player = first.simulation.add_player("ada");
    first.registry.get<Stock>(player).wares = {{Ware::silk, 3}};
    const entt::entity far = make_entity(first.simulation, Serial{2}, Pose::at(first.site(50'000, 0)));
    make_entity(first.simulation, Serial{1}, Pose::at(first.site(0, 0)), Leash{far}, PoseRotation::of(1, 2),
                FloatingLabel{"well"});
    first.registry.emplace<Leash>(far, player);
    make_entity(first.simulation, Pose::at(first.site(1, 0)), FloatingLabel{"passing"});
    first.simulation.world_data<Serial>().number = 77;
    first.simulation.set_time(first.site(0, 0), 21);
    run_for(first.simulation, 0.5);
  }
  Sitting second(game, saved.path);
  EXPECT_EQ(starts, (std::vector{true, false}));
  EXPECT_EQ(second.world.info().game, "trade");
  EXPECT_EQ(second.simulation.age(), 30U);
  EXPECT_NEAR(second.simulation.hour_at(second.site(0, 0)), 21, 0.05);
  EXPECT_EQ(second.simulation.world_data<Serial>().number, 77);
  EXPECT_EQ(second.count<Leash>(), 0U);

  second.simulation.keep_known("here", second.site(0, 0), 10);
  const entt::entity near = second.numbered(1);
  ASSERT_TRUE(near != entt::null);
  EXPECT_TRUE(second.registry.get<PoseRotation>(near) == PoseRotation::of(1, 2));
  EXPECT_EQ(second.count<FloatingLabel>(), 1U);
  const entt::entity far = second.registry.get<Leash>(near).to;
  ASSERT_TRUE(second.registry.all_of<SleepingEntity>(far));
  ASSERT_TRUE(second.simulation.wake(far));
  EXPECT_EQ(second.registry.get<Serial>(far).number, 2);
  const entt::entity player = second.simulation.add_player("ada");
  EXPECT_TRUE(second.registry.get<Leash>(far).to == player);
  EXPECT_EQ(second.registry.get<Stock>(player).wares.at(Ware::silk), 3);

  Game other("chess");
  other.save<Serial>("serial");
  World again = World::open(saved.path, Access::read);
  EXPECT_TRUE(fails_with("holds a game of 'trade'", [&] { Simulation(other, again); }));
}

TEST(SavedPlayers, AreStillNamedByWhatWakesAroundThemAndEndIfTheGameDestroysThem) {
  const SavedWorld saved(TerrainType::hex);
  for (int sittings = 0; sittings < 3; ++sittings) {
    Sitting sitting(trading_game(), saved.path);
    const entt::entity player = sitting.simulation.add_player("ada");
    if (sittings == 0) make_entity(sitting.simulation, Serial{1}, sitting.registry.get<Pose>(player), Leash{player});
    EXPECT_TRUE(sitting.registry.get<Leash>(sitting.numbered(1)).to == player);
    EXPECT_EQ(sitting.count<SleepingEntity>(), 0U);
    EXPECT_EQ(sitting.count<Stock>(), sittings > 0 ? 1U : 0U);
    sitting.registry.emplace_or_replace<Stock>(player);
    if (sittings < 2) continue;
    sitting.registry.emplace<Stock>(sitting.numbered(1));
    sitting.registry.destroy(player);
  }
  Sitting last(trading_game(), saved.path);
  EXPECT_FALSE(last.registry.all_of<Stock>(last.simulation.add_player("ada")));
  EXPECT_EQ(last.count<Stock>(), 1U);
}

TEST(SavedWorlds, KeepNothingOfAStartOrATickThatWasCutShort) {
  const SavedWorld saved(TerrainType::hex);
  Game game = trading_game();
  bool fails = true;
  game.on_start([&](Simulation& simulation) {
    if (simulation.is_new_world()) make_entity(simulation, Serial{1});
    simulation.world().save();
    if (fails) throw Error("no start");
  });
  game.add_system("mine", [](Simulation& simulation) {
    simulation.world().apply({.centre = Site(simulation.world())(0, 0), .radius = 2});
    simulation.world().keep_memory_flat();
    throw Error("no pay");
  });
  EXPECT_TRUE(fails_with("no start", [&] { Sitting(game, saved.path); }));
  fails = false;
  {
    Sitting second(game, saved.path);
    second.world.save();
    EXPECT_TRUE(fails_with("no pay", [&] { second.simulation.tick(); }));
  }
  Game other("chess");
  other.save<Serial>("serial");
  other.add_material({"ivory", {250, 250, 240}});
  EXPECT_TRUE(fails_with("holds a game of 'trade'", [&] { Sitting(other, saved.path); }));
  Sitting last(game, saved.path);
  EXPECT_EQ(last.count<Serial>(), 1U);
  EXPECT_EQ(last.world.edit_count(), 0);
  EXPECT_THROW(last.world.parse_material("it", "ivory"), UsageError);
}

TEST_P(SavingAGame, EntitiesSleepAndWakeWithTheLand) {
  const SavedWorld saved(GetParam(), 3400);
  Sitting sitting(trading_game(), saved.path);
  const entt::entity player = sitting.simulation.add_player("ada");
  for (int i = 0; i < 10; ++i) make_entity(sitting.simulation, Serial{i}, Pose::at(sitting.site(i < 3 ? i : 1000, 0)));
  for (const auto& [east, awake] : {std::pair(0, 3U), std::pair(1000, 7U), std::pair(-1000, 0U), std::pair(0, 3U)}) {
    sitting.simulation.teleport(player, Pose::at(sitting.site(east, 0)));
    run_for(sitting.simulation, 12);
    EXPECT_EQ(sitting.count<Serial>(), awake) << east;
  }
  sitting.registry.destroy(sitting.numbered(0));
  sitting.world.save();
  EXPECT_EQ(sitting.world.info().entities, 9);
}

[[noreturn]] void drive_herd_for_ever(const std::filesystem::path& path, int saved) noexcept {
  Sitting sitting(trading_game(), path);
  for (std::mt19937_64 dice(sitting.simulation.age());;) {
    // Only a part of the planet is awake at a time, so they keep walking into land that sleeps.
    sitting.simulation.keep_known("eye", direction_of({double(dice() % 180) - 90, double(dice() % 360)}) * 425.0, 20);
    for (int tick = 0; tick < 200; ++tick) {
      for (auto [entity, serial, pose] : sitting.registry.view<Serial, Pose>().each())
        pose.move_to(up_at(pose.position + pose.forward) * 425.0);
      sitting.simulation.tick();
      if (tick % 40 == 0) sitting.world.save();
    }
    if (saved >= 0) close(std::exchange(saved, -1));
  }
}

TEST_P(SavingAGame, AThousandThatWalkAcrossAreasAreEachThereOnceAfterAKill) {
  const SavedWorld saved(GetParam());
  {
    Sitting first(trading_game(), saved.path);
    for (int i = 0; i < 1000; ++i)
      make_entity(first.simulation, Serial{i}, Pose::at(random_direction() * 425.0, random(0, 360)));
  }
  for (int kills = 0; kills < 4; ++kills) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) drive_herd_for_ever(saved.path, ends[1]);
    close(ends[1]);
    char nothing = 0;
    EXPECT_EQ(read(ends[0], &nothing, 1), 0);
    close(ends[0]);
    std::this_thread::sleep_for(std::chrono::duration<double>(random(0, 0.2)));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);

    Sitting after(trading_game(), saved.path);
    for (int i = 0; i < 27; ++i)
      after.simulation.keep_known(std::to_string(i), Vec3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1) * 290.0, 255);
    std::set<int> numbers;
    for (const auto [entity, serial] : after.registry.view<Serial>().each()) numbers.insert(serial.number);
    ASSERT_EQ(numbers.size(), 1000U);
    ASSERT_EQ(after.count<Serial>(), 1000U);
    ASSERT_EQ(after.world.info().entities, 1000);
    EXPECT_TRUE(after.world.check().faults.empty());
  }
}

TEST_P(SavingAGame, ACellsDataGoesAndComesBackWithTheCell) {
  const SavedWorld saved(GetParam());
  CellAddress cell;
  const auto salt_in_chest = [&cell](Sitting& sitting) {
    const entt::entity chest = sitting.simulation.find_cell_entity(cell);
    EXPECT_EQ(sitting.count<Stock>(), chest != entt::null ? 1U : 0U);
    return chest != entt::null ? sitting.registry.get<Stock>(chest).wares.at(Ware::salt) : 0;
  };
  {
    Sitting first(trading_game(), saved.path);
    cell = WorldCells(first.world).cell_at(first.site(0, 0, -1.5)).value_or(CellAddress());
    first.registry.emplace<Stock>(first.simulation.cell_entity(cell)).wares[Ware::salt] = 5;
    EXPECT_TRUE(fails_with("air", [&] {
      first.simulation.cell_entity(WorldCells(first.world).cell_at(first.site(0, 0, 5)).value_or(cell));
    }));
    first.world.apply({.centre = first.site(0, 0, -1.5), .radius = 2});
    first.simulation.tick();
    EXPECT_EQ(salt_in_chest(first), 0);
  }
  {
    Sitting second(trading_game(), saved.path);
    second.simulation.keep_known("here", second.site(0, 0), 10);
    for (const int expected : {5, 0, 5}) {
      ASSERT_TRUE(expected > 0 ? second.world.undo() : second.world.redo());
      second.simulation.tick();
      EXPECT_EQ(salt_in_chest(second), expected);
    }
  }
  // What a handler has been given does not come back as well.
  Game game = trading_game();
  int handed_over = 0;
  game.on_cell_lost<Stock>(
      [&](Simulation&, entt::entity, const Vec3&, Stock& stock) { handed_over += stock.wares[Ware::salt]; });
  Sitting third(game, saved.path);
  third.simulation.edit({.centre = third.site(0, 0, -1.5), .radius = 2});
  third.world.undo();
  third.simulation.keep_known("here", third.site(0, 0), 10);
  third.simulation.tick();
  EXPECT_EQ(handed_over, 5);
  EXPECT_EQ(salt_in_chest(third), 0);
}

TEST_P(SavingAGame, ACellThatIsDugWithNoGameRunningLosesItsData) {
  const SavedWorld saved(GetParam());
  Vec3 place;
  {
    Sitting first(trading_game(), saved.path);
    place = first.site(0, 0, -1.5);
    first.registry.emplace<Serial>(
        first.simulation.cell_entity(WorldCells(first.world).cell_at(place).value_or(CellAddress())));
  }
  World::open(saved.path).apply({.centre = place, .radius = 2});
  Sitting second(trading_game(), saved.path);
  second.simulation.keep_known("here", place, 10);
  second.simulation.tick();
  EXPECT_EQ(second.count<Serial>(), 0U);
}

struct LongerSerial {
  std::string maker = "unknown";
  int number = 0;
  int batch = 9;
  void fields(auto& visit) {
    if (visit.version() >= 2) visit(maker);
    visit(number, batch);
  }
};

TEST(SavedTypes, MayGainFieldsBeReorderedOrBeLeftOut) {
  const SavedWorld saved(TerrainType::hex);
  {
    Game game = trading_game();
    const Material hemp = game.add_material({"hemp", {1, 2, 3}});
    Sitting first(game, saved.path);
    make_entity(first.simulation, Serial{4}, Stock{{{Ware::salt, 6}}}, Leash{entt::null, hemp});
  }
  {
    Game newer("trade");
    newer.add_material({"wire", {3, 2, 1}});
    const Material hemp = newer.add_material({"hemp", {1, 2, 3}});
    newer.save<Leash>("leash");
    newer.save<LongerSerial>("serial", 2);
    Sitting second(newer, saved.path);
    const entt::entity entity = second.registry.view<Leash>().front();
    EXPECT_EQ(second.registry.get<Leash>(entity).made_of, hemp);
    auto& serial = second.registry.get<LongerSerial>(entity);
    EXPECT_EQ(std::tie(serial.maker, serial.number, serial.batch), std::tuple("unknown", 4, 9));
    serial.maker = "mill";
  }
  EXPECT_TRUE(fails_with("newer", [&] { Sitting(trading_game(), saved.path); }));
  Game newest("trade");
  newest.save<Stock>("stock");
  newest.save<LongerSerial>("serial", 2);
  Sitting third(newest, saved.path);
  const entt::entity entity = third.registry.view<Stock>().front();
  ASSERT_TRUE(entity != entt::null);
  EXPECT_EQ(third.registry.get<Stock>(entity).wares.at(Ware::salt), 6);
  EXPECT_EQ(third.registry.get<LongerSerial>(entity).maker, "mill");
}

TEST(SavedEntities, SurviveTheCentreOfThePlanetAndAHandlerThatThrows) {
  const SavedWorld saved(TerrainType::smooth);
  {
    Sitting first(trading_game(), saved.path);
    for (const double height : {1e7, 425.0, 1.0, 0.0, -1.0}) {
      const entt::entity entity = make_entity(first.simulation, Serial{1}, Pose::at({0, 425, 0}));
      first.world.save();
      first.registry.get<Pose>(entity).position = {0, height, 0};
    }
  }
  Game game = trading_game();
  game.on_wake([](Simulation&, entt::entity) { throw Error("not now"); });
  for (int sittings = 0; sittings < 2; ++sittings) {
    Sitting again(game, saved.path);
    EXPECT_TRUE(fails_with("not now", [&] { again.simulation.keep_known("core", {}, 10); }));
    run_for(again.simulation, 1);
    EXPECT_EQ(again.count<Serial>(), 3U);
    again.world.save();
    EXPECT_EQ(again.world.info().entities, 5);
  }
}

TEST_P(SavingAGame, MaterialsAreBoundByName) {
  const SavedWorld saved(GetParam());
  Vec3 place;
  {
    World world = World::open(saved.path);
    place = Site(world)(0, 0, 3);
    world.apply({Tool::build, Shape::sphere, place, 2, world.add_material({"jade", {0, 200, 90}})});
  }
  Game game;
  const Material amber = game.add_material({"amber", {220, 150, 0}});
  for (int sittings = 0; sittings < 2; ++sittings) {
    Sitting sitting(game, saved.path);
    EXPECT_EQ(sitting.world.material(amber).name, "amber");
    EXPECT_EQ(sitting.world.material(sitting.world.material_at(place)).name, "jade");
    sitting.world.save();
    EXPECT_TRUE(sitting.world.check().faults.empty());
    ASSERT_TRUE(sitting.world.undo());
    EXPECT_EQ(sitting.world.material_at(place), Material::air);
    ASSERT_TRUE(sitting.world.redo());
  }
}

}  // namespace
}  // namespace terrella
