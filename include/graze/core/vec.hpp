#pragma once

// Completes `Vec`, which fwd.hpp names.

#include <graze/fwd.hpp>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
