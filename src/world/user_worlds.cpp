#include "world/user_worlds.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/os/user.hpp"
#include "base/os/writer_lock.hpp"
#include "base/text.hpp"
#include "store/sqlite/world_file.hpp"

namespace terrella {
namespace {

namespace fs = std::filesystem;

fs::path for_game(const fs::path& folder, std::string_view game) {
  return game == "terrella" ? folder : folder / "games" / game;
}

fs::path free_name(const fs::path& folder, const std::string& stem, std::string_view extension) {
  make_folder(folder);
  for (int number = 1;; ++number) {
    fs::path path =
        folder / (number == 1 ? fmt::format("{}{}", stem, extension) : fmt::format("{} {}{}", stem, number, extension));
    if (std::error_code failure; !fs::exists(fs::symlink_status(path, failure))) return path;
  }
}

fs::path beside_world(const fs::path& world, const char* suffix) { return fs::path(world).concat(suffix); }

// Empty if nothing is left of it.
std::string stem_for(std::string_view name) {
  std::string stem = printable(trimmed(clipped(name, 200)));
  std::ranges::replace(stem, '/', '-');
  return stem.erase(0, stem.find_first_not_of(". "));
}

fs::file_time_type last_written(const fs::path& world) {
  std::error_code failure;
  const fs::file_time_type written = fs::last_write_time(world, failure);
  // After a crash, the latest changes are still in the log. Reading a world makes an empty one.
  const fs::path log = beside_world(world, "-wal");
  return fs::file_size(log, failure) > 0 ? std::max(written, fs::last_write_time(log, failure)) : written;
}

std::vector<fs::path> worlds_in(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> found;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    if (entry.path().extension() == ".world") found.emplace_back(last_written(entry.path()), entry.path());
  }
  std::ranges::sort(found, std::greater());
  std::vector<fs::path> worlds(found.size());
  std::ranges::transform(found, worlds.begin(), [](const auto& entry) { return entry.second; });
  return worlds;
}

void remove_side_files(const fs::path& world) {
  std::error_code ignored;
  for (const char* suffix : {"-wal", "-shm"}) fs::remove(beside_world(world, suffix), ignored);
}

// Any log is copied first, so that the world is whole under one name or the other at every moment.
fs::path move_world(const fs::path& world, const fs::path& folder, const std::string& stem) {
  const WriterLock lock(world);
  fs::path moved = free_name(folder, stem, ".world");
  remove_side_files(moved);
  std::error_code failure;
  if (const fs::path log = beside_world(world, "-wal"); fs::exists(log, failure)) {
    if (fs::copy_file(log, beside_world(moved, "-wal"), failure))
      failure = {sync_to_disk(beside_world(moved, "-wal")), std::generic_category()};
  }
  if (!failure) fs::rename(world, moved, failure);
  remove_side_files(failure ? moved : world);
  if (failure) throw Error(fmt::format("{}: cannot be moved: {}", world.string(), failure.message()));
  return moved;
}

}  // namespace

fs::path settings_path(std::string_view game) { return for_game(config_folder(), game) / "settings.toml"; }
fs::path worlds_folder(std::string_view game) { return for_game(data_folder(), game) / "worlds"; }

std::vector<fs::path> list_worlds(std::string_view game) { return worlds_in(worlds_folder(game)); }
std::vector<fs::path> list_deleted_worlds(std::string_view game) { return worlds_in(worlds_folder(game) / "deleted"); }

std::chrono::system_clock::time_point last_played(const fs::path& world) {
  return std::chrono::file_clock::to_sys(last_written(world));
}

std::uint64_t seed_from_text(std::string_view text) {
  const std::string plain = absl::AsciiStrToLower(std::string(trimmed(plain_line(text))));
  std::uint64_t seed = 0;
  return absl::SimpleAtoi(plain, &seed)
             ? seed
             : hash_bytes(0, std::vector<std::uint8_t>(plain.begin(), plain.end())) % 1'000'000'000;
}

fs::path create_user_world(std::string_view game, std::string_view name, const Planet& planet) {
  std::string stem = stem_for(name);
  if (stem.empty()) stem = fmt::format("{} {} {}", name_of(planet.preset), name_of(planet.terrain), planet.seed);
  fs::path path = free_name(worlds_folder(game), stem, ".world");
  create_world_file(path, planet);
  return path;
}

fs::path rename_world(const fs::path& world, std::string_view name) {
  const std::string stem = stem_for(name);
  if (stem.empty()) throw UsageError("a world needs a name");
  return stem == world.stem() ? world : move_world(world, world.parent_path(), stem);
}

fs::path copy_world(const fs::path& world) {
  fs::path copy = free_name(world.parent_path(), stem_for(world.stem().string()) + " copy", ".world");
  backup_world_file(world, copy);
  // "Continue" should still open the original.
  std::error_code ignored;
  fs::last_write_time(copy, last_written(world) - std::chrono::seconds(2), ignored);
  return copy;
}

fs::path delete_world(std::string_view game, const fs::path& world) {
  return move_world(world, worlds_folder(game) / "deleted", world.stem().string());
}

fs::path restore_world(std::string_view game, const fs::path& world) {
  return move_world(world, worlds_folder(game), world.stem().string());
}

void erase_world(const fs::path& world) {
  const WriterLock lock(world);
  if (std::error_code failure; !fs::remove(world, failure))
    throw Error(fmt::format("{}: cannot be erased: {}", world.string(), failure.message()));
  remove_side_files(world);
}

fs::path new_screenshot_path() {
  return free_name(data_folder() / "screenshots", local_time("%Y-%m-%d_%H.%M.%S"), ".png");
}

}  // namespace terrella
