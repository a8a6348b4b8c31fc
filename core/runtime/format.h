/* format.h: the layout of a bundle, private to luafx. docs/bundle-format.md describes it.
 *
 * A bundle is a header, a directory and tables. A table holds bytes, or records of little-endian
 * 32-bit words, which the enumerations below name. A range is two words: first index and count. */
#ifndef LUAFX_FORMAT_H
#define LUAFX_FORMAT_H

#include "luafx.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LFX_MAGIC "\211FXB\r\n\032\n"

enum {
    LFX_MAGIC_SIZE = 8,
    LFX_WINDOW_SIZE = 1 << 16, /* how far back lz4 can refer */
    LFX_MAX_CODE_SIZE = 1 << 28,
    LFX_MAX_VALUES = 0xFFFE,
    /* The header's flags. */
    LFX_OPTIMIZED = 1,
    LFX_UNSHARED = 2
};

enum {
    LFX_HEADER_VERSION = 2,
    LFX_HEADER_SIZE,
    LFX_HEADER_CHECKSUM, /* two words: XXH64 of everything after them */
    LFX_HEADER_FLAGS = LFX_HEADER_CHECKSUM + 2,
    LFX_HEADER_PLATFORM,
    LFX_HEADER_LANGUAGE,
    LFX_HEADER_TABLE_COUNT,
    LFX_HEADER_WORDS
};

/* The directory has an entry for each table, in this order. A reader ignores later entries, and the
 * words of a record past those it knows, so both can be added within one format version. */
enum { LFX_ENTRY_OFFSET, LFX_ENTRY_COUNT, LFX_ENTRY_STRIDE, LFX_ENTRY_WORDS };

typedef enum lfx_table_id {
    LFX_STRINGS,      /* bytes: each string ends in a NUL */
    LFX_RAW_BYTES,    /* bytes: the raw pieces, end to end */
    LFX_PACKED_BYTES, /* bytes: lz4 blocks */
    LFX_PIECE_LISTS,  /* bytes: see code.c */
    LFX_NODES,        /* tagged words */
    LFX_EFFECTS,
    LFX_KEYS,
    LFX_VALUES,
    LFX_TECHNIQUES,
    LFX_PASSES,
    LFX_STAGES,
    LFX_READS,
    LFX_STATES,
    LFX_VARIANTS,
    LFX_CODES,
    LFX_RAW_PIECES, /* one word: where it starts. It ends where the next starts. */
    LFX_PACKED_PIECES,
    LFX_REFLECTIONS,
    LFX_RESOURCE_LISTS, /* one word: a resource */
    LFX_RESOURCES,
    LFX_FIELDS,
    LFX_MEMBER_LISTS, /* one word: a field, which comes before the fields that list it */
    LFX_NUMBERS,      /* two words: a double */
    /* A bundle may end its directory here; the rest are then empty. engine_format.h has them. */
    LFX_EFFECT_INFOS, /* one for each effect */
    LFX_VARIABLES,
    LFX_TIES,
    LFX_TECHNIQUE_INFOS,
    LFX_STRING_LISTS,  /* one word: a string */
    LFX_DIAGRAM_LISTS, /* one word: a diagram */
    LFX_UNREAD_LOOSE,  /* one word for each variant: a string of bits */
    LFX_PROGRAMS,
    LFX_SETUPS,
    LFX_LAYERS,
    LFX_LIGHT_USES,
    LFX_TABLE_COUNT
} lfx_table_id;

/* A diagram is a leaf or a link. A node is a head, then a diagram for each of its key's positions.
 * Links lead only backwards, so every walk ends. */
enum {
    LFX_TAG_LEAF, /* the other bits are its number */
    LFX_TAG_LINK, /* the other bits are the index of a head */
    LFX_TAG_HEAD, /* ten bits for the key, then the number of positions */
    LFX_TAG_BITS = 2,
    LFX_TAG_MASK = 3,
    LFX_HEAD_KEY_MASK = 0x3FF,
    LFX_HEAD_WIDTH_SHIFT = 12
};

enum { LFX_EFFECT_NAME, LFX_EFFECT_ALLOWED, LFX_EFFECT_KEYS, LFX_EFFECT_TECHNIQUES = 4 };
enum { LFX_KEY_NAME, LFX_KEY_KIND, LFX_KEY_BUILT, LFX_KEY_DEFAULT, LFX_KEY_VALUES };
enum { LFX_VALUE_TEXT, LFX_VALUE_TYPE, LFX_VALUE_NUMBER };
enum { LFX_IS_TEXT, LFX_IS_BOOLEAN, LFX_IS_INTEGER, LFX_IS_FLOAT };
enum { LFX_TECHNIQUE_PASSES };

/* A stage is a selector of variants. A pass is a selector of states, then its stages. */
enum { LFX_SELECTOR_ROOT, LFX_SELECTOR_READS, LFX_SELECTOR_CHOICES = 3, LFX_PASS_STAGES = 5 };
enum { LFX_PROGRAM_TECHNIQUE, LFX_PROGRAM_PASS, LFX_PROGRAM_STATES, LFX_PROGRAM_VARIANTS };
enum { LFX_READ_KEY, LFX_READ_WHERE };

enum {
    LFX_STATE_BLEND,
    LFX_STATE_COLOR_BLEND, /* source, destination, op */
    LFX_STATE_ALPHA_BLEND = LFX_STATE_COLOR_BLEND + 3,
    LFX_STATE_COLOR_MASK = LFX_STATE_ALPHA_BLEND + 3,
    LFX_STATE_CULL,
    LFX_STATE_DEPTH_TEST,
    LFX_STATE_DEPTH_WRITE,
    LFX_STATE_DEPTH_COMPARE,
    LFX_STATE_STENCIL,
    LFX_STATE_STENCIL_REFERENCE,
    LFX_STATE_STENCIL_READ_MASK,
    LFX_STATE_STENCIL_WRITE_MASK,
    LFX_STATE_STENCIL_FRONT, /* compare, fail, depth_fail, pass */
    LFX_STATE_STENCIL_BACK = LFX_STATE_STENCIL_FRONT + 4
};

enum { LFX_VARIANT_CODE, LFX_VARIANT_REFLECTION };
enum { LFX_CODE_LIST, LFX_CODE_SIZE = 2, LFX_CODE_HASH };
/* The block's dictionary is the window of raw bytes that ends at LFX_PACKED_WINDOW_END. */
enum { LFX_PACKED_BLOCK, LFX_PACKED_SIZE = 2, LFX_PACKED_WINDOW_END };
enum {
    LFX_REFLECTION_RESOURCES,
    LFX_REFLECTION_WORKGROUP = 2,
    LFX_REFLECTION_HASH = LFX_REFLECTION_WORKGROUP + 3, /* may be absent, with the next */
    LFX_REFLECTION_CONSTANTS = LFX_REFLECTION_HASH + 2
};

enum {
    LFX_RESOURCE_KIND,
    LFX_RESOURCE_NAME,
    LFX_RESOURCE_API_NAME,
    LFX_RESOURCE_NOTE,
    LFX_RESOURCE_SET,
    LFX_RESOURCE_SLOT,
    LFX_RESOURCE_SLOT_COUNT,
    LFX_RESOURCE_FIELD,
    LFX_RESOURCE_FORBIDDEN, /* the bits of access. These three may be absent. */
    LFX_RESOURCE_IMAGE_FORMAT,
    LFX_RESOURCE_BLEND_INDEX,
    LFX_RESOURCE_BINDING_TYPE, /* These five may be absent too. */
    LFX_RESOURCE_VIEW_DIMENSION,
    LFX_RESOURCE_TEXEL_FORMAT,
    LFX_RESOURCE_SAMPLER_TYPE,
    LFX_RESOURCE_SAMPLER_SLOT
};

enum {
    LFX_FIELD_NAME,
    LFX_FIELD_TYPE,
    LFX_FIELD_SCALAR,
    LFX_FIELD_BITS,
    LFX_FIELD_ROWS,
    LFX_FIELD_COLUMNS,
    LFX_FIELD_ARRAY_LENGTH,
    LFX_FIELD_OFFSET,
    LFX_FIELD_SIZE,
    LFX_FIELD_ARRAY_STRIDE,
    LFX_FIELD_MATRIX_STRIDE,
    LFX_FIELD_ROW_MAJOR,
    LFX_FIELD_MEMBERS,
    LFX_FIELD_DEFAULTS = LFX_FIELD_MEMBERS + 2,
    LFX_FIELD_API_NAME = LFX_FIELD_DEFAULTS + 2 /* may be absent */
};

/* The low bits of a step in a piece list. */
enum { LFX_STEP_RAW, LFX_STEP_RAW_PAIR, LFX_STEP_RAW_RUN, LFX_STEP_PACKED, LFX_STEP_BITS = 2 };

typedef const unsigned char *lfx_record;

static inline uint32_t lfx_word(lfx_record record, size_t index) {
    const unsigned char *at = record + 4 * index;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t lfx_long_word(lfx_record record, size_t index) {
    return lfx_word(record, index) | (uint64_t)lfx_word(record, index + 1) << 32;
}

static inline uint32_t lfx_range_count(lfx_record record, size_t range) {
    return lfx_word(record, range + 1);
}

static inline lfx_record lfx_record_at(const lfx_bundle *bundle, lfx_table_id table, size_t index) {
    return bundle->tables[table].start + index * bundle->tables[table].stride;
}

/* The record of `table` that a word of `record` refers to, or the one `skip` places after it. */
static inline lfx_record lfx_follow(const lfx_bundle *bundle, lfx_record record, size_t word,
                                    lfx_table_id table, size_t skip) {
    return lfx_record_at(bundle, table, lfx_word(record, word) + skip);
}

static inline const char *lfx_string_at(const lfx_bundle *bundle, lfx_record record, size_t word) {
    return (const char *)bundle->tables[LFX_STRINGS].start + lfx_word(record, word);
}

/* For the words that were added to a record within the format. */
static inline bool lfx_has_word(const lfx_bundle *bundle, lfx_table_id table, size_t word) {
    return bundle->tables[table].stride >= 4 * (word + 1);
}

/* How many stages the passes, or the programs, have words for. */
static inline unsigned lfx_stages_in(const lfx_bundle *bundle, lfx_table_id table) {
    size_t first = table == LFX_PASSES ? 0u + LFX_PASS_STAGES : 0u + LFX_PROGRAM_VARIANTS;
    return lfx_has_word(bundle, table, first + LFX_STAGE_COUNT - 1) ? LFX_STAGE_COUNT
                                                                    : LFX_COMPUTE + 1;
}

/* A handle has the stamp of the bytes that its indices refer to. */
static inline bool lfx_is_stale(const lfx_effect *effect) {
    return effect->bundle && effect->stamp != effect->bundle->stamp;
}

static inline bool lfx_has_key(const lfx_effect *effect, uint32_t key) {
    return key < effect->key_count && !lfx_is_stale(effect);
}

static inline bool lfx_variant_exists(const lfx_variant *variant) {
    return variant->index != LFX_NONE && variant->stamp == variant->bundle->stamp;
}

static inline uint64_t lfx_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u + 1;
    return hash ^ hash >> 29;
}

/* `text` may be NULL. */
static inline uint64_t lfx_mix_text(uint64_t hash, const char *text) {
    for (; text && *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001B3u;
    return lfx_mix(hash, 0);
}

static inline lfx_record lfx_effect_record(const lfx_effect *effect) {
    return lfx_record_at(effect->bundle, LFX_EFFECTS, effect->index);
}

static inline lfx_record lfx_key_record(const lfx_effect *effect, uint32_t key) {
    return lfx_follow(effect->bundle, lfx_effect_record(effect), LFX_EFFECT_KEYS, LFX_KEYS, key);
}

double lfx_double_at(lfx_record record, size_t word);

/* The checksum that the header of these bytes should hold. They are at least a header long. */
uint64_t lfx_bundle_checksum(const void *bytes, size_t size);

/* Reads the directory into `bundle`, and checks every record of every table. */
bool lfx_load_tables(lfx_bundle *bundle, const unsigned char *bytes, uint32_t size);

/* Joins the pieces of a record of LFX_CODES. With no `out`, only checks its list. */
bool lfx_join_pieces(const lfx_bundle *bundle, lfx_record code, unsigned char *out);

/* Searches records that are sorted by their first word, a name. Counts from `first`. */
uint32_t lfx_find_name(const lfx_bundle *bundle, lfx_table_id table, uint32_t first, uint32_t count,
                       const char *name);

/* The leaf that a request's values lead to. */
uint32_t lfx_leaf_of(const lfx_request *request, uint32_t diagram);
/* The record of LFX_STATES that lfx_lookup_states reads. */
lfx_result lfx_find_states(const lfx_request *request, uint32_t *index);

/* Of all that the variant's reflection says. */
uint64_t lfx_reflection_hash(const lfx_variant *variant);

/* NULL if the effect has no such pass. */
lfx_record lfx_pass_record(const lfx_effect *effect, uint32_t technique, uint32_t pass);
void lfx_read_field(const lfx_bundle *bundle, uint32_t index, lfx_field *field);
void lfx_read_states(lfx_record record, lfx_states *states);

/* Decimal numbers, in every locale. */
enum { LFX_NUMBER_TEXT_SIZE = 40 };
bool lfx_parse_number(const char *text, double *number);
void lfx_print_number(double number, char text[LFX_NUMBER_TEXT_SIZE]);

#ifdef __cplusplus
}
#endif
#endif
