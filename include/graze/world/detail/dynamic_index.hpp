#pragma once

#include <graze/broad/broad_phase.hpp>
#include <graze/broad/detail/probes.hpp>

#include <utility>

namespace graze::detail {

/// The broad phase of a world's colliders that are not static, whatever its type. The rest of a world is then compiled
/// once, and not once a broad phase.
template <int D, class T>
class DynamicIndex {
public:
    /// With a box that meets nothing.
    [[nodiscard]] virtual bool insert(std::uint32_t id) = 0;
    virtual void move(std::uint32_t id, const Aabb<D, T>& box) = 0;
    virtual void remove(std::uint32_t id) = 0;
    virtual void query(const Aabb<D, T>& box, BoxVisitor visit) const = 0;
    virtual void raycast(const Ray<D, T>& ray, RayVisitor<T> visit) const = 0;

protected:
    DynamicIndex() = default;
    DynamicIndex(const DynamicIndex&) = default;
    DynamicIndex& operator=(const DynamicIndex&) = default;
    ~DynamicIndex() = default;
};

template <int D, class T, class Broad>
class DynamicIndexIn final : public DynamicIndex<D, T> {
public:
    explicit DynamicIndexIn(Broad&& given) : broad_phase(std::move(given)) { broad_phase.clear(); }

    bool insert(std::uint32_t id) override { return static_cast<bool>(broad_phase.insert(id, Aabb<D, T>::empty())); }
    void move(std::uint32_t id, const Aabb<D, T>& box) override { static_cast<void>(broad_phase.move(id, box)); }
    void remove(std::uint32_t id) override { static_cast<void>(broad_phase.remove(id)); }
    void query(const Aabb<D, T>& box, BoxVisitor visit) const override { broad_phase.query(box, visit); }
    void raycast(const Ray<D, T>& ray, RayVisitor<T> visit) const override { broad_phase.raycast(ray, visit); }

    Broad broad_phase;
};

} // namespace graze::detail
