#pragma once

#include "world/layers/layer.hpp"

namespace terrella {

/// Holds some bytes under each of any number of names, for what has no place. Each is read when it is asked for, which
/// throws an Error if it is damaged. It is no part of the content hash.
class RecordLayer final : public Layer {
 public:
  explicit RecordLayer(const Backing& backing) : backing_(backing) {}

  /// Empty if there is none.
  Bytes get(const std::string& name) const;
  /// What a record holds, or else the default. Throws an Error if it is not such a value.
  template <typename Value>
  Value get_as(const std::string& name) const {
    const Bytes bytes = get(name);
    std::optional<Value> value = bytes.empty() ? Value() : from_bytes<Value>(bytes);
    if (!value) throw malformed(name);
    return std::move(*value);
  }
  /// In order. The prefix is not empty.
  std::vector<std::string> names_from(const std::string& prefix) const;
  /// An empty one is removed.
  void put(const std::string& name, Bytes record);

  /// For a record that every server of a fleet may change. There `change` runs within the next save, on another thread
  /// and perhaps more than once, on what the others have left; until then, `get` does not show it.
  void update(const std::string& name, std::function<Bytes(const Bytes&)> change);
  /// Adds anything else to that save, in order. The world must be shared.
  void merge(SaveBatch::Merge work) { merges_.push_back(std::move(work)); }

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;
  void forget_saved(std::uint64_t number) override;
  void check(WorldStore& store, WorldCheck& found) const override { store.verify_records(found.faults); }

 private:
  struct Changed {
    Bytes record;
    std::uint64_t batch = 0;  ///< 0 until it is in one.
  };

  static Error malformed(const std::string& name);

  const Backing& backing_;
  std::map<std::string, Changed> changed_;
  std::vector<SaveBatch::Merge> merges_;
};

}  // namespace terrella
