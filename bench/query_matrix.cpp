// Every query on every pair of shape types. All go through AnyShape, so that each query is compiled once.

#include "query_matrix.hpp"

#include "specimens.hpp"
#include "workloads/with_graze.hpp"

#include <cstdio>
#include <limits>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

using Words = std::set<std::string>;

const std::vector<std::string> query_names{"overlaps", "collide", "separation", "raycast", "sweep", "time_of_impact"};

/// Those of `names` that are among the words, or all if none is.
std::vector<std::string> chosen(const std::vector<std::string>& names, const Words& words) {
    std::vector<std::string> found;
    for (const std::string& name : names)
        if (words.contains(name)) found.push_back(name);
    return found.empty() ? names : found;
}

/// Two shapes, posed for every query.
template <int D>
struct Encounter {
    const graze::AnyShape<D>*a, *b;
    graze::Pose<D> from_a, to_a; ///< `a` starts 3 away, and moves through `b` or past it.
    graze::Pose<D> from_b, to_b; ///< `b` stays in its place. Both turn by up to 45 degrees.
    graze::Pose<D> close_a;      ///< 0.005 to 0.05 deep in `b`, or 0.03 to 0.25 from it.
    graze::Pose<D> apart_a;      ///< 0.05 to 1 from `b`.
};

template <int D>
Encounter<D> draw_encounter(const Specimens<D>& as, const Specimens<D>& bs, bool touches, support::Random& random) {
    Encounter<D> one{
        &as.shapes[random.below(as.shapes.size())], &bs.shapes[random.below(bs.shapes.size())], {}, {}, {}, {}, {}, {}};
    // An axis-aligned box that is turned is no longer one.
    const auto turn = [&](const Specimens<D>& type) {
        return type.name == "aabb" ? graze::Rotation<D>{} : random.rotation<D>();
    };
    const auto gap_at = [&](const graze::Pose<D>& pose) {
        return graze::separation(graze::at(*one.a, pose), graze::at(*one.b, one.from_b));
    };
    const graze::Vec<D> place = random.in_cube<D>(-20, 20);
    graze::Separation<D> nearest;
    // A half-space often holds the other shape, and two always meet.
    for (int attempt = 0; attempt == 0 || (attempt < 20 && !(nearest.distance > 0.5f)); ++attempt) {
        one.from_a.position = place + 3.0f * random.direction<D>();
        one.from_a.rotation = turn(as);
        one.from_b = {place, turn(bs)};
        nearest = gap_at(one.from_a);
    }
    one.to_a.position = 2.0f * (place + random.in_cube<D>(-0.8f, 0.8f)) - one.from_a.position;
    one.to_a.rotation = random.rotation<D>(support::tau / 8) * one.from_a.rotation;
    one.to_b = {place, random.rotation<D>(support::tau / 8) * one.from_b.rotation};

    one.close_a = one.apart_a = one.from_a;
    if (!(nearest.distance > 0)) return one;
    // From afar, corners are nearest. Closing in on the centre lets edges and faces meet as well.
    const graze::Vec<D> inward = (place - one.from_a.position) / 3.0f;
    for (int step = 0; step < 2; ++step) {
        one.close_a.position += inward * (0.9f * nearest.distance);
        nearest = gap_at(one.close_a);
    }
    const float wanted = touches ? -random.between(0.005f, 0.05f) : random.between(0.03f, 0.25f);
    one.apart_a.position = one.close_a.position + nearest.normal * (nearest.distance - random.between(0.05f, 1.0f));
    one.close_a.position += nearest.normal * (nearest.distance - wanted);
    return one;
}

template <int D>
std::unique_ptr<Job> query_job(const std::string& query, const std::vector<Encounter<D>>& encounters) {
    using with_graze::found_in;
    if (query == "time_of_impact")
        return case_job(encounters, [](const Encounter<D>& e) {
            return found_in(graze::time_of_impact(*e.a, e.from_a, e.to_a, *e.b, e.from_b, e.to_b));
        });

    struct Posed {
        graze::AnyShape<D> a, b;
        graze::Ray<D> path;
    };
    const auto cases = converted(encounters, [&](const Encounter<D>& e) {
        const graze::Pose<D>& pose = query == "sweep" ? e.from_a : query == "separation" ? e.apart_a : e.close_a;
        return Posed{graze::at(*e.a, pose),
                     graze::at(*e.b, e.from_b),
                     {e.from_a.position, e.to_a.position - e.from_a.position, 1}};
    });
    if (query == "overlaps")
        return case_job(cases, [](const Posed& p) { return Found{1, static_cast<float>(graze::overlaps(p.a, p.b))}; });
    if (query == "collide") return case_job(cases, [](const Posed& p) { return found_in(graze::collide(p.a, p.b)); });
    if (query == "raycast")
        return case_job(cases, [](const Posed& p) { return found_in(graze::raycast(p.path, p.b)); });
    if (query == "sweep")
        return case_job(cases, [](const Posed& p) { return found_in(graze::sweep(p.a, p.path.direction, p.b)); });
    return case_job(cases, [](const Posed& p) { return found_in(graze::separation(p.a, p.b)); });
}

/// The cells of one dimension.
template <int D>
class QueryMatrix {
public:
    [[nodiscard]] std::vector<std::string> type_names() const {
        return converted(types_, [](const Specimens<D>& type) { return type.name; });
    }

    /// Times the pairs that have one of `shapes`, and those that the rule needs. False if there is no such pair.
    bool measure(const std::vector<std::string>& queries, const std::vector<std::string>& shapes, std::size_t cases) {
        const auto is_chosen = [&](const Type& type) { return std::ranges::count(shapes, type.name) != 0; };
        if (std::ranges::none_of(types_, is_chosen)) return false;
        // Each cell is timed in every round, so that a busy spell of the machine does not spoil it.
        const int rounds = cases < 64 ? 1 : 3;
        for (int round = 0; round < rounds; ++round) {
            for (const Type& a : types_) {
                for (const Type& b : types_) {
                    std::vector<std::string> wanted;
                    for (const std::string& query : queries) {
                        const bool is_ray = query == "raycast";
                        if (is_ray && &a != &ray()) continue;
                        if (is_chosen(b) || (is_ray ? &b == &hull() : is_chosen(a) || (&a == &hull() && &b == &a)))
                            wanted.push_back(query);
                    }
                    if (!wanted.empty()) measure_pair(a, b, wanted, cases);
                }
            }
        }
        return true;
    }

    /// Returns the number of cells that break the rule.
    [[nodiscard]] int print(const std::string& query) const {
        if (!times_.contains(query)) return 0;
        const Cells& cells = times_.at(query);
        const bool is_ray = query == "raycast";
        const double yardstick = cells.at({is_ray ? &ray() : &hull(), &hull()});

        std::printf("\n%dD %s: nanoseconds\n\n| %-8s |", D, query.c_str(), "a \\ b");
        for (const Type& b : types_) std::printf(" %8s |", b.name.c_str());
        std::printf("\n| -------- |");
        for (std::size_t i = 0; i < types_.size(); ++i) std::printf(" -------: |");
        int marked = 0;
        for (const Type& a : types_) {
            if (is_ray && &a != &ray()) continue;
            std::printf("\n| %-8s |", is_ray ? "ray" : a.name.c_str());
            for (const Type& b : types_) {
                if (const auto cell = cells.find({&a, &b}); cell != cells.end()) {
                    const Family family = std::max(a.family, b.family);
                    const bool breaks =
                        family <= Family::curved && cell->second > yardstick * (family == Family::curved ? 2 : 1);
                    std::printf(" %7.0f%c |", cell->second, breaks ? '!' : ' ');
                    marked += breaks;
                } else {
                    std::printf(" %8s |", "");
                }
            }
        }
        std::printf("\n");
        return marked;
    }

private:
    using Type = Specimens<D>;
    using Cells = std::map<std::pair<const Type*, const Type*>, double>;

    /// A ray is the path of a point.
    [[nodiscard]] const Type& ray() const { return types_.front(); }
    [[nodiscard]] const Type& hull() const { return *std::ranges::find(types_, Family::yardstick, &Type::family); }

    void measure_pair(const Type& a, const Type& b, const std::vector<std::string>& queries, std::size_t cases) {
        // Shapes with parts take far longer.
        for (const Type* type : {&a, &b})
            if (type->family == Family::parts) cases = (cases + 7) / 8;
        support::Random random(9);
        std::vector<Encounter<D>> encounters;
        while (encounters.size() < cases)
            encounters.push_back(draw_encounter(a, b, encounters.size() % 2 == 0, random));

        for (const std::string& query : queries) {
            constexpr double enough_seconds = 2e-3;
            const std::unique_ptr<Job> job = query_job(query, encounters);
            double& best = times_[query].try_emplace({&a, &b}, std::numeric_limits<double>::max()).first->second;
            double spent = 0;
            for (int pass = 0; pass < 3 && spent < enough_seconds; ++pass) {
                const double seconds = job->time_pass().seconds;
                best = std::min(best, seconds * 1e9 / static_cast<double>(cases));
                spent += seconds;
            }
        }
    }

    std::vector<Type> types_ = all_specimens<D>();
    std::map<std::string, Cells> times_; ///< By query.
};

} // namespace

void print_query_matrix(const MatrixOptions& options) {
    Words words;
    std::istringstream list(options.words);
    for (std::string word; std::getline(list, word, ',');) words.insert(word);

    QueryMatrix<2> flat;
    QueryMatrix<3> solid;
    const std::vector<std::string> dimensions{"2d", "3d"};
    std::vector<std::string> shapes = flat.type_names();
    for (const std::string& name : solid.type_names()) shapes.push_back(name);
    Words known(shapes.begin(), shapes.end());
    known.insert(dimensions.begin(), dimensions.end());
    known.insert(query_names.begin(), query_names.end());
    for (const std::string& word : words) {
        if (known.contains(word)) continue;
        std::string message = "the matrix has no '" + word + "'; it has";
        for (const std::string& other : known) message += ' ' + other;
        throw std::invalid_argument(message);
    }

    int marked = 0;
    bool has_run = false;
    const auto run = [&](auto& matrix) {
        has_run |= matrix.measure(chosen(query_names, words), chosen(shapes, words), options.cases);
        for (const std::string& query : query_names) marked += matrix.print(query);
        std::fflush(stdout);
    };
    for (const std::string& dimension : chosen(dimensions, words)) dimension == "2d" ? run(flat) : run(solid);
    if (!has_run) throw std::invalid_argument("the matrix has none of those shapes in that dimension");
    std::printf(
        "\nCells marked '!': %d. Two primitives should cost no more than two hulls, or twice that with a cylinder"
        " or cone.\n",
        marked);
}

} // namespace bench
