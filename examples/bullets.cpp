// A bullet that moves much farther in a frame than the walls are thick bounces between them.

#include <graze/graze.hpp>

#include <cstdio>

int main() {
    graze::World2 world;
    for (const float x : {-10.0f, 10.0f})
        if (!world.add(graze::Aabb2{{x, -50}, {x + 0.01f, 50}}, {.is_static = true})) return 1;
    const auto bullet = world.add(graze::Circle{{0, 0}, 0.05f}, {.is_fast = true});
    if (!bullet) return 1;

    graze::Vec2 position{0, 0};
    graze::Vec2 velocity{100, 10}; // In a frame.
    for (int frame = 0; frame < 4; ++frame) {
        if (!world.set_pose(*bullet, {position + velocity, {}})) return 1;
        graze::collide(world);

        // Everything on the way is reported, so take the earliest.
        float t = 1;
        graze::Vec2 normal{0, 0};
        world.for_each_contact_of(*bullet, [&](const graze::Contact2& contact) {
            if (contact.t > t || glm::dot(contact.manifold.normal, velocity) <= 0) return;
            t = contact.t;
            normal = contact.manifold.normal;
        });
        position += velocity * t;
        velocity = glm::reflect(velocity, normal);
        std::printf("frame %d: at (%5.2f, %5.2f) after %.3f of the frame\n", frame, position.x, position.y, t);

        // With set_pose, the way back would be swept through the wall as well.
        if (!world.teleport(*bullet, {position, {}})) return 1;
    }
}
