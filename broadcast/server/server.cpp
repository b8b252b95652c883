// The server is one Asio event loop. A Session answers one client's requests. The Hub owns the sockets and has a
// Transmission for each stream, whose timer sends every datagram when it is due, for as long as it has a subscriber.
#include "broadcast/server/server.hpp"

#include <cassert>
#include <chrono>
#include <list>
#include <map>

#include <asio/io_context.hpp>
#include <asio/ip/multicast.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>
#include <asio/read_until.hpp>
#include <asio/steady_timer.hpp>

#include "broadcast/protocol/request.hpp"

namespace cubewarp::broadcast {
namespace {

using Clock = std::chrono::steady_clock;

// Taking this much of a reply earns a client a new lease. So a slow link gets its header, and a trickle cannot hold a
// place.
constexpr std::size_t bytes_per_lease = 64 << 10;

// After accepting fails. Descriptors may have run out, and trying again at once would spin.
constexpr double accept_retry_seconds = 0.1;

// A stream that is behind sends this many datagrams, and then lets the other streams and the requests have a turn.
constexpr int datagrams_per_turn = 64;

Clock::duration to_ticks(double seconds) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

Bytes text_bytes(const std::string& text) {
    return Bytes(std::vector<std::uint8_t>(text.begin(), text.end()));
}

asio::ip::address parse_address(const std::string& text, const char* option) {
    asio::error_code error;
    asio::ip::address address = asio::ip::make_address(text, error);
    if (error) throw std::invalid_argument(std::string(option) + " must be a numeric address, not " + in_quotes(text));
    return address;
}

}  // namespace

// A stream, and how far its sending has got.
struct Transmission {
    ClipStream stream;
    Bytes manifest;
    asio::steady_timer timer;
    std::map<const void*, asio::ip::udp::endpoint> subscribers = {};  // By session.
    Clock::time_point began = {};
    Position next = {};
    std::uint64_t loop_bytes = 0;  // Sent so far in this loop.
    std::uint64_t run = 0;         // Counts stops, so that a wake-up from before a stop does nothing.
};

class Server::Hub {
  public:
    Hub(std::vector<ClipStream> streams, ServerOptions given);
    Hub(const Hub&) = delete;
    Hub& operator=(const Hub&) = delete;
    ~Hub() { closing = true; }

    void accept();
    void join(Transmission& transmission, const void* subscriber, const asio::ip::udp::endpoint& endpoint);
    void leave(Transmission& transmission, const void* subscriber);

    ServerOptions options;
    ServerCounts counts;
    Bytes listing;
    bool closing = false;  // Sessions end with the context, when the transmissions are gone already.
    asio::io_context context;
    asio::ip::tcp::acceptor acceptor{context};
    std::list<Transmission> transmissions;

  private:
    void send_due(Transmission& transmission);

    asio::ip::udp::socket sender_{context};
    asio::steady_timer retry_{context};
    std::optional<asio::ip::udp::endpoint> group_;
};

// One connection. It lives as long as an operation of its own is under way.
class Server::Session : public std::enable_shared_from_this<Session> {
  public:
    Session(Hub& hub, asio::ip::tcp::socket socket) : hub_(hub), socket_(std::move(socket)), deadline_(hub.context) {
        ++hub_.counts.clients;
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    ~Session() {
        if (!hub_.closing) unsubscribe();
        --hub_.counts.clients;
    }

    void read() {
        extend_deadline();
        asio::async_read_until(socket_, asio::dynamic_buffer(input_, max_line_size), '\n',
                               [self = shared_from_this()](asio::error_code error, std::size_t length) {
                                   if (error == asio::error::not_found) {
                                       self->refuse("the request is too long");
                                   } else if (!error) {
                                       self->answer(length);
                                   }
                               });
    }

    void refuse(const std::string& reason) {
        refused_ = true;
        output_ = {text_bytes(std::string(refusal_prefix) + reason + "\n")};
        extend_deadline();
        write();
    }

  private:
    void extend_deadline() {
        bytes_this_lease_ = 0;
        deadline_.expires_after(to_ticks(hub_.options.lease_seconds));
        deadline_.async_wait([weak = weak_from_this()](asio::error_code error) {
            const std::shared_ptr<Session> self = weak.lock();
            if (self && !error) self->socket_.close(error);
        });
    }

    void answer(std::size_t length) {
        const std::optional<Request> request = read_request(std::string_view(input_).substr(0, length));
        input_.erase(0, length);
        if (!request) {
            refuse("the request is malformed, or not of version " + std::to_string(protocol_version));
            return;
        }
        switch (request->verb) {
            case Verb::list: reply({hub_.listing}); break;
            case Verb::subscribe: subscribe(request->stream, request->udp_port); break;
            case Verb::renew: renew(); break;
            case Verb::leave:
                unsubscribe();
                reply({});
                break;
        }
    }

    // Sends only the header. The datagrams start with the first renewal, when the client is ready for them.
    void subscribe(std::uint32_t id, std::uint16_t udp_port) {
        unsubscribe();
        const auto found =
            std::ranges::find(hub_.transmissions, id, [](const Transmission& offered) { return offered.stream.id; });
        if (found == hub_.transmissions.end()) {
            refuse("there is no such stream");
            return;
        }
        // A client names only a port, so it cannot aim the stream at another machine.
        asio::error_code error;
        destination_ = {socket_.remote_endpoint(error).address(), udp_port};
        if (error) return;
        transmission_ = &*found;
        reply({found->manifest, found->stream.model});
    }

    void renew() {
        if (transmission_ == nullptr) {
            refuse("there is no subscription to renew");
            return;
        }
        hub_.join(*transmission_, this, destination_);
        reply({});
    }

    void unsubscribe() {
        if (transmission_ != nullptr) hub_.leave(*transmission_, this);
        transmission_ = nullptr;
    }

    void reply(std::list<Bytes> body) {
        std::size_t size = 0;
        for (const Bytes& piece : body) size += piece.size();
        output_ = std::move(body);
        output_.push_front(text_bytes("OK " + std::to_string(size) + "\n"));
        extend_deadline();
        write();
    }

    // The bytes are shared between sessions, so a slow reader costs no memory.
    void write() {
        assert(!output_.empty());
        socket_.async_write_some(asio::buffer(output_.front().data(), output_.front().size()),
                                 [self = shared_from_this()](asio::error_code error, std::size_t size) {
                                     if (!error) self->after_writing(size);
                                 });
    }

    void after_writing(std::size_t size) {
        Bytes& piece = output_.front();
        piece = piece.slice(size, piece.size() - size);
        if (piece.empty()) output_.pop_front();
        bytes_this_lease_ += size;
        if (bytes_this_lease_ >= bytes_per_lease) extend_deadline();

        if (!output_.empty()) {
            write();
        } else if (refused_) {
            linger();
        } else {
            read();
        }
    }

    // Closing over unread bytes would reset the connection, and could lose the refusal.
    void linger() {
        asio::error_code error;
        socket_.shutdown(asio::ip::tcp::socket::shutdown_send, error);
        input_.resize(4 * max_line_size);
        socket_.non_blocking(true, error);
        socket_.read_some(asio::buffer(input_), error);
    }

    Hub& hub_;
    asio::ip::tcp::socket socket_;
    asio::steady_timer deadline_;
    std::string input_;
    std::list<Bytes> output_;
    std::size_t bytes_this_lease_ = 0;
    bool refused_ = false;
    Transmission* transmission_ = nullptr;
    asio::ip::udp::endpoint destination_;
};

Server::Hub::Hub(std::vector<ClipStream> streams, ServerOptions given) : options(std::move(given)) {
    const asio::ip::address address = parse_address(options.address, "--listen");
    const asio::ip::address group =
        options.group.empty() ? asio::ip::address() : parse_address(options.group, "--group");
    if (!options.group.empty() && !(group.is_multicast() && group.is_v4() && address.is_v4())) {
        throw std::invalid_argument(
            "--group must be an IPv4 multicast address, such as 239.255.0.1, on an IPv4 server");
    }
    try {
        acceptor = asio::ip::tcp::acceptor(context, {address, options.port});
        sender_ = asio::ip::udp::socket(context, {address, 0});
        sender_.non_blocking(true);
        if (!options.group.empty()) {
            group_.emplace(group, acceptor.local_endpoint().port());
            sender_.set_option(asio::ip::multicast::hops(1));
            sender_.set_option(asio::ip::multicast::outbound_interface(address.to_v4()));
        }
    } catch (const asio::system_error& error) {
        throw Error("", "cannot listen on " + options.address + " port " + std::to_string(options.port) + ": " +
                            error.code().message());
    }

    Json list = Json::array();
    for (ClipStream& stream : streams) {
        list.push_back({{"stream", stream.id},
                        {"file", stream.file},
                        {"clip", stream.clip},
                        {"seconds", stream.slots.back().end_seconds}});
        Json manifest = std::move(stream.manifest);
        set(manifest, "lease", options.lease_seconds);
        if (group_) manifest.update({{"group", options.group}, {"port", group_->port()}});
        transmissions.push_back(
            {std::move(stream), text_bytes(print_json(manifest) + "\n"), asio::steady_timer(context)});
    }
    listing = text_bytes(list.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void Server::Hub::accept() {
    acceptor.async_accept([this](asio::error_code error, asio::ip::tcp::socket socket) {
        if (error) {
            retry_.expires_after(to_ticks(accept_retry_seconds));
            retry_.async_wait([this](asio::error_code) { accept(); });
            return;
        }
        socket.set_option(asio::ip::tcp::no_delay(true), error);
        const auto session = std::make_shared<Session>(*this, std::move(socket));
        if (counts.clients > options.max_clients) {
            session->refuse("it has too many clients");
        } else {
            session->read();
        }
        accept();
    });
}

void Server::Hub::join(Transmission& transmission, const void* subscriber, const asio::ip::udp::endpoint& endpoint) {
    const bool was_playing = !transmission.subscribers.empty();
    transmission.subscribers.emplace(subscriber, endpoint);
    if (was_playing) return;
    ++counts.playing;
    transmission.began = Clock::now();
    transmission.next = {};
    transmission.loop_bytes = 0;
    send_due(transmission);
}

void Server::Hub::leave(Transmission& transmission, const void* subscriber) {
    if (transmission.subscribers.erase(subscriber) == 0 || !transmission.subscribers.empty()) return;
    assert(counts.playing > 0);
    --counts.playing;
    ++transmission.run;
    transmission.timer.cancel();
}

// A full socket drops a datagram, as a network would. After a stall it skips whole loops and catches up in short turns.
void Server::Hub::send_due(Transmission& transmission) {
    const ClipStream& stream = transmission.stream;
    const double elapsed = std::chrono::duration<double>(Clock::now() - transmission.began).count();
    const double seconds_behind = std::max(0.0, elapsed - stream.due_seconds(transmission.next));
    transmission.next.loop += static_cast<std::uint64_t>(seconds_behind / stream.slots.back().end_seconds);
    for (int turn = 0; turn < datagrams_per_turn && stream.due_seconds(transmission.next) <= elapsed; ++turn) {
        const std::vector<std::uint8_t> datagram = stream.datagram(transmission.next);
        for (const auto& subscriber : transmission.subscribers) {
            asio::error_code dropped;
            const std::size_t sent =
                sender_.send_to(asio::buffer(datagram), group_.value_or(subscriber.second), 0, dropped);
            transmission.loop_bytes += sent;
            counts.datagram_bytes += sent;
            if (group_) break;  // One copy reaches them all.
        }
        transmission.next = stream.after(transmission.next);
        const bool loop_ended = transmission.next.block == 0 && transmission.next.part == 0;
        if (loop_ended) {
            counts.last_loop_bytes = std::exchange(transmission.loop_bytes, 0);
            ++counts.loops;
        }
    }
    transmission.timer.expires_at(transmission.began + to_ticks(stream.due_seconds(transmission.next)));
    transmission.timer.async_wait([this, &transmission, run = transmission.run](asio::error_code error) {
        if (!error && run == transmission.run) send_due(transmission);
    });
}

Server::Server(std::vector<ClipStream> streams, const ServerOptions& options)
    : hub_(std::make_unique<Hub>(std::move(streams), options)) {
    hub_->accept();
}

Server::~Server() = default;

std::uint16_t Server::port() const {
    return hub_->acceptor.local_endpoint().port();
}

const ServerCounts& Server::counts() const {
    return hub_->counts;
}

void Server::run() {
    hub_->context.run();
}

void Server::stop() {
    hub_->context.stop();
}

}  // namespace cubewarp::broadcast
