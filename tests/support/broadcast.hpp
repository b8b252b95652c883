// A server on loopback, in a thread of its own.
#pragma once

#include <chrono>
#include <list>
#include <thread>

#include "broadcast/client/client.hpp"
#include "broadcast/server/server.hpp"

namespace cubewarp::test {

struct Station {
    broadcast::Server server;
    std::string address = "127.0.0.1:" + std::to_string(server.port());
    std::jthread thread{[this] { server.run(); }};

    explicit Station(std::vector<broadcast::ClipStream> streams, const broadcast::ServerOptions& options = {})
        : server(std::move(streams), options) {}
    Station(const Station&) = delete;
    Station& operator=(const Station&) = delete;
    ~Station() { server.stop(); }
};

// Polls the clients until the condition holds. A loaded machine gets a long time.
template <class Condition>
bool poll_until(std::list<broadcast::Client>& clients, Condition holds) {
    for (const double end = broadcast::steady_seconds() + 30; !holds();
         std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        if (broadcast::steady_seconds() > end) return false;
        for (broadcast::Client& client : clients) client.poll(0);
    }
    return true;
}

// What the server sends over UDP in one loop of the first stream, once every subscriber has recorded all of it.
// A group may be given only inside a network namespace of the caller's own.
inline std::uint64_t bytes_per_loop(std::vector<broadcast::ClipStream> streams, int subscribers,
                                    const std::string& group) {
    broadcast::ServerOptions options;
    options.group = group;
    options.lease_seconds = 60;
    const Station station(std::move(streams), options);
    std::list<broadcast::Client> clients;
    std::vector<const broadcast::Recording*> recordings(subscribers);
    for (auto& recording : recordings) recording = &clients.emplace_back(station.address, 30).subscribe("").recording();
    const auto is_whole = [](const broadcast::Recording* recording) { return recording->missing() == 0; };
    if (!poll_until(clients, [&] { return std::ranges::all_of(recordings, is_whole); })) return 0;
    const std::uint64_t loops = station.server.counts().loops;
    return poll_until(clients, [&] { return station.server.counts().loops >= loops + 2; })
               ? station.server.counts().last_loop_bytes.load()
               : 0;
}

}  // namespace cubewarp::test
