// Fuzzes the factories with longer lists than the other targets use, then queries what they build.

#include "contracts.hpp"

namespace {

template <int D>
void run(fuzz::Input& in) {
    const fuzz::Specimen<D> built = fuzz::draw_built<D>(in, in.one_in(2) ? 64 : 12, 3);
    if (!validate(built.shape)) return;
    const fuzz::Specimen<D> wrapped = draw_wrapped(in, built);
    check_queries(in, fuzz::draw_shape<D>(in, 0), wrapped);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::Input in(data, size);
    in.one_in(2) ? run<3>(in) : run<2>(in);
    return 0;
}
