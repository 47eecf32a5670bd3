#include <graze/implementation.hpp>
