#include "load/preparation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "load/seating.hpp"
#include "ttt/client/servers.hpp"
#include "ttt/url.hpp"

namespace ttt::load {
namespace {

// A connection that waits for each answer.
class Caller final : client::ConnectionObserver {
 public:
  explicit Caller(const client::Dialer& dialer) : connection_(io_, dialer, *this) {
    while (!session().is_welcomed()) io_.run_one();
  }

  client::Session& session() { return connection_.session(); }
  const Address& server() const { return connection_.server(); }

  v1::ServerFrame ask(client::ChannelId channel, const v1::ClientFrame& question) {
    constexpr auto kPatience = std::chrono::seconds(10);
    session().ask(channel, question);
    for (const auto deadline = Clock::now() + kPatience; !answer_;) {
      if (io_.run_one_until(deadline) == 0) throw std::runtime_error("the server does not answer");
    }
    return *std::exchange(answer_, std::nullopt);
  }

 private:
  void on_answer(client::ChannelId /*channel*/, const v1::ServerFrame& answer) override {
    answer_ = answer;
  }
  void on_refused(client::ChannelId /*channel*/, const v1::Error& error) override {
    if (!error.retry()) throw std::runtime_error("the server refused an event: " + error.message());
  }
  void on_failed(const client::Hangup& why) override { throw std::runtime_error(why.reason); }

  boost::asio::io_context io_{1};
  client::Connection connection_;
  std::optional<v1::ServerFrame> answer_;
};

client::Dialer only(bool pages, const client::Dialer& all) {
  client::Dialer some;
  some.tls = all.tls;
  for (std::size_t at = 0; at < all.addresses.size(); ++at) {
    if (all.pages.contains(at) != pages) continue;
    if (pages) some.pages[some.addresses.size()] = all.pages.at(at);
    some.addresses.push_back(all.addresses[at]);
  }
  return some;
}

// Load goes only to hosts that the user named, so a page that is elsewhere does not count.
std::optional<std::string> own_page_of(Caller& caller, bool has_tls) {
  const v1::Welcome& welcome = caller.session().welcome();
  Address address = caller.server();
  if (welcome.page_port() != 0) {
    address.port = static_cast<std::uint16_t>(welcome.page_port());
    return fmt::format("{}://{}/", has_tls ? "https" : "http", to_string(address));
  }
  const std::optional<Url> url = parse_url(welcome.page_url());
  const bool is_same_host = url && (url->address.host == address.host ||
                                    (is_loopback(url->address.host) && is_loopback(address.host)));
  return is_same_host && url->is_secure == has_tls &&
                 welcome.page_url().find(',') == std::string::npos
             ? std::optional(welcome.page_url())
             : std::nullopt;
}

client::Dialer pages_of(const client::Dialer& servers) {
  std::vector<std::string> urls;
  for (const Address& address : servers.addresses) {
    client::Dialer one;
    one.addresses = {address};
    one.tls = servers.tls;
    Caller caller(one);
    if (const auto url = own_page_of(caller, one.tls != nullptr)) urls.push_back(*url);
  }
  client::Dialer pages;
  if (!urls.empty()) pages = client::dialer_for(fmt::to_string(fmt::join(urls, ",")));
  pages.tls = servers.tls;
  return pages;
}

std::string describe_transport(double on_web_socket, bool has_tls) {
  const char* suffix = has_tls ? ", with TLS" : "";
  if (on_web_socket == 0 || on_web_socket == 1)
    return std::string(on_web_socket == 0 ? "TCP" : "WebSocket") + suffix;
  return fmt::format("{:.0f}% WebSocket, {:.0f}% TCP{}", 100 * on_web_socket,
                     100 * (1 - on_web_socket), suffix);
}

}  // namespace

Approach find_approach(const Plan& plan, bool tls, const std::string& ca_file) {
  Approach approach{{client::dialer_for(plan.servers)}};
  client::Dialer& usual = approach.routes.usual;
  if (tls) usual.use_tls(ca_file);
  double on_web_socket =
      static_cast<double>(usual.pages.size()) / static_cast<double>(usual.addresses.size());
  if (plan.mix.browsers && on_web_socket < 1 && *plan.mix.browsers + on_web_socket > 0) {
    client::Dialer pages = usual.pages.empty() ? pages_of(usual) : only(true, usual);
    if (pages.addresses.empty()) {
      approach.warning =
          "no connection was a browser's, because the server's page is not on the "
          "same host; add the page's URL to --server";
    } else {
      usual = only(false, usual);
      approach.routes.for_browsers = std::move(pages);
      on_web_socket = *plan.mix.browsers;
    }
  }
  approach.transport = describe_transport(on_web_socket, usual.tls != nullptr);
  return approach;
}

Arena::Arena(const Plan& plan, const client::Dialer& dialer)
    : dialer_(dialer), secret_(make_secret()) {
  constexpr double kSecondsToOpenMatches = 600;
  constexpr double kDay = 24 * 3600;
  v1::ClientFrame frame;
  v1::CreateEvent& request = *frame.mutable_create_event();
  request.set_me(secret_);
  request.set_token(client::make_token());
  request.set_title("Load test");
  request.set_game(plan.game_of(0));
  request.set_private_(true);  // A real player who entered would wait for ever for our last move.
  request.set_arena_ms(static_cast<std::uint32_t>(
      1000 * std::min(kDay, kSecondsToOpenMatches + plan.warm_up_seconds + plan.duration_seconds)));
  id_ = Caller(dialer).ask(0, frame).event().event();
  order(v1::Organise::ACTION_START);
}

Arena::~Arena() {
  try {
    order(v1::Organise::ACTION_END);
  } catch (const std::exception&) {
    std::fputs("ttt-load: the event was left to end by itself\n", stderr);
  }
}

void Arena::order(v1::Organise::Action action) const {
  Caller caller(dialer_);
  v1::ClientFrame frame;
  frame.mutable_watch()->set_match(id_);
  const client::ChannelId channel = caller.session().open(frame);
  frame.mutable_organise()->set_me(secret_);
  frame.mutable_organise()->set_action(action);
  caller.ask(channel, frame);
}

}  // namespace ttt::load
