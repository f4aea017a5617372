#include "support/node.hpp"

#include <cstdlib>
#include <thread>

#include "support/socket.hpp"

namespace ttt::test {

std::string bin_dir() {
  const char* folder = std::getenv("TTT_BIN_DIR");
  return folder != nullptr ? folder : TTT_BIN_DIR;
}

void Node::launch(const std::string& store, const std::vector<std::string>& flags) {
  std::vector<std::string> words{bin + "/ttt-server", "--listen", address, "--http",
                                 http_address,        "--store",  store};
  words.insert(words.end(), flags.begin(), flags.end());
  process.emplace(Process::Command{words});
}

void Node::await_ready() {
  address = process->await_out_line("listening tcp ");
  http_address = process->await_out_line("listening http ");
}

double Node::metric(const std::string& name) const {
  return read_metric(http_address, name);
}

void await_true(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  // The pause only leaves the processor to whatever is being waited for.
  for (; !condition(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("it never became true");
    }
  }
}

double read_metric(const std::string& http_address, const std::string& name) {
  const std::string page = http_get(http_address, "/metrics");
  const std::size_t at = page.find('\n' + name + ' ');
  if (at == std::string::npos) throw std::runtime_error("no " + name + " in " + page);
  return std::stod(page.substr(at + name.size() + 2));
}

}  // namespace ttt::test
