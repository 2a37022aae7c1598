#pragma once

#include "store/sql/database.hpp"

namespace terrella {

/// Copies every row of a world, as it is, into the tables of a new one, which must have them all. Both must be in a
/// transaction.
void copy_tables(Database& from, Database& to);

}  // namespace terrella
