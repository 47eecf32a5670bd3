#pragma once

// Puts X11's macros before graze: `None`, `Status`, `Success`, `Convex`, `Below` and many more.

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <graze/cook/decompose.hpp>
#include <graze/cook/fit.hpp>
#include <graze/core/thread_pool.hpp>
#include <graze/debug/debug.hpp>
#include <graze/graze.hpp>
