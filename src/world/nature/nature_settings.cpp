#include "world/nature/nature_settings.hpp"

#include <fmt/format.h>

#include <terrella/terrain/geography.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace terrella {
namespace {

constexpr const char* nature_record = "nature";

const std::array<LiquidInfo, 2>& built_in_liquids() {
  static const std::array<LiquidInfo, 2> table = {{{"water"}, {"lava", {255, 96, 16}, 10, 2.5F, 0}}};
  return table;
}

}  // namespace

LiquidKind kind_of(const LiquidInfo& info) {
  if (info.name.empty() || info.name.size() > 32 ||
      info.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
    throw UsageError(fmt::format("'{}' cannot name a liquid: use 1 to 32 of a-z, 0-9 and _", info.name));
  if (std::ranges::count(built_in_liquids(), info.name, &LiquidInfo::name) != 0)
    throw UsageError(fmt::format("the liquid '{}' is built in", info.name));
  require_range("a liquid's viscosity", info.viscosity, 1, 100);
  require_range("a liquid's glow", info.glow, 0, 10);
  require_range("a liquid's clarity", info.clarity, 0, 1);
  return LiquidKind(std::uint32_t(hash_bytes(0, Bytes(info.name.begin(), info.name.end()))) | 0x8000'0000);
}

NatureRules parse_rules(std::span<const std::string> words, NatureRules rules) {
  constexpr std::array<std::string_view, 2> names = {"flow", "falling"};
  constexpr std::array<std::string_view, 4> states = {"off", "on", "false", "true"};
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos)
      throw UsageError(fmt::format("'{}' sets no rule; write flow=on, flow=off, falling=on or falling=off", word));
    const std::size_t rule = parse_choice("the rule", trimmed(word.substr(0, equals)), names);
    (rule == 0 ? rules.flow : rules.falling) =
        parse_choice(names[rule], trimmed(word.substr(equals + 1)), states) % 2 == 1;
  }
  return rules;
}

NatureSettings::NatureSettings(const Backing& backing, RecordLayer& records, Preset preset)
    : backing_(backing), records_(records) {
  try {
    const bool is_on = has_geography(preset);
    receive(records.get(nature_record).empty() ? NatureRecord{{is_on, is_on}}
                                               : records.get_as<NatureRecord>(nature_record));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the world must open, to be checked.
  }
}

void NatureSettings::receive(NatureRecord record) {
  require_range("the number of a world's own liquids", double(record.liquids.size()), 0, most_own_liquids);
  std::vector kinds = {LiquidKind::water, LiquidKind::lava};
  std::ranges::transform(record.liquids, std::back_inserter(kinds), kind_of);
  kinds_ = std::move(kinds);
  record_ = std::move(record);
}

bool NatureSettings::receive(const std::string& name, const Bytes& record) {
  std::optional<NatureRecord> read = name == nature_record ? from_bytes<NatureRecord>(record) : std::nullopt;
  if (!read) return false;
  is_suspended_ = is_suspended_ && read->rules == record_.rules;
  receive(std::move(*read));
  return true;
}

void NatureSettings::store(NatureRecord record) {
  if (record == record_) return;
  backing_.require_writable();
  receive(std::move(record));
  records_.put(nature_record, to_bytes(record_));
}

void NatureSettings::set_rules(const NatureRules& rules) {
  store({rules, record_.liquids});
  is_suspended_ = false;
}

LiquidKind NatureSettings::add(const LiquidInfo& info) {
  const LiquidKind kind = kind_of(info);
  NatureRecord record = record_;
  const auto same = std::ranges::find(record.liquids, kind, kind_of);
  (same != record.liquids.end() ? *same : record.liquids.emplace_back()) = info;
  store(std::move(record));
  return kind;
}

const LiquidInfo& NatureSettings::operator[](LiquidKind kind) const {
  const auto place = std::size_t(std::ranges::find(kinds_, kind) - kinds_.begin()) % kinds_.size();
  return place < built_in_liquids().size() ? built_in_liquids()[place]
                                           : record_.liquids[place - built_in_liquids().size()];
}

LiquidKind NatureSettings::parse(std::string_view what, std::string_view name) const {
  std::vector<std::string_view> names(kinds_.size());
  std::ranges::transform(kinds_, names.begin(),
                         [this](LiquidKind kind) { return std::string_view((*this)[kind].name); });
  return kinds_[parse_choice(what, name, names)];
}

}  // namespace terrella
