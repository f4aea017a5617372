// Seat tokens on disk, so that `ttt resume` works after the client was killed. Each seat has a
// private file of its own, since both players may share an account.
#pragma once

#include <filesystem>
#include <vector>

#include "cli/saved_seat.pb.h"

namespace ttt::cli {

// Only this user can read the file, and any folder that is made for it.
void write_privately(const std::filesystem::path& file, std::string_view text);

class SavedSeat {
 public:
  // Makes up a file name. Nothing is written until `save`.
  SavedSeat(const std::filesystem::path& state_directory, saved::Seat contents);
  // One that is never written, for an account that strangers share.
  explicit SavedSeat(saved::Seat contents) : fields(std::move(contents)) {}

  // The newest first. A file that is damaged or too new is left alone, and named on stderr.
  static std::vector<SavedSeat> load_all(const std::filesystem::path& state_directory);

  // Deletes those that have not been written for 30 days.
  static void remove_stale(const std::filesystem::path& state_directory);

  void save() const;
  void remove() const;

  saved::Seat fields;

 private:
  explicit SavedSeat(std::filesystem::path file);

  std::filesystem::path file_;
  std::string unknown_lines_;
};

}  // namespace ttt::cli
