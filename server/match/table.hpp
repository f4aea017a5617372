// A match with its audience, and the order in which things happen to it: every change is first
// saved, then given to the Match, then shown. Nobody sees what a crash could take back, and a
// failed write leaves nothing to undo.
//
//   kDormant ─> kLoading ─> kRunning ─> kIdle ─> kSaving ─> kRunning ─> kIdle ...
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "match/audience.hpp"
#include "match/context.hpp"
#include "match/inspector.hpp"
#include "match/match.hpp"

namespace ttt::server {

class Table {
 public:
  // Starts knowing nothing of the match. An arrival makes it ask the store.
  Table(Context& context, MatchId id) : context_(context), id_(id) {}

  void handle(Create& create);
  void handle(Restore& restore);
  void handle(Enter& enter) { wait_for_turn(std::move(enter)); }
  void handle(Attach& attach) { wait_for_turn(attach); }
  void handle(const Detach& detach);
  void handle(const Press& press);
  void handle(const Resign& resign);
  void handle(const OfferRematch& offer);
  void handle(const Rematched& rematched);
  void handle(const Fetch& fetch);
  void handle(const FetchSteps& fetch);
  void handle(const Inspect& inspect);
  void handle(const Saved& saved);
  void handle(const Misplaced& misplaced);
  void handle(Loaded& loaded);

  // Does whatever has become possible or due. Called after every message and wake-up.
  void proceed();

  // The guest, or the machine view, needs more slices.
  bool is_running() const {
    return activity_ == Activity::kRunning || (inspector_ && inspector_->is_busy());
  }
  void run_slice();

  void prefetch() const {
    if (match_) match_->prefetch();
  }

  Time wake_at() const;
  MatchId id() const { return id_; }

  // There is no such match, or it could not be created.
  bool is_void() const { return !match_ && activity_ == Activity::kDormant; }
  // Finished, stored and unwatched, so it may be dropped from memory.
  bool is_done() const;

 private:
  enum class Activity : std::uint8_t { kDormant, kLoading, kRunning, kIdle, kSaving };
  using Arrival = std::variant<Enter, Attach>;

  struct PendingKey {
    v1::Seat seat;
    std::uint32_t number;
    LoggedKey entry;
    Time read_at;
  };

  const MatchRecord& record() const { return *match_->record(); }

  // table_arrivals.cpp
  void wait_for_turn(Arrival arrival);
  void admit_arrivals();
  bool admit(const Enter& enter);
  bool admit(const Attach& attach);
  void turn_away(Arrival arrival, v1::ErrorCode code);
  void turn_all_away(v1::ErrorCode code);
  void announce_presence_soon();

  void save(RecordPtr record);
  void run_guest();
  void save_failed();
  void carry_on_when_idle();
  Deadline next_deadline() const;
  void expire(const Deadline& deadline);
  void announce_record();
  void report();
  void refuse_late_keys(v1::ErrorCode code);
  void refuse(v1::Seat seat, Refusal refusal);

  Context& context_;
  MatchId id_;
  std::optional<Match> match_;
  Audience audience_;
  std::unique_ptr<Inspector> inspector_;
  std::vector<Arrival> arrivals_;  // They wait while the table is not idle.

  RecordPtr pending_record_;
  std::optional<PendingKey> pending_key_;
  PerSeat<std::uint32_t> late_keys_;
  std::optional<v1::Seat> resigning_;
  RecordPtr announced_record_;
  Time presence_due_ = kNever;
  Time retry_at_;
  Activity activity_ = Activity::kDormant;
  // The store's copy of the record may differ: the guest ended the match, or a write was lost.
  bool is_record_unsaved_ = false;
  bool will_ask_again_ =
      false;  // The last player to sit down asked for a seat, and did not resume one.
};

}  // namespace ttt::server
