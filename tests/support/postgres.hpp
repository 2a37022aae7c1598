#pragma once

#include <cstdio>
#include <memory>

#include "store/postgres/postgres_database.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {

/// A PostgreSQL of its own, which ends with this object, or with the process.
class Postgres {
 public:
  Postgres() { control("start"); }

  /// As scripts/postgres.
  void control(const std::string& verb) const {
    if (pclose(open(verb + " >/dev/null")) != 0) throw std::runtime_error("scripts/postgres " + verb + " failed");
  }
  const std::filesystem::path& folder() const { return folder_.path(); }
  /// Of the world in a schema, through the socket in a folder.
  static std::string url(const std::filesystem::path& sockets, const std::string& schema) {
    return "postgresql://terrella@/terrella?host=" + sockets.string() + "&options=-csearch_path%3D" + schema;
  }
  std::string url(const std::string& schema = "w") const { return url(folder(), schema); }
  void run(const std::string& sql, const std::string& schema = "w") const {
    PostgresDatabase database(url(schema));
    database.run_text(sql);
    database.finish();
  }

 private:
  struct Closer {
    void operator()(std::FILE* pipe) const { pclose(pipe); }
  };

  std::FILE* open(const std::string& verb) const {
    const std::string command = "exec '" TERRELLA_SCRIPTS "/postgres' " + verb + " '" + folder().string() + "'";
    return popen(command.c_str(), "we");  // NOLINT(cert-env33-c): the script is the project's own.
  }

  ScratchFolder folder_;
  std::unique_ptr<std::FILE, Closer> guard_{open("guard")};
};

}  // namespace terrella
