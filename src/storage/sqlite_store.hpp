#pragma once

#include "storage/world_file.hpp"
#include "storage/world_store.hpp"

namespace terrella {

/// Opens a world file. There may be many readers at a time, and one writer beside them.
std::unique_ptr<WorldStore> open_sqlite_store(const std::filesystem::path& path, Access access,
                                              const std::shared_ptr<const CustomLandscape>& landscape = {});

}  // namespace terrella
