// What every layer above the codec throws for a file that it cannot accept.
#pragma once

#include <stdexcept>
#include <string>

namespace cubewarp {

// what() is "file: pointer: cause", without the parts that are empty.
class Error : public std::runtime_error {
  public:
    Error(std::string pointer, std::string cause, std::string file = {});

    const std::string& file() const { return file_; }
    const std::string& pointer() const { return pointer_; }  // A JSON pointer, such as "/accessors/12".
    const std::string& cause() const { return cause_; }

  private:
    std::string file_, pointer_, cause_;
};

}  // namespace cubewarp
