#pragma once

#include <terrella/world/access.hpp>

#include "generate/planet_record.hpp"
#include "store/world_store.hpp"

namespace terrella {

/// Opens a world in PostgreSQL. There may be many readers at a time, and beside them one writer or a fleet.
std::unique_ptr<WorldStore> open_postgres_store(const std::string& url, Access access,
                                                const GeneratorCatalogue& catalogue);

}  // namespace terrella
