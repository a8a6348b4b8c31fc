/* luafx_keys.h: a request in 32 bytes, for a material to keep, and requests read from their names.
 */
#ifndef LUAFX_KEYS_H
#define LUAFX_KEYS_H

#include "luafx.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An effect and the values of its keys. Copy it, compare it with memcmp, and hash it by `hash`. It
 * holds no pointers or indices, so it stays valid in every bundle, of any platform or build, in
 * which the effect has the same keys with the same defaults. */
typedef struct lfx_keys {
    uint64_t hash; /* never 0 */
    unsigned char bits[24];
} lfx_keys;

/* Only the keys that are not at their defaults take room: about 2 bits for a flag next to another,
 * up to 19 for a lone one, and 4 to 66 more for a value. Any values of 116 flags fit.
 * LFX_BUFFER_TOO_SMALL if these do not. LFX_BAD_VALUE for text that the bundle does not list; a
 * number need not be listed. `technique` and `pass` are not kept. On failure `*keys` is unchanged.
 */
lfx_result lfx_pack_keys(const lfx_request *request, lfx_keys *keys);

/* LFX_STALE if the effect's keys or their defaults are no longer those that were packed. */
lfx_result lfx_unpack_keys(const lfx_bundle *bundle, const lfx_keys *keys, lfx_request *request);

/* Reads what lfx_request_name writes, or any line of a usage list: `lit FOG=true LIGHT_COUNT=16`.
 * The request borrows `buffer` for text that the bundle does not list. One as large as `name` is
 * always enough. LFX_BAD_NAME for a word with no '=', or a quote that is not closed. */
lfx_result lfx_parse_request(const lfx_bundle *bundle, const char *name, char *buffer,
                             size_t capacity, lfx_request *request);

/* Parses and packs. */
lfx_result lfx_parse_keys(const lfx_bundle *bundle, const char *name, lfx_keys *keys);

/* Changes one key to a value as it is typed: "true", "16", "MASK". */
lfx_result lfx_change_key(const lfx_bundle *bundle, lfx_keys *keys, const char *key,
                          const char *value);

/* For a rebuilt bundle in which the effect has gained or lost keys: passes the values on by name.
 */
lfx_result lfx_move_keys(const lfx_bundle *from, const lfx_bundle *to, lfx_keys *keys);

#ifdef __cplusplus
}
#endif
#endif
