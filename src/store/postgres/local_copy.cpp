#include "store/postgres/local_copy.hpp"

#include "store/sql/row_reading.hpp"

namespace terrella {
namespace {

// The queries here and the schema's indexes have these numbers in them.
static_assert(region_level == 5 && area_level == 3);

// For which a region that nobody looks at is kept.
constexpr double idle_seconds = 120;

constexpr int bits_per_axis = 19;
constexpr int middle_of_axis = 1 << (bits_per_axis - 1);

}  // namespace

std::int64_t number_of(const ChunkKey& region) {
  std::int64_t number = region.patch;
  for (const int along : {region.x, region.y, region.z}) number = number << bits_per_axis | (along + middle_of_axis);
  return number;
}

ChunkKey region_numbered(std::int64_t number) {
  const auto part = [number](int place) { return int(number >> place * bits_per_axis & (2 * middle_of_axis - 1)); };
  return ChunkKey::of(part(3), region_level, Int3(part(2), part(1), part(0)) - middle_of_axis);
}

std::optional<std::string> owner_of_record(std::string_view name) {
  constexpr std::size_t key_length = 32;
  for (const std::string_view prefix : player_record_prefixes) {
    if (name.starts_with(prefix) && name.size() == prefix.size() + key_length &&
        name.find('/', prefix.size()) == std::string_view::npos)
      return std::string(name.substr(prefix.size()));
  }
  return std::nullopt;
}

LocalCopy::LocalCopy(Database& database, const EditTotals& totals, const std::vector<LayerTotals>& layers,
                     std::map<std::string, std::string> notes)
    : first_totals_(totals), notes_(std::move(notes)) {
  for (const LayerTotals& layer : layers) layers_[layer.name] = layer;
  // On a planet that is smaller than a region, the roots are the tops.
  for (Query row = database.scan("SELECT * FROM chunks WHERE level >= least(5, (SELECT max(level) FROM chunks))");
       row.next();) {
    const ChunkKey key = chunk_key_in(row);
    if (key.level <= region_level) occupied_.insert(region_of(key));
    // One that is damaged must not be taken for none, and written over. No decoder accepts this byte.
    tops_[key] = chunk_in(row).value_or(ChunkRow{key, 0, {0xff}});
  }
  for (Query row = database.scan("SELECT DISTINCT patch, x >> 2, y >> 2, z >> 2 FROM pieces"); row.next();)
    occupied_.insert(
        ChunkKey::of(int(row.integer(0)), region_level, Int3(row.integer(1), row.integer(2), row.integer(3))));
  for (Query row = database.scan("SELECT * FROM records WHERE name <> ''"); row.next();) {
    if (owner_of_record(row.text(0))) continue;
    std::optional<Bytes>& record = records_[std::string(row.text(0))];
    if (holds_sound_record(row)) record.emplace(row.blob(2).begin(), row.blob(2).end());
  }
}

std::vector<LayerTotals> LocalCopy::layers() const {
  const std::scoped_lock lock(mutex_);
  std::vector<LayerTotals> list;
  list.reserve(layers_.size());
  for (const auto& [name, layer] : layers_) list.push_back(layer);
  return list;
}

std::map<std::string, std::string> LocalCopy::notes() const {
  const std::scoped_lock lock(mutex_);
  return notes_;
}

std::optional<ChunkRow> LocalCopy::chunk(const ChunkKey& key) const {
  const std::scoped_lock lock(mutex_);
  if (const auto top = tops_.find(key); top != tops_.end()) return top->second;
  const auto region = key.level < region_level ? regions_.find(region_of(key)) : regions_.end();
  if (region == regions_.end()) return std::nullopt;
  const auto found = region->second.chunks.find(key);
  return found != region->second.chunks.end() ? std::optional(found->second) : std::nullopt;
}

bool LocalCopy::has_top(const ChunkKey& key) const {
  const std::scoped_lock lock(mutex_);
  return tops_.contains(key);
}

std::vector<ChunkRow> LocalCopy::tops_at(int level) const {
  const std::scoped_lock lock(mutex_);
  std::vector<ChunkRow> rows;
  for (const auto& [key, row] : tops_) {
    if (key.level == level) rows.push_back(row);
  }
  std::ranges::sort(rows, {}, &ChunkRow::key);
  return rows;
}

bool LocalCopy::visit_pieces(const std::string& layer, const ChunkKey& area,
                             const WorldStore::PieceVisitor& visit) const {
  const std::scoped_lock lock(mutex_);
  const auto region = regions_.find(region_of(area));
  if (region == regions_.end()) return !occupied_.contains(region_of(area));
  if (region->second.has_damaged_piece) return false;
  if (const auto found = region->second.areas.find({layer, area}); found != region->second.areas.end()) {
    for (const auto& [key, piece] : found->second) visit(key, piece);
  }
  return true;
}

std::optional<Bytes> LocalCopy::record(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const std::optional<std::string> owner = owner_of_record(name);
  if (!owner) return records_.contains(name) ? records_.at(name) : Bytes();
  const auto player = players_.find(*owner);
  if (player == players_.end() || !player->second.records.contains(name)) return std::nullopt;
  return player->second.records.at(name);
}

std::vector<std::string> LocalCopy::records_from(const std::string& prefix) const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (auto next = records_.lower_bound(prefix); next != records_.end() && next->first.starts_with(prefix); ++next)
    names.push_back(next->first);
  return names;
}

std::optional<PlayerRows> LocalCopy::player(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  return players_.contains(key) ? std::optional(players_.at(key)) : std::nullopt;
}

bool LocalCopy::is_at_hand(const ChunkKey& key, bool wanted) {
  if (key.level >= region_level) return true;
  const std::scoped_lock lock(mutex_);
  const ChunkKey region = region_of(key);
  if (!occupied_.contains(region)) return true;
  const auto found = regions_.find(region);
  if (wanted && found != regions_.end()) found->second.idle = {};
  if (wanted && found == regions_.end()) wanted_.insert(region);
  return found != regions_.end();
}

void LocalCopy::RegionCopy::add(const RegionRows& rows) {
  for (const ChunkRow& row : rows.chunks) chunks[row.key] = row;
  for (const auto& [layer, key, data] : rows.pieces) {
    std::map<ChunkKey, Bytes>& area = areas[{layer, key.ancestor(area_level)}];
    area[key] = data;
    if (data.empty()) area.erase(key);
  }
}

void LocalCopy::apply(News news) {
  const std::scoped_lock lock(mutex_);
  const CommonRows& common = news.common;
  for (const auto& [region, rows] : news.regions) {
    // If it had no rows before, these are all of them.
    if (regions_.contains(region) || !occupied_.contains(region)) regions_[region].add(rows);
  }
  for (const std::int64_t number : common.regions) occupied_.insert(region_numbered(number));
  for (const ChunkRow& row : common.tops) tops_[row.key] = row;
  for (const auto& [name, record] : common.records) {
    records_[name] = record;
    if (record.empty()) records_.erase(name);
  }
  for (const auto& [name, text] : common.notes) {
    notes_[name] = text;
    if (text.empty()) notes_.erase(name);
  }
  for (const auto& [name, version, hash] : common.layers) {
    LayerTotals& layer = layers_[name];
    layer = {name, std::max(layer.version, version), layer.hash + hash};
  }
  if (news.is_own) news.regions.clear();
  news_.push_back(std::move(news));
}

void LocalCopy::apply(const std::map<std::string, PlayerRows>& players) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, rows] : players) {
    const auto kept = players_.find(key);
    if (kept == players_.end()) continue;
    if (rows.place) kept->second.place = rows.place;
    for (const auto& [name, record] : rows.records) kept->second.records[name] = record;
  }
}

void LocalCopy::keep_player(const std::string& key, std::optional<PlayerRows> rows) {
  const std::scoped_lock lock(mutex_);
  players_.erase(key);
  if (rows) players_[key] = std::move(*rows);
}

std::vector<ChunkKey> LocalCopy::regions() const {
  const std::scoped_lock lock(mutex_);
  std::vector<ChunkKey> keys;
  keys.reserve(regions_.size());
  for (const auto& [key, region] : regions_) keys.push_back(key);
  return keys;
}

std::vector<ChunkKey> LocalCopy::choose_regions(const std::set<ChunkKey>& needed) {
  // So that land which is only looked at does not hold up a player who is arriving.
  constexpr std::size_t most_in_a_round = 8;
  const std::scoped_lock lock(mutex_);
  std::vector<ChunkKey> chosen;
  for (const ChunkKey& region : needed) {
    if (regions_.contains(region)) {
      regions_[region].idle = {};
    } else if (occupied_.contains(region)) {
      chosen.push_back(region);
    }
  }
  absl::erase_if(regions_, [](const auto& entry) { return entry.second.idle.seconds() > idle_seconds; });
  while (!wanted_.empty() && chosen.size() < most_in_a_round) {
    const ChunkKey region = wanted_.extract(wanted_.begin()).value();
    if (!regions_.contains(region) && !needed.contains(region)) chosen.push_back(region);
  }
  return chosen;
}

void LocalCopy::fetch(Database& database, const std::set<ChunkKey>& needed) {
  std::vector<std::tuple<ChunkKey, Query, Query>> asked;
  for (const ChunkKey& key : choose_regions(needed)) {
    Query chunks = database.query(
        "SELECT * FROM chunks WHERE level < 5 AND patch = ? AND x >> (5 - level) = ? AND y >> (5 - level) = ? "
        "AND z >> (5 - level) = ?",
        key.patch, key.x, key.y, key.z);
    asked.emplace_back(
        key, std::move(chunks),
        database.query("SELECT * FROM pieces WHERE patch = ? AND x >> 2 = ? AND y >> 2 = ? AND z >> 2 = ?", key.patch,
                       key.x, key.y, key.z));
  }
  for (auto& [key, chunks, pieces] : asked) {
    RegionCopy copy;
    RegionRows rows;
    while (chunks.next()) {
      if (std::optional<ChunkRow> row = chunk_in(chunks)) rows.chunks.push_back(std::move(*row));
    }
    while (pieces.next()) {
      copy.has_damaged_piece = copy.has_damaged_piece || !holds_sound_piece(pieces);
      rows.pieces.push_back(
          {std::string(pieces.text(0)), piece_key_in(pieces), {pieces.blob(7).begin(), pieces.blob(7).end()}});
    }
    copy.add(rows);
    const std::scoped_lock lock(mutex_);
    regions_[key] = std::move(copy);
    news_.emplace_back().regions[key] = std::move(rows);
  }
}

std::vector<News> LocalCopy::take_news() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

}  // namespace terrella
