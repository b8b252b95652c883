// All that a scene draws, as one list of points that can be posed with the scene's own meshes, skins and bind matrices.
#pragma once

#include <span>
#include <vector>

#include "decoder/scene/poser.hpp"
#include "decoder/scene/skinning.hpp"
#include "encoder/measure/error_stats.hpp"

namespace cubewarp {

class Surface {
  public:
    // One primitive on one node. Its vertices are the distinct ones that it draws.
    struct Part {
        std::size_t node = none;
        std::size_t first_point = 0;
        std::vector<Vec3> positions;
        std::vector<std::vector<Float3>> targets;  // Each is empty where it moves no vertex.
        std::vector<JointShare> shares;            // If it is skinned: of all vertices, end to end.
        std::vector<std::size_t> first_share;      // By vertex, and then their number.
        bool is_flipbook = false;
    };

    // The centre of a triangle at rest, and its least width.
    struct Face {
        Vec3 centre;
        double width;
        std::size_t node;
    };

    // Throws if a primitive cannot be read.
    explicit Surface(const Scene& scene);

    const Scene& scene() const { return scene_; }
    std::span<const Part> parts() const { return parts_; }
    std::span<const Vec3> rest() const { return rest_; }  // By point, in world space.
    std::span<const Face> faces() const { return faces_; }
    std::size_t part_of(std::size_t point) const { return part_of_point_[point]; }
    std::span<const std::size_t> parts_on(std::size_t node) const { return parts_of_node_[node]; }
    std::size_t most_targets() const { return most_targets_; }

    // Appends where the part's vertices are in this pose, with these morph weights.
    void place(const Part& part, const Poser& poser, std::span<const double> weights, std::vector<Vec3>& points) const;

  private:
    void add_primitive(std::size_t node, const Primitive& primitive, bool is_flipbook, const Poser& at_rest);
    void add_part(Part part, const Poser& at_rest);

    const Scene& scene_;
    std::vector<Part> parts_;
    std::vector<Vec3> rest_;
    std::vector<Face> faces_;
    std::vector<std::size_t> part_of_point_;
    std::vector<std::vector<std::size_t>> parts_of_node_;
    std::size_t most_targets_ = 0;
};

// A surface in one pose after another. A part is placed only when a point of it is asked for.
class PosedSurface {
  public:
    PosedSurface(const Surface& surface, const Clip& clip);

    void pose(double seconds);
    // At rest, with this morph target at full weight on every mesh but the flipbooks.
    void show_target(std::size_t target);

    std::span<const std::size_t> changing_parts() const { return changing_; }
    const Poser& poser() const { return poser_; }
    // It is valid until the next pose.
    std::span<const Vec3> part(std::size_t index);
    const Vec3& point(std::size_t index);

  private:
    struct Placed {
        std::size_t pose = 0;
        std::vector<Vec3> points;
    };

    const Surface& surface_;
    Poser poser_;
    std::vector<std::size_t> changing_;  // In rising order.
    std::vector<Placed> placed_;         // Beside changing_.
    std::vector<double> target_weights_;
    std::size_t pose_ = 1;  // Counts the poses.
    std::size_t last_part_ = none;
    std::span<const Vec3> last_points_;
};

}  // namespace cubewarp
