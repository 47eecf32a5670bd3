#pragma once

#include <graze/composite/detail/grid/kind_parts.hpp>

namespace graze::detail {

/// What the numbers of a grid stand for. Until it is set, 0 is empty and any other is solid.
template <int D, class T>
class KindTable {
public:
    /// A kind that has been checked and taken apart.
    struct Entry {
        NumberedKind<D, T> given;
        std::shared_ptr<const KindParts<D, T>> parts; ///< Null if it is empty, or a plain cell.
    };

    explicit KindTable(std::pmr::memory_resource* memory)
        : slots_(1, Slot{nullptr, unset, true}, memory), given_(memory), parts_(memory) {}

    KindTable(const KindTable& other, std::pmr::memory_resource* memory)
        : slots_(memory), given_(memory), parts_(memory) {
        *this = other;
    }

    [[nodiscard]] bool is_empty(std::uint16_t number) const {
        return number < slots_.size() && slots_[number].is_empty;
    }

    /// Null unless the kind has a shape or a front.
    [[nodiscard]] const KindParts<D, T>* parts(std::uint16_t number) const {
        return number < slots_.size() ? slots_[number].parts : nullptr;
    }

    /// Whether `parts` is null for every number.
    [[nodiscard]] bool is_plain() const { return is_plain_; }

    [[nodiscard]] std::span<const NumberedKind<D, T>> given() const { return given_; }

    [[nodiscard]] CellKind<D, T> kind(std::uint16_t number) const {
        if (number < slots_.size() && slots_[number].place != unset) return given_[slots_[number].place].kind;
        return number == 0 ? CellKind<D, T>::empty() : CellKind<D, T>::solid();
    }

    /// How far any kind reaches past the least and the greatest corner of its cell.
    [[nodiscard]] Aabb<D, T> overhang(bool may_be_flipped) const {
        return may_be_flipped ? merge(overhang_, flipped_overhang_) : overhang_;
    }

    /// Of the deepest shape.
    [[nodiscard]] int depth() const { return depth_; }

    /// Returns whether any number became empty, or ceased to be. It allocates before it changes anything.
    bool set(std::span<const Entry> entries) {
        std::size_t slot_count = slots_.size();
        for (const Entry& entry : entries) slot_count = greater(index_of(entry) + 1, slot_count);
        if (const std::size_t most = given_.size() + entries.size(); most > parts_.capacity()) {
            given_.reserve(greater(most, 2 * given_.size()));
            parts_.reserve(given_.capacity());
        }
        slots_.resize(slot_count);

        bool has_emptied = false;
        bool has_replaced = false;
        for (const Entry& entry : entries) {
            Slot& slot = slots_[index_of(entry)];
            const bool is_empty = entry.given.kind.body() == CellKind<D, T>::Body::empty;
            has_emptied |= is_empty != slot.is_empty;
            has_replaced |= slot.parts != nullptr;
            if (slot.place == unset) {
                slot.place = static_cast<std::uint32_t>(given_.size());
                given_.emplace_back();
                parts_.emplace_back();
            }
            slot = {entry.parts.get(), slot.place, is_empty};
            given_[slot.place] = entry.given;
            parts_[slot.place] = entry.parts;
            make_room(slot.parts);
        }
        if (has_replaced) {
            overhang_ = flipped_overhang_ = {};
            depth_ = 0;
            is_plain_ = true;
            for (const auto& each : parts_) make_room(each.get());
        }
        return has_emptied;
    }

private:
    static constexpr std::uint32_t unset = ~std::uint32_t{0};

    struct Slot {
        const KindParts<D, T>* parts = nullptr;
        std::uint32_t place = unset; ///< In `given_` and `parts_`.
        bool is_empty = false;
    };

    [[nodiscard]] static std::size_t index_of(const Entry& e) { return static_cast<std::size_t>(e.given.number); }

    void make_room(const KindParts<D, T>* kind) {
        if (kind == nullptr) return;
        overhang_ = merge(overhang_, kind->overhang);
        flipped_overhang_ = merge(flipped_overhang_, kind->flipped_overhang);
        depth_ = greater(kind->depth, depth_);
        is_plain_ = false;
    }

    std::pmr::vector<Slot> slots_; ///< By number, up to the greatest that was set.
    std::pmr::vector<NumberedKind<D, T>> given_;
    std::pmr::vector<std::shared_ptr<const KindParts<D, T>>> parts_;
    Aabb<D, T> overhang_;
    Aabb<D, T> flipped_overhang_;
    int depth_ = 0;
    bool is_plain_ = true;
};

} // namespace graze::detail
