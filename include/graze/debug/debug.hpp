#pragma once

#include <graze/debug/event_log.hpp>
#include <graze/debug/print.hpp>
#include <graze/debug/svg.hpp>
#include <graze/debug/wireframe.hpp>
