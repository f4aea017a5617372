#include "bench/awkward.hpp"

#include <atomic>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"
#include "support/node.hpp"

namespace ttt::bench {
namespace {

constexpr auto kAwkward = std::to_array<Awkward>({
    {"plain arithmetic", "GETC\nSPIN ADD R1, R1, #1\nBR SPIN"},
    {"an interrupt storm", R"(
             LEA R0, HANDLER
             STI R0, VECTOR
             LD R6, STACK
             LD R0, ENABLE
             STI R0, KBSR
       SPIN  BR SPIN
       HANDLER RTI
       VECTOR .FILL x0000
       STACK .FILL x4000
       ENABLE .FILL x4000
       KBSR  .FILL xF400)"},
    {"changing all of memory", R"(
             GETC
       AGAIN LD R1, FROM
             LD R2, COUNT
       FILL  STR R2, R1, #0
             ADD R1, R1, #1
             ADD R2, R2, #-1
             BRnp FILL
             BR AGAIN
       FROM  .FILL x3100
       COUNT .FILL xC000)"},
    {"rewriting its own code", R"(
             GETC
             LD R1, NEXT
       SPIN  ST R1, NEXT
       NEXT  ADD R2, R2, #1
             ST R1, NEXT
             BR SPIN)"},
    {"running through all of memory", R"(
             GETC
             LD R1, BACK
             STI R1, END
             LEA R2, LAST
             JMPR R2, #0
       BACK  JMPR R2, #0
       END   .FILL xF000
       LAST  NOP)"},
    {"calls that never return", "GETC\nSPIN JSR SPIN"},
    {"jumps under a deep stack of calls", R"(
             GETC
             LD R1, DEEP
       CALL  JSR COUNT
             NOP
       COUNT ADD R1, R1, #-1
             BRp CALL
             LEA R2, SPIN
       SPIN  JMPR R2, #0
       DEEP  .FILL #100)"},
    {"reading a device", "GETC\nSPIN LDI R1, MCR\nBR SPIN\nMCR .FILL xFFFF"},
    {"branches that cannot be predicted", R"(
             GETC
       SPIN  ADD R2, R1, R1
             ADD R2, R2, R2
             ADD R1, R1, R2
             ADD R1, R1, #1
             BRn SPIN
             ADD R2, R1, R1
             BRn SPIN
             ADD R2, R2, R2
             BRn SPIN
             BR SPIN)"},
    {"printing near misses of a prompt", R"(
             GETC
             LD R1, TWO
       SPIN  STI R1, SCREEN
             STI R1, SCREEN
             STI R1, SCREEN
             BR SPIN
       TWO   .FILL x7878
       SCREEN .FILL xF3FF)"},
});

// Runs the request, and waits for its answer.
void ask(test::Socket& client, const std::string& request) {
  client.inbox.frames.clear();
  client.send("channel: 1 request: 1 " + request);
  client.await(
      [&] { return std::ranges::any_of(client.inbox.frames, &v1::ServerFrame::has_request); });
}

}  // namespace

std::span<const Awkward> awkward_programs() {
  return kAwkward;
}

bool play_to_its_limit(test::Socket& client, const Awkward& program) {
  static std::atomic<int> matches = 0;
  v1::ClientFrame piece;
  piece.mutable_upload()->set_file("a.asm");
  piece.mutable_upload()->set_piece(fmt::format(".ORIG x3000\n{}\n.END\n", program.statements));
  client.send(test::text_of(piece));
  client.send(
      R"(upload { file: "a.game" piece: "seats { name: 'X' prompt: 'xxxxxxxy' wins: 'xxz' }" })");
  const auto is_refused = [&] {
    return client.inbox.last_error.code() != v1::ERROR_CODE_UNSPECIFIED;
  };
  client.inbox = {};
  client.send(fmt::format("channel: 1 host {{ {} game: 'upload/a' }}",
                          test::as(fmt::format("a{}", ++matches))));
  client.await([&] { return is_refused() || client.inbox.view().state.turn() == v1::SEAT_X; });
  client.send("channel: 1 key { number: 1 key: 49 }");
  client.await([&] { return is_refused() || client.inbox.view().state.has_outcome(); });
  return !is_refused();
}

std::vector<Row> prices() {
  constexpr int kTimes = 3;
  const Server server(
      {.flags = {"--exempt", "none", "--uploads", "--max-work-per-address", "10s"}});
  const auto used_over_charged = [&](const std::function<void()>& work) {
    const auto charged = [&] {
      return test::read_metric(server.http_address(), "ttt_work_seconds_total");
    };
    const double charged_before = charged();
    const double used_before = server.cpu_seconds();
    for (int count = 0; count < kTimes; ++count) work();
    const double used = server.cpu_seconds() - used_before;
    return used / (charged() - charged_before);
  };
  std::vector<Row> rows;
  for (const Awkward& program : kAwkward) {
    test::Socket client(server.address());
    client.send(test::kHello).next_frame();
    const double playing = used_over_charged([&] {
      if (!play_to_its_limit(client, program))
        throw std::runtime_error(client.inbox.last_error.message());
    });
    const double tracing =
        used_over_charged([&] { ask(client, "inspect { step: 1 first: 9000000 }"); });
    const double seeking = used_over_charged(
        [&] { ask(client, "seek { goal: GOAL_NEXT_BREAKPOINT breakpoints: 1 }"); });
    rows.push_back({fmt::format("CPU used against CPU charged: {}", program.name),
                    fmt::format("{:.1f} x to play, {:.1f} x to trace, {:.1f} x to seek", playing,
                                tracing, seeking),
                    "3 x", std::max({playing, tracing, seeking}) <= 3});
  }
  return rows;
}

}  // namespace ttt::bench
