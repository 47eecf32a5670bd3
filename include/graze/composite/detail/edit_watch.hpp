#pragma once

#include <graze/core/detail/memory/resource.hpp>
#include <graze/shapes/detail/forms/parts.hpp>

namespace graze::detail {

/// Held by a world while it lets the caller edit a shape whose data it shares.
template <int D, class T>
struct EditLog {
    /// The data that may be changed in place, though the world holds it too.
    const Composite<D, T>* lent;
    /// Told of a box, in the shape's own frame, outside which an edit makes no difference.
    CallRef<void(const Aabb<D, T>&)> note;
    bool has_all_changed = false;
};

/// The member of an editable shape that reports to an `EditLog`, if there is one. It is not copied with the shape.
template <int D, class T>
class EditWatch {
public:
    EditWatch() = default;
    EditWatch(const EditWatch&) {}
    EditWatch& operator=(const EditWatch&) { // NOLINT(bugprone-unhandled-self-assignment)
        note_all();
        return *this;
    }
    ~EditWatch() = default;

    EditLog<D, T>* log = nullptr;

    /// Whether the data must be copied before it is changed.
    template <std::derived_from<Composite<D, T>> Data>
    [[nodiscard]] bool is_shared(const std::shared_ptr<Data>& data) const {
        return holder_count(data) > (log != nullptr && log->lent == data.get() ? 2 : 1);
    }

    void note(const Aabb<D, T>& box) const {
        if (log != nullptr) log->note(box);
    }

    void note_all() const {
        if (log != nullptr) log->has_all_changed = true;
    }
};

struct EditAccess {
    /// False if the shape cannot tell what an edit changes. Null ends the watch.
    template <class S, int D, class T>
    static bool watch(S& shape, EditLog<D, T>* log) {
        if constexpr (requires { shape.watch_; }) {
            shape.watch_.log = log;
            return true;
        } else {
            return false;
        }
    }
};

} // namespace graze::detail
