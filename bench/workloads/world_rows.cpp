#include "world_rows.hpp"

namespace bench {
namespace {

void add_world_rows(std::vector<WorldRow>& rows, int dimension) {
    const auto add = [&](const char* name, Play play, std::function<Script()> script = {}) {
        rows.push_back({"world/" + std::to_string(dimension) + "d/" + name, dimension, play, std::move(script)});
    };
    add("ray", Play::ray);
    add("sweep", Play::sweep);
    add("sweep-long", Play::long_sweep);
    add("overlap", Play::overlap);
    add("pile-asleep", Play::pile_asleep);
    add("pile-settled", Play::pile_settled);
    add("pile-settled-exact", Play::pile_exact);
    add("pile-tumbling", Play::pile_tumbling);
    add("fast-bullets", Play::fast_bullets);
    add("fast-bullets-queries", Play::fast_bullet_queries);
    if (dimension == 2) {
        add("bullet-hell", Play::script, bullet_hell);
        add("bullet-hell-queries", Play::bullet_hell_queries, bullet_hell);
    }
    add("triggers", Play::script, [=] { return trigger_zones(dimension); });
    add("churn-bodies", Play::script, [=] { return churning_field(dimension, Role::body, 10'000); });
    add("churn-statics", Play::script, [=] { return churning_field(dimension, Role::scenery, 10'000); });
    add("churn-statics-100000", Play::script, [=] { return churning_field(dimension, Role::scenery, 100'000); });
    add("build-100000", Play::build);
}

} // namespace

const std::vector<WorldRow>& world_rows() {
    static const std::vector<WorldRow> all = [] {
        std::vector<WorldRow> rows;
        for (const int dimension : {2, 3}) add_world_rows(rows, dimension);
        return rows;
    }();
    return all;
}

} // namespace bench
