#pragma once

#include <graze/broad/broad_phase.hpp>
#include <graze/core/executor.hpp>

#include <functional>
#include <memory>

namespace world_test {

/// Holds any 3D broad phase, so that one instantiation of `World` serves them all.
class AnyBroadPhase {
public:
    using OnPair = std::function<void(std::uint32_t, std::uint32_t)>;
    using OnBox = std::function<bool(std::uint32_t)>;
    using OnRay = std::function<float(std::uint32_t, float)>;
    using Run = std::function<void(std::size_t, const graze::Task&)>;

    template <class B>
    explicit AnyBroadPhase(std::in_place_type_t<B> /*type*/) : held_(std::make_unique<Held<B>>()) {}
    AnyBroadPhase(const AnyBroadPhase& other) : held_(other.held_->copy()) {}
    AnyBroadPhase& operator=(const AnyBroadPhase& other) {
        if (this != &other) held_ = other.held_->copy();
        return *this;
    }
    ~AnyBroadPhase() = default;

    bool insert(std::uint32_t id, const graze::Aabb3& box) { return held_->insert(id, box); }
    bool move(std::uint32_t id, const graze::Aabb3& box) { return held_->move(id, box); }
    bool remove(std::uint32_t id) { return held_->remove(id); }
    void clear() { held_->clear(); }
    void update() { held_->update(); }
    void for_each_pair(const OnPair& fn, const Run& run = {}) { held_->pairs(fn, run); }
    void query(const graze::Aabb3& box, const OnBox& fn) const { held_->query(box, fn); }
    void raycast(const graze::Ray3& ray, const OnRay& fn) const { held_->raycast(ray, fn); }

private:
    struct Base {
        virtual ~Base() = default;
        [[nodiscard]] virtual std::unique_ptr<Base> copy() const = 0;
        virtual bool insert(std::uint32_t id, const graze::Aabb3& box) = 0;
        virtual bool move(std::uint32_t id, const graze::Aabb3& box) = 0;
        virtual bool remove(std::uint32_t id) = 0;
        virtual void clear() = 0;
        virtual void update() = 0;
        virtual void pairs(const OnPair& fn, const Run& run) = 0;
        virtual void query(const graze::Aabb3& box, const OnBox& fn) const = 0;
        virtual void raycast(const graze::Ray3& ray, const OnRay& fn) const = 0;
    };

    template <class B>
    struct Held final : Base {
        B phase;

        [[nodiscard]] std::unique_ptr<Base> copy() const override { return std::make_unique<Held>(*this); }
        bool insert(std::uint32_t id, const graze::Aabb3& box) override { return phase.insert(id, box); }
        bool move(std::uint32_t id, const graze::Aabb3& box) override { return phase.move(id, box); }
        bool remove(std::uint32_t id) override { return phase.remove(id); }
        void clear() override { phase.clear(); }
        void update() override { phase.update(); }
        void pairs(const OnPair& fn, const Run& run) override {
            if (run) phase.for_each_pair(fn, run);
            else phase.for_each_pair(fn);
        }
        void query(const graze::Aabb3& box, const OnBox& fn) const override { phase.query(box, fn); }
        void raycast(const graze::Ray3& ray, const OnRay& fn) const override { phase.raycast(ray, fn); }
    };

    std::unique_ptr<Base> held_;
};

} // namespace world_test
