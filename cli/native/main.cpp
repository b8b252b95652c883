// The native program, which has every command.
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/commands.hpp"
#include "cli/native/signals.hpp"

int main(int argc, char** argv) {
    using namespace cubewarp::cli;
#ifdef __GLIBC__
    // A document is a hundred thousand small allocations, and the heap would grow by a system call for every few.
    mallopt(M_TOP_PAD, 16 << 20);
#endif
    handle_signals();
    std::vector<AddCommand> more_commands{add_fit_skin, add_mirror, add_export, add_import};
#ifdef CUBEWARP_HAS_BROADCAST
    more_commands.insert(more_commands.end(), {add_serve, add_receive});
#endif
    return run_program(argc, argv, more_commands);
}
