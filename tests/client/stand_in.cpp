#include "client/stand_in.hpp"

#include <map>

#include "lc2/classic_model.hpp"

namespace ttt::load {
namespace {

class StandIn final : World {
 public:
  StandIn(const Planted& planted, const Plan& plan)
      : planted_(planted), referees_(plan), pacer_(plan, referees_, *this) {}

  Results run() {
    tick();
    if (planted_.interrupt_at) at(now_ + *planted_.interrupt_at, [this] { pacer_.interrupt(); });
    while (!is_finished_) {
      auto next = agenda_.extract(agenda_.begin());
      now_ = next.key();
      next.mapped()();
    }
    return pacer_.results();
  }

 private:
  class Wire final : public Link {
   public:
    Wire(StandIn& server, client::ConnectionObserver& observer)
        : server_(server),
          observer_(observer),
          session_(observer, [this] { server_.at(server_.now_, [this] { flush(); }); }) {
      session_.connected(server_.now_);
    }

    client::Session& session() override { return session_; }
    std::optional<Address> missed_server() const override { return std::nullopt; }

    void drop() override {
      server_.at(server_.now_, [this] {
        ++connection;
        session_.disconnected();
        observer_.on_reconnecting({});
        session_.connected(server_.now_);
      });
    }

    void send(Clock::duration delay, const v1::ServerFrame& frame) {
      std::string bytes;
      append_frame(bytes, frame);
      Clock::time_point& last = last_arrival_[frame.channel()];
      last = std::max(last, server_.after_any_stall(server_.now_ + delay));
      server_.at(last, [this, bytes, sent_on = connection, is_welcome = frame.has_welcome()] {
        if (sent_on != connection) return;
        if (const auto hangup = session_.received(bytes, server_.now_))
          throw std::runtime_error(hangup->reason);
        if (is_welcome) observer_.on_connected();
      });
    }

    int connection = 0;

   private:
    void flush() {
      const std::string bytes = session_.take_output(server_.now_);
      FrameReader reader(kMaxClientFrameBytes);
      reader.feed(bytes);
      for (v1::ClientFrame frame; const auto next = reader.next();) {
        parse_frame(*next, frame);
        server_.answer(*this, frame);
      }
    }

    StandIn& server_;
    client::ConnectionObserver& observer_;
    client::Session session_;
    std::map<client::ChannelId, Clock::time_point> last_arrival_;
  };

  using Channel = std::pair<Wire*, client::ChannelId>;

  struct Match {
    lc2::rules::ClassicModel model;
    std::string display{lc2::rules::ClassicModel::opening()};
    v1::State state;
    std::map<std::string, v1::Seat> seats;  // By token.
    std::vector<Channel> viewers;
  };

  struct Attachment {
    Match* match;
    v1::Seat seat;
    int connection;
  };

  Clock::time_point now() const override { return now_; }
  void finish() override { is_finished_ = true; }

  void wake_at(Clock::time_point time) override {
    at(alarm_ = time, [this] {
      if (now_ == alarm_) pacer_.wake();
    });
  }

  std::unique_ptr<Link> connect(client::ConnectionObserver& observer,
                                std::size_t /*index*/) override {
    return std::make_unique<Wire>(*this, observer);
  }

  void at(Clock::time_point time, std::function<void()> what) {
    agenda_.emplace(time, std::move(what));
  }

  void tick() {
    pacer_.tick();
    at(now_ + Pacer::kTickPeriod, [this] { tick(); });
  }

  Clock::time_point after_any_stall(Clock::time_point time) const {
    const Clock::time_point end{planted_.stall_until};
    return time >= Clock::time_point(planted_.stall_from) && time < end ? end : time;
  }

  void answer(Wire& wire, const v1::ClientFrame& request) {
    const Channel channel{&wire, request.channel()};
    v1::ServerFrame frame;
    frame.set_channel(request.channel());
    frame.set_request(request.request());
    switch (request.body_case()) {
      case v1::ClientFrame::kHello:
        frame.mutable_welcome();
        return wire.send(planted_.connect, frame);
      case v1::ClientFrame::kList:
        frame.mutable_match_list();
        return wire.send(planted_.list, frame);
      case v1::ClientFrame::kHost:
        return seat(channel, std::to_string(matches_.size()), request.host().token());
      case v1::ClientFrame::kJoin:
        return seat(channel, request.join().invite(), request.join().token());
      case v1::ClientFrame::kResume:
        return attach(channel, request.resume().match(), request.resume().token(), planted_.resume);
      case v1::ClientFrame::kWatch:
        return attach(channel, request.watch().match(), "", planted_.open);
      case v1::ClientFrame::kKey: return press(channel, request.key(), frame);
      case v1::ClientFrame::kResign: return resign(*attachments_.at(channel).match);
      default: attachments_.erase(channel);
    }
  }

  void seat(const Channel& channel, const std::string& id, const std::string& token) {
    Match& match = matches_[id];
    if (match.seats.emplace(token, match.seats.empty() ? v1::SEAT_X : v1::SEAT_O).second) {
      v1::Player& player = *match.state.add_players();
      player.set_seat(match.seats[token]);
      player.set_next_key(1);
      match.state.set_phase(match.seats.size() == 1 ? v1::PHASE_WAITING : v1::PHASE_PLAYING);
      if (match.seats.size() == 2) match.state.set_turn(v1::SEAT_X);
      show(match, match.display.size(), planted_.open);
    }
    attach(channel, id, token, planted_.open);
  }

  void attach(const Channel& channel, const std::string& id, const std::string& token,
              Clock::duration delay) {
    Match& match = matches_.at(id);
    const v1::Seat seat = token.empty() ? v1::SEAT_UNSPECIFIED : match.seats.at(token);
    if (std::ranges::count(match.viewers, channel) == 0) match.viewers.push_back(channel);
    attachments_[channel] = {&match, seat, channel.first->connection};
    v1::ServerFrame frame;
    frame.set_channel(channel.second);
    frame.mutable_opened()->set_match(id);
    frame.mutable_opened()->set_seat(seat);
    frame.mutable_opened()->set_invite(id);
    channel.first->send(delay, frame);
    send_update(channel, match, 0, delay);
  }

  void press(const Channel& channel, const v1::Key& key, v1::ServerFrame& answer) {
    const auto& [match, seat, connection] = attachments_.at(channel);
    v1::Player& player = *match->state.mutable_players(seat == v1::SEAT_X ? 0 : 1);
    if (key.number() != player.next_key()) return;
    const std::uint64_t number = keys_++;
    const auto refuse = [&](v1::ErrorCode code) {
      answer.mutable_error()->set_code(code);
      answer.mutable_error()->set_scope(v1::SCOPE_REQUEST);
      channel.first->send({}, answer);
    };
    if (number == planted_.refused_key) return refuse(v1::ERROR_CODE_NOT_YOUR_TURN);
    if (number == planted_.overtaken_key) {
      refuse(v1::ERROR_CODE_MATCH_OVER);
      return resign(*match);
    }
    player.set_next_key(key.number() + 1);
    const std::size_t offset = match->display.size();
    match->display += match->model.press(static_cast<char>(key.key()));
    if (number == planted_.garbled_key) match->display.back() ^= 1;
    match->state.set_turn(match->model.mover() == 'X' ? v1::SEAT_X : v1::SEAT_O);
    if (match->model.is_over()) {
      using enum lc2::rules::Standing;
      const std::map results{
          std::pair{kXWon, v1::RESULT_X}, {kOWon, v1::RESULT_O}, {kDrawn, v1::RESULT_DRAW}};
      end(*match, v1::REASON_PLAYED).set_result(results.at(match->model.standing()));
    }
    show(*match, offset, planted_.move(number));
  }

  static v1::Outcome& end(Match& match, v1::Reason reason) {
    match.state.set_phase(v1::PHASE_FINISHED);
    match.state.mutable_outcome()->set_reason(reason);
    return *match.state.mutable_outcome();
  }

  void resign(Match& match) {
    end(match, v1::REASON_QUIT);
    show(match, match.display.size(), {});
  }

  void show(const Match& match, std::size_t offset, Clock::duration delay) {
    for (const Channel& channel : match.viewers) {
      const auto found = attachments_.find(channel);
      if (found == attachments_.end() || found->second.connection != channel.first->connection)
        continue;
      const bool is_spectator = found->second.seat == v1::SEAT_UNSPECIFIED;
      send_update(channel, match, offset,
                  is_spectator ? delay + planted_.more_for_spectators : delay);
    }
  }

  static void send_update(const Channel& channel, const Match& match, std::size_t offset,
                          Clock::duration delay) {
    v1::ServerFrame frame;
    frame.set_channel(channel.second);
    frame.mutable_update()->set_offset(offset);
    frame.mutable_update()->set_display(match.display.substr(offset));
    *frame.mutable_update()->mutable_state() = match.state;
    channel.first->send(delay, frame);
  }

  const Planted& planted_;
  Clock::time_point now_;
  Clock::time_point alarm_;
  std::multimap<Clock::time_point, std::function<void()>> agenda_;
  std::map<std::string, Match> matches_;
  std::map<Channel, Attachment> attachments_;
  std::uint64_t keys_ = 0;
  bool is_finished_ = false;
  Referees referees_;
  Pacer pacer_;
};

}  // namespace

Report run_against(const Planted& planted, const Plan& plan, std::vector<std::string> conditions) {
  return {plan, StandIn(planted, plan).run(), std::move(conditions)};
}

}  // namespace ttt::load
