// The Unix socket to the stage. A packet is a 32-bit length and that many bytes.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace quadrille {

// The stage has finished or died. Either way the simulation is over.
struct StageGone {};

class Channel {
 public:
  // Tries for `patience`, since under `ros2 launch` Gazebo may be up before the stage is.
  void Connect(const std::string &path, std::chrono::duration<double> patience) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    if (path.size() >= sizeof address.sun_path) throw std::runtime_error("too long: " + path);
    path.copy(address.sun_path, path.size());
    socket_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (connect(socket_, reinterpret_cast<sockaddr *>(&address), sizeof address) != 0) {
      if (std::chrono::steady_clock::now() > deadline) {
        throw std::runtime_error("no stage is listening at " + path);
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }

  void Send(const std::vector<double> &numbers) {
    const uint32_t size = numbers.size() * sizeof(double);
    buffer_.assign(reinterpret_cast<const char *>(&size), sizeof size);
    if (size) buffer_.append(reinterpret_cast<const char *>(numbers.data()), size);
    for (size_t done = 0; done < buffer_.size();) {
      done += Progress(send(socket_, &buffer_[done], buffer_.size() - done, MSG_NOSIGNAL));
    }
  }

  // Valid until the next call on this channel.
  std::string_view Receive() {
    uint32_t size;
    Fill(reinterpret_cast<char *>(&size), sizeof size);
    buffer_.resize(size);
    Fill(buffer_.data(), size);
    return buffer_;
  }

 private:
  static size_t Progress(ssize_t result) {
    if (result > 0) return result;
    if (result < 0 && errno == EINTR) return 0;
    throw StageGone{};
  }

  void Fill(char *bytes, size_t size) {
    for (size_t done = 0; done < size;) done += Progress(recv(socket_, bytes + done, size - done, 0));
  }

  int socket_ = -1;
  std::string buffer_;
};

// One instruction of a packet: four 32-bit words (verb, body, how many numbers, how many bytes of
// text), then the numbers as doubles, then the text. quadrille/stage/gazebo/wire.py writes them.
struct Instruction {
  enum Verb : uint32_t { kStep, kAdd, kRemove, kSetState, kServo, kPush, kGrasp, kRelease };

  // Takes the first instruction off `packet`.
  explicit Instruction(std::string_view &packet) {
    uint32_t head[4];
    std::memcpy(head, Take(packet, sizeof head).data(), sizeof head);
    verb = static_cast<Verb>(head[0]);
    body = head[1];
    const auto bytes = Take(packet, head[2] * sizeof(double));
    numbers.resize(head[2]);
    if (head[2]) std::memcpy(numbers.data(), bytes.data(), bytes.size());
    text = Take(packet, head[3]);
  }

  const std::vector<double> &Numbers(size_t expected) const {
    if (numbers.size() != expected) throw std::runtime_error("wrong count of numbers");
    return numbers;
  }

  Verb verb;
  uint32_t body;
  std::vector<double> numbers;
  std::string text;

 private:
  static std::string_view Take(std::string_view &packet, size_t size) {
    if (size > packet.size()) throw std::runtime_error("truncated packet");
    const auto taken = packet.substr(0, size);
    packet.remove_prefix(size);
    return taken;
  }
};

}  // namespace quadrille
