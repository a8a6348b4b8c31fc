#include "bind/pieces.h"

#include "digest/digest.h"

typedef struct measuring {
    const lfx_linked *linked;
    uint64_t *sizes, *hashes;
    lfx_digests digests;
} measuring;

static void measure(void *context, uint32_t first, uint32_t end, lfx_arena *scratch) {
    const measuring *m = context;
    uint32_t *firsts = LFX_NEW(scratch, uint32_t, m->digests.locals.count);
    for (uint32_t i = first; i < end; i++) {
        LFX_EACH (const uint32_t, piece, m->linked->modules[i])
            m->sizes[i] += m->linked->pieces.items[*piece - 1].size;
        m->hashes[i] = lfx_digest_variant(&m->digests, m->linked->modules[i], firsts);
    }
}

void lfx_push_linked(lua_State *L, const lfx_linked *linked, uint32_t count, uint32_t threads,
                     lfx_arena *scratch) {
    const lfx_span *pieces = linked->pieces.items;
    measuring m = {linked, LFX_NEW(scratch, uint64_t, count), LFX_NEW(scratch, uint64_t, count),
                   linked->marks.count ? lfx_digest_spirv(scratch, pieces, linked->marks.items,
                                                          linked->pieces.count)
                                       : lfx_digest_text(scratch, pieces, linked->pieces.count)};
    lfx_run_ranges(count, threads, &m, measure, scratch);

    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_createtable(L, 0, 4);
        lua_pushlstring(L, (const char *)linked->modules[i].items,
                        linked->modules[i].count * sizeof(uint32_t));
        lua_setfield(L, -2, "pieces");
        lfx_put_integer(L, "size", (lua_Integer)m.sizes[i]);
        lfx_put_integer(L, "hash", (lua_Integer)m.hashes[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_createtable(L, (int)linked->pieces.count, 0);
    for (uint32_t i = 0; i < linked->pieces.count; i++) {
        lfx_push_span(L, linked->pieces.items[i]);
        lua_rawseti(L, -2, i + 1);
    }
}
