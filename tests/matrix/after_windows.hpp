#pragma once

// Puts the macros of <windows.h> before graze. MinGW's copy lacks three that Microsoft's has. Its standard library and
// GLM are not proof against those, so they go first.

#include <bits/stdc++.h>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <windows.h>

// NOLINTBEGIN(readability-identifier-naming)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define small char
// NOLINTEND(readability-identifier-naming)
