#pragma once

namespace ttt::server {

// Makes one visitor out of a lambda for each alternative of a variant. Give it no lambda that takes
// `auto`, so that adding an alternative is an error until it is handled.
template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

}  // namespace ttt::server
