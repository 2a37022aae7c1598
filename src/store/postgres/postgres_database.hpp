#pragma once

#include <deque>
#include <functional>
#include <map>

#include "store/sql/database.hpp"

struct pg_conn;    // NOLINT(readability-identifier-naming): libpq's own.
struct pg_result;  // NOLINT(readability-identifier-naming)

namespace terrella {

/// A connection by libpq, in pipeline mode. Any failure closes it, which ends its transaction, and the next statement
/// connects afresh. Within a snapshot, statements go on failing until `roll_back`.
class PostgresDatabase final : public Database {
 public:
  /// Connects when it is first used. Throws a UsageError for a URL that libpq cannot read.
  explicit PostgresDatabase(const std::string& url);

  /// For a statement that is not a literal, and has no values.
  void run_text(const std::string& sql);
  void finish() override;
  void begin_snapshot() override;
  /// Unlike `roll_back`, it keeps the connection, and so its locks.
  void end_snapshot();
  void roll_back() override;
  bool has_table(std::string_view /*name*/) override { return true; }

  /// Runs first on each new connection.
  std::function<void()> on_connect;
  /// In seconds: how long the server may be silent.
  double patience = 600;

 private:
  class PostgresRows;
  /// Null until it has come.
  using Answer = std::shared_ptr<std::shared_ptr<pg_result>>;

  Query start(const char* sql, std::span<const SqlValue> values, Use use) override;
  /// With no name, the statement is `sql`.
  Answer send(const std::string& name, const std::string& sql, std::span<const SqlValue> values);
  Answer expect(int was_sent);
  void connect();
  void wait_for(const Answer& answer);
  std::shared_ptr<pg_result> next_result();
  void exchange_bytes(bool to_write);
  [[noreturn]] void fail(std::string_view cause);
  [[noreturn]] void fail_to_connect();

  std::string url_;
  std::shared_ptr<pg_conn> connection_;
  std::map<const char*, std::string> prepared_;
  std::deque<Answer> awaited_;
  bool is_in_snapshot_ = false;
  int cursors_ = 0;
};

}  // namespace terrella
