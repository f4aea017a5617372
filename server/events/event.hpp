// One arena or round robin. It is an actor: its matches name it as their reader, so each result
// reaches it exactly once.
//
// Nobody is ever in two of its matches at once, even across a crash. An entrant is paired only
// while they have no match. The commit that creates a match also writes an Awaited item, so an
// event that is loaded again knows exactly who is playing.
//
// event.cpp has its life and its view, event_requests.cpp what its viewers can ask, and
// event_matches.cpp how it starts matches and takes their results.
#pragma once

#include "events/roster.hpp"
#include "items/actor.hpp"
#include "lobby/lobby.hpp"

namespace ttt::server {

class Event final : public Actor {
 public:
  static constexpr std::size_t kMostInRoundRobin = 128;
  static constexpr std::size_t kMostPrograms = 128;
  static constexpr std::size_t kMostFromAnAddress = 1'000;
  static constexpr std::size_t kMostGames = 50'000;
  static constexpr Duration kLongestWaitToStart = std::chrono::days(7);
  static constexpr Duration kLongest = std::chrono::days(1);

  Event(Context& context, Lobby& lobby, Tags& tags, Id id)
      : context_(context), lobby_(lobby), tags_(tags), id_(id) {}

  void restore(std::span<const Item> items) override;
  void take(const items::Result& result, Changes& changes) override;
  void answer(const v1::ClientFrame& request, const ReplyTo& asker, Changes& changes) override;
  void note_left(const ReplyTo& viewer) override;
  void note_created(const Created& created, Changes& changes) override;
  void act(Serial results_as_of, Changes& changes) override;
  Serial deadline() const override { return terms_.ends_at(); }
  v1::ServerFrame view() const override;
  Duration time_between_views(std::uint32_t viewers) const override;
  bool is_finished() const override { return terms_.is_finished(); }

  const items::EventTerms& terms() const { return terms_; }
  v1::Event summary() const;

 private:
  struct LiveGame {
    Pairing entrants;
    EntrantNumber paying = 0;  // Whose address was asked to pay for its creation.
    bool is_stored = true;
    bool is_forfeit = false;  // It is ended as soon as it is made, so nobody is sent to it.
  };

  bool is_arena() const { return terms_.arena_ms() > 0; }
  bool has_started() const { return terms_.started_at() > 0; }
  bool is_over() const { return is_finished() || terms_.ends_at() <= unix_now(); }
  Serial unix_now() const { return context_.settings.unix_microseconds(); }
  Payer organisers_payer() const { return Payer{terms_.payer()}; }

  // event.cpp
  void restore_entrants(std::span<const Item> items);
  void restore_games(std::span<const Item> items);
  void start(Changes& changes);
  void end_now(Changes& changes);
  void finish(Changes& changes);
  void save_terms(Changes& changes);
  void save(const Entrant& entrant, Changes& changes) const;
  void update_listing(Changes& changes);
  std::uint32_t games_left() const;
  std::string name_of(const Entrant& entrant) const;
  void describe(const Entrant& entrant, std::uint32_t rank, v1::Standing& out) const;
  v1::ServerFrame with_standings(std::size_t first, std::size_t most) const;

  // event_requests.cpp
  std::optional<Refusal> attend(const v1::Attend& request, const ReplyTo& asker, Changes& changes);
  std::optional<Refusal> objection_to_entrant() const;
  Entrant& add_entrant(Player player, Changes& changes);
  void follow_wish(Entrant& entrant, const v1::Attend& request, const ReplyTo& asker,
                   Changes& changes);
  std::optional<Refusal> organise(const v1::Organise& order, const ReplyTo& asker,
                                  Changes& changes);
  std::variant<Entrant*, Refusal> enter_program(const v1::Organise& order, Payer payer,
                                                Changes& changes);
  std::variant<Entrant*, Refusal> remove(const std::string& subject, Changes& changes);
  v1::ServerFrame place_of(const Entrant* entrant) const;
  void tell(const Entrant& entrant, Changes& changes) const;
  v1::ServerFrame games_from(std::size_t first) const;

  // event_matches.cpp
  std::vector<Candidate> free_entrants() const;
  Candidate as_candidate(const Entrant& entrant) const;
  void run_arena();
  void run_round_robin();
  void forfeit_absent(std::vector<Candidate> free);
  void start_match(const Pairing& pairing, PerSeat<bool> absent = {});
  std::variant<MatchId, Refusal> create_match(const Pairing& pairing, Payer payer);
  void add_live(MatchId match, const LiveGame& game);
  LiveGame remove_live(MatchId match);
  void put_off(const LiveGame& game, const Refusal& why);
  void drop_damaged(Changes& changes);
  void count(const EventGame& game);
  std::optional<Pairing> entrants_tagged(std::uint32_t x_tag, std::uint32_t o_tag);

  Context& context_;
  Lobby& lobby_;
  Tags& tags_;
  Id id_;

  items::EventTerms terms_;
  Roster roster_;
  Scoreboard scores_;
  Fixtures fixtures_;
  std::map<MatchId, LiveGame> live_;
  std::optional<Item> listing_;  // As it was last written.

  // Every program, and each person who has asked for a match and has not yet been given one.
  std::map<EntrantNumber, Time> waiting_since_;
  std::map<Payer, std::size_t> entrants_by_address_;
  std::vector<ReplyTo> awaiting_end_;  // The organiser's requests to end it.
  std::string trouble_;
  Time running_since_;  // When it started, or was loaded.
  Time act_at_;         // Any change that may allow a match brings this forward.
  bool is_start_stored_ = false;
};

}  // namespace ttt::server
