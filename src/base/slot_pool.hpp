#pragma once

#include <cassert>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

namespace terrella {

/// Names a value in a SlotPool. Once the value is erased, the handle names nothing, even if its slot is reused.
struct SlotHandle {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  bool operator==(const SlotHandle&) const = default;
};

/// Values whose index and address never change. Freed slots are reused before the pool grows. Not thread-safe.
template <typename T>
class SlotPool {
 public:
  SlotHandle insert(T value) {
    if (free_.empty()) {
      free_.push_back(static_cast<std::uint32_t>(slots_.size()));
      slots_.emplace_back();
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    slots_[index].value.emplace(std::move(value));
    return {index, slots_[index].generation};
  }

  void erase(SlotHandle handle) {
    assert(find(handle) != nullptr);
    slots_[handle.index].value.reset();
    ++slots_[handle.index].generation;
    free_.push_back(handle.index);
  }

  T* find(SlotHandle handle) { return const_cast<T*>(std::as_const(*this).find(handle)); }

  const T* find(SlotHandle handle) const {
    if (handle.index >= slots_.size()) return nullptr;
    const Slot& slot = slots_[handle.index];
    return slot.generation == handle.generation && slot.value ? &*slot.value : nullptr;
  }

  std::size_t size() const { return slots_.size() - free_.size(); }
  std::size_t capacity() const { return slots_.size(); }

 private:
  struct Slot {
    std::optional<T> value;
    std::uint32_t generation = 1;
  };

  std::deque<Slot> slots_;
  std::vector<std::uint32_t> free_;
};

}  // namespace terrella
