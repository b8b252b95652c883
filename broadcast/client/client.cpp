// The client's sockets: a TCP connection for requests, and a UDP socket for the blocks. Asio's operations are
// asynchronous only so that they can time out. Each is run to its end before the call returns.
#include "broadcast/client/client.hpp"

#include <cassert>
#include <chrono>

#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/multicast.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>
#include <asio/read_until.hpp>
#include <asio/write.hpp>

#include "broadcast/protocol/datagram.hpp"
#include "broadcast/protocol/request.hpp"
#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/read.hpp"

namespace cubewarp::broadcast {

using asio::ip::tcp;
using asio::ip::udp;
using Seconds = std::chrono::duration<double>;

namespace {

// A reply's buffer grows by this much as bytes come, whatever size was promised.
constexpr std::size_t reply_chunk_size = 64 << 10;

// Several renewals fit in a lease, so one that is late does not end it. A tiny lease must not make the client spin.
constexpr double renewals_per_lease = 4;
constexpr double least_renewal_seconds = 0.01;

// Datagrams queue here while the caller draws. The system may grant less.
constexpr int socket_buffer_size = 4 << 20;

// More than that buffer holds of full datagrams, so only a flood reaches it, and cannot keep the caller from its work.
constexpr int most_datagrams_at_once = 20'000;

}  // namespace

double steady_seconds() {
    return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class Client::Connection {
  public:
    Connection(std::string server, double timeout) : server_(std::move(server)), timeout_(timeout) {
        const std::size_t colon = server_.rfind(':');
        if (colon == std::string::npos || colon == 0 || colon + 1 == server_.size())
            throw std::invalid_argument("the server must be given as HOST:PORT");
        std::string host = server_.substr(0, colon);
        if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
        guarded([&] {
            const auto endpoints = tcp::resolver(context_).resolve(host, server_.substr(colon + 1));
            await([&](auto done) {
                asio::async_connect(control_, endpoints,
                                    [done](asio::error_code error, const tcp::endpoint&) { done(error, 0); });
            });
            control_.set_option(tcp::no_delay(true));
        });
    }

    // Turns whatever the work throws into an Error that names the server.
    template <class Work>
    void guarded(Work work) {
        naming_file(server_, [&] {
            try {
                work();
            } catch (const asio::system_error& error) {
                const bool closed = error.code() == asio::error::eof || error.code() == asio::error::connection_reset ||
                                    error.code() == asio::error::broken_pipe;
                throw Error("", closed ? "the server closed the connection"
                                       : "cannot reach the server: " + error.code().message());
            } catch (const Json::exception&) {
                throw Error("", "the server's reply is not sound");
            }
        });
    }

    Bytes ask(const Request& request) {
        const std::string line = write_request(request);
        await([&](auto done) { asio::async_write(control_, asio::buffer(line), done); });
        std::string start;
        const std::size_t length = await([&](auto done) {
            asio::async_read_until(control_, asio::dynamic_buffer(start, max_line_size), '\n', done);
        });
        const std::optional<std::uint32_t> size = read_reply_size(std::string_view(start).substr(0, length));
        if (start.starts_with(refusal_prefix)) {
            const std::size_t reason_size = length - refusal_prefix.size() - 1;  // Without the line's end.
            throw Error("", "the server refused: " + start.substr(refusal_prefix.size(), reason_size));
        }
        if (!size || start.size() - length > *size) throw Error("", "this is not a Cubewarp server");

        // The body's first bytes may have come with the line.
        std::vector<std::uint8_t> body(start.begin() + static_cast<std::ptrdiff_t>(length), start.end());
        while (body.size() < *size) {
            const std::size_t have = body.size();
            body.resize(std::min<std::size_t>(*size, have + reply_chunk_size));
            const std::size_t received =
                await([&](auto done) { control_.async_read_some(asio::buffer(body) + have, done); });
            body.resize(have + received);
        }
        return Bytes(std::move(body));
    }

    const Receiver& subscribe(std::uint32_t stream) {
        assert(!receiver_);
        const asio::ip::address local = control_.local_endpoint().address();
        datagrams_ = udp::socket(context_, {local, 0});
        const Bytes header = ask({Verb::subscribe, stream, datagrams_.local_endpoint().port()});
        const auto manifest_size = static_cast<std::size_t>(std::ranges::find(header, '\n') - header.begin());
        if (manifest_size == header.size()) throw Error("", "the stream's header is not sound");
        const Json manifest = parse_json(header.first(manifest_size));
        receiver_.emplace(Recording(manifest, header.slice(manifest_size + 1, header.size() - manifest_size - 1)));
        const double lease_seconds = manifest.at("lease");
        renewal_seconds_ =
            std::clamp(lease_seconds / renewals_per_lease, least_renewal_seconds, timeout_ / renewals_per_lease);

        if (member(manifest, "group") != nullptr) {
            const udp::endpoint group(asio::ip::make_address_v4(text(manifest, "group")),
                                      manifest.at("port").get<std::uint16_t>());
            if (!local.is_v4() || !group.address().is_multicast())
                throw Error("/group", "must be an IPv4 multicast group");
            datagrams_ = udp::socket(context_, udp::v4());
            datagrams_.set_option(udp::socket::reuse_address(true));
            datagrams_.bind(group);
            datagrams_.set_option(asio::ip::multicast::join_group(group.address().to_v4(), local.to_v4()));
        }
        datagrams_.set_option(udp::socket::receive_buffer_size(socket_buffer_size));
        datagrams_.non_blocking(true);
        return *receiver_;
    }

    void poll(double seconds) {
        const double end = steady_seconds() + seconds;
        if (!receiver_) throw std::logic_error("poll() needs a subscription");
        if (!last_datagram_) last_datagram_ = steady_seconds();
        do {
            if (steady_seconds() >= next_renewal_) {
                ask({Verb::renew});
                next_renewal_ = steady_seconds() + renewal_seconds_;
            }
            // Sleeps until a datagram comes, a renewal is due, or the time is up.
            datagrams_.async_wait(udp::socket::wait_read, [](asio::error_code) {});
            run_for(std::min(end, next_renewal_) - steady_seconds());
            datagrams_.cancel();
            context_.poll();
            drain();
        } while (steady_seconds() < end);

        const double patience = timeout_ + longest_slot_seconds(receiver_->recording().slots());
        if (steady_seconds() - *last_datagram_ > patience) {
            throw Error("", "no datagram has come for " + significant(patience, 2) +
                                " s, though the server answers; UDP or multicast may be blocked");
        }
    }

  private:
    void run_for(double seconds) {
        context_.restart();
        context_.run_for(std::chrono::duration_cast<std::chrono::nanoseconds>(Seconds(seconds)));
    }

    // Runs one operation to its end, or to the timeout.
    template <class Start>
    std::size_t await(Start start) {
        std::optional<std::pair<asio::error_code, std::size_t>> outcome;
        start([&outcome](asio::error_code error, std::size_t size) { outcome.emplace(error, size); });
        run_for(timeout_);
        if (!outcome) {
            control_.close();
            context_.run();
            throw Error("", "the server has not answered for " + significant(timeout_, 2) + " s");
        }
        if (outcome->first == asio::error::not_found) throw Error("", "this is not a Cubewarp server");
        if (outcome->first) throw asio::system_error(outcome->first);
        return outcome->second;
    }

    // Takes in the datagrams that are waiting. One byte to spare shows up any that is too long.
    void drain() {
        std::array<std::uint8_t, max_datagram_size + 1> bytes{};
        asio::error_code error;
        for (int count = 0; count < most_datagrams_at_once; ++count) {
            const std::size_t size = datagrams_.receive(asio::buffer(bytes), 0, error);
            if (error) return;
            if (receiver_->accept(std::span(bytes).first(size), steady_seconds())) last_datagram_ = steady_seconds();
        }
    }

    std::string server_;
    double timeout_;
    asio::io_context context_;
    tcp::socket control_{context_};
    udp::socket datagrams_{context_};
    std::optional<Receiver> receiver_;
    std::optional<double> last_datagram_;
    double renewal_seconds_ = 0, next_renewal_ = 0;
};

Client::Client(const std::string& server, double timeout_seconds)
    : connection_(std::make_unique<Connection>(server, timeout_seconds)) {}

// Closing the connection ends the subscription, as LEAVE would.
Client::~Client() = default;

std::vector<Offer> Client::list() {
    std::vector<Offer> offers;
    connection_->guarded([&] {
        for (const Json& entry : parse_json(connection_->ask({Verb::list}))) {
            offers.push_back({entry.at("stream"), entry.at("file"), entry.at("clip"), entry.at("seconds")});
        }
    });
    return offers;
}

const Receiver& Client::subscribe(const std::string& clip) {
    const std::vector<Offer> offers = list();
    const Receiver* receiver = nullptr;
    connection_->guarded([&] {
        if (offers.empty()) throw Error("", "the server offers no clip");
        receiver = &connection_->subscribe(offers[clip.empty() ? 0 : find_clip_in(offers, clip)].stream);
    });
    return *receiver;
}

void Client::poll(double seconds) {
    connection_->guarded([&] { connection_->poll(seconds); });
}

}  // namespace cubewarp::broadcast
