#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <terrella/core/error.hpp>

struct sqlite3;
struct sqlite3_file;  // NOLINT(readability-identifier-naming): SQLite's own.
struct sqlite3_stmt;

namespace terrella {

class Database;

/// One run of a prepared statement, which it resets when it goes.
class Query {
 public:
  Query(const Database& database, sqlite3_stmt* statement) : database_(&database), statement_(statement) {}

  /// Moves to the next row, if there is one.
  bool next();
  std::int64_t integer(int column) const;
  double real(int column) const;
  /// These two are valid until the next row.
  std::string_view text(int column) const;
  std::span<const std::uint8_t> blob(int column) const;

 private:
  friend class Database;
  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };

  void bind(int index, std::int64_t value);
  void bind(int index, int value) { bind(index, std::int64_t{value}); }
  void bind(int index, double value);
  void bind(int index, std::string_view value);
  void bind(int index, std::span<const std::uint8_t> value);

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, Reset> statement_;
};

/// An SQLite connection whose failures are Errors in a player's words. Used from one thread at a time.
class Database {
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
  Database(const std::filesystem::path& path, std::string name, Mode mode);
  static Database in_memory() { return {"memory", "a database in memory", Mode::memory}; }

  /// `sql` must be a literal: it is prepared once, and values are only ever bound.
  template <typename... Values>
  Query query(const char* sql, const Values&... values) {
    Query made(*this, prepare(sql));
    [[maybe_unused]] int index = 0;
    (made.bind(++index, values), ...);
    return made;
  }
  template <typename... Values>
  void run(const char* sql, const Values&... values) {
    for (Query rows = query(sql, values...); rows.next();) {
    }
  }
  void run_script(const std::string& sql);
  /// Ends any open transaction without its changes. Never fails.
  void roll_back();

  /// Reads the file itself. A second descriptor would not do: closing one drops every POSIX lock of the process.
  void read_raw(std::span<std::uint8_t> start) const;
  /// Takes SQLite's own lock for a writer, which a file with a write-ahead log has no other use for, until the
  /// connection closes. It is on the file and not on its name. False if another connection has it.
  bool reserve();
  /// Whether closing may fold the write-ahead log into the file.
  void allow_checkpoint(bool allowed);
  void copy_to(Database& target);

  Error error(std::string_view cause) const;
  void check(int result) const;

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepare(const char* sql);
  sqlite3_file* file() const;
  [[noreturn]] void fail_in_system(int result) const;

  std::filesystem::path path_;
  std::string name_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

}  // namespace terrella
