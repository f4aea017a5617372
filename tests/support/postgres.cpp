#include "support/postgres.hpp"

#include <libpq-fe.h>
#include <netinet/in.h>
#include <unistd.h>

#include <csignal>

#include <fmt/format.h>

#include "lc2/files.hpp"
#include "support/node.hpp"

namespace ttt::test {
namespace {

namespace fs = std::filesystem;

constexpr uid_t kNobody = 65534;

// Debian keeps the server's programs off the PATH.
std::string find_program(const std::string& name) {
  std::string found = name;
  std::error_code absent;
  for (const fs::path& version : fs::directory_iterator("/usr/lib/postgresql", absent)) {
    if (exists(version / "bin" / name)) found = version / "bin" / name;
  }
  return found;
}

// Under root, PostgreSQL runs as nobody, who must own its folder.
void give_to_postgres(const fs::path& folder) {
  if (geteuid() != 0) return;
  const auto give = [](const fs::path& path) {
    if (chown(path.c_str(), kNobody, kNobody) != 0) {
      throw std::runtime_error("cannot give away " + path.string());
    }
  };
  give(folder);
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) give(path);
}

// The copy appears whole or not at all. If another process publishes one first, that one stays.
void publish_copy(const fs::path& folder, const fs::path& destination) {
  const fs::path partial = fmt::format("{}.{}", destination.string(), getpid());
  create_directories(destination.parent_path());
  fs::copy(folder, partial, fs::copy_options::recursive);
  std::error_code already_there;
  fs::rename(partial, destination, already_there);
  remove_all(partial);
}

}  // namespace

std::uint16_t free_port() {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  const int descriptor = socket(AF_INET, SOCK_STREAM, 0);
  const bool is_bound = bind(descriptor, reinterpret_cast<sockaddr*>(&address), size) == 0 &&
                        getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size) == 0;
  close(descriptor);
  if (!is_bound) throw std::runtime_error("there is no free port");
  return ntohs(address.sin_port);
}

Postgres::Postgres() : port_(free_port()) {
  // Copying is far quicker than initdb, so the first test to run leaves its data for the others.
  const fs::path pristine =
      fs::path(TTT_BIN_DIR "/../tests/pristine") / fs::path(find_program("initdb")).relative_path();
  if (exists(pristine)) {
    fs::copy(pristine, directory_.path("data"), fs::copy_options::recursive);
    give_to_postgres(directory_.path());
  } else {
    run_initdb();
    publish_copy(directory_.path("data"), pristine);
  }
  start();
}

void Postgres::run_initdb() const {
  const std::string password_file = directory_.write("password", kPassword);
  give_to_postgres(directory_.path());
  Process initdb(command("initdb", {"--no-sync", "--no-locale", "-E", "UTF8", "-U", "ttt",
                                    "--auth=scram-sha-256", "--pwfile", password_file}));
  if (initdb.await_exit() != 0) throw std::runtime_error(lc2::read_file(directory_.path("log")));
}

Postgres::~Postgres() {
  try {
    if (process_) crash();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
  }
}

// PostgreSQL refuses to run as root.
Process::Command Postgres::command(const std::string& program,
                                   const std::vector<std::string>& arguments) const {
  std::vector<std::string> words{
      "sh",          "-c",  R"(cd "$0" && exec "$@" 2>log)", directory_.path(), "setpriv",
      "--pdeathsig", "QUIT"};
  if (geteuid() == 0) {
    const std::string id = std::to_string(kNobody);
    words.insert(words.end(), {"--reuid", id, "--regid", id, "--clear-groups"});
  }
  words.insert(words.end(), {find_program(program), "-D", directory_.path("data")});
  words.insert(words.end(), arguments.begin(), arguments.end());
  return {words};
}

void Postgres::start() {
  process_.emplace(command("postgres", {"-h", "127.0.0.1", "-p", std::to_string(port_), "-k", ""}));
  await_true([this] { return PQping(url().c_str()) == PQPING_OK; });
}

void Postgres::crash() {
  process_->signal(SIGQUIT);  // It stops with no checkpoint, and must recover from its log.
  process_->await_exit();
  process_.reset();
}

void Postgres::become_standby_of(const Postgres& primary) {
  fs::remove_all(directory_.path("data"));
  Process copy(command("pg_basebackup", {"--write-recovery-conf", "--checkpoint=fast", "--no-sync",
                                         "-d", primary.url()}));
  if (copy.await_exit() != 0) throw std::runtime_error(lc2::read_file(directory_.path("log")));
  start();
}

std::string Postgres::url(std::optional<std::uint16_t> port) const {
  return fmt::format("postgresql://ttt:{}@127.0.0.1:{}/postgres", kPassword, port.value_or(port_));
}

std::string Postgres::sql(const std::string& statements) const {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> connection(PQconnectdb(url().c_str()),
                                                                PQfinish);
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(
      PQexec(connection.get(), statements.c_str()), PQclear);
  const ExecStatusType status = PQresultStatus(result.get());
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
    throw std::runtime_error(PQerrorMessage(connection.get()));
  }
  return PQntuples(result.get()) > 0 ? PQgetvalue(result.get(), 0, 0) : "";
}

}  // namespace ttt::test
