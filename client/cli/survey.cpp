#include "cli/survey.hpp"

#include <algorithm>
#include <map>
#include <thread>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/visit.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

using Standing = SurveyedSeat::Standing;

constexpr std::size_t kMostServersAsked = 16;

// Looks in on each match as a spectator, which takes no seat from another window.
class Survey final : public Errand {
 public:
  Survey(const Common& common, const std::vector<SurveyedSeat*>& seats,
         std::chrono::milliseconds patience)
      : Errand(common), deadline_(io(), patience) {
    for (SurveyedSeat* each : seats) {
      v1::ClientFrame request;
      request.mutable_watch()->set_match(each->seat.fields.match());
      asked_[session().open(std::move(request))].seat = each;
    }
    deadline_.async_wait([this](boost::system::error_code /*error*/) { finish(0); });
  }

 private:
  struct Asked {
    SurveyedSeat* seat;
    v1::Opened opened;
  };

  void on_opened(ChannelId channel, const v1::Opened& opened) override {
    asked_.at(channel).opened = opened;
  }

  void on_update(ChannelId channel, std::string_view /*display*/, const v1::State* state) override {
    if (state == nullptr) return;
    auto& [surveyed, opened] = asked_.at(channel);
    opened.set_seat(surveyed->seat.fields.seat() == "O" ? v1::SEAT_O : v1::SEAT_X);
    surveyed->standing = state->has_outcome() ? Standing::kOver : Standing::kLive;
    if (const v1::Player* other = find_player(*state, opponent_of(opened.seat())))
      surveyed->opponent = " against " + view::labelled(other->name(), other->bot());
    surveyed->news = fmt::format("{}, {} old: {}", opened.game(), age_of(opened.created_unix_ms()),
                                 view::view_of(opened, *state).status);
    settle(channel);
  }

  void on_refused(ChannelId channel, const v1::Error& error) override {
    if (error.retry() || !asked_.contains(channel)) return;
    if (error.code() == v1::ERROR_CODE_UNKNOWN_MATCH)
      asked_.at(channel).seat->standing = Standing::kGone;
    settle(channel);
  }

  void on_reconnecting(const client::Hangup& /*why*/) override { finish(0); }
  void on_failed(const client::Hangup& /*why*/) override { finish(0); }

  void settle(ChannelId channel) {
    session().leave(channel);
    asked_.erase(channel);
    if (asked_.empty()) finish(0);
  }

  boost::asio::steady_timer deadline_;
  std::map<ChannelId, Asked> asked_;
};

void ask_one_server(const std::vector<SurveyedSeat*>& seats, const Common& common,
                    std::chrono::milliseconds patience) try {
  const Common way = reaching(seats.front()->seat, common);
  Survey(way, seats, patience).run();
} catch (const std::exception& error) {
  for (SurveyedSeat* each : seats) each->news = error.what();
}

}  // namespace

// A seat knows its own server better than the environment does, unless that has moved. A URL may
// have come from a link, and then has nothing to do with the usual server.
Common reaching(const SavedSeat& seat, Common common) {
  if (common.servers.empty()) {
    common.servers = seat.fields.servers();
    const std::string both = common.servers + "," + common.usual_servers;
    if (!common.usual_servers.empty() && common.usual_servers != common.servers &&
        both.find("://") == std::string::npos) {
      common.servers = both;
    }
  }
  common.tls |= seat.fields.tls();
  if (common.ca_file.empty()) common.ca_file = seat.fields.ca_file();
  return common;
}

std::vector<SurveyedSeat> survey(std::vector<SavedSeat> seats, const Common& common,
                                 std::chrono::milliseconds patience) {
  std::vector<SurveyedSeat> all;
  all.reserve(seats.size());
  std::map<std::string, std::vector<SurveyedSeat*>> by_server;
  for (SavedSeat& seat : seats) {
    const saved::Seat fields = seat.fields;
    all.push_back(
        {.seat = std::move(seat),
         .standing = fields.match().empty() ? Standing::kNeverAnswered : Standing::kOutOfReach,
         .news = fmt::format("{} on {}, which does not answer", fields.game(), fields.servers())});
    const bool has_room =
        by_server.size() < kMostServersAsked || by_server.contains(fields.servers());
    if (!fields.match().empty() && has_room) by_server[fields.servers()].push_back(&all.back());
  }
  std::vector<std::jthread> threads;
  threads.reserve(by_server.size());
  for (const auto& [server, its_seats] : by_server)
    threads.emplace_back(ask_one_server, its_seats, common, patience);
  threads.clear();
  std::multimap<Standing, SurveyedSeat> ordered;
  for (const SurveyedSeat& each : all) ordered.emplace(each.standing, each);
  all.clear();
  for (auto& [standing, each] : ordered) all.push_back(std::move(each));
  return all;
}

}  // namespace ttt::cli
