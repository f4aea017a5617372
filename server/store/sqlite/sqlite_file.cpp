#include "sqlite/sqlite_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <ctime>

#include <boost/algorithm/string/replace.hpp>
#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

namespace ttt::server {
namespace {

constexpr std::uint32_t kApplicationId = 0x4C433254;  // "LC2T"
constexpr mode_t kPrivate = 0600;                     // It holds unused invites.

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

// 0 if there is no such file.
ino_t inode_of(const char* path) {
  struct stat status{};
  return stat(path, &status) == 0 ? status.st_ino : 0;
}

// SQLite would create a log even to read, which it cannot where nothing may be written. With no log
// and no server, the file is the whole store and will not change.
std::string uri_to_read(const std::filesystem::path& path, bool is_in_use) {
  const std::string real = canonical(path);
  std::string uri = "file:" + real;
  for (const auto& [sign, code] : {std::pair{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}})
    boost::replace_all(uri, sign, code);
  return is_in_use || inode_of((real + "-wal").c_str()) != 0 ? uri : uri + "?immutable=1";
}

// It syncs as it goes: one large sync at the end would hold up a running server's commits.
void copy_to(const std::filesystem::path& copy, sqlite::Database& database) {
  constexpr int kStepsBetweenSyncs = 10'000;
  int descriptor = open(copy.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kPrivate);
  if (descriptor < 0) {
    throw StoreError(fmt::format("cannot create {}: {}", copy.native(), std::strerror(errno)));
  }
  const auto sync = [](void* file) { return fdatasync(*static_cast<int*>(file)); };
  std::string failure;
  try {
    sqlite3_progress_handler(database.handle(), kStepsBetweenSyncs, sync, &descriptor);
    sqlite::Statement(database, "VACUUM INTO CAST(? AS TEXT)").run(absolute(copy).native());
    if (fsync(descriptor) != 0) failure = std::strerror(errno);
  } catch (const StoreError& error) {
    failure = error.what();
  }
  sqlite3_progress_handler(database.handle(), 0, nullptr, nullptr);
  close(descriptor);
  if (failure.empty()) return;
  unlink(copy.c_str());
  throw StoreError(failure);
}

}  // namespace

SqliteFile::Claim::Claim(const std::filesystem::path& path, std::size_t newest_format,
                         bool is_to_write)
    : descriptor_(open(path.c_str(),
                       (is_to_write ? O_RDWR | O_CREAT : O_RDONLY | O_NONBLOCK) | O_CLOEXEC,
                       kPrivate)) {
  if (descriptor_ < 0) {
    const int error = errno;
    const bool is_anothers = error == EACCES && inode_of(path.c_str()) != 0;
    throw StoreError(error == ENOENT && !is_to_write
                         ? "there is no such file"
                         : std::strerror(error) +
                               std::string(is_anothers ? "; check the file's owner and mode" : ""));
  }
  try {
    // Unlike SQLite's exclusive mode, this still lets a backup read.
    is_held_ = flock(descriptor_, (is_to_write ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0;
    if (is_to_write && !is_held_) {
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
    : path_(absolute(path)),
      claim_(path, migrations.size(), true),
      database_(absolute(path), SQLITE_OPEN_READWRITE) {
  // After a crash, a newer format may show only in the write-ahead log, which must then stay.
  sqlite3_db_config(database_.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  const auto format = static_cast<std::size_t>(database_.integer("PRAGMA user_version"));
  check_format(format, migrations.size());
  sqlite3_db_config(database_.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);

  database_.execute("PRAGMA synchronous = FULL");
  // In KiB. A commit that outgrows the cache writes some pages twice, just when the disk is
  // busiest.
  database_.execute("PRAGMA cache_size = -32768");
  if (format == 0) database_.execute("PRAGMA auto_vacuum = INCREMENTAL");
  if (format < migrations.size()) {
    database_.transaction([&] {
      for (const char* step : migrations.subspan(format)) database_.execute(step);
      database_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                    kApplicationId, migrations.size()));
    });
  }
  // Only now, so that a new file's header has the application ID from its first commit.
  database_.execute("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8000000");
  database_.integer("PRAGMA user_version");  // Opens the log.
  log_path_ = sqlite3_filename_wal(sqlite3_db_filename(database_.handle(), "main"));
  inode_ = inode_of(path_.c_str());
  log_inode_ = inode_of(log_path_.c_str());
}

SqliteFile::SqliteFile(const std::filesystem::path& path, ReadOnly /*read_only*/)
    : claim_(path, sqlite_migrations().size(), false),
      database_(uri_to_read(path, is_in_use()), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI) {
  if (database_.integer("PRAGMA application_id") != kApplicationId)
    throw StoreError("it is not a ttt store");
  check_format(database_.integer("PRAGMA user_version"), sqlite_migrations().size());
}

void SqliteFile::check_in_place() {
  if (loss_.empty() &&
      (inode_of(path_.c_str()) != inode_ || inode_of(log_path_.c_str()) != log_inode_)) {
    loss_ = rescue();
  }
  if (!loss_.empty()) throw StoreError(loss_);
}

// The open descriptors still reach every commit, but only until the server stops.
std::string SqliteFile::rescue() try {
  if (inode_of(path_.c_str()) == inode_ &&
      database_.integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0) {
    return fmt::format(
        "{} has been deleted; what it held is now in the store, so restart the server", log_path_);
  }
  const std::string copy = fmt::format("{}.rescued-{}", path_.native(), std::time(nullptr));
  copy_to(copy, database_);
  return fmt::format(
      "{} or its log has been deleted or replaced; all that it held is in {}, which can be "
      "restored as a backup is",
      path_.native(), copy);
} catch (const StoreError& error) {
  return fmt::format("{} or its log has been deleted or replaced, and cannot be rescued: {}",
                     path_.native(), error.what());
}

void SqliteFile::allow_shrinking() {
  if (database_.integer("PRAGMA auto_vacuum") != 0) return;
  database_.execute("PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
}

void back_up_sqlite(const std::filesystem::path& store, const std::filesystem::path& copy) {
  copy_to(copy, SqliteFile(store, SqliteFile::ReadOnly()).database());
}

}  // namespace ttt::server
