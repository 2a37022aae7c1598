#include "voxel/terrain/terrain_view.hpp"

#include <thread>

#include "support/each_kind.hpp"
#include "voxel/terrain/chunk_streamer.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Views);

class CountingArchive final : public EditArchive {
 public:
  std::vector<EditRecord> load_roots(int /*level*/) override { return {}; }
  EditRecord load(const ChunkKey& key) override {
    ++loads;
    const EditRecord& stored = records_.at(key);
    return {key, stored.overlay ? std::make_shared<Overlay>(*stored.overlay) : nullptr, stored.children};
  }

  // Leaves the terrain with nothing in memory that the archive has.
  void take_all_from(Terrain& terrain) {
    for (const EditRecord& record : terrain.edits().take_unsaved(++batches_)) records_[record.key] = record;
    for (int pass = 0; pass < 2; ++pass) terrain.edits().forget_saved(batches_);
    terrain.unload_if([](const ChunkKey&) { return true; });
    loads = 0;
  }

  std::atomic<int> loads = 0;

 private:
  std::map<ChunkKey, EditRecord> records_;
  std::uint64_t batches_ = 0;
};

struct StoredPit {
  explicit StoredPit(TerrainType type) : terrain(make_parts(scenes::ball(type, 3400)), &archive) { dig(6); }

  void dig(double radius) {
    terrain.apply(resolve(terrain, {Tool::dig, Shape::sphere, up * 3400.0, radius}));
    archive.take_all_from(terrain);
  }
  double depth(TerrainReader& reader) const {
    return cast_ray(reader, {up * 3400.0 + up, -up}, 12).value_or(RayHit()).distance - 1;
  }

  Vec3 up = direction_of({12, 34});
  CountingArchive archive;
  Terrain terrain;
};

TEST_P(Views, ChangeNothingAndNeverReadTheArchiveButSayWhatTheyMissed) {
  StoredPit pit(GetParam());
  const std::size_t records = pit.terrain.edits().records_in_memory();
  TerrainView view(pit.terrain);
  EXPECT_NEAR(pit.depth(view), 0, 1);
  EXPECT_FALSE(view.is_complete());
  EXPECT_EQ(pit.archive.loads, 0);
  EXPECT_EQ(pit.terrain.loaded().size(), 0U);
  EXPECT_EQ(pit.terrain.edits().records_in_memory(), records);

  double total = 0;
  step_on_view(pit.terrain, [&](TerrainView& whole) { total += pit.depth(whole); }, total);
  EXPECT_NEAR(total, 6, 1);
  EXPECT_EQ(total, pit.depth(pit.terrain));
}

TEST_P(Views, OfStreamedLandMissNothingOnAnyThreadAndOnlyJobsReadTheArchive) {
  StoredPit pit(GetParam());
  JobPool jobs(0);
  ChunkStreamer streamer(pit.terrain, jobs);
  const Sphere viewer = {pit.up * 3400.0, 24};
  const auto stream = [&] {
    const int before = pit.archive.loads;
    streamer.update({&viewer, 1});
    EXPECT_EQ(pit.archive.loads, before);
    while (jobs.run_one()) {
    }
  };
  stream();
  // What those jobs have read is out of date before it arrives.
  pit.dig(9);
  while (streamer.pending() > 0) stream();

  const int loads = pit.archive.loads;
  const auto look = [&pit] {
    TerrainView view(pit.terrain);
    EXPECT_NEAR(pit.depth(view), 9, 1);
    EXPECT_TRUE(view.is_complete());
  };
  {
    const std::jthread other(look);
    look();
  }
  EXPECT_EQ(pit.archive.loads, loads);
}

TEST_P(Views, AJobThatOutlivesItsTerrainLeavesTheArchiveAlone) {
  auto pit = std::make_unique<StoredPit>(GetParam());
  const auto lent = pit->terrain.edits().lend_archive();
  const ChunkKey key = pit->terrain.lattice().cell_at(pit->up * 3398.0).chunk();
  EXPECT_EQ(lent->load_path(key, key).size(), 1U);
  pit.reset();
  EXPECT_TRUE(lent->load_path(key, key).empty());
}

}  // namespace

}  // namespace terrella
