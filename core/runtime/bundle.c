/* bundle.c: opening a bundle, and finding its effects. */
#include <string.h>

#include "format.h"

const char *lfx_result_text(lfx_result result) {
    switch (result) {
    case LFX_OK:
        return "no error";
    case LFX_NOT_A_BUNDLE:
        return "the file is not a luafx bundle";
    case LFX_NEWER_FORMAT:
        return "the bundle has a newer format than this runtime reads";
    case LFX_TRUNCATED:
        return "the file is cut short";
    case LFX_BAD_CHECKSUM:
        return "the bundle is damaged: its checksum is wrong";
    case LFX_MALFORMED:
        return "the file is damaged: its parts do not fit together";
    case LFX_NO_SUCH_EFFECT:
        return "the bundle has no such effect";
    case LFX_NO_SUCH_KEY:
        return "the effect has no such key";
    case LFX_NO_SUCH_PASS:
        return "the effect has no such technique or pass";
    case LFX_NO_SUCH_STAGE:
        return "the pass has no such stage";
    case LFX_BAD_VALUE:
        return "the key cannot take this kind of value";
    case LFX_BUFFER_TOO_SMALL:
        return "the buffer is too small";
    case LFX_MISS_FORBIDDEN:
        return "a constraint forbids this combination";
    case LFX_MISS_VALUE:
        return "a key is read, and its value was not built";
    case LFX_MISS_VARIANT:
        return "this combination was not built";
    case LFX_NO_TECHNIQUE:
        return "no technique of the effect or its fallbacks can run here";
    case LFX_STALE:
        return "it was made for another bundle, or for other keys, lights or variables";
    case LFX_BAD_NAME:
        return "a request's name is an effect, then KEY=VALUE for each key";
    }
    return "unknown result";
}

bool lfx_is_miss(lfx_result result) {
    return result == LFX_MISS_FORBIDDEN || result == LFX_MISS_VALUE || result == LFX_MISS_VARIANT;
}

static lfx_result check_header(const unsigned char *bytes, size_t size) {
    if (size > 0 &&
        memcmp(bytes, LFX_MAGIC, size < LFX_MAGIC_SIZE ? size : 0u + LFX_MAGIC_SIZE) != 0)
        return LFX_NOT_A_BUNDLE;
    if (size < 4 * LFX_HEADER_WORDS)
        return LFX_TRUNCATED;
    uint32_t version = lfx_word(bytes, LFX_HEADER_VERSION);
    uint32_t stated_size = lfx_word(bytes, LFX_HEADER_SIZE);
    if (version > LFX_FORMAT_VERSION)
        return LFX_NEWER_FORMAT;
    if (version == 0 || stated_size < 4 * LFX_HEADER_WORDS)
        return LFX_MALFORMED;
    if (stated_size > size)
        return LFX_TRUNCATED;
    if (lfx_bundle_checksum(bytes, stated_size) != lfx_long_word(bytes, LFX_HEADER_CHECKSUM))
        return LFX_BAD_CHECKSUM;
    return LFX_OK;
}

/* The checksum leaves out the format's number, so it is checked against what tells formats apart.
 */
static bool has_its_format(const lfx_bundle *bundle, lfx_record header) {
    bool has_every_stage = lfx_stages_in(bundle, LFX_PASSES) == LFX_STAGE_COUNT;
    return has_every_stage == (lfx_word(header, LFX_HEADER_VERSION) > 1);
}

lfx_result lfx_bundle_open(lfx_bundle *bundle, const void *bytes, size_t size) {
    lfx_record header = (const unsigned char *)bytes;
    memset(bundle, 0, sizeof *bundle);
    lfx_result result = check_header(header, size);
    if (result != LFX_OK)
        return result;
    if (!lfx_load_tables(bundle, header, lfx_word(header, LFX_HEADER_SIZE)) ||
        !has_its_format(bundle, header)) {
        memset(bundle, 0, sizeof *bundle);
        return LFX_MALFORMED;
    }
    bundle->bytes = header;
    bundle->stamp = (uint32_t)lfx_mix(lfx_long_word(header, LFX_HEADER_CHECKSUM), (uintptr_t)bytes);
    return LFX_OK;
}

const char *lfx_bundle_platform(const lfx_bundle *bundle) {
    return bundle->bytes ? lfx_string_at(bundle, bundle->bytes, LFX_HEADER_PLATFORM) : "";
}

const char *lfx_bundle_language(const lfx_bundle *bundle) {
    return bundle->bytes ? lfx_string_at(bundle, bundle->bytes, LFX_HEADER_LANGUAGE) : "";
}

bool lfx_bundle_is_shared(const lfx_bundle *bundle) {
    return bundle->bytes && (lfx_word(bundle->bytes, LFX_HEADER_FLAGS) & LFX_UNSHARED) == 0;
}

bool lfx_bundle_is_optimized(const lfx_bundle *bundle) {
    return bundle->bytes && (lfx_word(bundle->bytes, LFX_HEADER_FLAGS) & LFX_OPTIMIZED) != 0;
}

uint32_t lfx_find_name(const lfx_bundle *bundle, lfx_table_id table, uint32_t first, uint32_t count,
                       const char *name) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        lfx_record record = lfx_record_at(bundle, table, first + middle);
        int order = strcmp(name, lfx_string_at(bundle, record, 0));
        if (order == 0)
            return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return LFX_NONE;
}

uint32_t lfx_effect_count(const lfx_bundle *bundle) {
    return bundle->tables[LFX_EFFECTS].count;
}

lfx_result lfx_effect_at(const lfx_bundle *bundle, uint32_t index, lfx_effect *effect) {
    effect->bundle = bundle;
    effect->stamp = bundle->stamp;
    effect->name = "";
    effect->index = LFX_NONE;
    effect->key_count = effect->technique_count = 0;
    if (index >= lfx_effect_count(bundle))
        return LFX_NO_SUCH_EFFECT;
    lfx_record record = lfx_record_at(bundle, LFX_EFFECTS, index);
    effect->name = lfx_string_at(bundle, record, LFX_EFFECT_NAME);
    effect->index = index;
    effect->key_count = lfx_range_count(record, LFX_EFFECT_KEYS);
    effect->technique_count = lfx_range_count(record, LFX_EFFECT_TECHNIQUES);
    return LFX_OK;
}

lfx_result lfx_effect_find(const lfx_bundle *bundle, const char *name, lfx_effect *effect) {
    uint32_t index = lfx_find_name(bundle, LFX_EFFECTS, 0, lfx_effect_count(bundle), name);
    return lfx_effect_at(bundle, index, effect);
}
