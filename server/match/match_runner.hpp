// Runs one match, and decides the order in which things happen to it. Every change is first saved,
// then applied, then shown. So nobody sees what a crash could take back, and a failed write leaves
// nothing to undo.
//
//   kDormant ─> kQueuedToLoad ─> kLoading ─> kRunning ─> kIdle ─> kSaving ─> kRunning ─> kIdle ...
//
// A dormant match has no machine in memory. One that cannot be loaded goes to kSetAside.
#pragma once

#include <optional>

#include "match/arrivals.hpp"
#include "match/meter.hpp"
#include "match/seated_programs.hpp"

namespace ttt::server {

class MatchRunner {
 public:
  // A new runner knows only the match's ID. If someone arrives before a Create or Restore has, it
  // loads the match from the store.
  MatchRunner(Context& context, MatchId id) : context_(context), id_(id) {}
  ~MatchRunner() { meter_.clear(context_.ledger); }
  MatchRunner(const MatchRunner&) = delete;
  MatchRunner& operator=(const MatchRunner&) = delete;

  // `move` is the request's frame, and its route is kMove.
  void handle(const v1::ClientFrame& move, const Request& request);
  void handle(Create& create);
  void handle(Restore& restore);
  void handle(Enter& enter) { arrive(std::move(enter)); }
  void handle(const Attach& attach) { arrive(attach); }
  void handle(const Withdraw& withdraw);
  void handle(const Detach& detach) { audience_.remove(context_, state(), detach); }
  void handle(const Fetch& fetch);
  void handle(const Rematched& rematched);
  void handle(const Misplaced& misplaced);
  void handle(const End& end) { ending_ = end; }
  void handle(const Hide& /*hide*/) { is_hidden_ = true; }
  void handle(const SetAside& set_aside);
  void handle(const Saved& saved);
  void handle(Loaded& loaded);

  // Does whatever has become possible or due. Call it after every message, and at `wake_at`.
  void proceed();
  Time wake_at() const;

  // True if the match is waiting for its payer's turn, to run the machine, to start loading, or
  // to let a program think.
  bool has_work() const {
    return activity_ == Activity::kRunning || activity_ == Activity::kQueuedToLoad ||
           (is_programs_turn() && !programs_->has_decided(match_->turn()));
  }
  Payer payer() const;
  void run_slice();

  // True if nobody needs the machine just now, and it could be rebuilt from the store later.
  bool can_unload() const;
  void unload();
  // True if there is no such match, or it could not be created.
  bool is_void() const { return !match_ && activity_ == Activity::kDormant; }
  // True if the match is finished, stored and unwatched, so that it may be dropped from memory.
  bool is_done() const;

  MatchId id() const { return id_; }
  const Audience& audience() const { return audience_; }
  MatchState& state();  // Only once the match is known.
  void prefetch() const {
    if (match_) match_->prefetch();
  }

 private:
  enum class Activity : std::uint8_t {
    kDormant,
    kQueuedToLoad,
    kLoading,
    kRunning,
    kIdle,
    kSaving,
    kUnsureIfCreated,  // The first write failed, and is to be made again.
    kSetAside
  };

  const MatchRecord& record() const { return *match_->record(); }

  // Moves.
  void press(const v1::Key& key, const Request& request);
  void play(v1::Seat seat, char key);
  void resign(const v1::Resign& request, const ReplyTo& from);
  void refuse(std::optional<Audience::Asked>& asked, v1::ErrorCode code);
  void carry_on_when_idle();
  const Player* admit_arrivals();  // Returns a player who is to be given the free seat.
  Deadline next_deadline() const;
  void expire(const Deadline& deadline);

  // Programs in seats.
  bool is_programs_turn() const {
    return programs_ && activity_ == Activity::kIdle && !record().outcome &&
           record().is_program(match_->turn());
  }
  Time programs_key_at() const;
  void play_for_program();

  // Saving and showing.
  void save(Change change);
  void save_failed(Saved::Fate fate);
  bool owes_a_write() const { return is_record_unsaved_ || (ending_ && !record().outcome); }
  void tell_readers() const;
  void start_machine();
  void run_machine();
  void announce();

  // Loading.
  void arrive(Arrivals::Arrival arrival);
  void load_if_wanted();
  void load();
  bool may_replay_further();
  void give_up(v1::ErrorCode code);
  void set_aside(std::string why);

  Context& context_;
  MatchId id_;
  std::optional<MatchState> match_;
  Audience audience_;
  Arrivals arrivals_;
  Meter meter_;
  std::unique_ptr<SeatedPrograms> programs_;  // Only while the machine is in memory.

  Change change_{};                     // The change that was last sent to the store.
  std::optional<Audience::Asked> key_;  // It is being played, or held while a write is under way.
  std::optional<Audience::Asked> resignation_;
  Time key_read_at_;
  Time retry_at_;  // When to try again after a failed read or write.
  std::optional<End> ending_;
  Activity activity_ = Activity::kDormant;
  std::uint8_t slices_replayed_ = 0;
  char held_key_ = '\0';
  bool is_only_calling_off_ = false;
  bool is_hidden_ = false;
  bool is_new_ = false;  // It was created here, and has not yet been announced.
  // The store's copy of the record may differ, because the game ended the match, a seat was
  // labelled a bot, or a write failed.
  bool is_record_unsaved_ = false;
};

}  // namespace ttt::server
