#pragma once

#include <sqlite3.h>

#include <atomic>
#include <climits>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace terrella {

/// While it lives, SQLite reaches the disk through this. It can fail any write or sync, and it remembers each file as
/// of its last sync, which is what a power cut is sure to leave.
class FaultyDisk {
 public:
  FaultyDisk() : real_(sqlite3_vfs_find(nullptr)), vfs_(*real_) {
    current = this;
    vfs_.zName = "faulty";
    vfs_.xOpen = open;
    sqlite3_vfs_register(&vfs_, 1);
  }
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk() {
    sqlite3_vfs_unregister(&vfs_);
    sqlite3_vfs_register(real_, 1);
  }

  /// Lets so many more writes and syncs through, and then fails them all. The first write to fail is torn in half.
  void fail_after(int operations, int error) {
    error_ = error;
    allowed_ = operations;
  }
  /// As a full disk does to the index of the write-ahead log.
  void keep_index_from_growing() { index_may_grow_ = false; }
  void repair() { allowed_ = INT_MAX; }
  bool has_failed() const { return allowed_ < 0; }

  /// By the file's name.
  std::map<std::string, std::string> synced() {
    const std::scoped_lock lock(mutex_);
    return synced_;
  }

 private:
  // SQLite's callbacks have no place for a pointer of ours.
  static inline FaultyDisk* current = nullptr;

  struct Methods : sqlite3_io_methods {
    const sqlite3_io_methods* real;
    std::string name;
  };

  static const Methods& methods(sqlite3_file* file) { return *static_cast<const Methods*>(file->pMethods); }

  static int open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* opened) {
    const int result = current->real_->xOpen(current->real_, name, file, flags, opened);
    if (result != SQLITE_OK || name == nullptr) return result;
    const std::scoped_lock lock(current->mutex_);
    const auto [entry, added] = current->methods_.try_emplace(
        name, Methods{*file->pMethods, file->pMethods, std::filesystem::path(name).filename()});
    if (added) {
      entry->second.xWrite = write;
      entry->second.xSync = sync;
      if (!current->index_may_grow_)
        entry->second.xShmMap = [](sqlite3_file*, int, int, int, void volatile**) { return SQLITE_IOERR_SHMSIZE; };
    }
    file->pMethods = &entry->second;
    return result;
  }

  static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    const int left = --current->allowed_;
    if (left >= 0) return methods(file).real->xWrite(file, bytes, size, offset);
    if (left == -1) methods(file).real->xWrite(file, bytes, size / 2, offset);
    return current->error_;
  }

  // The test's files need not really reach the disk, and it is much quicker if they do not.
  static int sync(sqlite3_file* file, int /*flags*/) {
    if (--current->allowed_ < 0) return SQLITE_IOERR_FSYNC;
    sqlite3_int64 size = 0;
    methods(file).xFileSize(file, &size);
    std::string bytes(std::size_t(size), '\0');
    methods(file).xRead(file, bytes.data(), int(size), 0);
    const std::scoped_lock lock(current->mutex_);
    current->synced_[methods(file).name] = bytes;
    return SQLITE_OK;
  }

  sqlite3_vfs* real_;
  sqlite3_vfs vfs_;
  std::atomic<int> allowed_ = INT_MAX;
  std::atomic<int> error_ = SQLITE_OK;
  bool index_may_grow_ = true;
  std::mutex mutex_;
  std::map<std::string, Methods> methods_;
  std::map<std::string, std::string> synced_;
};

}  // namespace terrella
