#include "stepper/simulation.hpp"

template void graze::collide(graze::World3&);
