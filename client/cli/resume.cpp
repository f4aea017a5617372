// `ttt resume`: which of the saved seats is meant.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "cli/visit.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

// Finds out which matches a server is no longer playing, by looking in on each.
class Survey final : public Errand {
 public:
  Survey(const Common& common, const std::set<std::string>& matches, std::set<std::string>& over)
      : Errand(common), over_(over) {
    for (const std::string& match : matches) {
      v1::ClientFrame request;
      request.mutable_watch()->set_match(match);
      asked_[session().open(std::move(request))] = match;
    }
  }

 private:
  void on_update(ChannelId channel, std::string_view /*display*/, const v1::State* state) override {
    if (state != nullptr) settle(channel, state->has_outcome());
  }

  void on_refused(ChannelId channel, const v1::Error& error) override {
    settle(channel, error.code() == v1::ERROR_CODE_UNKNOWN_MATCH);
  }
  void on_reconnecting(const client::Hangup& /*why*/) override { finish(0); }
  void on_failed(const client::Hangup& /*why*/) override { finish(0); }

  void settle(ChannelId channel, bool is_over) {
    if (is_over) over_.insert(asked_[channel]);
    session().leave(channel);
    asked_.erase(channel);
    if (asked_.empty()) finish(0);
  }

  std::map<ChannelId, std::string> asked_;
  std::set<std::string>& over_;
};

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

// Seats left behind in old matches should not make the user choose.
void drop_finished(std::vector<SavedSeat>& seats, const Common& common) {
  const Common newest = reaching(seats.front(), common);
  std::set<std::string> matches;
  for (const SavedSeat& seat : seats) {
    if (!seat.fields.match().empty() && seat.fields.servers() == seats.front().fields.servers()) {
      matches.insert(seat.fields.match());
    }
  }
  if (matches.empty()) return;
  std::set<std::string> over;
  Survey(newest, matches, over).run();
  const auto is_over = [&](const SavedSeat& seat) { return over.contains(seat.fields.match()); };
  const SavedSeat newest_seat = seats.front();
  std::erase_if(seats, is_over);
  if (seats.empty()) seats.push_back(newest_seat);  // To be shown how it ended.
}

[[noreturn]] void list_choices(const std::vector<SavedSeat>& seats) {
  for (const SavedSeat& seat : seats) {
    const saved::Seat& fields = seat.fields;
    fmt::print(stderr, "  {}\n",
               lc2::printable(fmt::format("ttt resume {} --seat {}    # {} on {}", fields.match(),
                                          fields.seat(), fields.game(), fields.servers())));
  }
  throw std::runtime_error("there are several seats to resume; choose one of those above");
}

}  // namespace

Entry choose_seat(Common& common, const std::string& match, const std::string& seat) {
  std::vector<SavedSeat> seats = SavedSeat::load_all(lc2::state_directory());
  std::erase_if(seats, [&](const SavedSeat& each) {
    return (!match.empty() && lc2::to_lower(each.fields.match()) != lc2::to_lower(match)) ||
           (!seat.empty() && !each.fields.seat().empty() && each.fields.seat() != seat);
  });
  if (seats.empty()) {
    throw std::runtime_error(
        match.empty() ? "there is no seat to resume; start a match with 'ttt play' or 'ttt host'"
                      : "no such seat is saved here; if the match is over, 'ttt replay " + match +
                            "' shows it");
  }
  if (seats.size() > 1) drop_finished(seats, common);
  // A request that was never answered may have got no seat, so it is only a last resort.
  const auto is_unanswered = [](const SavedSeat& each) { return each.fields.match().empty(); };
  if (!std::ranges::all_of(seats, is_unanswered)) {
    std::erase_if(seats, is_unanswered);
    if (seats.size() > 1) list_choices(seats);
  }

  common = reaching(seats.front(), common);
  Entry entry{.seat = std::move(seats.front())};
  entry.request.mutable_resume()->set_token(entry.seat->fields.token());
  entry.request.mutable_resume()->set_match(entry.seat->fields.match());
  return entry;
}

}  // namespace ttt::cli
