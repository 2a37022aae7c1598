#include "world/layers/record_layer.hpp"

#include <fmt/format.h>

#include <set>

namespace terrella {

Error RecordLayer::malformed(const std::string& name) {
  return Error(fmt::format("the world's record '{}' is malformed, or from a newer Terrella", name));
}

Bytes RecordLayer::get(const std::string& name) const {
  if (const auto found = changed_.find(name); found != changed_.end()) return found->second.record;
  return backing_.store ? backing_.store->load_record(name) : Bytes();
}

std::vector<std::string> RecordLayer::names_from(const std::string& prefix) const {
  const std::vector<std::string> stored =
      backing_.store ? backing_.store->list_records(prefix) : std::vector<std::string>();
  std::set<std::string> names(stored.begin(), stored.end());
  for (auto next = changed_.lower_bound(prefix); next != changed_.end() && next->first.starts_with(prefix); ++next) {
    names.insert(next->first);
    if (next->second.record.empty()) names.erase(next->first);
  }
  return {names.begin(), names.end()};
}

void RecordLayer::put(const std::string& name, Bytes record) {
  if (record.empty() && !backing_.store) {
    changed_.erase(name);
  } else {
    changed_[name] = {std::move(record)};
  }
}

void RecordLayer::update(const std::string& name, std::function<Bytes(const Bytes&)> change) {
  if (!backing_.is_shared()) return put(name, change(get(name)));
  merge([entry = std::pair(name, std::move(change))](StoreMerger& to) { to.update_record(entry.first, entry.second); });
}

void RecordLayer::take_unsaved(std::uint64_t number, SaveBatch& batch) {
  for (SaveBatch::Merge& work : std::exchange(merges_, {})) batch.add(std::move(work));
  for (auto& [name, changed] : changed_) {
    if (changed.batch != 0) continue;
    changed.batch = number;
    batch.put("records", name,
              [entry = std::pair(name, changed.record)](StoreWriter& to) { to.put_record(entry.first, entry.second); });
  }
}

void RecordLayer::forget_saved(std::uint64_t number) {
  std::erase_if(changed_,
                [number](const auto& entry) { return entry.second.batch != 0 && entry.second.batch <= number; });
}

}  // namespace terrella
