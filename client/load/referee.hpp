// Picks the keys of one game, and checks what each viewer is shown.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>

#include "lc2/image.hpp"
#include "load/plan.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::load {

struct Fault {
  std::string cause;
  std::string message;
};

class Referee {
 public:
  virtual ~Referee() = default;

  // What it checks against: "model", "program" or "viewers".
  virtual const char* basis() const = 0;

  virtual v1::Seat mover() const = 0;
  virtual bool is_over() const = 0;
  virtual bool is_long_enough() const { return false; }  // For a game that may never end.

  virtual char pick_key(std::minstd_rand& random) const = 0;
  virtual std::optional<char> pick_invalid_key(std::minstd_rand& /*random*/) const {
    return std::nullopt;
  }
  virtual void press(char key) = 0;
  // How long the game will be, if all of its keys are picked with that generator.
  virtual std::uint32_t keys_to_come(std::minstd_rand /*random*/) const { return 1; }
  // If the bytes go on past the last key's answer, and echo a legal key there.
  virtual std::optional<char> key_echoed_in(std::size_t /*offset*/,
                                            std::string_view /*bytes*/) const {
    return std::nullopt;
  }

  // Every viewer is held to the same bytes, so spectators see just what the players do.
  virtual std::optional<Fault> check_display(std::size_t offset, std::string_view bytes) = 0;
  // For a viewer with `seen` bytes. One that is behind may rightly have an older state.
  virtual std::optional<Fault> check_state(std::size_t seen, const v1::State& state) = 0;
  virtual bool has_seen_last_key(std::size_t seen, const v1::State& state) const = 0;

 protected:
  static std::optional<Fault> compare(std::string_view expected, std::size_t offset,
                                      std::string_view bytes);
};

// Chooses the best referee there is for each game of a plan.
class Referees {
 public:
  // Throws std::runtime_error if the plan's program cannot be loaded.
  explicit Referees(const Plan& plan);

  std::unique_ptr<Referee> choose(const std::string& game, std::optional<lc2::Word> seed,
                                  std::string_view opening) const;

 private:
  struct Copy {
    std::shared_ptr<const lc2::Image> image;
    std::optional<lc2::Word> seed_address;
  };

  std::string keys_;
  std::map<std::string, Copy> copies_;
};

}  // namespace ttt::load
