// Runs a program as a user would.
#pragma once

#include <cstdlib>

#include <sys/wait.h>

#include "tests/support/files.hpp"

namespace cubewarp::test {

struct Ran {
    int status;
    std::string out, errors;
};

// Runs the program in the scratch folder.
inline Ran run(const Scratch& scratch, const std::string& arguments,
               const std::string& program = "'" CUBEWARP_PROGRAM "'") {
    const Scratch logs;
    const std::string command = "cd '" + (scratch / "").string() + "' && " + program + " " + arguments + " >'" +
                                (logs / "out").string() + "' 2>'" + (logs / "errors").string() + "'";
    const int status = std::system(command.c_str());
    return {WEXITSTATUS(status), text_of(logs / "out"), text_of(logs / "errors")};
}

}  // namespace cubewarp::test
