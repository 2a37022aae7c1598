#include <sys/file.h>
#include <sys/syscall.h>

#include "base/os/files.hpp"
#include "store/sqlite/world_file.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"
#include "world/faulty_disk.hpp"
#include "world/world_state.hpp"

namespace {
int flock_failure = 0;
}

// Takes the C library's place in this program.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int flock(int descriptor, int operation) noexcept {
  if (flock_failure == 0) return int(syscall(SYS_flock, descriptor, operation));
  errno = flock_failure;
  return -1;
}

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Faults);

std::uint64_t checked_hash(const std::filesystem::path& path) {
  WorldState world(path, Access::write);
  EXPECT_TRUE(world.check().faults.empty());
  return world.content_hash();
}

TEST_P(Faults, FailingEachWriteAndSyncInTurnLeavesTheOldWorldOrTheNew) {
  const ScratchFolder origin;
  create_world_file(origin / "w", scenes::ball(GetParam(), 53));
  const Brush brush = {Tool::dig, Shape::sphere, {0, 53, 0}, 4};
  WorldState(origin / "w", Access::write).ground().apply({Tool::build, Shape::box, {0, 53, 0}, 2});
  const std::string old_bytes = read_file(origin / "w", 1 << 24);
  const std::uint64_t old_hash = checked_hash(origin / "w");
  WorldState(origin / "w", Access::write).ground().apply(brush);
  const std::uint64_t new_hash = checked_hash(origin / "w");

  int refused = 0;
  int acknowledged = 0;
  for (int operation = 0, failed = 1; failed != 0; ++operation) {
    const ScratchFolder folder;
    const ScratchFolder after_power_cut;
    folder.write("w", old_bytes);
    after_power_cut.write("w", old_bytes);
    bool saved = true;
    {
      FaultyDisk disk;
      {
        WorldState world(folder / "w", Access::write);
        disk.fail_after(operation, operation % 2 == 0 ? SQLITE_FULL : SQLITE_IOERR_WRITE);
        world.ground().apply(brush);
        try {
          world.autosave().save();
        } catch (const Error&) {
          saved = false;
        }
      }
      failed = int(disk.has_failed());
      for (const auto& [name, bytes] : disk.synced()) after_power_cut.write(name, bytes);
    }
    // Whether the unsynced writes all reached the disk, or none did.
    for (const ScratchFolder* outcome : {&folder, &after_power_cut}) {
      const std::uint64_t hash = checked_hash(*outcome / "w");
      ASSERT_TRUE(hash == new_hash || (hash == old_hash && !saved)) << operation;
    }
    ++(saved ? acknowledged : refused);
  }
  EXPECT_GT(refused, 5);
  EXPECT_GT(acknowledged, 2);
}

TEST_P(Faults, OnAFullDiskEditsWaitInMemoryUntilThereIsRoom) {
  const ScratchFolder folder;
  create_world_file(folder / "w", scenes::ball(GetParam(), 53));
  WorldState expected(scenes::ball(GetParam(), 53));
  FaultyDisk disk;
  WorldState world(folder / "w", Access::write);
  disk.fail_after(0, SQLITE_FULL);
  for (int i = 0; i < 3; ++i) {
    const Brush brush = {Tool::dig, Shape::sphere, direction_of({0, 3.0 * i}) * 53.0, 3};
    world.ground().apply(brush);
    expected.ground().apply(brush);
    EXPECT_TRUE(fails_with("the disk is full", [&] { world.autosave().save(); }));
    world.autosave().update(0);
    world.autosave().update(0);
    world.terrain().unload_if([](const ChunkKey&) { return true; });
  }
  EXPECT_EQ(WorldState(folder / "w", Access::read).ground().edit_count(), 0);
  disk.repair();
  // Nobody asks again: the saver retries by itself.
  while (world.ground().edit_count_at(world.autosave().status().saved_batch) < 3) std::this_thread::yield();
  EXPECT_EQ(world.autosave().status().problem, "");
  WorldState reopened(folder / "w", Access::read);
  EXPECT_TRUE(reopened.check().faults.empty());
  EXPECT_EQ(reopened.content_hash(), expected.content_hash());
}

TEST(FullDisk, IsCalledThatWhereverItIsMet) {
  const ScratchFolder folder;
  create_world_file(folder / "w", Planet());
  FaultyDisk disk;
  disk.keep_index_from_growing();
  EXPECT_TRUE(fails_with("w: the disk is full", [&] { WorldState(folder / "w", Access::write); }));
}

TEST(Locks, ThatTheSystemRefusesAreNotTakenForAnotherWriter) {
  const ScratchFolder folder;
  create_world_file(folder / "w", Planet());
  flock_failure = ENOLCK;
  EXPECT_TRUE(fails_with("w: cannot lock it for writing: No locks", [&] { WorldState(folder / "w", Access::write); }));
  flock_failure = 0;
}

TEST(NewWorld, AppearsWholeOrNotAtAll) {
  for (int operation = 0, failed = 1; failed != 0; ++operation) {
    const ScratchFolder folder;
    {
      FaultyDisk disk;
      disk.fail_after(operation, SQLITE_FULL);
      try {
        create_world_file(folder / "w", Planet());
      } catch (const Error&) {
        ASSERT_TRUE(std::filesystem::is_empty(folder.path()));
        continue;
      }
      failed = int(disk.has_failed());
    }
    EXPECT_EQ(WorldState(folder / "w", Access::read).ground().edit_count(), 0);
  }
}

}  // namespace
}  // namespace terrella
