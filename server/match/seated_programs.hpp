// The programs in a match's seats. In its turn, a program reads the board from the display and
// thinks on a second LC-2, a slice at a time. Its keys are then saved and played like anyone's.
//
// Nothing here is stored. After a restart, a program whose turn it was just thinks again.
#pragma once

#include <optional>

#include "messages/context.hpp"
#include "model/programs.hpp"

namespace ttt::server {

class SeatedPrograms {
 public:
  // Null if the record has no program in any seat.
  static std::unique_ptr<SeatedPrograms> for_match(const MatchRecord& record,
                                                   UploadedPlayers uploaded);
  SeatedPrograms(const MatchRecord& record, UploadedPlayers uploaded);

  const UploadedPlayers& uploaded() const { return uploaded_; }

  // Does one slice of the work on that seat's move, and returns its cost.
  Cost think(v1::Seat seat, const MatchRecord& record, std::string_view display, Context& context);
  bool has_decided(v1::Seat seat) const {
    return move_ && move_->seat == seat && move_->is_decided();
  }

  // These three only once it has decided. It has lost if there is no key.
  std::optional<char> next_key() const;
  const std::string& fault() const { return move_->fault; }
  // A program waits a moment, if any person may be following the match.
  Time key_due_at(const MatchRecord& record, bool is_watched) const;

  // Call it for every key that is played, whoever pressed it.
  void note_key(v1::Seat seat);

 private:
  struct Move {
    v1::Seat seat;
    Time began_at;
    std::optional<lc2::players::Thought> thought;
    std::string keys;  // Those that are left to press.
    std::string fault;
    bool has_pressed = false;

    bool is_decided() const { return !keys.empty() || !fault.empty(); }
  };

  UploadedPlayers uploaded_;
  BoardReader board_;
  std::size_t bytes_read_ = 0;
  std::optional<Move> move_;
};

}  // namespace ttt::server
