#include "model.hpp"

#include <support/obj_file.hpp>

#include <map>
#include <set>

namespace demo {

std::vector<ModelObject> read_model(const std::string& path) {
    const support::ObjFile file = support::read_obj_file(path);
    auto headings = file.objects.empty() ? file.groups : file.objects;
    if (headings.empty() || headings[0].first_face > 0) headings.insert(headings.begin(), {"", 0});

    // A name that comes again goes on with the same object.
    std::vector<ModelObject> objects;
    std::map<std::string, std::set<std::uint32_t>> used;
    for (std::size_t i = 0; i < headings.size(); ++i) {
        const auto [entry, is_new] = used.try_emplace(headings[i].name.empty() ? "(unnamed)" : headings[i].name);
        if (is_new) objects.push_back({entry->first, {}});
        const std::size_t end = i + 1 < headings.size() ? headings[i + 1].first_face : file.faces.size();
        for (std::size_t face = headings[i].first_face; face < end; ++face)
            entry->second.insert(file.faces[face].corners.begin(), file.faces[face].corners.end());
    }
    for (ModelObject& object : objects)
        for (const std::uint32_t index : used[object.name]) object.points.push_back(file.vertices[index]);
    return objects;
}

} // namespace demo
