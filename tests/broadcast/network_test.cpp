// Real sockets, all on loopback.
#include <future>

#include <arpa/inet.h>
#include <unistd.h>

#include "tests/broadcast/served.hpp"
#include "tests/support/broadcast.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test {
namespace {

using namespace broadcast;

// A client that says only what a test tells it to.
class RawClient {
  public:
    explicit RawClient(const Station& station) {
        sockaddr_in address{AF_INET, htons(station.server.port()), {htonl(INADDR_LOOPBACK)}, {}};
        REQUIRE(connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
    }
    RawClient(const RawClient&) = delete;
    RawClient& operator=(const RawClient&) = delete;
    ~RawClient() { close(socket_); }

    void say(const std::string& text) const { send(socket_, text.data(), text.size(), MSG_NOSIGNAL); }

    // Until the server hangs up.
    std::string hear() const {
        std::string heard;
        for (char byte = 0; recv(socket_, &byte, 1, 0) == 1;) heard += byte;
        return heard;
    }

  private:
    int socket_ = socket(AF_INET, SOCK_STREAM, 0);
};

std::vector<ClipStream> both_models(const Document& skeleton, const Document& flipbook) {
    std::vector<ClipStream> streams = make_clip_streams(skeleton, "walker.glb", 10, 0.2);
    streams.push_back(make_clip_streams(flipbook, "cloth.glb", 20)[0]);
    return streams;
}

void check_late_joiners(const std::string& group) {
    const std::array served{served_skeleton(), served_flipbook()};
    ServerOptions options;
    options.group = group;
    const Station station(both_models(served[0], served[1]), options);
    const Scratch scratch;
    const auto record = [&](const std::string& arguments) {
        return std::async(std::launch::async, [&, arguments] {
            return run(scratch, "receive " + station.address + " " + arguments).status;
        });
    };
    std::list<Client> idle;
    std::vector<std::future<int>> recorders;
    recorders.push_back(record("a.glb"));
    recorders.push_back(record("b.glb --clip 2"));
    REQUIRE(poll_until(idle, [&] { return station.server.counts().datagram_bytes > 0; }));
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    recorders.push_back(record("c.glb --clip Walk"));
    recorders.push_back(record("d.glb --clip 2"));
    recorders.push_back(record("e.glb --clip Wave"));
    for (std::future<int>& recorder : recorders) REQUIRE(recorder.get() == 0);
    for (const char* name : {"a.glb", "c.glb"}) check_recording(served[0], 0, read_document(scratch / name));
    for (const char* name : {"b.glb", "d.glb"}) check_recording(served[1], 0, read_document(scratch / name));
    check_recording(served[0], 1, read_document(scratch / "e.glb"));
    CHECK(poll_until(idle, [&] { return station.server.counts().playing == 0; }));
}

std::vector<ClipStream> short_stream() {
    Builder builder = one_track(Random(111).motion(3, 5));
    builder.json()["animations"][0]["samplers"][0]["input"] = builder.add_times({0, 0.1F, 0.2F});
    return make_clip_streams(open(builder), "short.glb", 1, 0.1);
}

}  // namespace

TEST_CASE("receivers that join at different times each record the served animation") {
    check_late_joiners("");
}

// multicast.sh runs these, inside a network namespace that it makes.
TEST_SUITE("multicast" * doctest::skip()) {
    TEST_CASE("a group reaches every receiver, for the same bytes as one") {
        const char* group = std::getenv("CUBEWARP_TEST_GROUP");
        REQUIRE(group != nullptr);
        check_late_joiners(group);
        const std::size_t loop = short_stream()[0].loop_bytes();
        CHECK(bytes_per_loop(short_stream(), 1, group) == loop);
        CHECK(bytes_per_loop(short_stream(), 100, group) == loop);
        CHECK(bytes_per_loop(short_stream(), 3, "") == 3 * loop);
    }
}

TEST_CASE("a subscription lasts while it is renewed, and its stream stops when it expires") {
    ServerOptions options;
    options.lease_seconds = 1;
    const Station station(short_stream(), options);
    const ServerCounts& counts = station.server.counts();
    std::list<Client> clients;
    clients.emplace_back(station.address).subscribe("Run");
    CHECK(counts.playing == 0);
    CHECK(poll_until(clients, [&] { return counts.loops >= 7; }));

    std::list<Client> idle;
    CHECK(poll_until(idle, [&] { return counts.playing == 0 && counts.clients == 0; }));
    const std::uint64_t sent = counts.datagram_bytes;
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    CHECK(counts.datagram_bytes == sent);
    CHECK(contains(refusal_of([&] { clients.front().poll(0.1); }),
                   station.address + ": the server closed the connection"));
}

TEST_CASE("the server refuses what is too long, unknown or too many, and a slow client holds nobody up") {
    Builder large = samples::skinned_walk();
    large.add("images",
              {{"bufferView", large.add_view(std::vector<std::uint8_t>(24 << 20))}, {"mimeType", "image/png"}});
    std::vector<ClipStream> streams = short_stream();
    streams.push_back(make_clip_streams(open(large), "large.glb", 2)[0]);
    ServerOptions options;
    options.max_clients = 2;
    const Station station(std::move(streams), options);
    std::list<Client> clients;
    for (const auto& [request, reason] : std::vector<std::pair<std::string, std::string>>{
             {std::string(300, 'x'), "too long"},
             {"CUBEWARP/2 LIST\n", "not of version 1"},
             {"CUBEWARP/1 SUBSCRIBE ../short.glb 9\n", "malformed"},
             {"CUBEWARP/1 SUBSCRIBE 1 9 127.0.0.1\n", "malformed"},
             {"CUBEWARP/1 SUBSCRIBE 99 9\n", "no such stream"},
             {"CUBEWARP/1 SUBSCRIBE 1 9\r\nCUBEWARP/1 LEAVE\nCUBEWARP/1 RENEW\n", "no subscription"}}) {
        const RawClient raw(station);
        raw.say(request);
        CHECK(contains(raw.hear(), reason));
        REQUIRE(poll_until(clients, [&] { return station.server.counts().clients == 0; }));
    }
    CHECK(station.server.counts().datagram_bytes == 0);

    const RawClient slow(station);
    slow.say("CUBEWARP/1 SUBSCRIBE 2 9\n");
    const Recording& recording = clients.emplace_back(station.address).subscribe("").recording();
    CHECK(poll_until(clients, [&] { return recording.missing() == 0; }));
    CHECK(station.server.counts().clients == 2);
    CHECK(contains(RawClient(station).hear(), "too many clients"));
}

TEST_CASE("a server that is silent, gone or asked for the wrong clip gives a clear error") {
    const Scratch scratch;
    Station station(short_stream());
    CHECK(contains(run(scratch, "receive --list " + station.address).out, R"("short.glb"  "Run")"));
    CHECK(contains(run(scratch, "receive " + station.address + " a.glb --clip Jog").errors, R"(no clip "Jog")"));
    scratch.write("walk.glb", samples::skinned_walk().glb());
    CHECK(contains(run(scratch, "serve walk.glb --port " + std::to_string(station.server.port())).errors,
                   "cannot listen on 127.0.0.1"));
    CHECK(run(scratch, "serve walk.glb --port 0 --group 127.0.0.1").status == 2);
    CHECK(run(scratch, "receive nowhere a.glb").status == 2);

    station.server.stop();
    station.thread.join();
    const Ran silent = run(scratch, "receive " + station.address + " a.glb --timeout 0.3");
    CHECK(silent.status == 1);
    CHECK(silent.errors == station.address + ": the server has not answered for 0.30 s\n");
    CHECK_FALSE(fs::exists(scratch / "a.glb"));
}

}  // namespace cubewarp::test
