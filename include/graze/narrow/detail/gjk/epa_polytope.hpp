#pragma once

#include <graze/narrow/detail/gjk/simplex.hpp>

namespace graze::detail {

/// A convex polygon or polyhedron of bounded size that grows inside a difference, around the origin.
template <int D>
class EpaPolytope {
public:
    static constexpr unsigned corner_limit = 128;
    static constexpr unsigned face_limit = D == 2 ? corner_limit : 2 * corner_limit;

    struct Face {
        Wide<D> normal; ///< Unit and outward.
        double distance;
        std::uint8_t corner[4]; ///< `D` of them, counter-clockwise from outside.
    };

    /// `seed` must be full.
    explicit EpaPolytope(const Simplex<D>& seed) : corner_count_(D + 1) {
        GRAZE_ASSERT(seed.count == D + 1, "EPA starts from a simplex that is not full");
        Matrix<D, double> edges;
        for (int k = 0; k < D; ++k) edges.column[k] = seed.vertex[k + 1].point - seed.vertex[0].point;
        const int swap = edges.determinant() < 0 ? 1 : 0;
        for (int i = 0; i <= D; ++i) corners_[i] = seed.vertex[i < 2 ? i ^ swap : i];
        if constexpr (D == 2) {
            for (unsigned i = 0; i < 3; ++i) set_face(faces_[face_count_++], i, (i + 1) % 3, 0);
        } else {
            set_face(faces_[face_count_++], 0, 2, 1);
            set_face(faces_[face_count_++], 0, 1, 3);
            set_face(faces_[face_count_++], 1, 2, 3);
            set_face(faces_[face_count_++], 2, 0, 3);
        }
    }

    [[nodiscard]] const Face* begin() const { return faces_; }
    [[nodiscard]] const Face* end() const { return faces_ + face_count_; }

    [[nodiscard]] GRAZE_DETAIL_INLINE const Face& nearest() const {
        GRAZE_ASSERT(face_count_ >= 1 && face_count_ <= face_limit, "the polytope has no faces, or too many");
        unsigned best = 0;
        double least = faces_[0].distance;
        for (unsigned i = 1; i < face_count_; ++i) {
            best ^= (best ^ i) & (0U - static_cast<unsigned>(faces_[i].distance < least));
            least = lesser(faces_[i].distance, least);
        }
        return faces_[best];
    }

    [[nodiscard]] Simplex<D> simplex_of(const Face& face) const {
        Simplex<D> simplex;
        simplex.count = D;
        for (int i = 0; i < D; ++i) simplex.vertex[i] = corners_[face.corner[i]];
        return simplex;
    }

    /// Replaces the faces that `w` is above with a cone to `w`. No face may end up nearer than `floor`. False, with
    /// nothing changed, if there is no room or rounding leaves no way.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool grow(const SimplexVertex<D>& w, double tolerance, double floor) {
        if (corner_count_ == corner_limit) return false;
        corners_[corner_count_] = w;
        // Faces level with `w` must all stay or all go, or the surface folds. Each height draws that line elsewhere.
        for (const double share : {1.0 / 64, 0.9, -0.5, 0.0}) {
            if (replace_below(tolerance * share, floor)) {
                ++corner_count_;
                return true;
            }
        }
        return false;
    }

private:
    struct Edge {
        std::uint8_t from;
        std::uint8_t to;
    };

    GRAZE_DETAIL_OUTLINE bool replace_below(double height, double floor) {
        const Wide<D> apex = corners_[corner_count_].point;
        std::uint8_t seen[face_limit + 1];
        unsigned seen_count = 0;
        for (unsigned i = 0; i < face_count_; ++i) {
            seen[seen_count] = static_cast<std::uint8_t>(i);
            seen_count += static_cast<unsigned>(dot(faces_[i].normal, apex) - faces_[i].distance > height);
        }
        Edge rim[3 * face_limit + 1];
        const unsigned rim_count = find_rim(seen, seen_count, corner_count_, rim);
        const unsigned total = face_count_ + rim_count;
        if (rim_count < D || rim_count > corner_limit || total - seen_count > face_limit) return false;

        bool sound = true;
        for (unsigned i = 0; i < rim_count; ++i)
            sound &= set_face(faces_[face_count_ + i], rim[i].from, rim[i].to, corner_count_) >= floor;
        if (!sound) return false;
        face_count_ = total;
        for (unsigned i = seen_count; i-- > 0;) faces_[seen[i]] = faces_[--face_count_];
        return true;
    }

    /// The boundary of a set of faces. It is closed even if rounding has scattered them. In 3D it is the bases of the
    /// new faces, and in 2D the new faces themselves.
    GRAZE_DETAIL_INLINE unsigned find_rim(const std::uint8_t* seen, unsigned seen_count, unsigned apex, Edge* rim) {
        unsigned count = 0;
        if constexpr (D == 2) {
            int balance[corner_limit] = {};
            for (unsigned i = 0; i < seen_count; ++i) {
                ++balance[faces_[seen[i]].corner[0]];
                --balance[faces_[seen[i]].corner[1]];
            }
            const auto deepest = static_cast<std::uint8_t>(apex);
            for (std::uint8_t i = 0; i < deepest; ++i)
                if (balance[i] != 0) rim[count++] = balance[i] > 0 ? Edge{i, deepest} : Edge{deepest, i};
        } else {
            std::uint64_t leads_to[corner_limit][corner_limit / 64];
            const auto each_edge = [&](auto use) {
                for (unsigned i = 0; i < seen_count; ++i) {
                    const std::uint8_t* c = faces_[seen[i]].corner;
                    use(c[0], c[1]);
                    use(c[1], c[2]);
                    use(c[2], c[0]);
                }
            };
            each_edge([&](unsigned from, unsigned) { leads_to[from][0] = leads_to[from][1] = 0; });
            each_edge([&](unsigned from, unsigned to) { leads_to[from][to / 64] |= std::uint64_t{1} << to % 64; });
            each_edge([&](std::uint8_t from, std::uint8_t to) {
                rim[count] = {from, to};
                count += static_cast<unsigned>(~leads_to[to][from / 64] >> from % 64 & 1);
            });
        }
        return count;
    }

    /// Returns the face's distance, or NaN if it has no area.
    GRAZE_DETAIL_INLINE double set_face(Face& face, unsigned i, unsigned j, unsigned k) const {
        const Wide<D>& a = corners_[i].point;
        const Wide<D> ab = corners_[j].point - a;
        if constexpr (D == 2) {
            face.normal = -perpendicular(ab);
        } else {
            const Wide<3> ac = corners_[k].point - a;
            face.normal = steadied(cross(ab, ac), ab, ac);
        }
        face.normal *= 1 / norm(face.normal);
        face.distance = dot(face.normal, a);
        face.corner[0] = static_cast<std::uint8_t>(i);
        face.corner[1] = static_cast<std::uint8_t>(j);
        face.corner[2] = static_cast<std::uint8_t>(k);
        return face.distance;
    }

    SimplexVertex<D> corners_[corner_limit];
    Face faces_[face_limit + corner_limit]; ///< With room to try a cone before the faces under it go.
    unsigned corner_count_;
    unsigned face_count_ = 0;
};

} // namespace graze::detail
