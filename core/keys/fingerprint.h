/* fingerprint.h: a hash of what a diagram means, whatever the order of its keys. */
#pragma once
#include "base/hash.h"
#include "keys/sets.h"

/* Two spaces with the same keys give equal hashes for diagrams that agree at every assignment. */
lfx_hash lfx_set_fingerprint(const lfx_space *space, lfx_arena *scratch, lfx_set diagram);
