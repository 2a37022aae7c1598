#include "game/saving/shared_values.hpp"

#include <fmt/format.h>

namespace terrella {
namespace {

// Its version, and then its saved form.
using StoredValue = std::pair<int, Bytes>;

// With any archive, bytes take their saved form.
class NoHandles final : public detail::Archive {
 public:
  void write(detail::Handle /*kind*/, std::uint32_t /*number*/, detail::Writer& /*to*/) override { refuse(); }
  std::uint32_t read(detail::Handle /*kind*/, detail::Reader& /*from*/) override { refuse(); }

 private:
  [[noreturn]] static void refuse() { throw UsageError("a shared value cannot name an entity, a Material or a Model"); }
};

void read(const Bytes& record, const std::function<void(detail::Reader*)>& use) {
  const std::optional<StoredValue> stored = from_bytes<StoredValue>(record);
  if (!stored) return use(nullptr);
  NoHandles archive;
  detail::Reader reader(stored->second, &archive, stored->first);
  use(&reader);
}

Bytes changed(const Bytes& record, int version, const SharedValues::Change& change) {
  NoHandles archive;
  detail::Writer writer({}, &archive);
  read(record, [&](detail::Reader* from) { change(from, writer); });
  return to_bytes(StoredValue{version, std::move(writer).finish()});
}

std::string record_for(const SavedType& type) { return "shared/" + type.name; }

}  // namespace

void SharedValues::load() {
  for (const SavedType& type : state_.rules().shared)
    show(values_[record_for(type)] = {&type}, state_.world_state().records().get(record_for(type)));
}

void SharedValues::show(Value& value, Bytes record) {
  const SavedType& type = *value.type;
  read(record, [&](detail::Reader* from) {
    if (from == nullptr && record.empty()) return;
    if (from != nullptr && from->version() > type.version) {
      throw Error(fmt::format("the world's '{}' is from a newer '{}' (version {}, not {}); upgrade to open it",
                              type.name, state_.rules().name, from->version(), type.version));
    }
    if (from != nullptr) type.restore(state_.registry(), state_.simulation().world_entity(), *from);
    if (from == nullptr || !from->is_finished())
      throw Error(
          fmt::format("the saved '{}' does not fit the fields that the game has for it; when fields change, "
                      "raise the version",
                      type.name));
  });
  value.shown = std::move(record);
}

void SharedValues::update(const entt::type_info& type, Change change, Then then) {
  const auto found = std::ranges::find(state_.rules().shared, type.hash(), &SavedType::id);
  if (found == state_.rules().shared.end()) throw UsageError(fmt::format("the game does not share {}", type.name()));
  const std::string name = record_for(*found);
  Value& value = values_.at(name);
  Bytes before = value.shown;
  Bytes after = changed(before, found->version, change);
  if (after.size() > largest_entity)
    throw UsageError(
        fmt::format("the shared '{}' takes {} bytes; the limit is {}", found->name, after.size(), largest_entity));
  show(value, std::move(after));
  RecordLayer& records = state_.world_state().records();
  if (!state_.world_state().is_shared()) {
    records.put(name, value.shown);
    outcomes_.emplace_back(std::move(then), std::move(before));
    return;
  }
  value.undecided.push_back(change);
  records.merge([this, &value, name, apply = std::move(change), tell = std::move(then),
                 version = found->version](StoreMerger& to) {
    to.update_record(name, [&](const Bytes& record) {
      to.on_news([this, &value, outcome = std::pair(tell, record)] {
        value.undecided.pop_front();
        outcomes_.push_back(outcome);
      });
      return changed(record, version, apply);
    });
  });
}

void SharedValues::receive(const std::string& name, const Bytes& record) {
  const auto found = values_.find(name);
  if (found == values_.end()) return;
  Value& value = found->second;
  show(value, record);
  for (const Change& change : value.undecided) show(value, changed(value.shown, value.type->version, change));
}

void SharedValues::tell_outcomes() {
  for (std::size_t left = outcomes_.size(); left > 0; --left) {
    const std::pair<Then, Bytes> outcome = std::move(outcomes_.front());
    outcomes_.pop_front();
    read(outcome.second, [&](detail::Reader* from) { outcome.first(state_.simulation(), from); });
  }
}

}  // namespace terrella
