// Secrets that a person may have to type, such as 7K2M-Q9XD-40TB-WN5C. They come in groups of four
// letters, and leave out the letters that people misread.
#pragma once

#include <string>
#include <string_view>

namespace ttt::cli {

inline constexpr std::size_t kGroupsInCode = 4;    // For a seat, or to hand a secret over.
inline constexpr std::size_t kGroupsInSecret = 5;  // By which a person is remembered.

std::string make_code(std::size_t groups);
// As `make_code` would have written it, whatever its letter case and spacing. Empty if it has
// another number of letters.
std::string tidy_code(std::string_view typed, std::size_t groups);

}  // namespace ttt::cli
