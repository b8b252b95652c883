// Offers streams over TCP, and sends their blocks over UDP. One thread does it all, and never waits for a client.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "broadcast/server/clip_stream.hpp"

namespace cubewarp::broadcast {

struct ServerOptions {
    std::string address = "127.0.0.1";
    std::uint16_t port = 0;  // 0 is any that is free. A group uses the same number.
    std::string group;       // With none, each subscriber gets its own copy.
    std::size_t max_clients = 256;
    double lease_seconds = 10;  // How long a client may be silent, or take over 64 KB of a reply.
};

// Another thread may read them at any time.
struct ServerCounts {
    std::atomic<std::size_t> clients{0}, playing{0};
    std::atomic<std::uint64_t> datagram_bytes{0}, loops{0};
    std::atomic<std::uint64_t> last_loop_bytes{0};  // Sent during the last loop that any stream finished.
};

class Server {
  public:
    // It listens at once. Throws an Error if it cannot, and std::invalid_argument for an address that is none.
    Server(std::vector<ClipStream> streams, const ServerOptions& options);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    std::uint16_t port() const;
    const ServerCounts& counts() const;

    // Until stop(), which any thread may call.
    void run();
    void stop();

  private:
    class Hub;
    class Session;

    std::unique_ptr<Hub> hub_;
};

}  // namespace cubewarp::broadcast
