#include "store/sql/row_reading.hpp"

#include "store/sql/checksums.hpp"

namespace terrella {

ChunkKey chunk_key_in(const Query& row) {
  return ChunkKey::of(int(row.integer(1)), int(row.integer(0)), Int3(row.integer(2), row.integer(3), row.integer(4)));
}

std::optional<ChunkRow> chunk_in(const Query& row) {
  const std::span data = row.blob(6);
  if (row.integer(7) != checksum(chunk_key_in(row), row.integer(5), data)) return std::nullopt;
  return ChunkRow{chunk_key_in(row), std::uint8_t(row.integer(5)), {data.begin(), data.end()}};
}

std::optional<EditTotals> totals_in(const Query& row) {
  const EditTotals totals = {std::uint64_t(row.integer(1)), row.integer(2), row.integer(3), row.integer(4),
                             row.integer(5)};
  return row.integer(6) == checksum(totals) ? std::optional(totals) : std::nullopt;
}

std::optional<Stroke> stroke_in(const Query& row) {
  if (row.integer(2) != checksum({row.integer(0), row.integer(1)}, row.blob(3))) return std::nullopt;
  std::optional<Stroke> stroke = decode_stroke(row.blob(3));
  if (!stroke) return std::nullopt;
  stroke->number = row.integer(0);
  stroke->cells_before = row.integer(1);
  return stroke;
}

ChunkKey piece_key_in(const Query& row) {
  const auto place = int(row.integer(5));
  const Int3 within = Int3(place, place >> area_level, place >> 2 * area_level) & ((1 << area_level) - 1);
  return ChunkKey::of(int(row.integer(1)), 0,
                      Int3(row.integer(2), row.integer(3), row.integer(4)) << area_level | within);
}

bool holds_sound_piece(const Query& row) {
  return std::uint64_t(row.integer(6)) == hash_piece(std::string(row.text(0)), piece_key_in(row), row.blob(7));
}

bool holds_sound_record(const Query& row) { return row.integer(1) == record_checksum(row.text(0), row.blob(2)); }

std::optional<JournalEntry> journal_entry_in(const Query& row) {
  std::optional<Edit> edit =
      row.integer(3) == checksum({row.integer(2)}, row.blob(4)) ? decode_edit(row.blob(4)) : std::nullopt;
  if (!edit) return std::nullopt;
  return JournalEntry{row.integer(0), std::string(row.text(1)), row.integer(2), std::move(*edit)};
}

std::optional<PlayerRecord> player_in(const Query& row) {
  const auto vector = [&row](int first) { return Vec3(row.real(first), row.real(first + 1), row.real(first + 2)); };
  const PlayerRecord player = {std::string(row.text(0)), vector(1),           vector(4), row.real(7), row.real(8),
                               row.integer(9) != 0,      row.integer(10) != 0};
  const bool sensible = glm::length(player.position) < 2e8 && glm::length(player.forward) < 2 &&
                        std::abs(player.pitch) < 2 && std::abs(player.sun_longitude) < 1e9;
  return sensible ? std::optional(player) : std::nullopt;
}

}  // namespace terrella
