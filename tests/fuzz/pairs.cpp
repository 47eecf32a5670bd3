// Fuzzes every query on two shapes of any kind.

#include "contracts.hpp"

namespace {

template <int D>
void run(fuzz::Input& in) {
    const fuzz::Specimen<D> a = fuzz::draw_shape<D>(in);
    const fuzz::Specimen<D> b = in.one_in(8) ? (in.say("the same"), draw_wrapped(in, a)) : fuzz::draw_shape<D>(in);
    check_queries(in, a, b);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::Input in(data, size);
    in.one_in(2) ? run<3>(in) : run<2>(in);
    return 0;
}
