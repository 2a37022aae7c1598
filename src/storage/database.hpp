#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <terrella/core/error.hpp>

struct sqlite3;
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
    frozen,  ///< Reads with no lock and no side files, for a folder that cannot be written.
  };

  /// Messages call the file `name`. Nothing is read until the first query.
  Database(const std::filesystem::path& path, std::string name, Mode mode);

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

  std::string name_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

}  // namespace terrella
