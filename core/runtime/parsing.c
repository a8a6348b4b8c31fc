/* parsing.c: reads a line of a usage list, as naming.c writes it. */
#include <string.h>

#include "luafx_keys.h"

#define SPACES " \t\r\n"

typedef struct reader {
    const char *at;
    char *buffer;
    size_t capacity, used;
} reader;

static bool at_end(reader *r) {
    r->at += strspn(r->at, SPACES);
    return *r->at == 0 || *r->at == '#';
}

/* Copies a word without its quotes, and leaves `used` as it is. */
static lfx_result read_word(reader *r, bool is_key) {
    size_t end = r->used;
    bool is_quoted = false;
    for (; *r->at; r->at++) {
        if (!is_quoted && strspn(r->at, is_key ? SPACES "#=" : SPACES "#") > 0)
            break;
        if (*r->at == '"') {
            is_quoted = !is_quoted;
            continue;
        }
        r->at += is_quoted && r->at[0] == '\\' && (r->at[1] == '"' || r->at[1] == '\\');
        if (end < r->capacity)
            r->buffer[end] = *r->at;
        end++;
    }
    if (is_quoted)
        return LFX_BAD_NAME;
    if (end >= r->capacity)
        return LFX_BUFFER_TOO_SMALL;
    r->buffer[end] = 0;
    return LFX_OK;
}

static lfx_result read_key(reader *r, lfx_request *request) {
    lfx_result result = read_word(r, true);
    if (result != LFX_OK || *r->at != '=')
        return result == LFX_OK ? LFX_BAD_NAME : result;
    const char *word = r->buffer + r->used;
    uint32_t key = lfx_key_find(&request->effect, word);
    r->at++;
    result = read_word(r, false);
    if (result == LFX_OK)
        result = lfx_set_text_at(request, key, word);
    if (result == LFX_OK && !lfx_key_value(&request->effect, key, request->values[key]))
        r->used += strlen(word) + 1;
    return result;
}

lfx_result lfx_parse_request(const lfx_bundle *bundle, const char *name, char *buffer,
                             size_t capacity, lfx_request *request) {
    reader r = {name, buffer, capacity, 0};
    lfx_effect effect;
    lfx_effect_at(bundle, LFX_NONE, &effect);
    r.at += strncmp(name, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; /* the first line of a saved list */
    lfx_result result = at_end(&r) ? LFX_BAD_NAME : read_word(&r, false);
    if (result == LFX_OK)
        result = lfx_effect_find(bundle, buffer, &effect);
    lfx_request_init(request, &effect);
    while (result == LFX_OK && !at_end(&r))
        result = read_key(&r, request);
    return result;
}
