// `ttt resume`: which of the saved seats is meant.
#include <algorithm>

#include <fmt/format.h>

#include "cli/survey.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

constexpr std::chrono::seconds kSurveyTime{3};

// Seats that are left over from old matches or old servers should not make the user choose.
SavedSeat likeliest_of(std::vector<SavedSeat> seats, const Common& common) {
  if (seats.size() == 1) return seats.front();
  std::vector<SurveyedSeat> surveyed = survey(std::move(seats), common, kSurveyTime);
  const SurveyedSeat::Standing best = surveyed.front().standing;
  std::erase_if(surveyed, [&](const SurveyedSeat& each) { return each.standing != best; });
  if (surveyed.size() == 1 || best > SurveyedSeat::Standing::kOutOfReach)
    return surveyed.front().seat;
  for (const SurveyedSeat& each : surveyed) {
    const saved::Seat& fields = each.seat.fields;
    fmt::print(stderr, "  {}\n",
               lc2::printable(fmt::format("ttt resume {} --seat {}    #{}{} {}", fields.match(),
                                          fields.seat(), each.opponent,
                                          each.opponent.empty() ? "" : " in", each.news)));
  }
  throw std::runtime_error("there are several seats to resume; choose one of those above");
}

}  // namespace

Entry choose_seat(Common& common, const std::string& match, const std::string& seat) {
  std::vector<SavedSeat> seats = SavedSeat::load_all(lc2::state_directory());
  std::erase_if(seats, [&](const SavedSeat& each) {
    return (!match.empty() && lc2::to_lower(each.fields.match()) != lc2::to_lower(match)) ||
           (!seat.empty() && !each.fields.seat().empty() && each.fields.seat() != seat);
  });
  if (seats.empty()) {
    throw std::runtime_error(
        match.empty() ? "there is no seat to resume; start a match with 'ttt play' or 'ttt host'"
                      : "no such seat is saved here; if the match is over, 'ttt replay " + match +
                            "' shows it");
  }
  Entry entry{.seat = likeliest_of(std::move(seats), common)};
  common = reaching(*entry.seat, common);
  entry.request.mutable_resume()->set_token(entry.seat->fields.token());
  entry.request.mutable_resume()->set_match(entry.seat->fields.match());
  return entry;
}

}  // namespace ttt::cli
