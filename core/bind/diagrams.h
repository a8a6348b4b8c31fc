/* diagrams.h: diagrams outside their job, as one Lua string. A usage list can give a million nodes,
 * which as Lua tables would take twenty times the memory.
 *
 * The string is 32-bit words: the count of nodes, the word at which each starts, and then for each
 * its key from 0, its count of children, and the children as lfx.Diagram. */
#pragma once
#include "bind/bind.h"

typedef struct lfx_packed_nodes {
    lfx_words starts, words; /* `starts` count from the first of `words` */
} lfx_packed_nodes;

void lfx_push_packed_nodes(lua_State *L, lfx_arena *scratch, const lfx_packed_nodes *nodes);
/* Pushes the lfx.Node[] that the string at `index` holds. */
void lfx_push_unpacked_nodes(lua_State *L, int index);
