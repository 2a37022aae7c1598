#pragma once

#include <terrella/terrain/nature.hpp>

#include <terrella/terrain/planet.hpp>
#include "world/layers/record_layer.hpp"

namespace terrella {

/// As it is saved, and sent to clients.
struct NatureRecord {
  NatureRules rules;
  std::vector<LiquidInfo> liquids{};  ///< The world's own.

  bool operator==(const NatureRecord&) const = default;
  void fields(auto& visit) { visit(rules, liquids); }
};

/// Validates a liquid of a game's own, and gives its number. Throws a UsageError.
LiquidKind kind_of(const LiquidInfo& info);

/// A world's rules, and the liquids that it knows.
class NatureSettings {
 public:
  static constexpr std::size_t most_own_liquids = 30;

  /// The first two must outlive it. Its rules start on if the preset has a geography. If its record is damaged, which
  /// `check` reports, the rules are off.
  NatureSettings(const Backing& backing, RecordLayer& records, Preset preset);

  NatureRules rules() const { return is_suspended_ ? NatureRules() : record_.rules; }
  /// It ends any suspension.
  void set_rules(const NatureRules& rules);
  /// Turns both off meanwhile, and saves nothing.
  void suspend(bool is_suspended) { is_suspended_ = is_suspended; }

  /// As WorldLiquids's.
  LiquidKind add(const LiquidInfo& info);
  const LiquidInfo& operator[](LiquidKind kind) const;
  LiquidKind parse(std::string_view what, std::string_view name) const;
  bool has(LiquidKind kind) const { return std::ranges::count(kinds_, kind) != 0; }
  /// Water and lava come first.
  const std::vector<LiquidKind>& kinds() const { return kinds_; }

  /// A record that another server has saved. True if it was this one.
  bool receive(const std::string& name, const Bytes& record);
  /// For clients.
  NatureRecord in_force() const { return {rules(), record_.liquids}; }
  /// For a mirror. Throws a UsageError if it is out of range.
  void receive(NatureRecord record);

 private:
  void store(NatureRecord record);

  const Backing& backing_;
  RecordLayer& records_;
  NatureRecord record_;
  std::vector<LiquidKind> kinds_ = {LiquidKind::water, LiquidKind::lava};
  bool is_suspended_ = false;
};

}  // namespace terrella
