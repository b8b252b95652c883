// Shows a broadcast. It is built only with CUBEWARP_BUILD_BROADCAST.
#pragma once

#include "broadcast/client/client.hpp"
#include "viewer/viewer.hpp"

namespace cubewarp::viewer {

class Live {
  public:
    // Puts the stream's model on show, and has the viewer call back before each frame. It must outlive the drawing.
    Live(Viewer& viewer, const std::string& server, const std::string& clip);

    // Until the first whole block plays.
    void wait_for_picture();

  private:
    void update(double wait_seconds);
    void follow();

    Viewer& viewer_;
    broadcast::Client client_;
    const broadcast::Receiver& receiver_;
    std::size_t block_ = none;
    glm::vec3 lead_{};  // From the joints' mean to the camera's centre.
};

}  // namespace cubewarp::viewer
