#pragma once

#include "image/shapes/half_point.hpp"

namespace pinion {

/// The convex hull of points in space, by Quickhull. Its arithmetic is exact, so the many points
/// of an image that share a plane need no tolerance.
class Polyhedron {
public:
    /// The first four points are not in one plane.
    explicit Polyhedron(std::vector<HalfPoint> points);

    /// All the corners, and perhaps some other points of the surface.
    std::vector<HalfPoint> corners() const;

    /// The pixels whose centres are inside, or on the surface.
    PixelRuns fill() const;

private:
    struct Face {
        /// Anticlockwise, as seen from outside.
        std::array<std::size_t, 3> corners;
        /// The face beyond the edge that starts at each corner.
        std::array<std::size_t, 3> neighbours;
        HalfPoint normal;
        /// Points above this face that the hull has yet to take in.
        std::vector<std::size_t> waiting = {};
        bool is_buried = false;
    };

    void add_face(const std::array<std::size_t, 3>& corners, std::size_t neighbour);
    /// A multiple of a point's distance above a face.
    std::int64_t height(const Face& face, std::size_t point) const;
    /// Leaves each point to wait at a face from `first_face` on, if it is above one.
    void hand_out(const std::vector<std::size_t>& points, std::size_t first_face);
    /// Marks the faces that `apex` is above, of which `start` is one, and lists them.
    std::vector<std::size_t> bury(std::size_t apex, std::size_t start);
    void take_in(std::size_t apex, std::size_t start);

    std::vector<HalfPoint> points_;
    std::vector<Face> faces_;
    /// For a point on the rim of the buried faces, the new face whose edge starts there.
    std::vector<std::size_t> face_from_;
};

}  // namespace pinion
