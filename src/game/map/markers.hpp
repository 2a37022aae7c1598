#pragma once

#include "net/protocol.hpp"
#include "world/layers/record_layer.hpp"

namespace terrella {

/// The places that one player has marked, kept among a world's records. Names are compared in any letter case.
class Markers {
 public:
  static constexpr std::size_t most_markers = 200;
  static constexpr std::size_t longest_name = 60;  ///< In bytes.
  static constexpr const char* home = "home";
  /// It names a place that everyone has, and so cannot name a marker.
  static constexpr const char* spawn = "spawn";

  /// The layer must outlive it. Throws an Error if the record is damaged.
  Markers(RecordLayer& records, const std::string& player_key);

  const std::vector<NamedPlace>& all() const { return places_; }
  const NamedPlace* find(std::string_view name) const;
  /// Moves any that has the name. Throws a UsageError for a bad name, or one too many.
  void set(const NamedPlace& marker);
  /// False if there is none.
  bool remove(std::string_view name);

 private:
  RecordLayer& records_;
  std::string record_;
  std::vector<NamedPlace> places_;
};

}  // namespace terrella
