#include "model.hpp"

#include <support/obj_text.hpp>

#include <tiny_obj_loader.h>

#include <map>
#include <set>
#include <sstream>
#include <stdexcept>

namespace demo {
namespace {

/// Vertex indices, gathered under names. A name that comes again goes on with the same set.
class Division {
public:
    void open(const std::string& name) {
        const auto [place, is_new] = places_.try_emplace(name, sets_.size());
        if (is_new) sets_.emplace_back(name.empty() ? "(unnamed)" : name, std::set<std::size_t>{});
        current_ = place->second;
    }

    void add(std::size_t vertex) {
        if (sets_.empty()) open("");
        sets_[current_].second.insert(vertex);
    }

    [[nodiscard]] std::vector<ModelObject> objects(const std::vector<glm::vec3>& vertices) const {
        std::vector<ModelObject> all;
        for (const auto& [name, indices] : sets_) {
            all.push_back({name, {}});
            for (const std::size_t index : indices) all.back().points.push_back(vertices.at(index));
        }
        return all;
    }

private:
    std::map<std::string, std::size_t> places_;
    std::vector<std::pair<std::string, std::set<std::size_t>>> sets_;
    std::size_t current_ = 0;
};

struct Reading {
    std::vector<glm::vec3> vertices;
    Division by_object, by_group;
    bool names_objects = false;
};

Reading& reading_at(void* address) { return *static_cast<Reading*>(address); }

// tinyobjloader's other interfaces start a new shape at every `g`, which would split an object by its materials.
tinyobj::callback_t callbacks() {
    tinyobj::callback_t on;
    on.vertex_cb = [](void* state, float x, float y, float z, float) {
        reading_at(state).vertices.emplace_back(x, y, z);
    };
    on.index_cb = [](void* state, tinyobj::index_t* corners, int count) {
        Reading& reading = reading_at(state);
        for (int i = 0; i < count; ++i) {
            const int index = corners[i].vertex_index;
            const auto vertex = static_cast<std::size_t>(index > 0 ? index - 1 : std::ssize(reading.vertices) + index);
            reading.by_object.add(vertex);
            reading.by_group.add(vertex);
        }
    };
    on.object_cb = [](void* state, const char* name) {
        reading_at(state).by_object.open(name);
        reading_at(state).names_objects = true;
    };
    on.group_cb = [](void* state, const char** names, int count) {
        std::string name;
        for (int i = 0; i < count; ++i) name.append(i > 0 ? " " : "").append(names[i]);
        reading_at(state).by_group.open(name);
    };
    return on;
}

} // namespace

std::vector<ModelObject> read_model(const std::string& path) {
    std::istringstream text(support::read_checked_obj(path));
    Reading reading;
    std::string warning, error;
    if (!tinyobj::LoadObjWithCallback(text, callbacks(), &reading, nullptr, &warning, &error))
        throw std::runtime_error(path + ": " + error);
    return (reading.names_objects ? reading.by_object : reading.by_group).objects(reading.vertices);
}

} // namespace demo
