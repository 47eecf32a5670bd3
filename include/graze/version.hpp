#pragma once

// The build reads the package's version from these three lines.
#define GRAZE_VERSION_MAJOR 0
#define GRAZE_VERSION_MINOR 2
#define GRAZE_VERSION_PATCH 0

/// One number to compare in `#if`: 1.2.3 is 10203.
#define GRAZE_VERSION (GRAZE_VERSION_MAJOR * 10000 + GRAZE_VERSION_MINOR * 100 + GRAZE_VERSION_PATCH)
