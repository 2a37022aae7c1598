#include "support/each_kind.hpp"
#include "voxel/terrain/chunk_streamer.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Streaming);

void load_around(ChunkStreamer& streamer, JobPool& jobs, const Sphere& viewer) {
  for (streamer.update({&viewer, 1}); streamer.pending() > 0; streamer.update({&viewer, 1})) jobs.run_one();
}

TEST_P(Streaming, MemoryStaysFlatOnALongWalkAndEditsSurviveIt) {
  Terrain terrain(make_parts(scenes::earthlike(GetParam(), 425)));
  const PlanetParts& parts = terrain.parts();
  JobPool jobs(1);
  ChunkStreamer streamer(terrain, jobs);
  std::map<ChunkKey, std::uint64_t> edited;
  for (int step = 0; step < 120; ++step) {
    const Sphere viewer = {scenes::ground_at(parts, {step * 1.4 - 84, 20}), 16};
    load_around(streamer, jobs, viewer);
    for (const ChunkKey& key : parts.lattice().chunks_within(viewer))
      ASSERT_TRUE(terrain.loaded().find(key) != nullptr || parts.lattice().bounds(key).distance_to(viewer.centre) > 16);
    if (step % 12 != 0) continue;
    for (const ChunkWrites& chunk : stamp(terrain, {Tool::dig, Shape::sphere, viewer.centre, 4}).chunks) {
      edited[chunk.key] = terrain.chunk(chunk.key).hash();
    }
  }
  EXPECT_LT(terrain.loaded().capacity(), 160U);
  EXPECT_GE(edited.size(), 10U);
  for (const auto& [key, hash] : edited) {
    ASSERT_EQ(terrain.loaded().find(key), nullptr);
    ASSERT_EQ(terrain.chunk(key).hash(), hash);
  }
}

TEST_P(Streaming, AChunkThatArrivesLateLosesNoEdit) {
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  JobPool jobs(0);
  ChunkStreamer streamer(terrain, jobs);
  const Sphere viewer = {direction_of({1, 2}) * scenes::small_radius, 8};
  const Cell below = terrain.lattice().cell_at(viewer.centre * 0.995);
  streamer.update({&viewer, 1});
  EXPECT_EQ(terrain.loaded().find(below.chunk()), nullptr);
  while (jobs.run_one()) {
  }
  stamp(terrain, {Tool::dig, Shape::sphere, viewer.centre, 3});
  terrain.unload_if([](const ChunkKey&) { return true; });
  streamer.update({&viewer, 1});
  ASSERT_NE(terrain.loaded().find(below.chunk()), nullptr);
  EXPECT_EQ(terrain.voxel(below).material, Material::air);
}

}  // namespace
}  // namespace terrella
