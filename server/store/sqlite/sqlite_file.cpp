#include "sqlite/sqlite_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include "store/store.hpp"

namespace ttt::server {
namespace {

constexpr std::uint32_t kApplicationId = 0x4C433254;  // "LC2T"
constexpr mode_t kPrivate = 0600;                     // It holds unused invites.

constexpr std::array kSqliteMigrations{R"(
  CREATE TABLE games (
    id      INTEGER PRIMARY KEY,
    digest  BLOB NOT NULL UNIQUE,  -- the SHA-256 of the source
    source  BLOB NOT NULL          -- a ttt.stored.Game
  ) STRICT;

  CREATE TABLE matches (
    serial   INTEGER PRIMARY KEY,  -- when it was created, in microseconds since 1970
    id       INTEGER NOT NULL UNIQUE,
    game     INTEGER NOT NULL REFERENCES games,
    listed   INTEGER NOT NULL,
    ended_at INTEGER,              -- null while it is live
    record   BLOB NOT NULL         -- a ttt.stored.Match
  ) STRICT;
  CREATE INDEX live_matches ON matches (serial) WHERE ended_at IS NULL;
  CREATE INDEX finished_matches ON matches (serial) WHERE ended_at IS NOT NULL AND listed;

  CREATE TABLE keys (
    serial      INTEGER NOT NULL REFERENCES matches,
    position    INTEGER NOT NULL,
    key         INTEGER NOT NULL,
    thinking_ms INTEGER NOT NULL,
    PRIMARY KEY (serial, position)
  ) STRICT, WITHOUT ROWID;

  -- Written to find out whether a failed disk has recovered.
  CREATE TABLE probe (id INTEGER PRIMARY KEY, written_at INTEGER NOT NULL) STRICT;
)"};

// Reads the header itself, since even opening a file in SQLite can change it.
void check_header(int descriptor, std::size_t newest_format) {
  constexpr std::size_t kUserVersionAt = 60;
  constexpr std::size_t kApplicationIdAt = 68;
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    throw StoreError("it is not a regular file");
  }
  std::array<unsigned char, 100> header{};
  const ssize_t size = pread(descriptor, header.data(), header.size(), 0);
  if (size < 0) throw StoreError(std::strerror(errno));
  if (size > 0 && (std::memcmp(header.data(), "SQLite format 3", 16) != 0 ||
                   boost::endian::load_big_u32(&header[kApplicationIdAt]) != kApplicationId)) {
    throw StoreError("it is not a ttt store; choose another file with --store");
  }
  check_format(boost::endian::load_big_u32(&header[kUserVersionAt]), newest_format);
}

void sync_file(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  close(descriptor);
  if (error != 0) throw StoreError(std::strerror(error));
}

}  // namespace

std::span<const char* const> sqlite_migrations() {
  return kSqliteMigrations;
}

SqliteFile::Claim::Claim(const std::filesystem::path& path, std::size_t newest_format)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kPrivate)) {
  if (descriptor_ < 0) throw StoreError(std::strerror(errno));
  try {
    // Unlike SQLite's exclusive mode, this still lets a backup read.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      throw StoreError(
          "another server has it open; stop that one, or choose another file with --store");
    }
    check_header(descriptor_, newest_format);
  } catch (const StoreError&) {
    close(descriptor_);
    throw;
  }
}

SqliteFile::Claim::~Claim() {
  close(descriptor_);
}

SqliteFile::SqliteFile(const std::filesystem::path& path, std::span<const char* const> migrations)
    : claim_(path, migrations.size()), database_(absolute(path), SQLITE_OPEN_READWRITE) {
  // After a crash, a newer format may show only in the write-ahead log, which must then stay.
  sqlite3_db_config(database_.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  const auto format = static_cast<std::size_t>(database_.integer("PRAGMA user_version"));
  check_format(format, migrations.size());
  sqlite3_db_config(database_.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);

  database_.execute("PRAGMA synchronous = FULL");
  if (format < migrations.size()) {
    database_.transaction([&] {
      for (const char* step : migrations.subspan(format)) database_.execute(step);
      database_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                    kApplicationId, migrations.size()));
    });
  }
  // Only now, so that a new file's header has the application ID from its first commit.
  database_.execute("PRAGMA journal_mode = WAL");
}

void back_up_sqlite(const std::filesystem::path& store, const std::filesystem::path& copy) {
  if (access(store.c_str(), R_OK) != 0) throw StoreError(std::strerror(errno));
  sqlite::Database database(absolute(store), SQLITE_OPEN_READONLY);
  if (database.integer("PRAGMA application_id") != kApplicationId) {
    throw StoreError("it is not a ttt store");
  }
  const int descriptor = open(copy.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kPrivate);
  if (descriptor < 0) {
    throw StoreError(fmt::format("cannot create {}: {}", copy.native(), std::strerror(errno)));
  }
  close(descriptor);
  try {
    sqlite::Statement(database, "VACUUM INTO CAST(? AS TEXT)").run(absolute(copy).native());
    sync_file(copy);
  } catch (const StoreError&) {
    unlink(copy.c_str());
    throw;
  }
}

}  // namespace ttt::server
