#include <latch>
#include <set>

#include "support/each_kind.hpp"
#include "support/memory_device.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Scheduler);

// With no worker threads, a job runs only when a test says so.
struct Viewer {
  explicit Viewer(const Planet& planet, int threads = 0) : terrain(make_parts(planet)), jobs(threads) {}

  // The nearest triangle that is drawn along a ray, from either side.
  std::optional<RayHit> look(const Ray& ray, Fade without = Fade::out) const {
    std::optional<RayHit> nearest;
    for (const DrawItem& item : meshes.draw_list()) {
      const Vec3 offset = item.bounds.centre - ray.origin;
      if (item.fade == without || glm::length(flatten(offset, ray.direction)) > item.bounds.radius * 1.2) continue;
      if (glm::dot(offset, ray.direction) - item.bounds.radius * 1.2 > (nearest ? nearest->distance : HUGE_VAL))
        continue;
      const ProtoMesh& mesh = device.mesh(item.mesh);
      mesh.for_each_triangle(item.parts, [&](const Vertex& a, const Vertex& b, const Vertex& c) {
        auto hit = intersect(ray, {{mesh.position(a), mesh.position(b), mesh.position(c)}, {}, a.material});
        // Where a seam's triangles overlap, the one that faces the ray is the one that is seen.
        if (hit && glm::dot(hit->normal, ray.direction) > 0) hit->distance += mesh.step * 8;
        if (hit && (!nearest || hit->distance < nearest->distance)) nearest = hit;
      });
    }
    return nearest;
  }

  bool sees_front_face(const Ray& ray, Fade without = Fade::out) const {
    const std::optional<RayHit> hit = look(ray, without);
    return hit && glm::dot(hit->normal, ray.direction) < 0;
  }

  // Prisms overlap a coarser neighbour rather than meeting it edge to edge.
  bool has_overlapping_seams(Fade without) const {
    return terrain.lattice().has_cell_faces() && std::ranges::any_of(meshes.draw_list(), [&](const DrawItem& item) {
             return item.fade != without && device.level(item.mesh) == 0;
           });
  }

  Terrain terrain;
  JobPool jobs;
  MemoryDevice device{terrain.parts()};
  MeshScheduler meshes{terrain, jobs, device};
};

// Small enough to be drawn whole at level 0.
Planet tiny(TerrainType terrain) { return scenes::earthlike(terrain, 36); }
const DetailView all_finest = {Vec3(0), 1000};

TEST_P(Scheduler, ALargeTreeGrowsAndShrinksInFewRoundsThoughEachRunsOutOfTime) {
  const auto parts = make_parts(scenes::ball(GetParam(), 3400));
  DetailTree tree(*parts, [](DetailTree::Node& node, const DetailTree::Node*) { node.ready = true; }, {});
  tree.plant();
  const auto is_late = [] { return true; };
  const DetailView view = {Vec3(0, 3410, 0), 100};
  std::size_t rounds = 0;
  while (tree.grow({&view, 1}, is_late)) ++rounds;
  const std::size_t branches = tree.size() / 8;
  ASSERT_GT(branches, 1500U);
  EXPECT_LT(rounds, branches / 4);
  for (rounds = 0; tree.prune({}, is_late);) ++rounds;
  EXPECT_LT(rounds, branches / 32);
}

TEST_P(Scheduler, DescendingFromOrbitWithJobsInAnyOrderNeverShowsAHole) {
  for (const auto& [radius, place] :
       {std::pair{900.0, LatLon{90, 0}}, {scenes::earth_radius, LatLon{scenes::pentagon_latitude, 0}}}) {
    Viewer viewer(scenes::earthlike(GetParam(), radius));
    const LocalFrame frame = LocalFrame::at(place);
    const Vec3 ground = scenes::ground_at(viewer.terrain.parts(), place, 20);
    viewer.meshes.settle({frame.up * radius * 30.0, 12});
    int fades = 0;
    double height = 10 * radius;
    for (int frames = 0; height > 1 || !viewer.meshes.is_settled(); ++frames, height *= 0.9) {
      ASSERT_LT(frames, 5000);
      const Vec3 eye = ground + (frame.up + frame.east * 0.3) * (height > 1 ? height : 0);
      viewer.meshes.update({eye, 12}, 0.1, HUGE_VAL);
      for (int job = 0; job < 40; ++job) viewer.jobs.run_out_of_turn(std::size_t(random(0, 1e6)));
      fades += int(viewer.meshes.fade() < 1);
      for (const Fade without : {Fade::in, Fade::out}) {
        const SurfaceSums sums = viewer.device.drawn(viewer.meshes, without);
        ASSERT_NEAR(sums.volume / (4 * std::numbers::pi / 3 * std::pow(radius, 3)), 1, 0.15);
        ASSERT_TRUE(sums.open_edges == 0 || viewer.has_overlapping_seams(without)) << frames;
        if (!viewer.has_overlapping_seams(without)) continue;
        ASSERT_TRUE(viewer.sees_front_face({eye + frame.up * 60.0, glm::normalize(random_direction() * 0.6 - frame.up)},
                                           without));
      }
    }
    EXPECT_GT(fades, 10);
    EXPECT_TRUE(std::ranges::any_of(viewer.meshes.draw_list(),
                                    [&](const DrawItem& item) { return viewer.device.level(item.mesh) == 0; }));
  }
}

TEST_P(Scheduler, NoRaySlipsThroughTheBorderOfTheFinestLevel) {
  Planet planet = scenes::earthlike(GetParam(), 3400);
  planet.land = 0.5;
  Viewer viewer(planet, 1);
  for (const LatLon place : {LatLon{-90, 0}, {-scenes::pentagon_latitude, 36}, {60, 72}}) {
    const Vec3 ground = scenes::ground_at(viewer.terrain.parts(), place);
    viewer.meshes.settle({ground, 8});
    int tried = 0;
    for (const DrawItem& item : viewer.meshes.draw_list()) {
      if (viewer.device.level(item.mesh) != 0) continue;
      const ProtoMesh& mesh = viewer.device.mesh(item.mesh);
      mesh.for_each_triangle(item.parts & ~ProtoMesh::body, [&](const Vertex& a, const Vertex&, const Vertex&) {
        if (random(0, 1) > (GetParam() == TerrainType::hex ? 0.012 : 0.08)) return;
        const Vec3 target = mesh.position(a) + random_direction() * 0.7;
        const Vec3 origin = target + (up_at(target) + random_direction() * 0.5) * 150.0;
        EXPECT_TRUE(viewer.sees_front_face({origin, glm::normalize(target - origin)}));
        ++tried;
      });
    }
    EXPECT_GT(tried, 30);
  }
}

TEST_P(Scheduler, AfterEditsAtCornersAndSeamsTheMeshesEqualAFullRebuild) {
  for (const double radius : {36.0, 850.0}) {
    Viewer viewer(scenes::earthlike(GetParam(), radius), 2);
    const PlanetParts& parts = viewer.terrain.parts();
    const DetailView view = radius < 100 ? all_finest : DetailView{scenes::ground_at(parts, {90, 0}), 8};
    viewer.meshes.settle(view);
    for (const LatLon place : scenes::awkward_places()) {
      for (int i = 0; i < 6; ++i) {
        Brush brush = random_brush(radius < 100 ? scenes::ground_at(parts, place) : view.eye, radius < 100 ? 3 : 70);
        if (i % 2 == 0)
          brush = {i % 4 == 0 ? Tool::dig : Tool::build, Shape::sphere, brush.centre,
                   parts.lattice().has_cell_faces() ? 0.0 : 0.6};
        stamp(viewer.terrain, brush);
        viewer.meshes.update(view, 0.01);
      }
    }
    viewer.meshes.settle(view);
    for (const DrawItem& item : viewer.meshes.draw_list()) {
      ChunkKey key = parts.lattice().cell_at(item.bounds.centre).chunk();
      while (key.level < viewer.device.level(item.mesh)) key = key.parent();
      const auto drawn_of = [&item](const ProtoMesh& mesh) {
        std::vector<Vertex> corners;
        mesh.for_each_triangle(item.parts, [&corners](auto... vertices) { (corners.push_back(vertices), ...); });
        return std::pair(mesh.origin, corners);
      };
      ASSERT_TRUE(drawn_of(viewer.device.mesh(item.mesh)) == drawn_of(ChunkJob(viewer.terrain, key).run().mesh))
          << radius << " level " << int{key.level};
    }
    EXPECT_TRUE(viewer.device.drawn(viewer.meshes).open_edges == 0 ||
                (radius > 100 && parts.lattice().has_cell_faces()));
  }
}

TEST_P(Scheduler, DrawsTheCellsThatCollisionReads) {
  Terrain terrain(make_parts(scenes::earthlike(GetParam(), 3400)));
  const PlanetParts& parts = terrain.parts();
  Block drawn;
  Block stored;
  for (const LatLon place : scenes::awkward_places()) {
    const Vec3 middle = scenes::ground_at(parts, place);
    for (int i = 0; i < 5; ++i) stamp(terrain, random_brush(middle, 9));
    for (const ChunkKey& key : parts.lattice().chunks_within({middle, 2})) {
      ChunkJob(terrain, key).gather(parts.lattice().mesh_region(key), drawn);
      parts.lattice().lay_out(parts.lattice().mesh_region(key), stored);
      terrain.gather(stored);
      ASSERT_TRUE(parts.mesher().mesh(key, drawn, nullptr).indices ==
                  parts.mesher().mesh(key, stored, nullptr).indices);
    }
  }
}

TEST_P(Scheduler, AnEditAppearsInOneFrameHoweverLateOneOfItsJobs) {
  Viewer viewer(tiny(GetParam()));
  viewer.meshes.settle(all_finest);
  for (const LatLon place : scenes::awkward_places()) {
    const double before = viewer.device.drawn(viewer.meshes).volume;
    stamp(viewer.terrain, {Tool::dig, Shape::sphere, scenes::ground_at(viewer.terrain.parts(), place), 8});
    viewer.meshes.update(all_finest, 0.01, HUGE_VAL);
    ASSERT_GT(viewer.jobs.waiting(), 1U);
    while (viewer.jobs.waiting() > 0) {
      const SurfaceSums sums = viewer.device.drawn(viewer.meshes);
      ASSERT_EQ(sums.open_edges, 0U);
      ASSERT_EQ(sums.volume, before);
      viewer.jobs.run_out_of_turn(std::size_t(random(0, 100)));
      viewer.meshes.update(all_finest, 0.01, HUGE_VAL);
    }
    ASSERT_LT(viewer.device.drawn(viewer.meshes).volume, before - 10);
    viewer.meshes.settle(all_finest);
  }
}

TEST_P(Scheduler, ContinuousDiggingWhileMovingStaysClosedAndStarvesNothing) {
  Viewer viewer(scenes::earthlike(GetParam(), 425));
  const PlanetParts& parts = viewer.terrain.parts();
  // On hex the eye stays too high for prisms, so that every frame can be checked edge by edge.
  const auto view_at = [&](int frame) {
    return DetailView{scenes::ground_at(parts, {0, frame * 0.1}, parts.lattice().has_cell_faces() ? 110 : 5), 10};
  };
  viewer.meshes.settle(view_at(0));
  int changes = 0;
  for (int frame = 0; frame < 250; ++frame) {
    const std::uint64_t revision = viewer.meshes.revision();
    stamp(viewer.terrain,
          {Tool::dig, Shape::sphere, scenes::ground_at(parts, {random(-4, 4), frame * 0.1 + random(-4, 9)}), 3});
    viewer.meshes.update(view_at(frame), 0.05, HUGE_VAL);
    for (int job = 0; job < 25; ++job) viewer.jobs.run_out_of_turn(frame % 2 == 0 ? 0 : std::size_t(random(0, 1000)));
    changes += int(viewer.meshes.revision() != revision);
    for (const Fade without : {Fade::in, Fade::out})
      ASSERT_EQ(viewer.device.drawn(viewer.meshes, without).open_edges, 0U) << frame;
  }
  EXPECT_GT(changes, 20);
}

TEST_P(Scheduler, WhatAnEditLeftUnmeshedIsMadeUpBeforeItIsDrawn) {
  Viewer viewer(scenes::earthlike(GetParam(), 425));
  const PlanetParts& parts = viewer.terrain.parts();
  // On hex the eye stays too high for prisms, so that every frame can be checked edge by edge.
  const auto view_at = [&](double longitude) {
    return DetailView{scenes::ground_at(parts, {0, longitude}, parts.lattice().has_cell_faces() ? 130 : 5), 20};
  };
  viewer.meshes.settle(view_at(0));
  const std::size_t bytes = viewer.device.bytes();
  for (int i = 0; i < 60; ++i)
    stamp(viewer.terrain, {Tool::paint, Shape::sphere, scenes::ground_at(parts, {random(-9, 9), random(-9, 9)}), 6});
  viewer.meshes.settle(view_at(0));
  EXPECT_LT(viewer.device.bytes(), bytes);
  for (int frame = 0; frame < 100 || !viewer.meshes.is_settled(); ++frame) {
    ASSERT_LT(frame, 2000);
    viewer.meshes.update(view_at(std::min(frame, 100) * 0.6), MeshScheduler::fade_seconds, HUGE_VAL);
    for (int job = 0; job < 25; ++job) viewer.jobs.run_out_of_turn(std::size_t(random(0, 1000)));
    ASSERT_EQ(viewer.device.drawn(viewer.meshes).open_edges, 0U) << frame;
  }
}

TEST_P(Scheduler, AStrokeDoesNotWaitForABusyWorker) {
  Viewer viewer(tiny(GetParam()), 1);
  viewer.meshes.settle(all_finest);
  // The worker is kept busy, so this thread must do the batch. It has a limit in time, so that may take a few frames.
  std::latch started(1);
  const auto release = std::make_shared<std::latch>(1);
  viewer.jobs.submit(0, [&started, release] {
    started.count_down();
    release->wait();
  });
  started.wait();
  const double before = viewer.device.drawn(viewer.meshes).volume;
  stamp(viewer.terrain, {Tool::dig, Shape::sphere, scenes::ground_at(viewer.terrain.parts(), {0, 0}), 3});
  for (int frame = 0; frame < 1000 && viewer.meshes.statistics().edit_batches == 0; ++frame)
    viewer.meshes.update(all_finest, 0.01, HUGE_VAL);
  release->count_down();
  EXPECT_LT(viewer.device.drawn(viewer.meshes).volume, before - 10);
  EXPECT_GT(viewer.meshes.statistics().sample_bytes, 0U);
}

TEST_P(Scheduler, ACraterShowsAtEveryLevelThatCanHoldIt) {
  Viewer viewer(scenes::earthlike(GetParam(), 3400), 1);
  const PlanetParts& parts = viewer.terrain.parts();
  const LatLon place = GetParam() == TerrainType::hex ? LatLon{90, 0} : LatLon{10, 0};
  const Vec3 centre = scenes::ground_at(parts, place);
  const LocalFrame frame = LocalFrame::at(place);
  stamp(viewer.terrain, {Tool::dig, Shape::sphere, centre, 100});
  viewer.terrain.unload_if([](const ChunkKey&) { return true; });
  std::set<int> levels_seen;
  for (double height = 10; height < 3000; height *= 1.4) {
    viewer.meshes.settle({centre + frame.up * (height - 100), 12});
    int level = 0;
    for (const DrawItem& item : viewer.meshes.draw_list()) {
      if (item.bounds.distance_to(centre - frame.up * 100.0) < 0)
        level = std::max(level, viewer.device.level(item.mesh));
    }
    if (level > 6 || !levels_seen.insert(level).second) continue;
    for (int i = 0; i < 25; ++i) {
      const double aside = 2.0 * i;
      const auto floor = viewer.look({centre + frame.bearing(137.5 * i) * aside + frame.up * 90.0, -frame.up});
      ASSERT_NEAR(floor.value_or(RayHit()).distance - 90, std::sqrt(100 * 100 - aside * aside),
                  1.5 + parts.lattice().spacing(level))
          << level;
    }
  }
  EXPECT_GE(levels_seen.size(), 6U);
}

TEST_P(Scheduler, WhatIsBuiltInTheOpenSkyIsDrawn) {
  Viewer viewer({.terrain = GetParam(), .preset = Preset::empty, .radius = scenes::earth_radius});
  const Vec3 up = direction_of({33, 44});
  const DetailView view = {up * (scenes::earth_radius + 10), 32};
  viewer.meshes.settle(view);
  EXPECT_EQ(viewer.meshes.statistics().delivered, viewer.terrain.lattice().roots().size());
  stamp(viewer.terrain, {Tool::build, Shape::sphere, up * scenes::earth_radius, 2});
  viewer.meshes.settle(view);
  EXPECT_NEAR(viewer.look({view.eye, -up}).value_or(RayHit()).distance, 8, 0.6);
}

TEST_P(Scheduler, HysteresisHoldsStillAndMemoryIsFlatOverRoundTrips) {
  Viewer viewer(scenes::earthlike(GetParam(), 3400), 1);
  const Vec3 ground = scenes::ground_at(viewer.terrain.parts(), {10, 0}, 2);
  std::vector<std::size_t> bytes;
  for (int trip = 0; trip < 3; ++trip) {
    viewer.meshes.settle({ground * 40.0, 16});
    EXPECT_LT(viewer.meshes.statistics().nodes, 100U);
    viewer.meshes.settle({ground, 16});
    bytes.push_back(viewer.device.bytes());
  }
  EXPECT_EQ(bytes.front(), bytes.back());
  viewer.meshes.settle({ground + Vec3(1, 0, 0), 16});
  const std::uint64_t delivered = viewer.meshes.statistics().delivered;
  for (int i = 0; i < 4; ++i) viewer.meshes.settle({ground + Vec3(i % 2, 0, 0), 16});
  EXPECT_EQ(viewer.meshes.statistics().delivered, delivered);
}

}  // namespace
}  // namespace terrella
