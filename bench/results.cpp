#include "results.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace bench {
namespace {

template <class Item>
Item& find_or_add(std::vector<Item>& items, std::string Item::* key, const std::string& name) {
    const auto found = std::ranges::find(items, name, key);
    if (found != items.end()) return *found;
    items.emplace_back().*key = name;
    return items.back();
}

void keep_fastest(double& kept, double seconds) { kept = kept > 0 ? std::min(kept, seconds) : seconds; }

} // namespace

void Results::add(const Timing& timing) {
    std::vector<std::string> parts;
    std::istringstream name(timing.name);
    for (std::string part; std::getline(name, part, '/');) parts.push_back(part);

    const int size = parts.size() == 5 ? std::atoi(parts[4].c_str()) : 0;
    if (size <= 0) {
        std::vector<Timing>& table = timing.name.starts_with("world/") ? worlds : timing.boxes > 0 ? loads : singles;
        Timing& kept = find_or_add(table, &Timing::name, timing.name);
        if (kept.seconds == 0 || timing.seconds < kept.seconds) kept = timing;
        return;
    }

    League& league = find_or_add(leagues, &League::name, parts[0] + '/' + parts[1]);
    const std::string& strategy = parts[3];
    if (std::ranges::count(league.strategies, strategy) == 0) league.strategies.push_back(strategy);
    keep_fastest(find_or_add(league.contests, &Contest::scene, parts[2]).seconds[size][strategy], timing.seconds);
}

} // namespace bench
