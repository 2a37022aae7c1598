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

}  // namespace

const std::map<int, Flights::Flight>& Flights::all() {
  constexpr std::size_t largest_piece = 1 << 20;
  if (is_loaded_) return flights_;
  for (const std::string& name : records_.names_from(std::string(piece_prefix))) {
    const auto damage = [&name] {
      return Error(fmt::format("the world's record '{}' is damaged; restore the world from a backup", name));
    };
    const std::optional<Bytes> bytes = decompress(records_.get(name), largest_piece);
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
    flights_[int(number)] = {std::move(piece), records_.get_as<PieceMotion>(motion_record(int(number)))};
    last_number_ = std::max(last_number_, int(number));
  }
  is_loaded_ = true;
  return flights_;
}

void Flights::add(LoosePiece piece, const PieceMotion& motion) {
  all();
  StoredPiece stored = {piece.centre, piece.look};
  for (const auto& [cell, material] : piece.cells)
    stored.cells[terrain_.palette()[material].name].push_back({cell.patch, cell.at.x, cell.at.y, cell.at.z});
  const int number = ++last_number_;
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
