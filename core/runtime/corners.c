/* corners.c: the quad corners that stand in for gl_VertexID where a platform has none. */
#include "luafx.h"

const float lfx_quad_strip[4][2] = {{1, 0}, {1, 1}, {0, 0}, {0, 1}};
const float lfx_quad_batch[6][2] = {{1, 1}, {0, 1}, {0, 0}, {0, 0}, {1, 0}, {1, 1}};
