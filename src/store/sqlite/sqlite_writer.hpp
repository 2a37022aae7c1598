#pragma once

#include "store/save_batch.hpp"
#include "store/sqlite/database.hpp"

namespace terrella {

/// Writes a batch to a world file in one transaction. Throws an Error, having changed nothing, if it cannot.
void write_batch(Database& world, const SaveBatch& batch);

}  // namespace terrella
