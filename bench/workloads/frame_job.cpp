#include "frame_job.hpp"

#include <numeric>

namespace bench {
namespace {

class PlayedJob final : public Job {
public:
    PlayedJob(Schedule schedule, std::function<double(int, Tally*)> play)
        : schedule_(schedule), play_(std::move(play)) {}

    [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(schedule_.pass); }
    [[nodiscard]] bool times_frames() const override { return true; }

    Pass time_pass() override {
        Tally* const tally = next_ == 0 ? &tally_ : nullptr;
        if (schedule_.rewinds) next_ = 0;
        while (next_ < schedule_.warm_up) play_(next_++, nullptr);
        double seconds = 0;
        for (int i = 0; i < schedule_.pass; ++i) {
            cool_caches();
            seconds += play_(next_++, tally);
        }
        return {seconds, tally_};
    }

private:
    Schedule schedule_;
    std::function<double(int, Tally*)> play_;
    int next_ = 0;
    Tally tally_;
};

} // namespace

void cool_caches() {
    static const std::vector<std::uint64_t> ballast(std::size_t{512} * 1024, 1);
    keep(ballast[0]);
    keep(std::accumulate(ballast.begin(), ballast.end(), std::uint64_t{0}));
}

std::unique_ptr<Job> frame_job(Schedule schedule, std::function<double(int, Tally*)> play) {
    return std::make_unique<PlayedJob>(schedule, std::move(play));
}

} // namespace bench
