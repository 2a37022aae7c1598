#pragma once

#include "store/sqlite/world_file.hpp"
#include "store/world_address.hpp"
#include "support/postgres.hpp"
#include "support/scenes.hpp"
#include "world/world_state.hpp"

namespace terrella {

/// A new world in a file or, if it is given one, in a database.
struct Saved {
  explicit Saved(TerrainType terrain, double radius = 425, const Postgres* in = nullptr) : database(in) {
    if (database != nullptr) {
      database->run("DROP SCHEMA IF EXISTS w CASCADE");
      path = database->url();
    }
    create_world(path, scenes::earthlike(terrain, radius));
  }

  std::unique_ptr<WorldState> open(Access access = Access::write) const {
    return std::make_unique<WorldState>(path, access);
  }
  void tamper(const std::string& sql) const {
    database != nullptr ? database->run(sql) : SqliteDatabase(path, "", SqliteDatabase::Mode::open).run_script(sql);
  }
  std::vector<std::string> faults() const { return open(Access::read)->check().faults; }

  const Postgres* database;
  ScratchFolder folder;
  std::filesystem::path path = folder / "file:a b?c#d%20.world";
};

inline Brush dig_at(WorldState& world, LatLon place, double size = 4) {
  return {Tool::dig, Shape::sphere, scenes::ground_at(world.parts(), place), size};
}

}  // namespace terrella
