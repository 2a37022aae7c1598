#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <terrella/core/error.hpp>
#include <variant>

namespace terrella {

using SqlValue = std::variant<std::int64_t, double, std::string_view, std::span<const std::uint8_t>>;

/// The rows that one statement gives. It must not outlive its database.
class Query {
 public:
  /// A database's own part.
  class Rows {
   public:
    virtual ~Rows() = default;
    virtual bool next() = 0;
    virtual std::int64_t integer(int column) const = 0;
    virtual double real(int column) const = 0;
    virtual std::span<const std::uint8_t> blob(int column) const = 0;
  };

  explicit Query(std::unique_ptr<Rows> rows) : rows_(std::move(rows)) {}

  /// Moves to the next row, if there is one.
  bool next() { return rows_->next(); }
  // A null is 0, or empty.
  std::int64_t integer(int column) const { return rows_->integer(column); }
  double real(int column) const { return rows_->real(column); }
  /// These two are valid until the next row.
  std::span<const std::uint8_t> blob(int column) const { return rows_->blob(column); }
  std::string_view text(int column) const {
    const std::span bytes = blob(column);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

 private:
  std::unique_ptr<Rows> rows_;
};

/// A connection to SQLite or to PostgreSQL, whose failures are Errors in a player's words. Used from one thread at a
/// time.
///
/// `sql` must be a literal, with a ? for each value: it is prepared once, and values are only ever bound. A remote
/// database is sent each statement at once, and waited for only when a row is asked for. So several statements that
/// are begun together cost one round trip.
class Database {
 public:
  virtual ~Database() = default;

  template <typename... Values>
  Query query(const char* sql, const Values&... values) {
    return start(sql, std::array<SqlValue, sizeof...(Values)>{value_of(values)...}, Use::rows);
  }
  /// For a statement with no result. Its failure may be thrown by any later call, up to `finish`.
  template <typename... Values>
  void run(const char* sql, const Values&... values) {
    run_with(sql, std::array<SqlValue, sizeof...(Values)>{value_of(values)...});
  }
  void run_with(const char* sql, std::span<const SqlValue> values) { start(sql, values, Use::effect); }
  /// For more rows than should be in memory at once. It needs a transaction.
  template <typename... Values>
  Query scan(const char* sql, const Values&... values) {
    return start(sql, std::array<SqlValue, sizeof...(Values)>{value_of(values)...}, Use::many_rows);
  }

  /// Waits until every statement so far is done.
  virtual void finish() {}
  /// Begins a transaction that sees the world as of one moment.
  virtual void begin_snapshot() = 0;
  void commit() {
    run("COMMIT");
    finish();
  }
  /// Ends any open transaction without its changes. Never fails.
  virtual void roll_back() = 0;
  /// For the tables that a world may lack.
  virtual bool has_table(std::string_view name) = 0;

  Error error(std::string_view cause) const { return Error(name_ + ": " + std::string(cause)); }

 protected:
  enum class Use : std::uint8_t { effect, rows, many_rows };

  /// Messages call the world `name`.
  explicit Database(std::string name) : name_(std::move(name)) {}
  virtual Query start(const char* sql, std::span<const SqlValue> values, Use use) = 0;

 private:
  template <typename Value>
  static SqlValue value_of(const Value& value) {
    if constexpr (std::is_integral_v<Value>) {
      return std::int64_t(value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      return double{value};
    } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
      return std::string_view(value);
    } else {
      return std::span<const std::uint8_t>(value);
    }
  }

  std::string name_;
};

}  // namespace terrella
