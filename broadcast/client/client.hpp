// A subscription to one of a server's streams. It starts no thread: the caller polls it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "broadcast/client/receiver.hpp"

namespace cubewarp::broadcast {

// One line of a server's list.
struct Offer {
    std::uint32_t stream;
    std::string file, name;
    double seconds;
};

double steady_seconds();

// Everything here throws an Error that names the server.
class Client {
  public:
    static constexpr double default_timeout_seconds = 5;

    // `server` is HOST:PORT. Throws std::invalid_argument if it is not.
    explicit Client(const std::string& server, double timeout_seconds = default_timeout_seconds);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    std::vector<Offer> list();

    // A clip by its name or its place in the list, or with no name the first. Only once.
    const Receiver& subscribe(const std::string& clip);

    // Takes in datagrams for this long, and renews the subscription when that is due. It must be called every few
    // seconds.
    void poll(double seconds);

  private:
    class Connection;

    std::unique_ptr<Connection> connection_;
};

}  // namespace cubewarp::broadcast
