#pragma once

#include <graze/shapes/detail/forms/any_form.hpp>

namespace graze {

namespace detail {

template <class S, int D, class T>
concept Erasable = !std::same_as<S, AnyShape<D, T>> && ShapeOf<S, D, T>;

} // namespace detail

/// Owns any shape, chosen at run time, and is itself a shape. Copies are cheap and share built data.
///
/// Only a scaled shape or one of the caller's own needs an allocation to go in. The shape cannot be taken out again.
template <int D, Scalar T>
class AnyShape {
public:
    /// Holds nothing, and is invalid.
    AnyShape() = default;

    /// An invalid shape is accepted and stays invalid, with its cause.
    template <class S>
        requires(detail::Erasable<S, D, T>)
    AnyShape(const S& shape, std::pmr::memory_resource* memory = nullptr);

    /// Shares the shape. There are no move operations, so an `AnyShape` that is moved from keeps its shape.
    AnyShape(const AnyShape&);
    AnyShape& operator=(const AnyShape&) = default;
    ~AnyShape();

private:
    friend struct detail::Traits<AnyShape>;

    Result<void> validity_ = Error{ErrorCode::empty, "the AnyShape holds no shape"};
    detail::AnyForm<D, T> form_;
    std::shared_ptr<const void> owner_;
    int scalings_ = 0;
};

template <int D, Scalar T>
template <class S>
    requires(detail::Erasable<S, D, T>)
AnyShape<D, T>::AnyShape(const S& shape, std::pmr::memory_resource* memory) : validity_(validate(shape)) {
    using Traits = detail::Traits<S>;
    if (Traits::memory == detail::Memory::self && !validity_) return;
    scalings_ = Traits::scalings(shape);
    if constexpr (Traits::memory == detail::Memory::self) {
        auto copy = detail::make_shared_in<decltype(Traits::owned(shape))>(memory, Traits::owned(shape));
        form_ = detail::form_of(*copy);
        owner_ = std::move(copy);
    } else {
        form_ = detail::form_of(shape);
        if constexpr (Traits::memory == detail::Memory::shared) owner_ = Traits::owner(shape);
    }
}

template <int D, Scalar T>
AnyShape<D, T>::AnyShape(const AnyShape&) = default;

template <int D, Scalar T>
AnyShape<D, T>::~AnyShape() = default;

template <int D, class T>
struct detail::Traits<AnyShape<D, T>> : PlainTraits<D, T> {
    using S = AnyShape<D, T>;
    static constexpr Memory memory = Memory::shared;
    static constexpr bool is_built = true;

    static Result<void> validate(const S& s) { return s.validity_; }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) { return s.validity_.has_value(); }
    GRAZE_DETAIL_INLINE static const AnyForm<D, T>& form(const S& s) { return s.form_; }
    static int scalings(const S& s) { return s.scalings_; }
    static std::shared_ptr<const void> owner(const S& s) { return s.owner_; }
};

#define GRAZE_DETAIL_ANY_SHAPE_CODE(EMIT, D)                                                                           \
    EMIT class AnyShape<D>;                                                                                            \
    EMIT AnyShape<D>::AnyShape(const Ball<D>&, std::pmr::memory_resource*);                                            \
    EMIT AnyShape<D>::AnyShape(const Aabb<D>&, std::pmr::memory_resource*);                                            \
    EMIT AnyShape<D>::AnyShape(const Obb<D>&, std::pmr::memory_resource*);                                             \
    EMIT AnyShape<D>::AnyShape(const Capsule<D>&, std::pmr::memory_resource*);                                         \
    EMIT AnyShape<D>::AnyShape(const Hull<D>&, std::pmr::memory_resource*);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_ANY_SHAPE_CODE)

} // namespace graze
