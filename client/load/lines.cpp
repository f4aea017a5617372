#include "load/lines.hpp"

#include <list>

#include "lc2/text.hpp"
#include "load/obstacles.hpp"
#include "load/table.hpp"
#include "ttt/names.hpp"

namespace ttt::load {
namespace {

constexpr std::size_t kMostListsWaiting = 30;

// A list that is younger than this at the end of a run may simply be on its way.
constexpr std::chrono::seconds kOverdue{1};
constexpr std::chrono::seconds kLost{5};

bool is_as_asked(const v1::MatchList& list, const v1::List& request) {
  return std::cmp_less_equal(list.matches_size(), request.page_size()) &&
         std::ranges::all_of(list.matches(), [&](const v1::MatchSummary& each) {
           return each.has_outcome() == request.finished();
         });
}

}  // namespace

class Lines::Line final : public client::ConnectionObserver {
 public:
  Line(Lines& all, std::size_t index) : all_(all), link_(all.world_.connect(*this, index)) {
    ++all_.connecting_;
  }

  client::Session& session() { return link_->session(); }

  void open(Viewer& viewer, v1::ClientFrame request) {
    if (purpose_ == Purpose::kReplacing) {
      newcomers_opening_ = std::make_unique<Opening>(&viewer, std::move(request));
      return;
    }
    viewer.channel = session().open(std::move(request));
    viewer.timed = Timing::kOpen;
    viewer.asked_at = all_.world_.now();
    viewer.is_dropped = false;
    viewers_[viewer.channel] = &viewer;
  }

  void call_off() { newcomers_opening_.reset(); }

  void leave(Viewer& viewer) {
    session().leave(viewer.channel);
    viewers_.erase(std::exchange(viewer.channel, 0));
  }

  void ask_for(std::span<const v1::List> requests) {
    if (lists_.size() >= kMostListsWaiting) return;
    const bool was_idle = lists_.empty();
    lists_.insert(lists_.end(), requests.begin(), requests.end());
    if (was_idle) ask_for_next_list();
  }

  void stop_waiting() {
    const Clock::duration age = all_.world_.now() - list_asked_at_;
    if (lists_.empty() || age < kOverdue) return;
    all_.meter_.add(Timing::kList, age);
    if (age >= kLost) all_.results_.add_error("no_answer", "a list never came");
  }

  void drop() { reconnect(Purpose::kDropping); }
  void replace() { reconnect(Purpose::kReplacing); }

 private:
  // Why it is connecting.
  enum class Purpose : std::uint8_t { kNone, kArriving, kDropping, kReplacing };
  using Opening = std::pair<Viewer*, v1::ClientFrame>;

  void reconnect(Purpose purpose) {
    if (!session().is_welcomed() || purpose_ != Purpose::kNone) return;
    purpose_ = purpose;
    dialled_at_ = all_.world_.now();
    link_->drop();
  }

  void ask_for_next_list() {
    if (lists_.empty()) return;
    list_asked_at_ = all_.world_.now();
    session().list(lists_.front());
  }

  // The time to connect is counted apart, unless the link was lost by no wish of ours.
  void time(Timing timing, Clock::time_point asked_at) {
    const Clock::time_point start =
        timing == Timing::kResume ? asked_at : std::max(asked_at, connected_at_);
    all_.meter_.add(timing, all_.world_.now() - start);
  }

  void on_opened(client::ChannelId channel, const v1::Opened& opened) override {
    Viewer& viewer = *viewers_.at(channel);
    viewer.table->on_opened(viewer, opened);
  }

  void on_update(client::ChannelId channel, std::string_view display,
                 const v1::State* state) override {
    Viewer& viewer = *viewers_.at(channel);
    if (state != nullptr && viewer.timed) {
      time(*std::exchange(viewer.timed, std::nullopt), viewer.asked_at);
      viewer.is_dropped = false;
    }
    viewer.table->on_update(viewer, display, state);
  }

  void on_answer(client::ChannelId channel, const v1::ServerFrame& answer) override {
    if (answer.has_place()) viewers_.at(channel)->table->on_place(answer.place());
  }

  void on_list(const v1::MatchList& list) override {
    if (lists_.empty()) return;
    time(Timing::kList, list_asked_at_);
    if (!is_as_asked(list, lists_.front()))
      all_.results_.add_error("wrong_list", "a list had too many matches, or the wrong kind");
    lists_.pop_front();
    ask_for_next_list();
  }

  void on_refused(client::ChannelId channel, const v1::Error& error) override {
    const auto found = viewers_.find(channel);
    Viewer* viewer = found == viewers_.end() ? nullptr : found->second;
    if (viewer != nullptr && viewer->stage == Viewer::Stage::kDone) return;
    // A key may cross an opponent's resignation. The ending comes too, and the table judges that.
    if (error.code() == v1::ERROR_CODE_MATCH_OVER) return;
    note_remedy(error.code(), all_.results_);
    if (error.retry()) {
      ++all_.results_.retries;
    } else if (viewer != nullptr) {
      viewer->table->on_refused({name_of(error.code()), error.message()});
    } else {
      all_.results_.add_error(name_of(error.code()), error.message());
      lists_.clear();
    }
  }

  void on_connected() override {
    const Purpose purpose = std::exchange(purpose_, Purpose::kNone);
    if (purpose == Purpose::kNone || purpose == Purpose::kDropping) ++all_.results_.reconnections;
    if (purpose == Purpose::kNone) return;
    connected_at_ = all_.world_.now();
    all_.meter_.add(Timing::kConnect, connected_at_ - dialled_at_);
    if (const auto opening = std::move(newcomers_opening_))
      open(*opening->first, std::move(opening->second));
    if (purpose != Purpose::kArriving) return;

    all_.results_.server_release = lc2::printable(session().welcome().release().substr(0, 40));
    if (const std::optional<Address> missed = link_->missed_server()) {
      all_.results_.limits_hit.insert(
          to_string(*missed) + " did not answer, so its share of the load went to another server");
    }
    --all_.connecting_;
    all_.open_waiting();
    all_.on_connected();
  }

  void on_reconnecting(const client::Hangup& hangup) override {
    if (hangup.code == v1::ERROR_CODE_TOO_MANY_FRAMES) return on_failed(hangup);
    note_remedy(hangup, all_.results_);
    for (const auto& [channel, viewer] : viewers_) {
      if (viewer->timed != Timing::kResume) viewer->asked_at = all_.world_.now();
      if (!viewer->timed) viewer->timed = Timing::kResume;
      if (purpose_ != Purpose::kDropping) continue;
      viewer->is_dropped = true;
      viewer->table->on_dropped(*viewer);
    }
  }

  void on_failed(const client::Hangup& hangup) override {
    note_remedy(hangup, all_.results_);
    all_.results_.add_error("connection", hangup.reason);
    all_.on_failed();
  }

  Lines& all_;
  std::unique_ptr<World::Link> link_;
  boost::unordered_flat_map<client::ChannelId, Viewer*> viewers_;
  std::unique_ptr<Opening> newcomers_opening_;  // It waits for the new connection.
  std::list<v1::List> lists_;                   // Only the first has been sent.
  Purpose purpose_ = Purpose::kArriving;
  Clock::time_point dialled_at_ = all_.world_.now();
  Clock::time_point connected_at_;
  Clock::time_point list_asked_at_;
};

Lines::Lines(World& world, std::size_t count, std::size_t most_connecting, Results& results,
             Meter& meter)
    : world_(world),
      results_(results),
      meter_(meter),
      lines_(count),
      most_connecting_(most_connecting) {}

Lines::~Lines() = default;

std::size_t Lines::take_next() {
  return people_++ % lines_.size();
}

Lines::Line* Lines::connect(std::size_t line) {
  if (!lines_[line] && can_connect()) lines_[line] = std::make_unique<Line>(*this, line);
  return lines_[line].get();
}

void Lines::open(Viewer& viewer, v1::ClientFrame request) {
  leave(viewer);
  waiting_.erase(&viewer);
  if (Line* line = connect(viewer.line)) return line->open(viewer, std::move(request));
  waiting_.emplace(&viewer, std::move(request));
}

void Lines::open_waiting() {
  while (!waiting_.empty() && can_connect()) {
    auto next = waiting_.extract(waiting_.begin());
    open(*next.key(), std::move(next.mapped()));
  }
}

void Lines::call_off(Viewer& viewer) {
  waiting_.erase(&viewer);
  if (lines_[viewer.line]) lines_[viewer.line]->call_off();
}

void Lines::ask_for_lists(std::size_t line, std::span<const v1::List> requests) {
  if (Line* connected = connect(line)) connected->ask_for(requests);
}

void Lines::stop_waiting() {
  for (const std::unique_ptr<Line>& line : lines_) {
    if (line) line->stop_waiting();
  }
}

void Lines::drop(std::size_t line) {
  lines_[line]->drop();
}

void Lines::replace(std::size_t line) {
  if (lines_[line] && !is_shared(line)) lines_[line]->replace();
}

void Lines::replace(Viewer& viewer) {
  leave(viewer);
  replace(viewer.line);
}

void Lines::leave(Viewer& viewer) {
  if (viewer.channel != 0) lines_[viewer.line]->leave(viewer);
}

client::Session& Lines::session_of(const Viewer& viewer) {
  return lines_[viewer.line]->session();
}

}  // namespace ttt::load
