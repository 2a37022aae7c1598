#include "world/falling/flights.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "store/compression.hpp"

namespace terrella {
namespace {

constexpr std::string_view piece_prefix = "falling/piece/";

std::string piece_record(int number) { return fmt::format("{}{}", piece_prefix, number); }
std::string motion_record(int number) { return fmt::format("falling/motion/{}", number); }

// Materials go by name, since their numbers may change.
struct StoredPiece {
  Vec3 centre{};
  Bytes look{};
  std::map<std::string, std::vector<std::array<int, 4>>> cells{};

  void fields(auto& visit) { visit(centre, look, cells); }
};

// Its cells may be in any order.
ChunkKey home_of(const LoosePiece& piece) {
  return std::ranges::min(piece.cells, {}, [](const PlacedCell& placed) { return placed.cell.chunk(); }).cell.chunk();
}

}  // namespace

void Flights::load(const std::function<bool(const ChunkKey&)>& is_wanted) {
  constexpr std::size_t largest_piece = 1 << 20;
  for (const std::string& name : records_.names_from(std::string(piece_prefix))) {
    const auto damage = [&name] {
      return Error(fmt::format("the world's record '{}' is damaged; restore the world from a backup", name));
    };
    // In a fleet, another server's piece may have landed since the names were listed.
    const Bytes record = records_.get(name);
    if (record.empty()) continue;
    const std::optional<Bytes> bytes = decompress(record, largest_piece);
    std::optional<StoredPiece> stored = bytes ? from_bytes<StoredPiece>(*bytes) : std::nullopt;
    const double number = parse_number(name.substr(piece_prefix.size())).value_or(0);
    if (!stored || !(number > 0 && number < INT_MAX)) throw damage();
    LoosePiece piece = {{}, stored->centre, std::move(stored->look)};
    for (const auto& [material_name, cells] : stored->cells) {
      const Material material = terrain_.palette().find(material_name).value_or(Material::stone);
      for (const auto& [patch, x, y, z] : cells) piece.cells.push_back({{patch, {x, y, z}}, material});
    }
    if (piece.cells.empty() || std::ranges::any_of(piece.cells, [this](const PlacedCell& placed) {
          return !terrain_.lattice().contains(placed.cell.chunk());
        }))
      throw damage();
    const ChunkKey home = home_of(piece);
    if (!is_wanted(home)) continue;
    flights_[int(number)] = {std::move(piece), records_.get_as<PieceMotion>(motion_record(int(number)))};
    last_number_ = std::max(last_number_, int(number));
  }
}

const std::map<int, Flights::Flight>& Flights::all() {
  if (!is_loaded_) load([this](const ChunkKey& key) { return backing_.holds(key); });
  is_loaded_ = true;
  return flights_;
}

void Flights::follow_territory(const Regions& gained) {
  std::erase_if(flights_, [this](const auto& entry) { return !backing_.holds(home_of(entry.second.piece)); });
  if (is_loaded_ && !gained.empty()) load([&gained](const ChunkKey& key) { return gained.contains(region_of(key)); });
}

// The servers of a fleet each go round a range of their own.
int Flights::next_number() {
  constexpr int each = 1 << 16;
  if (!backing_.is_shared()) return ++last_number_;
  const int first = 1 + int(backing_.store->served()->number() % (1 << 14)) * each;
  while (!records_.get(piece_record(first + (last_number_ = (last_number_ + 1) % each))).empty()) {
  }
  return first + last_number_;
}

void Flights::add(LoosePiece piece, const PieceMotion& motion) {
  all();
  StoredPiece stored = {piece.centre, piece.look};
  for (const auto& [cell, material] : piece.cells)
    stored.cells[terrain_.palette()[material].name].push_back({cell.patch, cell.at.x, cell.at.y, cell.at.z});
  const int number = next_number();
  first_since_checkpoint_ = std::min(first_since_checkpoint_, number);
  records_.put(piece_record(number), compress(to_bytes(stored)));
  flights_[number].piece = std::move(piece);
  move(number, motion);
}

void Flights::move(int number, const PieceMotion& motion) {
  records_.put(motion_record(number), to_bytes(motion));
  flights_.at(number).motion = motion;
}

void Flights::restore_checkpoint() {
  while (!flights_.empty() && flights_.rbegin()->first >= first_since_checkpoint_) remove(flights_.rbegin()->first);
}

void Flights::remove(int number) {
  flights_.erase(number);
  records_.put(piece_record(number), {});
  records_.put(motion_record(number), {});
}

}  // namespace terrella
