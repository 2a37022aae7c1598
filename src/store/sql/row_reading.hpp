#pragma once

#include "store/rows.hpp"
#include "store/sql/database.hpp"

namespace terrella {

// Each of these reads a row of SELECT * from its table. Those that may give nothing do so for a damaged row.

ChunkKey chunk_key_in(const Query& row);
std::optional<ChunkRow> chunk_in(const Query& row);
std::optional<EditTotals> totals_in(const Query& row);
std::optional<Stroke> stroke_in(const Query& row);
std::optional<JournalEntry> journal_entry_in(const Query& row);
ChunkKey piece_key_in(const Query& row);
bool holds_sound_piece(const Query& row);
bool holds_sound_record(const Query& row);
/// Nothing if their place makes no sense. They then start afresh, which loses nothing that they built.
std::optional<PlayerRecord> player_in(const Query& row);

}  // namespace terrella
