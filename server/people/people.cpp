#include "people/people.hpp"

#include <fmt/format.h>

#include "model/checks.hpp"
#include "people/history.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {
namespace {

constexpr std::chrono::microseconds kLifeOfCode = std::chrono::minutes(10);

std::string key_of_code(const HandoverCode& code) {
  return std::string(bytes_of(digest_of("key " + to_string(code))));
}

// Encrypts a secret, or decrypts it again. A code is used only once, so digests of it are a safe
// pad.
std::string scrambled(std::string bytes, const HandoverCode& code) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const TokenDigest pad = digest_of(fmt::format("pad {} {}", at, to_string(code)));
    bytes[at] = static_cast<char>(bytes[at] ^ bytes_of(pad).front());
  }
  return bytes;
}

}  // namespace

void People::handle(const Request& request) {
  v1::ClientFrame& frame = context_.request_frame;
  parse_frame(request.frame, frame);  // The gateway has, so it cannot fail.
  const ReplyTo& asker = request.reply_to;
  if (frame.has_make_code()) return make_code(frame.make_code(), asker);
  if (frame.has_use_code()) return use_code(frame.use_code(), asker);
  std::visit(Overloaded{[&](AskItems ask) { context_.outbox.to_store(std::move(ask)); },
                        [&](const Refusal& why) { context_.outbox.refuse_request(asker, why); }},
             frame.has_list_mine() ? ask_for(frame.list_mine(), asker, context_.shared)
                                   : ask_for(frame.read_record(), asker, context_.shared));
}

void People::make_code(const v1::MakeCode& request, const ReplyTo& asker) {
  Outbox& outbox = context_.outbox;
  if (auto objection = objection_to_secret(request.me()))
    return outbox.refuse_request(asker, *objection);
  // Each code takes room in the store, so making one is limited like guessing one.
  if (!context_.ledger.may_guess(asker.payer)) {
    return outbox.refuse_request(asker, {v1::ERROR_CODE_TOO_MANY_GUESSES,
                                         "your address has made too many codes; wait a moment"});
  }
  context_.ledger.count_wrong_guess(asker.payer);

  const auto& random_bits = context_.settings.random_bits;
  const HandoverCode code = handover_code_from(random_bits(), random_bits());
  items::Handover handover;
  handover.set_sealed_secret(scrambled(request.me(), code));
  Item item = Item::of(key_of_code(code), handover);
  item.expires_at = context_.settings.unix_microseconds() + kLifeOfCode.count();
  v1::ServerFrame answer;
  answer.mutable_code()->set_code(to_string(code));
  save_then_answer(std::move(item), asker, std::move(answer));
}

void People::use_code(const v1::UseCode& request, const ReplyTo& asker) {
  const auto refuse = [this, asker](v1::ErrorCode why) {
    if (why == v1::ERROR_CODE_UNKNOWN_CODE) context_.ledger.count_wrong_guess(asker.payer);
    context_.outbox.refuse_request(asker, {why});
  };
  if (!context_.ledger.may_guess(asker.payer)) return refuse(v1::ERROR_CODE_TOO_MANY_GUESSES);
  const std::optional<HandoverCode> code = parse_handover_code(request.code());
  if (!code || !codes_in_use_.insert(key_of_code(*code)).second)
    return refuse(v1::ERROR_CODE_UNKNOWN_CODE);

  // Any later read waits for the commit that removes the item, so it will find nothing.
  const auto take = [this, refuse, asker,
                     code = *code](const std::optional<std::vector<Item>>& found) {
    codes_in_use_.erase(key_of_code(code));
    if (!found) return refuse(v1::ERROR_CODE_STORE_UNAVAILABLE);
    if (found->empty() || found->front().expires_at <= context_.settings.unix_microseconds())
      return refuse(v1::ERROR_CODE_UNKNOWN_CODE);
    hand_over(found->front(), code, asker);
  };
  context_.outbox.to_store(ReadItems{item_with_key<items::Handover>(key_of_code(*code)), take});
}

void People::hand_over(const Item& item, const HandoverCode& code, const ReplyTo& asker) {
  const std::string secret =
      scrambled(item.as<items::Handover>().value_or(items::Handover()).sealed_secret(), code);
  if (objection_to_secret(secret))  // The item is damaged.
    return context_.outbox.refuse_request(asker, {v1::ERROR_CODE_UNKNOWN_CODE});
  v1::ServerFrame answer;
  answer.mutable_secret()->set_me(secret);
  save_then_answer(item.removal(), asker, std::move(answer));
}

void People::save_then_answer(Item item, const ReplyTo& asker, v1::ServerFrame answer) {
  const auto reply = [this, asker, answer = std::move(answer)](bool is_committed) {
    if (is_committed) return context_.outbox.answer(asker, answer);
    context_.outbox.refuse_request(asker, {v1::ERROR_CODE_STORE_UNAVAILABLE});
  };
  context_.outbox.to_store(Save{.items = {std::move(item)}, .then = reply});
}

}  // namespace ttt::server
