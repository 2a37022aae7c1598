#include <random>

#include "net/interest/terrain_feed.hpp"
#include "session/terrain_replica.hpp"
#include "support/each_kind.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Replicating);

// A server's terrain and one client's, with no network between them.
struct Mirror {
  explicit Mirror(const Planet& planet) : server(make_parts(planet)), client(server.shared_parts()) {}

  void join(const Vec3& eye, double budget = 1e6) {
    feed = std::make_unique<TerrainFeed>(source, budget);
    feed->look_from(eye, 32);
  }

  void edit(const Brush& brush, bool own = false) {
    const Edit made = resolve(server, brush);
    server.apply(made);
    source.broadcast(made, &brush, own ? std::optional(feed->number()) : std::nullopt);
  }

  void deliver() {
    now += 0.05;
    const std::optional<TerrainUpdate> update = feed->take(now, false);
    if (!update) return;
    bytes += to_bytes(*update).size();
    for (const ChunkChange& change : update->changes) order.push_back(change.where.key);
    ASSERT_TRUE(replica.receive(*update));
  }

  void settle() {
    for (int i = 0; i < 10'000 && (i < 2 || !replica.is_settled()); ++i) deliver();
    ASSERT_TRUE(replica.is_settled());
  }

  // Every chunk that a picture from here would read, at any level, has the server's overlay.
  void expect_same_from(const Vec3& eye) {
    const auto overlay_in = [](Terrain& terrain, const ChunkKey& key) {
      const EditRecord* record = terrain.edits().find(key);
      return record != nullptr && record->overlay ? *record->overlay : Overlay();
    };
    for (std::vector<ChunkKey> open = server.edits().roots(); !open.empty();) {
      const ChunkKey key = open.back();
      open.pop_back();
      ASSERT_TRUE(overlay_in(server, key) == overlay_in(client, key)) << "level " << int{key.level};
      if (key.level == 0) {
        ASSERT_EQ(server.chunk(key).hash(), client.chunk(key).hash());
      } else if (server.lattice().bounds(key).distance_to(eye) < 32 * server.lattice().spacing(key.level)) {
        for (int octant = 0; octant < 8; ++octant) {
          if (server.edits().find(key.child(octant)) != nullptr) open.push_back(key.child(octant));
        }
      }
    }
  }

  Terrain server;
  Terrain client;
  TerrainSource source{server};
  TerrainReplica replica{client};
  std::unique_ptr<TerrainFeed> feed;
  double now = 0;
  std::size_t bytes = 0;
  std::vector<ChunkKey> order;
};

TEST_P(Replicating, AWanderingClientEndsWithTheServersTerrainAtEveryLevel) {
  for (const double budget : {1e6, 8e3}) {
    Mirror mirror(scenes::ball(GetParam(), 425));
    std::mt19937 random(static_cast<unsigned>(budget));
    const auto between = [&random](double low, double high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    const std::array<LatLon, 3> sites = {{{90, 0}, {70, 10}, {-20, 100}}};
    const auto near = [&](const Vec3& point) {
      return point + Vec3(between(-12, 12), between(-12, 12), between(-12, 12));
    };
    const auto any_brush = [&](const Vec3& at) {
      return Brush{Tool(random() % 5), Shape(random() % 3), near(at), between(1, 7), Material::brick};
    };
    for (int i = 0; i < 10; ++i) mirror.edit(any_brush(direction_of(sites[random() % 3]) * 425.0));
    mirror.join({});
    for (int trip = 0; trip < 6; ++trip) {
      const Vec3 eye = direction_of(sites[random() % 3]) * (trip == 3 ? 900.0 : 425.0);
      mirror.feed->look_from(eye, 32);
      for (int i = 0; i < 12; ++i) {
        mirror.edit(any_brush(direction_of(sites[random() % 3]) * 425.0));
        if (i % 3 == 0) {
          const Brush own = any_brush(eye);
          mirror.replica.predict(resolve(mirror.client, own));
          mirror.deliver();
          if (i != 6) mirror.edit(own, true);
          i != 6 ? mirror.feed->accept_command() : mirror.feed->refuse_command("no");
        }
        if (random() % 2 == 0) mirror.deliver();
      }
      if (trip % 2 == 0) continue;
      mirror.settle();
      mirror.expect_same_from(eye);
    }
    EXPECT_EQ(mirror.replica.counts().mismatched, 0U);
  }
}

TEST_P(Replicating, JoiningCostsTheSameHoweverMuchIsBuiltElsewhereAndStartsNearest) {
  std::vector<std::size_t> costs;
  for (const int elsewhere : {1, 400}) {
    Mirror mirror(scenes::ball(GetParam(), 54'400));
    const Vec3 eye = direction_of({10, 10}) * 54'400.0;
    for (const double east : {0.08, 0.0, 0.04})
      mirror.edit({Tool::dig, Shape::sphere, direction_of({10, 10 + east}) * 54'400.0, 3});
    for (int i = 0; i < elsewhere; ++i)
      mirror.edit({Tool::dig, Shape::sphere, direction_of({-10, -170 + 0.03 * i}) * 54'400.0, 3});
    mirror.join(eye);
    mirror.settle();
    mirror.expect_same_from(eye);
    costs.push_back(mirror.bytes);
    EXPECT_TRUE(std::ranges::is_sorted(
        mirror.order, {}, [&](const ChunkKey& key) { return mirror.server.lattice().bounds(key).distance_to(eye); }));
  }
  EXPECT_LT(costs[1], costs[0] + 200);
}

TEST_P(Replicating, UntouchedTerrainIsNeverSentAndTheBudgetHolds) {
  Mirror mirror(scenes::earthlike(GetParam(), 425));
  const Vec3 eye = scenes::ground_at(mirror.server.parts(), {5, 5});
  mirror.join(eye, 8000);
  mirror.settle();
  EXPECT_TRUE(mirror.order.empty());
  for (int i = 0; i < 40; ++i) {
    mirror.edit({i % 2 == 0 ? Tool::flatten : Tool::build, Shape::sphere, eye + Vec3(i, 0, 0), 12});
    mirror.deliver();
  }
  EXPECT_LT(double(mirror.bytes), 8000 * (mirror.now + 0.25) + 6000);
  mirror.settle();
  mirror.expect_same_from(eye);
}

TEST_P(Replicating, AChunkThatDiffersIsFoundAndSentAgain) {
  Mirror mirror(scenes::ball(GetParam()));
  const Vec3 eye = direction_of({5, 5}) * scenes::small_radius;
  mirror.join(eye);
  stamp(mirror.client, {Tool::paint, Shape::sphere, eye, 3, Material::gold});
  mirror.edit({Tool::dig, Shape::sphere, eye, 1});
  mirror.deliver();
  EXPECT_GT(mirror.replica.counts().mismatched, 0U);
  // The edit showed up only the chunks that it touched.
  ChunkQuery rest;
  for (const ChunkKey& key : mirror.client.edits().edited_chunks()) rest.keys.push_back({key});
  mirror.feed->answer(rest);
  mirror.deliver();
  mirror.feed->answer({true, mirror.replica.take_wrong()});
  mirror.settle();
  mirror.expect_same_from(eye);
}

TEST_P(Replicating, NonsenseFromAServerIsRefused) {
  Mirror mirror(scenes::ball(GetParam()));
  using enum ChunkChange::Form;
  for (const ChunkChange& change : std::vector<ChunkChange>{{{{12, 0, 0, 0, 0}}},
                                                            {{{0, 200, 0, 0, 0}}},
                                                            {{{0, 0, 0, 1 << 30, 0}}},
                                                            {{}, overlay, 0, {1, 2, 3}},
                                                            {{}, writes},
                                                            {{}, brush},
                                                            {{}, brush, 0, {}, WireBrush{{.radius = 1e9}}},
                                                            {{}, ChunkChange::Form(9)}}) {
    EXPECT_FALSE(mirror.replica.receive({{change}}));
  }
  EXPECT_FALSE(mirror.replica.receive({.accepted = 1}));
}

}  // namespace
}  // namespace terrella
