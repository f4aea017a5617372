#include "postgres/postgres.hpp"

#include <netdb.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <random>

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "lc2/text.hpp"

namespace ttt::server::postgres {
namespace {

// Whatever the database's own settings are. PostgreSQL 13 has no idle_session_timeout.
constexpr const char* kSessionSettings = R"(
  SET plan_cache_mode = force_generic_plan; SET jit = off; SET bytea_output = hex;
  SET default_transaction_isolation = 'read committed'; SET statement_timeout = 0;
  SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'idle_session_timeout';
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off')";

std::string settings_for(Plan plan) {
  const auto allowed = [plan](bool also) {
    return plan == Plan::kFree || also ? "DEFAULT" : "off";
  };
  return fmt::format(
      "SET enable_seqscan = {0}; SET enable_hashjoin = {0}; SET enable_mergejoin = {0}; "
      "SET enable_bitmapscan = {1}; SET enable_sort = {2}",
      allowed(false), allowed(plan == Plan::kByBitmap), allowed(plan != Plan::kInIndexOrder));
}

}  // namespace

bool Url::is_meant(std::string_view text) {
  const std::string lower = lc2::to_lower(text);
  const auto is_in_it = [&](const char* sign) { return lower.find(sign) != std::string::npos; };
  return lower.starts_with("postgres:") || lower.starts_with("postgresql:") ||
         std::ranges::any_of(std::array{"://", "dbname=", "host=", "password=", "service="},
                             is_in_it);
}

// A secret that was read from a file ends in a newline.
Url::Url(const std::string& text)
    : text_(boost::trim_copy(text)),
      session_name_(
          fmt::format("ttt-server {:08x}{:08x}", std::random_device()(), std::random_device()())) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(text_.c_str(), nullptr), PQconninfoFree);
  bool is_valid = options != nullptr;
  for (const PQconninfoOption* each = options.get(); is_valid && each->keyword != nullptr; ++each) {
    const std::string_view name = each->keyword;
    const std::string_view value = each->val == nullptr ? "" : each->val;
    if (name == "password") password_ = value;
    // An unescaped @ or / in a password spills it into these, which messages do quote.
    if (name == "host" || name == "dbname") is_valid = value.find('@') == std::string_view::npos;
    if (name == "port") is_valid = value.find_first_not_of("0123456789,") == std::string_view::npos;
  }
  if (!is_valid) {
    throw StoreError(
        "it is not a URL such as postgresql://USER:PASSWORD@HOST/DATABASE; in a password, write @ "
        "as %40, / as %2F and % as %25");
  }
}

std::string Url::without_password(std::string_view message) const {
  // Each host that was tried has a line. The other lines are hints, details and quoted statements.
  std::string line(message.substr(0, message.find('\n')));
  for (std::size_t at = 0; (at = message.find('\n', at)) != std::string_view::npos;) {
    const std::string_view next = message.substr(++at);
    if (next.starts_with("connection to ") || next.starts_with("could not ")) {
      line.append("; ").append(next.substr(0, next.find('\n')));
    }
  }
  // A shorter one would match within ordinary words, and be given away by the gaps.
  constexpr std::size_t kShortestHidden = 4;
  if (password_.size() >= kShortestHidden) boost::replace_all(line, password_, "***");
  return line;
}

Value::Value(Bytes bytes) : text_("\\x") {
  boost::algorithm::hex(bytes.bytes, std::back_inserter(*text_));
}

void Columns::add_row(std::initializer_list<Value> row) {
  auto array = arrays_.begin();
  for (const Value& value : row) {
    const std::string_view text = value.c_str() == nullptr ? "NULL" : value.c_str();
    if (!array->empty()) *array += ',';
    if (text.starts_with('\\')) *array += '\\';
    *array++ += text;
  }
}

void Columns::append_to(std::vector<Value>& parameters) const {
  for (const std::string& array : arrays_) parameters.emplace_back('{' + array + '}');
}

std::string_view Rows::text(int row, int column) const {
  return {PQgetvalue(result_.get(), row, column),
          static_cast<std::size_t>(PQgetlength(result_.get(), row, column))};
}

std::int64_t Rows::integer(int row, int column) const {
  const std::string_view digits = text(row, column);
  std::int64_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

std::string Rows::bytes(int row, int column) const {
  std::string bytes;
  boost::algorithm::unhex(text(row, column).substr(2), std::back_inserter(bytes));
  return bytes;
}

Connection::Connection(Url url, Duration patience) : url_(std::move(url)), patience_(patience) {
  // Of two settings the later counts, so the URL can change the first two but not the last. A
  // standby will not do even for reading, since it may be behind.
  const auto names = std::to_array<const char*>(
      {"connect_timeout", "target_session_attrs", "dbname", "application_name", nullptr});
  const auto values = std::to_array<const char*>(
      {"3", "read-write", url_.text().c_str(), url_.session_name().c_str(), nullptr});
  handle_.reset(PQconnectdbParams(names.data(), values.data(), 1));
  if (PQstatus(handle()) != CONNECTION_OK || PQsetnonblocking(handle(), 1) != 0) {
    fail(PQerrorMessage(handle()));
  }
  PQsetNoticeProcessor(handle(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  execute(kSessionSettings);
}

// SET LOCAL would cost each commit a further statement. Statements that follow one another nearly
// always want the same plan, so the settings are changed only when one does not.
Rows Connection::query(Plan plan, const char* sql, const std::vector<Value>& parameters) {
  if (std::exchange(plan_, plan) != plan) execute(settings_for(plan));
  const auto [statement, is_new] =
      prepared_.try_emplace(sql, "s" + std::to_string(prepared_.size()));
  const char* name = statement->second.c_str();
  if (is_new) await(PQsendPrepare(handle(), name, sql, 0, nullptr));
  std::vector<const char*> texts(parameters.size());
  std::ranges::transform(parameters, texts.begin(), &Value::c_str);
  return await(PQsendQueryPrepared(handle(), name, static_cast<int>(texts.size()), texts.data(),
                                   nullptr, nullptr, 0));
}

void Connection::execute(const std::string& statements) {
  await(PQsendQuery(handle(), statements.c_str()));
}

void Connection::check_open() {
  for (pollfd socket{PQsocket(handle()), POLLIN}; poll(&socket, 1, 0) > 0;) {
    if (PQconsumeInput(handle()) == 0) fail(PQerrorMessage(handle()));
  }
}

void Connection::fail(std::string_view why) {
  const std::string message = url_.without_password(why);
  handle_.reset();
  throw StoreError(message);
}

PGconn* Connection::handle() {
  if (is_closed()) throw StoreError("the connection to the database was lost");
  return handle_.get();
}

// Sends what is left to send, and reads until a whole result has come.
void Connection::await_result(Time deadline) {
  for (int unsent = 0; (unsent = PQflush(handle())) != 0 || PQisBusy(handle()) != 0;) {
    if (unsent < 0) fail(PQerrorMessage(handle()));
    const auto left = std::chrono::ceil<Duration>(deadline - Time::clock::now());
    if (left <= Duration()) fail("the database does not answer");
    pollfd wait{PQsocket(handle()), static_cast<short>(unsent > 0 ? POLLIN | POLLOUT : POLLIN)};
    poll(&wait, 1, static_cast<int>(std::min<Duration::rep>(left.count(), INT_MAX)));
    if (PQconsumeInput(handle()) == 0) fail(PQerrorMessage(handle()));
  }
}

// Returns only once the server is ready for more, which is after it has committed.
Rows Connection::await(int was_sent) {
  if (was_sent == 0) fail(PQerrorMessage(handle()));
  const Time deadline = Time::clock::now() + patience_;
  for (Rows last(nullptr);;) {
    await_result(deadline);
    Rows next(PQgetResult(handle()));
    if (next.result_ == nullptr) return last;
    const ExecStatusType status = PQresultStatus(next.result_.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
      constexpr std::string_view kLockNotAvailable = "55P03";
      const char* code = PQresultErrorField(next.result_.get(), PG_DIAG_SQLSTATE);
      if (code == nullptr || code != kLockNotAvailable)
        fail(PQresultErrorMessage(next.result_.get()));
      handle_.reset();
      throw Busy("another session holds a lock on one of its tables");
    }
    last = std::move(next);
  }
}

std::optional<std::string> Connection::own_host() const {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host{};
  if (getsockname(PQsocket(handle_.get()), address, &size) != 0 || storage.ss_family == AF_UNIX ||
      getnameinfo(address, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST) != 0) {
    return std::nullopt;
  }
  return host.data();
}

}  // namespace ttt::server::postgres
