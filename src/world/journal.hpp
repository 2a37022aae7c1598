#pragma once

#include "storage/world_store.hpp"

namespace terrella {

/// Gathers what each player has changed since the last save, so that it can be rolled back.
class Journal {
 public:
  void record(const std::string& author, const Edit& edit) { open_[author].append(edit); }

  /// `now` is in seconds since 1970.
  void take_unsaved(std::int64_t now, SaveBatch& batch) {
    for (auto& [author, edit] : open_) batch.journal.push_back({0, author, now, std::move(edit)});
    open_.clear();
  }

 private:
  std::map<std::string, Edit> open_;
};

}  // namespace terrella
