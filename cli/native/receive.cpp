// cubewarp receive: listens to one stream until it has every block, and saves the clip as a plain model.
#include <memory>

#include <CLI/CLI.hpp>

#include "broadcast/client/client.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "decoder/scene/clip_names.hpp"
#include "encoder/files/save.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp::cli {
namespace {

// How often the progress bar is brought up to date, and the recording checked for its end.
constexpr double receive_poll_seconds = 0.05;

struct ReceiveArguments {
    std::string server, clip;
    std::filesystem::path output;
    double timeout_seconds = broadcast::Client::default_timeout_seconds;
    bool list = false;
};

void list_streams(broadcast::Client& client) {
    std::vector<std::vector<std::string>> rows{{"", "file", "clip", "seconds"}};
    for (const broadcast::Offer& offer : client.list())
        rows.push_back({std::to_string(rows.size() - 1), in_quotes(offer.file), in_quotes(offer.name),
                        significant(offer.seconds)});
    print(format_table(rows, "rllr"));
}

void receive(const ReceiveArguments& arguments) {
    if (!arguments.list) check_output_path(arguments.output);
    broadcast::Client client(arguments.server, arguments.timeout_seconds);
    if (arguments.list) {
        list_streams(client);
        return;
    }

    if (!arguments.clip.empty()) print_warnings(arguments.server, clip_name_warnings(client.list(), arguments.clip));
    const broadcast::Recording& recording = client.subscribe(arguments.clip).recording();
    {
        ProgressBar bar;
        Workers(1, bar.progress()).announce("receiving", recording.slots().size());
        while (recording.missing() > 0) {
            client.poll(receive_poll_seconds);
            bar.progress()->done = recording.slots().size() - recording.missing();
        }
    }
    Document document = recording.document();
    write_files(plan_output(document, arguments.output, false));
    print("recorded " + label(document.json, "clip", "animations", 0) + " from " +
          with_commas(recording.slots().size()) + " blocks into " + arguments.output.string() + "\n");
}

}  // namespace

void add_receive(CLI::App& app) {
    const auto arguments = std::make_shared<ReceiveArguments>();
    CLI::App& command = *app.add_subcommand("receive", "Record one clip of a broadcast");
    command.add_option("server", arguments->server, "HOST:PORT")->type_name("")->required();
    auto* output = command.add_option("out", arguments->output, "The .glb to write")->type_name("");
    command.add_option("--clip", arguments->clip, "The clip, by name or by its number in the list [the first]")
        ->type_name("NAME");
    command.add_flag("--list", arguments->list, "List the server's clips instead")->excludes(output);
    command.add_option("--timeout", arguments->timeout_seconds, "Give up on a silent server after this long [5]")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.1, 3600.0).description(""));
    command.footer("Example:\n  cubewarp receive 127.0.0.1:7400 walk.glb --clip Walk");
    command.callback([arguments] { receive(*arguments); });
}

}  // namespace cubewarp::cli
