#pragma once

#include <graze/shapes/detail/forms/recipe.hpp>

namespace graze {

namespace detail {

template <class S, int D, class T>
concept Erasable = !std::same_as<S, AnyShape<D, T>> && ShapeOf<S, D, T>;

} // namespace detail

/// Owns any shape, chosen at run time, and is itself a shape. Copies are cheap and share built data.
///
/// Only a scaled shape or one of the caller's own needs an allocation to go in.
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

    /// The shape that it holds, if that is valid and an `S`. A built shape shares its data. It does not allocate.
    ///
    /// A wrapper is asked for as `Posed<Sphere>` or, to look at one layer at a time, as `Posed<AnyShape>`; so are
    /// `Rounded` and `Scaled`. Poses with no scaling between them come back as one, and radii as their sum; a pose and
    /// a radius may be asked for in either order.
    template <ShapeOf<D, T> S>
    [[nodiscard]] std::optional<S> get() const;

private:
    friend struct detail::Traits<AnyShape>;
    using Tag = detail::ShapeTag;

    /// Sets `recipe_` and `owner_`, and `form_` too if that points into what it owns.
    template <class S>
    GRAZE_DETAIL_INLINE void hold(const S& shape, std::pmr::memory_resource* memory);

    /// The same shape, less its pose or its radius.
    [[nodiscard]] AnyShape without(Tag wrapper) const;

    [[nodiscard]] const detail::KeptShape<D, T>& kept() const {
        return *static_cast<const detail::KeptShape<D, T>*>(owner_.get());
    }

    detail::AnyForm<D, T> form_;
    std::shared_ptr<const void> owner_;
    const char* fault_ = "the AnyShape holds no shape"; ///< Null if it is valid.
    ErrorCode code_ = ErrorCode::empty;
    detail::Recipe<D, T> recipe_;
};

template <int D, Scalar T>
template <class S>
    requires(detail::Erasable<S, D, T>)
AnyShape<D, T>::AnyShape(const S& shape, std::pmr::memory_resource* memory) {
    if (const Result<void> valid = validate(shape); !valid) {
        fault_ = valid.error().message;
        code_ = valid.error().code;
        return;
    }
    hold(shape, memory);
    if constexpr (detail::Traits<S>::memory != detail::Memory::self) form_ = detail::form_of(shape);
    fault_ = nullptr;
}

template <int D, Scalar T>
template <class S>
GRAZE_DETAIL_INLINE void AnyShape<D, T>::hold(const S& shape, [[maybe_unused]] std::pmr::memory_resource* memory) {
    constexpr Tag tag = detail::tag_of<S>;
    constexpr bool owns_form = detail::Traits<S>::memory == detail::Memory::self;
    if constexpr (std::same_as<S, AnyShape>) {
        recipe_ = shape.recipe_;
        owner_ = shape.owner_;
    } else if constexpr (detail::is_borrowed<S>) {
        hold(*shape.shape, memory);
    } else if constexpr (tag == Tag::posed) {
        hold(shape.shape, memory);
        if constexpr (owns_form) form_ = detail::placed(form_, shape.pose);
        recipe_.pose = recipe_.is_posed ? shape.pose * recipe_.pose : shape.pose;
        if (std::exchange(recipe_.is_posed, true)) recipe_.pose.rotation = recipe_.pose.rotation.normalized();
    } else if constexpr (tag == Tag::rounded) {
        hold(shape.shape, memory);
        if constexpr (owns_form) form_ = detail::grown(form_, shape.radius);
        recipe_.radius += shape.radius;
        recipe_.is_rounded = true;
    } else if constexpr (owns_form) {
        std::shared_ptr<detail::KeptShape<D, T>> made;
        if constexpr (tag == Tag::scaled) {
            const AnyShape inner(detail::Borrowed<decltype(S::shape)>(shape.shape), memory);
            made = detail::make_shared_in<detail::Kept<D, T, Scaled<AnyShape>>>(memory,
                                                                                Scaled<AnyShape>{inner, shape.scale});
            recipe_.scalings = static_cast<std::uint8_t>(inner.recipe_.scalings + 1);
        } else {
            made = detail::make_shared_in<detail::Kept<D, T, S>>(memory, shape);
            made->type = &detail::Kept<D, T, S>::type_key;
            made->refusal = detail::refusal_to_save<S>.data();
        }
        recipe_.base = tag;
        form_ = made->form;
        owner_ = std::move(made);
    } else {
        recipe_.base = tag;
        if constexpr (detail::is_primitive(tag)) recipe_.set_primitive(shape);
        if constexpr (detail::Traits<S>::memory == detail::Memory::shared) owner_ = detail::Traits<S>::owner(shape);
    }
}

template <int D, Scalar T>
AnyShape<D, T> AnyShape<D, T>::without(Tag wrapper) const {
    AnyShape less = *this;
    detail::Recipe<D, T>& recipe = less.recipe_;
    if (wrapper == Tag::posed) {
        recipe.is_posed = false;
        recipe.pose = {};
    } else {
        recipe.is_rounded = false;
        recipe.radius = 0;
    }
    const auto take_primitive = [&](auto shape) {
        recipe.get_primitive(shape);
        less.form_ = detail::form_of(shape);
    };
    if (recipe.base == Tag::scaled || recipe.base == Tag::custom) less.form_ = kept().form;
    else if (recipe.base == Tag::hull) less.form_ = detail::form_of(detail::Traits<Hull<D, T>>::adopt(owner_));
    else if (!detail::with_primitive<D, T>(recipe.base, take_primitive))
        less.form_ = detail::Parts<D, T>{form_.parts.data};
    if (recipe.is_rounded) less.form_ = detail::grown(less.form_, recipe.radius);
    if (recipe.is_posed) less.form_ = detail::placed(less.form_, recipe.pose);
    return less;
}

template <int D, Scalar T>
template <ShapeOf<D, T> S>
std::optional<S> AnyShape<D, T>::get() const {
    constexpr Tag tag = detail::tag_of<S>;
    static_assert(!detail::is_borrowed<S>, "graze: name the wrapped shape's own type, as in Posed<TriangleMesh>");
    const auto wrapped = [](const AnyShape& inner, const auto& setting) -> std::optional<S> {
        if constexpr (requires(S s) { s.shape; }) {
            if (const auto core = inner.template get<decltype(S::shape)>()) return S{*core, setting};
        }
        return std::nullopt;
    };
    if (fault_ != nullptr) return std::nullopt;
    if constexpr (std::same_as<S, AnyShape>) {
        return *this;
    } else if constexpr (tag == Tag::posed) {
        return recipe_.is_posed ? wrapped(without(tag), recipe_.pose) : std::nullopt;
    } else if constexpr (tag == Tag::rounded) {
        return recipe_.is_rounded ? wrapped(without(tag), recipe_.radius) : std::nullopt;
    } else {
        if (recipe_.base != tag || recipe_.is_posed || recipe_.is_rounded) return std::nullopt;
        if constexpr (tag == Tag::scaled) {
            const auto& own = static_cast<const detail::Kept<D, T, Scaled<AnyShape>>&>(kept()).shape;
            return wrapped(own.shape, own.scale);
        } else if constexpr (tag == Tag::custom) {
            if (kept().type != &detail::Kept<D, T, S>::type_key) return std::nullopt;
            return static_cast<const detail::Kept<D, T, S>&>(kept()).shape;
        } else if constexpr (detail::is_primitive(tag)) {
            S shape{};
            recipe_.get_primitive(shape);
            return shape;
        } else {
            return detail::Traits<S>::adopt(owner_);
        }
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

    static Result<void> validate(const S& s) { return s.fault_ == nullptr ? Result<void>() : Error{s.code_, s.fault_}; }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) { return s.fault_ == nullptr; }
    GRAZE_DETAIL_INLINE static const AnyForm<D, T>& form(const S& s) { return s.form_; }
    static int scalings(const S& s) { return s.recipe_.scalings; }
    static const std::shared_ptr<const void>& owner(const S& s) { return s.owner_; }
    static const Recipe<D, T>& recipe(const S& s) { return s.recipe_; }
    static S without(const S& s, ShapeTag wrapper) { return s.without(wrapper); }
    /// For a loader, which may put back the last bits of a nest of wrappers.
    static AnyForm<D, T>& form_to_change(S& s) { return s.form_; }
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
