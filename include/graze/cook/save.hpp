#pragma once

#include <graze/cook/detail/saved/world_loader.hpp>

namespace graze {
namespace detail {

template <class X>
inline constexpr bool is_world = false;
template <int D, class T, class Broad>
inline constexpr bool is_world<World<D, T, Broad>> = true;

template <int D, class T>
[[nodiscard]] Result<std::vector<std::byte>> save_shape(const AnyShape<D, T>& shape) {
    if (const Result<void> valid = validate(shape); !valid) return valid.error();
    ByteWriter out;
    begin_frame<D, T>(out, SavedContent::shape);
    ShapeWriter<D, T> table(out);
    const std::uint32_t record = table.add(shape);
    if (table.refusal != nullptr) return Error{ErrorCode::unsupported, table.refusal};
    table.finish();
    out.put(record);
    end_frame(out);
    return std::move(out.bytes);
}

template <int D, class T>
[[nodiscard]] Result<AnyShape<D, T>> load_shape(std::span<const std::byte> bytes, std::pmr::memory_resource* memory) {
    Result<ByteReader> in = open_frame(bytes, SavedContent::shape, D, sizeof(T));
    if (!in) return in.error();
    const AnyShape<D, T> shape = ShapeReader<D, T>(*in, resource_or_default(memory)).take_shape();
    if (!in->is_done()) return damaged_contents;
    return shape;
}

template <int D, class T>
Result<void> load_world(std::span<const std::byte> bytes, ColliderStore<D, T>& store, DynamicIndex<D, T>& dynamics,
                        Step<D, T>& step) {
    Result<ByteReader> in = open_frame(bytes, SavedContent::world, D, sizeof(T));
    if (!in) return in.error();
    return WorldLoader<D, T>(store, dynamics, step, *in).read();
}

} // namespace detail

/// What `load` can make: a shape of any type, or a `World` with any broad phase.
template <class X>
concept Loadable = Shape<X> || detail::is_world<X>;

/// A shape as bytes, which are the same on every platform and which every later release can load.
///
/// What its parts share is stored once. It refuses an invalid shape, and one that is or holds a `SupportShape`, whose
/// type the message names.
template <Shape S>
[[nodiscard]] Result<std::vector<std::byte>> save(const S& shape) {
    return detail::save_shape(AnyShape<detail::Traits<S>::dim, ScalarOf<S>>(shape));
}

/// A world as bytes: its colliders and their shapes, its ids and free slots, its open pairs, and the results of its
/// last step. It may be called between any two other calls. The pair predicate and the broad phase are not saved.
///
/// It refuses a `SupportShape`; `Error::index` is then its collider's.
template <int D, class T, class Broad>
[[nodiscard]] Result<std::vector<std::byte>> save(const World<D, T, Broad>& world) {
    detail::ByteWriter out;
    detail::begin_frame<D, T>(out, detail::SavedContent::world);
    const Result<void> written =
        detail::WorldAccess::with_insides(world, [&](const auto& store, const auto&, const auto& step) {
            return detail::WorldSaver<D, T>(store, step, out).write();
        });
    if (!written) return written.error();
    detail::end_frame(out);
    return std::move(out.bytes);
}

/// Undoes `save`. A loaded shape answers, and a loaded world goes on, bit for bit as the saved one would in the release
/// that saved it. `bytes` are not kept.
///
/// `X` is the type that was saved, or an `AnyShape` for any shape. Bytes that are not right are refused with the code
/// `foreign_data`, `cut_short`, `damaged`, `newer_version` or `wrong_type`.
template <Loadable X>
[[nodiscard]] Result<X> load(std::span<const std::byte> bytes, std::pmr::memory_resource* memory = nullptr) {
    if constexpr (detail::is_world<X>) {
        Result<X> world = X(memory);
        const Result<void> read =
            detail::WorldAccess::with_insides(*world, [&](auto& store, auto& dynamics, auto& step) {
                return detail::load_world(bytes, store, dynamics, step);
            });
        if (!read) world = read.error();
        return world;
    } else {
        const auto any = detail::load_shape<detail::Traits<X>::dim, ScalarOf<X>>(bytes, memory);
        if (!any) return any.error();
        if (const std::optional<X> shape = any->template get<X>()) return *shape;
        return Error{ErrorCode::wrong_type, "the saved bytes hold another type of shape: load them as an AnyShape"};
    }
}

} // namespace graze
