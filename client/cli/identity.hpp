// The secret by which one server remembers this user. Each address that is dialled has a secret of
// its own, in a private file. Nothing that a server says of itself chooses the file, so one server
// cannot get the secret for another.
//
// A visitor over SSH has no files. Their secret is in the Door, and lasts for the visit.
#pragma once

#include <filesystem>

#include "cli/commands.hpp"

namespace ttt::cli {

class Identity {
 public:
  // Throws std::runtime_error if the file is damaged or from a newer ttt.
  explicit Identity(const Common& common);

  // `common`, with the address at which this user made that event, if they did.
  static Common where_made(const std::string& event, Common common);

  const std::string& secret() const { return fields_.secret(); }  // Empty if there is none.
  // Makes a secret if there is none.
  const std::string& establish();
  void replace(const std::string& secret);
  void forget();
  void note_event(const std::string& event);

 private:
  void save() const;

  std::filesystem::path file_;  // Empty for a visitor.
  saved::Person fields_;
};

// For a request that works without one. If the file cannot be used, these say so and give nothing.
std::string secret_if_any(const Common& common);
std::string secret_for_playing(const Common& common);

}  // namespace ttt::cli
