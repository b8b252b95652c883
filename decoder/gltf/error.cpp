// An Error reads "file: pointer: cause", without the parts that it lacks.
#include <cubewarp/error.hpp>

#include <utility>

namespace cubewarp {
namespace {

std::string prefix(const std::string& part) {
    return part.empty() ? part : part + ": ";
}

}  // namespace

Error::Error(std::string pointer, std::string cause, std::string file)
    : std::runtime_error(prefix(file) + prefix(pointer) + cause),
      file_(std::move(file)),
      pointer_(std::move(pointer)),
      cause_(std::move(cause)) {}

}  // namespace cubewarp
