#pragma once

#include <filesystem>
#include <terrella/core/error.hpp>

namespace terrella {

/// The right to write a world, held through a file beside it. The system releases it if the process dies.
class WriterLock {
 public:
  /// Throws an Error if someone else has it.
  explicit WriterLock(const std::filesystem::path& world);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

  /// What a second writer is told.
  static Error refusal(const std::filesystem::path& world);

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace terrella
