// What loads and stores reach: memory, and the five device registers.
#pragma once

#include <array>
#include <string>

#include "lc2/machine.hpp"
#include "workspace.hpp"

namespace lc2 {

inline constexpr Word kReady = 0x8000;

// Writes one or two bytes, and returns their end.
inline char* print(Word value, char* out) {
  *out++ = static_cast<char>(value & 0xFF);
  if (value > 0xFF) *out++ = static_cast<char>(value >> 8);
  return out;
}

class Bus {
 public:
  Bus(Processor& processor, Workspace& memory, std::string& display, const Probe* probe)
      : processor_(processor), memory_(memory), display_(display), probe_(probe) {}

  Word load(Word address) {
    switch (address) {
      case kDisplayStatus: return kReady;
      case kDisplayData: return 0;
      case kKeyboardStatus: return poll_keyboard();
      case kKeyboardData: return take_key();
      case kMachineControl: return processor_.control;
      default: return memory_.read(address);
    }
  }

  void store(Word address, Word value) {
    switch (address) {
      case kDisplayStatus:
      case kKeyboardData: break;
      case kDisplayData: {
        std::array<char, 2> bytes{};
        display_.append(bytes.data(), print(value, bytes.data()));
        break;
      }
      case kKeyboardStatus: enable_interrupts((value & kInterruptsEnabled) != 0); break;
      case kMachineControl: processor_.control = value; break;
      default:
        const ChangedWord before{address, memory_.read(address)};
        memory_.write(address, value);
        if (memory_.is_watched(address)) show_probe(before);
    }
  }

  void show_probe(std::optional<ChangedWord> overwritten) {
    has_probe_stopped_ |= probe_->should_stop({processor_, memory_.words(), overwritten});
  }
  bool has_probe_stopped() const { return has_probe_stopped_; }

 private:
  static constexpr Word kInterruptsEnabled = 0x4000;

  Word poll_keyboard() {
    Keyboard& keyboard = processor_.keyboard;
    keyboard.wants_key = !keyboard.has_key;
    return (keyboard.has_key ? kReady : 0) | (keyboard.interrupts_enabled ? kInterruptsEnabled : 0);
  }

  Word take_key() {
    Keyboard& keyboard = processor_.keyboard;
    if (keyboard.has_key) restart_wait();
    keyboard.has_key = false;
    return keyboard.key;
  }

  void enable_interrupts(bool enabled) {
    if (!processor_.keyboard.interrupts_enabled) restart_wait();
    processor_.keyboard.interrupts_enabled = enabled;
  }

  void restart_wait() {
    processor_.keyboard.interrupt_due_at = processor_.instructions + kInstructionsBeforeInterrupt;
  }

  Processor& processor_;
  Workspace& memory_;
  std::string& display_;
  const Probe* probe_;
  bool has_probe_stopped_ = false;
};

}  // namespace lc2
