#include "store/sql/copy_tables.hpp"

#include <vector>

namespace terrella {
namespace {

struct CopiedTable {
  const char* name;
  std::string_view columns;  // Integer, real, text or blob.
  const char* select;
  const char* insert;
};

constexpr std::array<CopiedTable, 13> copied_tables = {{
    {"planet", "tt", "SELECT * FROM planet", "INSERT INTO planet VALUES (?, ?)"},
    {"materials", "iti", "SELECT * FROM materials", "INSERT INTO materials VALUES (?, ?, ?)"},
    {"heightmap", "ib", "SELECT * FROM heightmap", "INSERT INTO heightmap VALUES (?, ?)"},
    {"state", "iiiiiii", "SELECT * FROM state", "INSERT INTO state VALUES (?, ?, ?, ?, ?, ?, ?)"},
    {"chunks", "iiiiiibi", "SELECT * FROM chunks", "INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?)"},
    {"strokes", "iiib", "SELECT * FROM strokes", "INSERT INTO strokes VALUES (?, ?, ?, ?)"},
    {"players", "trrrrrrrrii", "SELECT * FROM players", "INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    {"own_materials", "itirriii", "SELECT * FROM own_materials",
     "INSERT INTO own_materials VALUES (?, ?, ?, ?, ?, ?, ?, ?)"},
    {"notes", "tt", "SELECT * FROM notes", "INSERT INTO notes VALUES (?, ?)"},
    {"journal", "itiib", "SELECT * FROM journal", "INSERT INTO journal VALUES (?, ?, ?, ?, ?)"},
    {"layers", "tiii", "SELECT * FROM layers", "INSERT INTO layers VALUES (?, ?, ?, ?)"},
    {"pieces", "tiiiiiib", "SELECT * FROM pieces", "INSERT INTO pieces VALUES (?, ?, ?, ?, ?, ?, ?, ?)"},
    {"records", "tib", "SELECT * FROM records", "INSERT INTO records VALUES (?, ?, ?)"},
}};

SqlValue value_in(const Query& row, int column, char type) {
  if (type == 'i') return row.integer(column);
  if (type == 'r') return row.real(column);
  return type == 't' ? SqlValue(row.text(column)) : row.blob(column);
}

}  // namespace

void copy_tables(Database& from, Database& to) {
  to.run("DELETE FROM state");
  if (from.has_table("records")) to.run("DELETE FROM records");
  std::vector<SqlValue> values;
  for (const auto& [name, columns, select, insert] : copied_tables) {
    if (!from.has_table(name)) continue;
    for (Query row = from.scan(select); row.next(); values.clear()) {
      for (const char type : columns) values.push_back(value_in(row, int(values.size()), type));
      to.run_with(insert, values);
    }
  }
}

}  // namespace terrella
