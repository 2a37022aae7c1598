#pragma once

#include "store/sqlite/world_file.hpp"
#include "store/world_store.hpp"

namespace terrella {

/// Opens a world file. There may be many readers at a time, and one writer beside them.
std::unique_ptr<WorldStore> open_sqlite_store(const std::filesystem::path& path, Access access,
                                              const GeneratorCatalogue& catalogue = {});

}  // namespace terrella
