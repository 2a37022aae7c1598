#include "game/map/markers.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "net/credentials.hpp"
#include "world/place.hpp"

namespace terrella {
namespace {

std::string comparable_name(std::string_view name) { return folded_name(plain_line(name)); }

}  // namespace

Markers::Markers(RecordLayer& records, const std::string& player_key)
    : records_(records), record_("markers/" + player_key), places_(records.get_as<std::vector<NamedPlace>>(record_)) {}

const NamedPlace* Markers::find(std::string_view name) const {
  const auto found = std::ranges::find(places_, comparable_name(name),
                                       [](const NamedPlace& place) { return comparable_name(place.name); });
  return found != places_.end() ? &*found : nullptr;
}

void Markers::set(const NamedPlace& marker) {
  if (marker.name.size() > longest_name)
    throw UsageError(fmt::format("a marker's name may take {} bytes, not {}", longest_name, marker.name.size()));
  const std::string name = comparable_name(marker.name);
  if (name.empty() || name == spawn || is_written_as_place(name))
    throw UsageError(fmt::format("'{}' cannot name a marker", marker.name));
  if (places_.size() >= most_markers && find(name) == nullptr)
    throw UsageError(fmt::format("you have {} markers already; unmark one first", most_markers));
  remove(name);
  if (name == home) {
    places_.insert(places_.begin(), {home, marker.position});
  } else {
    places_.push_back(marker);
  }
  records_.put(record_, to_bytes(places_));
}

bool Markers::remove(std::string_view name) {
  const NamedPlace* marker = find(name);
  if (marker == nullptr) return false;
  places_.erase(places_.begin() + (marker - places_.data()));
  records_.put(record_, places_.empty() ? Bytes() : to_bytes(places_));
  return true;
}

}  // namespace terrella
