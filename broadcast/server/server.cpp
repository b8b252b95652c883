#include "broadcast/server/server.hpp"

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

// A programme on the air.
struct Stream {
    Programme programme;
    Bytes manifest;
    asio::steady_timer timer;
    std::map<const void*, asio::ip::udp::endpoint> subscribers = {};
    Clock::time_point began = {};
    Position next = {};
    std::uint64_t loop_bytes = 0;
    std::uint64_t run = 0;  // Counts starts, so that a wake-up from before a stop does nothing.
};

class Server::Hub {
  public:
    Hub(std::vector<Programme> programmes, ServerOptions given);
    Hub(const Hub&) = delete;
    Hub& operator=(const Hub&) = delete;
    ~Hub() { closing = true; }

    void accept();
    void join(Stream& stream, const void* subscriber, const asio::ip::udp::endpoint& endpoint);
    void leave(Stream& stream, const void* subscriber);

    ServerOptions options;
    ServerCounts counts;
    Bytes listing;
    bool closing = false;  // Sessions end with the context, when the streams are gone already.
    asio::io_context context;
    asio::ip::tcp::acceptor acceptor{context};
    std::list<Stream> streams;

  private:
    void send_due(Stream& stream);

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
        if (stream_ != nullptr && !hub_.closing) hub_.leave(*stream_, this);
        --hub_.counts.clients;
    }

    void read() {
        extend_deadline();
        asio::async_read_until(socket_, asio::dynamic_buffer(input_, max_line_size), '\n',
                               [self = shared_from_this()](asio::error_code error, std::size_t length) {
                                   if (error == asio::error::not_found) return self->refuse("the request is too long");
                                   if (!error) self->answer(length);
                               });
    }

    void refuse(const std::string& reason) {
        is_last_ = true;
        output_ = {text_bytes("ERROR " + reason + "\n")};
        extend_deadline();
        write();
    }

  private:
    void extend_deadline() {
        unhurried_bytes_ = 0;
        deadline_.expires_after(to_ticks(hub_.options.lease_seconds));
        deadline_.async_wait([weak = weak_from_this()](asio::error_code error) {
            const std::shared_ptr<Session> self = weak.lock();
            if (self && !error) self->socket_.close(error);
        });
    }

    void answer(std::size_t length) {
        const std::optional<Request> request = read_request(std::string_view(input_).substr(0, length));
        input_.erase(0, length);
        if (!request) return refuse("the request is malformed, or not of version " + std::to_string(protocol_version));
        if (request->verb == Verb::list) return reply({hub_.listing});
        if (request->verb == Verb::renew && stream_ == nullptr) return refuse("there is no subscription to renew");
        if (request->verb == Verb::renew) {
            hub_.join(*stream_, this, destination_);
            return reply({});
        }
        if (stream_ != nullptr) hub_.leave(*std::exchange(stream_, nullptr), this);
        if (request->verb == Verb::leave) return reply({});

        const auto found = std::ranges::find(hub_.streams, request->stream,
                                             [](const Stream& stream) { return stream.programme.stream; });
        if (found == hub_.streams.end()) return refuse("there is no such stream");
        // A client names only a port, so it cannot aim the stream at another machine.
        asio::error_code error;
        destination_ = {socket_.remote_endpoint(error).address(), request->udp_port};
        if (error) return;
        stream_ = &*found;
        reply({found->manifest, found->programme.model});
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
        if (output_.empty()) return is_last_ ? linger() : read();
        socket_.async_write_some(asio::buffer(output_.front().data(), output_.front().size()),
                                 [self = shared_from_this()](asio::error_code error, std::size_t size) {
                                     if (error) return;
                                     Bytes& piece = self->output_.front();
                                     piece = piece.slice(size, piece.size() - size);
                                     if (piece.empty()) self->output_.pop_front();
                                     if ((self->unhurried_bytes_ += size) >= 1 << 16) self->extend_deadline();
                                     self->write();
                                 });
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
    std::size_t unhurried_bytes_ = 0;
    bool is_last_ = false;
    Stream* stream_ = nullptr;
    asio::ip::udp::endpoint destination_;
};

Server::Hub::Hub(std::vector<Programme> programmes, ServerOptions given) : options(std::move(given)) {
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
    for (Programme& programme : programmes) {
        list.push_back({{"stream", programme.stream},
                        {"file", programme.file},
                        {"clip", programme.clip},
                        {"seconds", programme.slots.back().end_seconds}});
        Json manifest = std::move(programme.manifest);
        set(manifest, "lease", options.lease_seconds);
        if (group_) manifest.update({{"group", options.group}, {"port", group_->port()}});
        streams.push_back({std::move(programme), text_bytes(print_json(manifest) + "\n"), asio::steady_timer(context)});
    }
    listing = text_bytes(list.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void Server::Hub::accept() {
    acceptor.async_accept([this](asio::error_code error, asio::ip::tcp::socket socket) {
        if (error) {
            // Descriptors may have run out, and trying again at once would spin.
            retry_.expires_after(to_ticks(0.1));
            return retry_.async_wait([this](asio::error_code) { accept(); });
        }
        socket.set_option(asio::ip::tcp::no_delay(true), error);
        const auto session = std::make_shared<Session>(*this, std::move(socket));
        counts.clients > options.max_clients ? session->refuse("it has too many clients") : session->read();
        accept();
    });
}

void Server::Hub::join(Stream& stream, const void* subscriber, const asio::ip::udp::endpoint& endpoint) {
    if (!stream.subscribers.emplace(subscriber, endpoint).second || stream.subscribers.size() > 1) return;
    ++counts.playing;
    stream.began = Clock::now();
    stream.next = {};
    stream.loop_bytes = 0;
    send_due(stream);
}

void Server::Hub::leave(Stream& stream, const void* subscriber) {
    if (stream.subscribers.erase(subscriber) == 0 || !stream.subscribers.empty()) return;
    --counts.playing;
    ++stream.run;
    stream.timer.cancel();
}

// A full socket drops a datagram, as a network would. After a stall it skips whole loops and catches up in short turns.
void Server::Hub::send_due(Stream& stream) {
    const Programme& programme = stream.programme;
    const double elapsed = std::chrono::duration<double>(Clock::now() - stream.began).count();
    stream.next.loop += static_cast<std::uint64_t>(std::max(0.0, elapsed - programme.due_seconds(stream.next)) /
                                                   programme.slots.back().end_seconds);
    for (int turn = 0; turn < 64 && programme.due_seconds(stream.next) <= elapsed; ++turn) {
        const std::vector<std::uint8_t> datagram = programme.datagram(stream.next);
        for (const auto& subscriber : stream.subscribers) {
            asio::error_code dropped;
            const std::size_t sent =
                sender_.send_to(asio::buffer(datagram), group_.value_or(subscriber.second), 0, dropped);
            stream.loop_bytes += sent;
            counts.datagram_bytes += sent;
            if (group_) break;
        }
        stream.next = programme.after(stream.next);
        if (stream.next.block != 0 || stream.next.part != 0) continue;
        counts.last_loop_bytes = std::exchange(stream.loop_bytes, 0);
        ++counts.loops;
    }
    stream.timer.expires_at(stream.began + to_ticks(programme.due_seconds(stream.next)));
    stream.timer.async_wait([this, &stream, run = stream.run](asio::error_code error) {
        if (!error && run == stream.run) send_due(stream);
    });
}

Server::Server(std::vector<Programme> programmes, const ServerOptions& options)
    : hub_(std::make_unique<Hub>(std::move(programmes), options)) {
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
