#pragma once

#include <graze/core/detail/math/scalar.hpp>

#include <span>

namespace graze::detail {

/// The best answers so far, in order of a measure and then of their colliders' indices.
template <class Answer, auto Measure>
class Shortlist {
public:
    /// `out` is not empty.
    explicit Shortlist(std::span<Answer> out) : out_(out) {}

    [[nodiscard]] std::size_t size() const { return size_; }

    /// No answer beyond this, or beyond `most`, would be kept.
    template <Scalar T>
    [[nodiscard]] T limit(T most) const {
        return size_ == out_.size() ? lesser(out_.back().*Measure, most) : most;
    }

    /// False if it is not kept.
    bool add(const Answer& answer) {
        std::size_t place = size_;
        for (; place > 0 && is_before(answer, out_[place - 1]); --place)
            if (place < out_.size()) out_[place] = out_[place - 1];
        if (place == out_.size()) return false;
        out_[place] = answer;
        size_ = lesser(size_ + 1, out_.size());
        return true;
    }

private:
    [[nodiscard]] static bool is_before(const Answer& a, const Answer& b) {
        return a.*Measure < b.*Measure || (a.*Measure == b.*Measure && a.collider < b.collider);
    }

    std::span<Answer> out_;
    std::size_t size_ = 0;
};

} // namespace graze::detail
