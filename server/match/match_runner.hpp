// The order in which things happen to a match: every change is first saved, then applied, then
// shown. Nobody sees what a crash could take back, and a failed write leaves nothing to undo.
//
//   kDormant ─> kLoading ─> kRunning ─> kIdle ─> kSaving ─> kRunning ─> kIdle ...
//
// A match that nobody is at goes back to kDormant, and one that cannot be loaded to kSetAside.
#pragma once

#include <optional>

#include "match/arrivals.hpp"
#include "match/inspector.hpp"
#include "match/sponsor.hpp"

namespace ttt::server {

class MatchRunner {
 public:
  // Starts knowing nothing of the match. An arrival makes it ask the store.
  MatchRunner(Context& context, MatchId id);
  ~MatchRunner() { sponsor_.weigh(context_, 0); }
  MatchRunner(const MatchRunner&) = delete;
  MatchRunner& operator=(const MatchRunner&) = delete;

  void handle(const Request& request);
  void handle(Create& create);
  void handle(Restore& restore);
  void handle(Enter& enter) { arrivals_.add(context_, id_, std::move(enter)); }
  void handle(const Attach& attach) { arrivals_.add(context_, id_, attach); }
  void handle(const Detach& detach);
  void handle(const Rematched& rematched);
  void handle(const Fetch& fetch);
  void handle(const Saved& saved);
  void handle(const Misplaced& misplaced);
  void handle(const End& end) { ending_ = end.cause; }
  void handle(const Hide& /*hide*/) { is_hidden_ = true; }
  void handle(const SetAside& set_aside);
  void handle(Loaded& loaded);

  // Does whatever has become possible or due. Called after every message and wake-up.
  void proceed();

  // The machine, or the machine view, needs more slices.
  bool is_running() const { return activity_ == Activity::kRunning || inspector_; }
  Payer payer_of_slice() const {
    return activity_ == Activity::kRunning ? sponsor_.payer() : inspector_->payer();
  }
  void run_slice();

  void prefetch() const {
    if (match_) match_->prefetch();
  }

  Time wake_at() const;
  MatchId id() const { return id_; }
  bool is_on_upload() const { return match_ && record().game->is_upload(); }

  // There is no such match, or it could not be created.
  bool is_void() const { return !match_ && activity_ == Activity::kDormant; }
  // Finished, stored and unwatched, so it may be dropped from memory.
  bool is_done() const;

 private:
  enum class Activity : std::uint8_t { kDormant, kLoading, kRunning, kIdle, kSaving, kSetAside };

  // A move that may yet be refused.
  struct Move {
    v1::Seat seat;
    RequestNumber request;
    std::uint32_t key_number = 0;
  };

  MatchState& state();
  const MatchRecord& record() const { return *match_->record(); }

  void press(const v1::Key& key, const Request& request);
  void resign(const v1::Resign& request, const ReplyTo& from);
  void offer_rematch(const ReplyTo& from);
  void refuse(const std::optional<Move>& move, v1::ErrorCode code);

  void save(Change change);
  void save_failed(bool has_clashed);
  void start_machine();
  void run_machine();
  void announce();
  void give_up(v1::ErrorCode code);
  void set_aside(std::string why);
  void load_if_wanted();
  void unload_if_unused();
  void carry_on_when_idle();
  bool owes_a_write() const;
  Deadline next_deadline() const;
  void expire(const Deadline& deadline);

  Context& context_;
  MatchId id_;
  std::optional<MatchState> match_;
  Audience audience_;
  Arrivals arrivals_;
  std::unique_ptr<Inspector> inspector_;

  Sponsor sponsor_;

  Change change_{};          // The latest.
  std::optional<Move> key_;  // Being played, or held while an ending is saved.
  std::optional<Move> resignation_;
  PerSeat<RequestNumber> rematch_requests_;
  Time key_read_at_;
  Time retry_at_;
  Time unload_at_ = kNever;
  std::optional<End::Cause> ending_;
  Activity activity_ = Activity::kDormant;
  bool is_only_calling_off_ = false;
  bool is_hidden_ = false;
  bool is_new_ = false;  // Created here, and not yet announced.
  // The store's copy of the record may differ: the game ended the match, or a write was lost.
  bool is_record_unsaved_ = false;
};

}  // namespace ttt::server
