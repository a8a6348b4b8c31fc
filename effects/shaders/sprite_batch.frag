// The same code under a path of its own, which the descriptor platform needs for other defaults.
#include "sprite.frag"
