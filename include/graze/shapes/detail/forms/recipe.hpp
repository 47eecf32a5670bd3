#pragma once

#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/point.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/shapes/segment.hpp>

#include <array>
#include <string_view>

// What an `AnyShape` was made from, so that it can give that back.

namespace graze::detail {

/// Names a type of shape. The numbers are for saved data, so they never change, and none is used again. Those below 16
/// are the `CompositeTag`s.
enum class ShapeTag : std::uint8_t {
    none = 0,
    triangle_mesh = 1,
    height_field = 2,
    compound = 3,
    chain = 4,
    tile_map = 5,
    pixel_mask = 6,
    voxel_grid = 7,
    point = 16,
    ball = 17,
    aabb = 18,
    obb = 19,
    segment = 20,
    capsule = 21,
    triangle = 22,
    half_space = 23,
    cylinder = 24,
    cone = 25,
    hull = 32,
    posed = 48,
    rounded = 49,
    scaled = 50,
    custom = 255,
};

// clang-format off
template <class S> inline constexpr ShapeTag tag_of = ShapeTag::custom;
template <class T> inline constexpr ShapeTag tag_of<BasicTriangleMesh<T>> = ShapeTag::triangle_mesh;
template <class T> inline constexpr ShapeTag tag_of<BasicHeightField<T>> = ShapeTag::height_field;
template <int D, class T> inline constexpr ShapeTag tag_of<Compound<D, T>> = ShapeTag::compound;
template <class T> inline constexpr ShapeTag tag_of<BasicChain<T>> = ShapeTag::chain;
template <class T> inline constexpr ShapeTag tag_of<BasicTileMap<T>> = ShapeTag::tile_map;
template <class T> inline constexpr ShapeTag tag_of<BasicPixelMask<T>> = ShapeTag::pixel_mask;
template <class T> inline constexpr ShapeTag tag_of<BasicVoxelGrid<T>> = ShapeTag::voxel_grid;
template <glm::length_t D, class T> inline constexpr ShapeTag tag_of<glm::vec<D, T>> = ShapeTag::point;
template <int D, class T> inline constexpr ShapeTag tag_of<Ball<D, T>> = ShapeTag::ball;
template <int D, class T> inline constexpr ShapeTag tag_of<Aabb<D, T>> = ShapeTag::aabb;
template <int D, class T> inline constexpr ShapeTag tag_of<Obb<D, T>> = ShapeTag::obb;
template <int D, class T> inline constexpr ShapeTag tag_of<Segment<D, T>> = ShapeTag::segment;
template <int D, class T> inline constexpr ShapeTag tag_of<Capsule<D, T>> = ShapeTag::capsule;
template <int D, class T> inline constexpr ShapeTag tag_of<Triangle<D, T>> = ShapeTag::triangle;
template <int D, class T> inline constexpr ShapeTag tag_of<HalfSpace<D, T>> = ShapeTag::half_space;
template <class T> inline constexpr ShapeTag tag_of<BasicCylinder<T>> = ShapeTag::cylinder;
template <class T> inline constexpr ShapeTag tag_of<BasicCone<T>> = ShapeTag::cone;
template <int D, class T> inline constexpr ShapeTag tag_of<Hull<D, T>> = ShapeTag::hull;
template <class S> inline constexpr ShapeTag tag_of<Posed<S>> = ShapeTag::posed;
template <class S> inline constexpr ShapeTag tag_of<Rounded<S>> = ShapeTag::rounded;
template <class S> inline constexpr ShapeTag tag_of<Scaled<S>> = ShapeTag::scaled;
// clang-format on

[[nodiscard]] constexpr bool is_primitive(ShapeTag tag) { return tag >= ShapeTag::point && tag <= ShapeTag::cone; }

/// Calls `use(number)` for each number of a primitive shape, or of a part of one, in the order of its fields.
template <class X, class Use>
GRAZE_DETAIL_INLINE void each_number(X& x, const Use& use) {
    const auto all = [&](auto&... fields) GRAZE_DETAIL_LAMBDA { (each_number(fields, use), ...); };
    if constexpr (std::floating_point<std::remove_const_t<X>>) use(x);
    else if constexpr (requires { x.cos; }) all(x.cos, x.sin);
    else if constexpr (requires { x.rotation.normalized(), x.position; }) all(x.position, x.rotation);
    else if constexpr (requires { x.normalized(); }) all(x.x, x.y, x.z, x.w);
    else if constexpr (tag_of<std::remove_const_t<X>> == ShapeTag::point) {
        for (glm::length_t k = 0; k < X::length(); ++k) use(x[k]);
    } else if constexpr (requires { x.min; }) all(x.min, x.max);
    else if constexpr (requires { x.rotation; }) all(x.center, x.half_extents, x.rotation);
    else if constexpr (requires { x.center; }) all(x.center, x.radius);
    else if constexpr (requires { x.offset; }) all(x.normal, x.offset);
    else if constexpr (requires { x.apex; }) all(x.base, x.apex, x.radius);
    else if constexpr (requires { x.c; }) all(x.a, x.b, x.c);
    else if constexpr (requires { x.radius; }) all(x.a, x.b, x.radius);
    else all(x.a, x.b);
}

/// Calls `use(shape)` with a blank primitive shape of the type that `tag` names. False if there is no such type.
template <int D, class T, class Use>
bool with_primitive(ShapeTag tag, const Use& use) {
    const auto among = [&]<class... S>(S... blanks) { return ((tag == tag_of<S> && (use(blanks), true)) || ...); };
    if constexpr (D == 3) {
        if (among(BasicCylinder<T>{}, BasicCone<T>{})) return true;
    }
    return among(Vec<D, T>(0), Ball<D, T>{}, Aabb<D, T>{}, Obb<D, T>{}, Segment<D, T>{}, Capsule<D, T>{},
                 Triangle<D, T>{}, HalfSpace<D, T>{});
}

/// A shape, then a radius, and then a pose. Rounding and posing may change places, so any nest of them comes to this.
template <int D, class T>
struct Recipe {
    ShapeTag base = ShapeTag::none;
    bool is_rounded = false;
    bool is_posed = false;
    std::uint8_t scalings = 0;
    T radius = 0;
    Pose<D, T> pose{};
    std::array<T, D == 2 ? 6 : 10> numbers{}; ///< Of a primitive.

    template <class S>
    GRAZE_DETAIL_INLINE void set_primitive(const S& shape) {
        T* next = numbers.data();
        each_number(shape, [&](T number) GRAZE_DETAIL_LAMBDA { *next++ = number; });
    }

    template <class S>
    void get_primitive(S& shape) const {
        const T* next = numbers.data();
        each_number(shape, [&](T& number) { number = *next++; });
    }
};

/// What the owner of a scaled shape, or of one of the caller's own, points to.
template <int D, class T>
struct KeptShape {
    AnyForm<D, T> form;
    const void* type = nullptr; ///< Of the caller's own shape.
    const char* refusal = "";   ///< Why that cannot be saved.
};

template <int D, class T, class S>
struct Kept : KeptShape<D, T> {
    /// Its address stands for `S`. It is not const, so no linker merges it with another.
    static inline char type_key = 0;

    S shape;

    explicit Kept(S given) : shape(std::move(given)) { this->form = form_of(shape); }
    Kept(const Kept&) = delete;
    Kept& operator=(const Kept&) = delete;
    ~Kept() = default;
};

template <class S>
[[nodiscard]] constexpr const char* signature_with() {
#if defined(__GNUC__) || defined(__clang__)
    return __PRETTY_FUNCTION__;
#else
    return __FUNCSIG__;
#endif
}

/// A sentence that names `S`, whose name is found by comparing two signatures.
template <class S>
inline constexpr auto refusal_to_save = [] {
    constexpr std::string_view opening = "a support shape of the caller's own cannot be saved: ";
    constexpr std::string_view known = signature_with<double>();
    constexpr std::string_view own = signature_with<S>();
    constexpr std::string_view name = own.substr(known.find("double"), own.size() + 6 - known.size());
    std::array<char, opening.size() + name.size() + 1> text{};
    for (std::size_t i = 0; i + 1 < text.size(); ++i)
        text[i] = i < opening.size() ? opening[i] : name[i - opening.size()];
    return text;
}();

} // namespace graze::detail
