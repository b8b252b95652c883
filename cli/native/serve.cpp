// cubewarp serve: cuts each clip of the files into a stream, prints a table of them, and serves until it is stopped.
#include <memory>
#include <random>

#include <CLI/CLI.hpp>

#include "broadcast/server/recode.hpp"
#include "broadcast/server/server.hpp"
#include "cli/commands.hpp"
#include "decoder/gltf/read.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp::cli {
namespace {

struct ServeArguments {
    std::vector<std::filesystem::path> files;
    ReadOptions read;
    broadcast::ServerOptions options;
    double block_seconds = broadcast::default_block_seconds;
    Tolerance added_error = broadcast::default_added_error;
};

std::vector<std::string> table_row(std::size_t number, const broadcast::ClipStream& stream) {
    const double seconds = stream.slots.back().end_seconds;
    const std::size_t header_bytes = stream.model.size() + print_json(stream.manifest).size();
    const double kilobits = 8.0 / 1000 * static_cast<double>(stream.loop_bytes());
    return {std::to_string(number),           stream.file,
            in_quotes(stream.clip),           significant(seconds),
            with_commas(stream.slots.size()), with_commas(header_bytes),
            significant(kilobits / seconds)};
}

void serve(const ServeArguments& arguments) {
    // Random, so that two servers on one group, or one server's two runs, do not mix their datagrams.
    const std::uint32_t first_id = std::random_device()();
    std::vector<broadcast::ClipStream> streams;
    std::vector<std::vector<std::string>> rows{{"", "file", "clip", "seconds", "blocks", "header bytes", "kbit/s"}};
    for (const std::filesystem::path& file : arguments.files) {
        naming_file(file, [&] {
            Document document = read_document(file, arguments.read);
            print_warnings(file.string(), document.warnings);
            const std::optional<double> added = arguments.added_error.value > 0
                                                    ? broadcast::recode_packed_clips(document, arguments.added_error)
                                                    : std::nullopt;
            if (added)
                print(file.string() + ": its packed clips are coded again, which moves a joint or vertex by up to " +
                      significant(*added) + "\n");
            const auto id = static_cast<std::uint32_t>(first_id + streams.size());
            for (broadcast::ClipStream& stream :
                 broadcast::make_clip_streams(document, file.filename().string(), id, arguments.block_seconds)) {
                rows.push_back(table_row(streams.size(), stream));
                streams.push_back(std::move(stream));
            }
        });
    }
    const broadcast::ServerOptions& options = arguments.options;
    broadcast::Server server(std::move(streams), options);
    print(format_table(rows, "rllrrrr") + "listening on " + options.address + ":" + std::to_string(server.port()) +
          ", and sending to " + (options.group.empty() ? "each subscriber" : "the group " + options.group) + "\n");
    server.run();
}

}  // namespace

void add_serve(CLI::App& app) {
    const auto arguments = std::make_shared<ServeArguments>();
    broadcast::ServerOptions& options = arguments->options;
    CLI::App& command = *app.add_subcommand("serve", "Broadcast clips to many viewers on a trusted network");
    command.add_option("files", arguments->files, "Plain, encoded or packed models. Each clip is a stream")
        ->type_name("")
        ->required();
    command.add_option("--port", options.port, "The TCP port, and a group's UDP port; 0 is any that is free")
        ->type_name("N")
        ->required();
    command.add_option("--group", options.group, "Send to this IPv4 multicast group [to each subscriber]")
        ->type_name("ADDRESS");
    command.add_option("--listen", options.address, "The address of the interface to serve [127.0.0.1]")
        ->type_name("ADDRESS");
    command.add_option("--block", arguments->block_seconds, "The length of a block [0.5]")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.02, 10.0).description(""));
    add_distance(
        command, "--pose-error", [&added = arguments->added_error](Tolerance given) { added = given; },
        "The error that sending a packed clip may add; 0 sends floats [0.025% of the character]");
    command.add_option("--max-clients", options.max_clients, "[256]")
        ->type_name("N")
        ->check(CLI::Range(1, 100000).description(""));
    add_read_options(command, arguments->read);
    command.footer("Example:\n  cubewarp serve small.glb --port 7400 --listen 192.168.1.10 --group 239.255.0.1");
    command.callback([arguments] { serve(*arguments); });
}

}  // namespace cubewarp::cli
