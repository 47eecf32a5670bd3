#pragma once

#include <graze/core/detail/math/scalar.hpp>

#include <algorithm>
#include <span>

namespace graze::detail {

/// The best answers so far, in order of a measure and then of their colliders' indices.
template <class Answer, auto Measure>
class Shortlist {
public:
    /// `out` is not empty.
    explicit Shortlist(std::span<Answer> out) : out_(out) {}

    /// No answer beyond this, or beyond `most`, would be kept.
    template <Scalar T>
    [[nodiscard]] T limit(T most) const {
        return size_ == out_.size() ? lesser(out_.front().*Measure, most) : most;
    }

    /// False if it is not kept.
    bool add(const Answer& answer) {
        if (size_ == out_.size()) {
            if (!is_before(answer, out_.front())) return false;
            std::pop_heap(out_.data(), out_.data() + size_--, is_before);
        }
        out_[size_++] = answer;
        std::push_heap(out_.data(), out_.data() + size_, is_before);
        return true;
    }

    /// Puts them in order, and returns how many there are.
    [[nodiscard]] std::size_t finish() {
        std::sort_heap(out_.data(), out_.data() + size_, is_before);
        return size_;
    }

private:
    [[nodiscard]] static bool is_before(const Answer& a, const Answer& b) {
        if (a.*Measure != b.*Measure) return a.*Measure < b.*Measure;
        if constexpr (requires { a.is_exit; }) {
            if (a.collider == b.collider) return b.is_exit && !a.is_exit;
        }
        return a.collider < b.collider;
    }

    std::span<Answer> out_; ///< A heap, with the worst in front.
    std::size_t size_ = 0;
};

} // namespace graze::detail
