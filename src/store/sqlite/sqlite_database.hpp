#pragma once

#include <filesystem>
#include <map>

#include "store/sql/database.hpp"

struct sqlite3;
struct sqlite3_file;  // NOLINT(readability-identifier-naming): SQLite's own.
struct sqlite3_stmt;

namespace terrella {

/// A connection to a file.
class SqliteDatabase final : public Database {
 public:
  enum class Mode : std::uint8_t {
    open,
    create,
    memory,  ///< Has no file.
    // These two take no lock and make no side file. They are for a file that this process could not tidy up after.
    frozen,           ///< Reads the file alone.
    frozen_with_log,  ///< Reads its write-ahead log too.
  };

  /// Messages call the file `name`. Nothing is read until the first query.
  SqliteDatabase(const std::filesystem::path& path, std::string name, Mode mode);

  void run_script(const std::string& sql);
  void begin_snapshot() override { run("BEGIN"); }
  void roll_back() override;
  bool has_table(std::string_view name) override;

  /// Reads the file itself. A second descriptor would not do: closing one drops every POSIX lock of the process.
  void read_raw(std::span<std::uint8_t> start) const;
  /// Takes SQLite's own lock for a writer, which a file with a write-ahead log has no other use for, until the
  /// connection closes. It is on the file and not on its name. False if another connection has it.
  bool reserve();
  /// Whether closing may fold the write-ahead log into the file.
  void allow_checkpoint(bool allowed);
  void copy_to(SqliteDatabase& target);

  void check(int result) const;

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  Query start(const char* sql, std::span<const SqlValue> values, Use use) override;
  sqlite3_stmt* prepare(const char* sql);
  sqlite3_file* file() const;
  [[noreturn]] void fail_in_system(int result) const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

}  // namespace terrella
