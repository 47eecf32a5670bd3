#!/usr/bin/env bash
# usage: bench/compile_time.sh [CASE...]
#
# What a file costs to compile with graze.hpp, against one that has only GLM. CXX and CXXFLAGS pick the compiler and
# its flags. Each figure is the least processor time, user and system, of RUNS compilations (5 unless set).
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
read -ra flags <<<"${CXXFLAGS:--O2}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

pair() { echo "bool test(const graze::$1& a, const graze::$2& b, float& depth) {
    const auto contact = graze::collide(a, b);
    if (contact) depth = contact->depth;
    return contact.has_value();
}"; }

world() { echo "std::size_t test(graze::World$1& world, const graze::$2& shape, const graze::Pose$1& pose) {
    if (const auto id = world.add(shape); id && world.set_pose(*id, pose)) graze::collide(world);
    return world.contacts().size();
}"; }

game() { echo "graze::Vec3 test(const std::vector<graze::Vec3>& points, const std::vector<int>& indices, const graze::Pose3& pose) {
    graze::World3 world;
    *world.add(*graze::TriangleMesh::from_triangles(points, indices), {.is_static = true});
    *world.add(*graze::HeightField::from_samples(indices, 2, 2, {1, 1}), {.is_static = true});
    *world.set_pose(*world.add(*graze::ConvexHull::from_points(points)), pose);
    *world.set_pose(*world.add(graze::Sphere{{0, 0, 0}, 1}), pose);
    graze::collide(world);
    if (const auto hit = world.raycast({pose.position, {0, -1, 0}})) return hit->point;
    return graze::move_and_slide(world, graze::Capsule3{{0, 0, 0}, {0, 1, 0}, 0.4f}, pose, {1, 0, 0}).position;
}"; }

source_of() {
    if [[ $1 == glm ]]; then
        printf '#include <%s>\n' glm/glm.hpp glm/gtc/quaternion.hpp
        return
    fi
    if [[ $1 == fwd ]]; then echo '#include <graze/fwd.hpp>' && return; fi
    echo '#include <graze/graze.hpp>'
    case $1 in
    header) ;;
    circles) pair Circle Circle ;;
    spheres) pair Sphere Sphere ;;
    boxes-2d) pair Obb2 Obb2 ;;
    boxes-3d) pair Obb3 Obb3 ;;
    aabbs-3d) pair Aabb3 Aabb3 ;;
    capsules-3d) pair Capsule3 Capsule3 ;;
    capsule-hull) pair Capsule3 ConvexHull ;;
    world-2d) world 2 Circle ;;
    world-3d) world 3 Sphere ;;
    game-3d) game ;;
    *) echo "compile_time.sh: no case is named '$1'; there are: ${all[*]}" >&2 && exit 2 ;;
    esac
}

seconds_for() {
    local TIMEFORMAT='%U %S'
    { time "${CXX:-g++}" -std=c++20 "${flags[@]}" -I"$root/include" -c "$work/$1.cpp" -o "$work/out.o" 2>&3; } 3>&2 2>&1
}

all=(fwd header circles spheres boxes-2d boxes-3d aabbs-3d capsules-3d capsule-hull world-2d world-3d game-3d)
(($#)) || set -- "${all[@]}"
for name in glm "$@"; do source_of "$name" >"$work/$name.cpp"; done

# The cases take turns, so that a slow spell of the machine falls on all of them.
for ((run = 0; run < ${RUNS:-5}; ++run)); do
    for name in glm "$@"; do
        seconds=$(seconds_for "$name")
        echo "$name $seconds" >>"$work/times"
    done
done
awk '!($1 in least) { order[++count] = $1; least[$1] = $2 + $3 }
     $2 + $3 < least[$1] { least[$1] = $2 + $3 }
     END {
         printf "%-14s %8s %8s\n", "case", "seconds", "x glm"
         for (i = 1; i <= count; ++i) printf "%-14s %8.2f %8.1f\n", order[i], least[order[i]], least[order[i]] / least["glm"]
     }' "$work/times"
