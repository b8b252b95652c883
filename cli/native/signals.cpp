// A handler may call next to nothing. So all threads block the signals, and one of its own waits for them.
#include "cli/native/signals.hpp"

#include <csignal>
#include <thread>

#include <pthread.h>

#include "encoder/files/staging.hpp"

namespace cubewarp::cli {

void handle_signals() {
    // A closed pipe, or a limit on a file's size, would end the program in the middle of the write.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);

    sigset_t interrupts;
    sigemptyset(&interrupts);
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
        // One that the caller ignores, as nohup does, stays ignored.
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&interrupts, number);
    }
    pthread_sigmask(SIG_BLOCK, &interrupts, nullptr);
    std::thread([interrupts] {
        int number = 0;
        sigwait(&interrupts, &number);
        abandon_writes();
        // A shell can tell an interrupt from a failure only if the signal itself ends the program.
        pthread_sigmask(SIG_UNBLOCK, &interrupts, nullptr);
        std::raise(number);
    }).detach();
}

}  // namespace cubewarp::cli
