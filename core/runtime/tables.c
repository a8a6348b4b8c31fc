/* tables.c: checks all of a bundle's tables when it is opened, so that readers can trust them.
 *
 * A schema says what each word of each record may be. Every record is visited once. */
#include "format.h"

typedef enum rule_kind {
    NO_MORE,
    ANY_WORD,
    AT_MOST,  /* the argument */
    INDEX_IN, /* the table that the argument names, here and below */
    INDEX_OR_NONE,
    BOUNDARY_IN, /* an index, or the table's end */
    RANGE_IN,    /* with the next word */
    A_DIAGRAM,
    ADDED_LATER /* no word: records have all of the words after it, or count as having none */
} rule_kind;

typedef struct rule {
    unsigned char kind, argument;
} rule;

enum { MAX_RECORD_WORDS = 24, FIRST_WORD_TABLE = LFX_NODES };

/* clang-format off */
#define ANY {ANY_WORD, 0}
#define MAX(value) {AT_MOST, value}
#define INDEX(table) {INDEX_IN, table}
#define RANGE(table) {RANGE_IN, table}, ANY
#define STRING INDEX(LFX_STRINGS)
#define LATER {ADDED_LATER, 0}
#define DIAGRAM {A_DIAGRAM, 0}
#define SELECTOR(choices) DIAGRAM, RANGE(LFX_READS), RANGE(choices)
#define STAGE {INDEX_OR_NONE, LFX_STAGES}
#define VARIANT {INDEX_OR_NONE, LFX_VARIANTS}
#define STAGES(x) x, x, x, LATER, x, x, x, x, x, x, x, x, x, x, x
#define FACTOR MAX(LFX_ONE_MINUS_DESTINATION_ALPHA)
#define BLEND FACTOR, FACTOR, MAX(LFX_MAX)
#define STENCIL_OP MAX(LFX_DECREMENT_WRAP)
#define FACE MAX(LFX_ALWAYS), STENCIL_OP, STENCIL_OP, STENCIL_OP

static const rule schema[LFX_TABLE_COUNT - FIRST_WORD_TABLE][MAX_RECORD_WORDS + 1] = {
    /* nodes          */ {ANY},
    /* effects        */ {STRING, DIAGRAM, RANGE(LFX_KEYS), RANGE(LFX_TECHNIQUES)},
    /* keys           */ {STRING, MAX(LFX_CHOICE), ANY, ANY, RANGE(LFX_VALUES)},
    /* values         */ {STRING, MAX(LFX_IS_FLOAT), ANY, ANY},
    /* techniques     */ {RANGE(LFX_PASSES)},
    /* passes         */ {SELECTOR(LFX_STATES), STAGES(STAGE)},
    /* stages         */ {SELECTOR(LFX_VARIANTS)},
    /* reads          */ {ANY, DIAGRAM},
    /* states         */ {MAX(1), BLEND, BLEND, MAX(15), MAX(LFX_CULL_BACK), MAX(1), MAX(1),
                          MAX(LFX_ALWAYS), MAX(1), MAX(255), MAX(255), MAX(255), FACE, FACE},
    /* variants       */ {INDEX(LFX_CODES), INDEX(LFX_REFLECTIONS)},
    /* codes          */ {RANGE(LFX_PIECE_LISTS), ANY, ANY, ANY},
    /* raw pieces     */ {{BOUNDARY_IN, LFX_RAW_BYTES}},
    /* packed pieces  */ {RANGE(LFX_PACKED_BYTES), ANY, {BOUNDARY_IN, LFX_RAW_BYTES}},
    /* reflections    */ {RANGE(LFX_RESOURCE_LISTS), ANY, ANY, ANY, LATER, ANY, ANY,
                          RANGE(LFX_RESOURCE_LISTS)},
    /* resource lists */ {INDEX(LFX_RESOURCES)},
    /* resources      */ {MAX(LFX_ACCELERATION_STRUCTURE), STRING, STRING, STRING, ANY, ANY, ANY,
                          INDEX(LFX_FIELDS), LATER, MAX(3), STRING, ANY},
    /* fields         */ {STRING, STRING, MAX(LFX_FLOAT), ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY,
                          MAX(1), RANGE(LFX_MEMBER_LISTS), RANGE(LFX_NUMBERS)},
    /* member lists   */ {INDEX(LFX_FIELDS)},
    /* numbers        */ {ANY, ANY},
    /* effect infos   */ {ANY, {INDEX_OR_NONE, LFX_EFFECTS}, RANGE(LFX_VARIABLES), RANGE(LFX_TIES),
                          RANGE(LFX_TECHNIQUE_INFOS), RANGE(LFX_MEMBER_LISTS),
                          RANGE(LFX_STRING_LISTS), RANGE(LFX_PROGRAMS), ANY, ANY},
    /* variables      */ {STRING, ANY, MAX(2), STRING, RANGE(LFX_NUMBERS)},
    /* ties           */ {ANY, STRING},
    /* technique infos*/ {STRING, ANY, DIAGRAM, RANGE(LFX_STRING_LISTS), ANY, ANY,
                          RANGE(LFX_DIAGRAM_LISTS), LATER, RANGE(LFX_LIGHT_USES)},
    /* string lists   */ {STRING},
    /* diagram lists  */ {DIAGRAM},
    /* unread loose   */ {STRING},
    /* programs       */ {ANY, ANY, INDEX(LFX_STATES), STAGES(VARIANT)},
    /* set-ups        */ {STRING, RANGE(LFX_LAYERS)},
    /* layers         */ {STRING, {INDEX_OR_NONE, LFX_EFFECTS}, ANY, ANY, MAX(1),
                          RANGE(LFX_VARIABLES), RANGE(LFX_STRING_LISTS), ANY, INDEX(LFX_STATES)},
    /* light uses     */ {ANY, ANY, STRING, DIAGRAM},
};
/* clang-format on */

/* How many words a table's rules are for, up to a mark or to their end. */
static uint32_t words_before(int table, rule_kind mark) {
    uint32_t words = 0;
    for (const rule *must = schema[table - FIRST_WORD_TABLE];
         must->kind != NO_MORE && must->kind != mark; must++)
        words += must->kind != ADDED_LATER;
    return words;
}

static bool stride_fits(int table, uint32_t stride) {
    if (table < FIRST_WORD_TABLE)
        return stride == 1;
    if (table == LFX_NODES || table == LFX_RAW_PIECES)
        return stride == 4; /* the inner loops read these as arrays */
    return stride >= 4 * words_before(table, ADDED_LATER);
}

static bool read_directory(lfx_bundle *bundle, const unsigned char *bytes, uint32_t size) {
    uint32_t entries = lfx_word(bytes, LFX_HEADER_TABLE_COUNT);
    if (entries < LFX_EFFECT_INFOS || entries > (size / 4 - LFX_HEADER_WORDS) / LFX_ENTRY_WORDS)
        return false;
    for (int table = 0; table < LFX_TABLE_COUNT && (uint32_t)table < entries; table++) {
        lfx_record entry = bytes + 4 * (LFX_HEADER_WORDS + LFX_ENTRY_WORDS * table);
        uint32_t offset = lfx_word(entry, LFX_ENTRY_OFFSET);
        uint32_t count = lfx_word(entry, LFX_ENTRY_COUNT);
        uint32_t stride = lfx_word(entry, LFX_ENTRY_STRIDE);
        if (!stride_fits(table, stride) || offset + (uint64_t)count * stride > size)
            return false;
        bundle->tables[table].start = bytes + offset;
        bundle->tables[table].count = count;
        bundle->tables[table].stride = stride;
    }
    return true;
}

static bool is_diagram(const lfx_bundle *bundle, uint32_t word, uint32_t heads_before) {
    uint32_t tag = word & LFX_TAG_MASK, head = word >> LFX_TAG_BITS;
    if (tag != LFX_TAG_LINK)
        return tag == LFX_TAG_LEAF;
    return head < heads_before &&
           (lfx_word(bundle->tables[LFX_NODES].start, head) & LFX_TAG_MASK) == LFX_TAG_HEAD;
}

static bool obeys(const lfx_bundle *bundle, rule must, lfx_record record, size_t at) {
    uint32_t word = lfx_word(record, at);
    switch (must.kind) {
    case AT_MOST:
        return word <= must.argument;
    case INDEX_IN:
        return word < bundle->tables[must.argument].count;
    case INDEX_OR_NONE:
        return word < bundle->tables[must.argument].count || word == LFX_NONE;
    case BOUNDARY_IN:
        return word <= bundle->tables[must.argument].count;
    case RANGE_IN:
        return (uint64_t)word + lfx_range_count(record, at) <= bundle->tables[must.argument].count;
    case A_DIAGRAM:
        return is_diagram(bundle, word, bundle->tables[LFX_NODES].count);
    default:
        return true;
    }
}

/* What the schema cannot say. */
static bool is_consistent(const lfx_bundle *bundle, lfx_table_id table, uint32_t index) {
    lfx_record record = lfx_record_at(bundle, table, index);
    switch (table) {
    case LFX_EFFECTS:
        return lfx_range_count(record, LFX_EFFECT_KEYS) <= LFX_MAX_KEYS;
    case LFX_KEYS:
        return lfx_word(record, LFX_KEY_DEFAULT) < lfx_word(record, LFX_KEY_BUILT) &&
               lfx_word(record, LFX_KEY_BUILT) <= lfx_range_count(record, LFX_KEY_VALUES) &&
               lfx_range_count(record, LFX_KEY_VALUES) <= LFX_MAX_VALUES;
    case LFX_PACKED_PIECES:
        return lfx_range_count(record, LFX_PACKED_BLOCK) <= 2u * LFX_MAX_CODE_SIZE;
    default:
        return true;
    }
}

static bool check_records(const lfx_bundle *bundle, lfx_table_id table) {
    bool has_all = lfx_has_word(bundle, table, words_before(table, NO_MORE) - 1);
    size_t words = words_before(table, has_all ? NO_MORE : ADDED_LATER);
    for (uint32_t index = 0; index < bundle->tables[table].count; index++) {
        lfx_record record = lfx_record_at(bundle, table, index);
        const rule *must = schema[table - FIRST_WORD_TABLE];
        for (size_t at = 0; at < words; must++)
            if (must->kind != ADDED_LATER && !obeys(bundle, *must, record, at++))
                return false;
        if (!is_consistent(bundle, table, index))
            return false;
    }
    return true;
}

static bool check_nodes(const lfx_bundle *bundle) {
    lfx_record words = bundle->tables[LFX_NODES].start;
    uint32_t count = bundle->tables[LFX_NODES].count;
    for (uint32_t head = 0; head < count;) {
        uint32_t word = lfx_word(words, head), width = word >> LFX_HEAD_WIDTH_SHIFT;
        if ((word & LFX_TAG_MASK) != LFX_TAG_HEAD || width >= count - head)
            return false;
        for (uint32_t child = 1; child <= width; child++)
            if (!is_diagram(bundle, lfx_word(words, head + child), head))
                return false;
        head += 1 + width;
    }
    return true;
}

/* The lists lie end to end, which keeps this linear. */
static bool check_piece_lists(const lfx_bundle *bundle) {
    uint32_t end = 0;
    for (uint32_t index = 0; index < bundle->tables[LFX_CODES].count; index++) {
        lfx_record code = lfx_record_at(bundle, LFX_CODES, index);
        if (lfx_word(code, LFX_CODE_LIST) != end ||
            lfx_word(code, LFX_CODE_SIZE) > LFX_MAX_CODE_SIZE ||
            !lfx_join_pieces(bundle, code, NULL))
            return false;
        end += lfx_range_count(code, LFX_CODE_LIST);
    }
    return true;
}

static bool check_strings(const lfx_bundle *bundle, lfx_record header) {
    uint32_t size = bundle->tables[LFX_STRINGS].count;
    return lfx_word(header, LFX_HEADER_PLATFORM) < size &&
           lfx_word(header, LFX_HEADER_LANGUAGE) < size &&
           bundle->tables[LFX_STRINGS].start[size - 1] == 0;
}

bool lfx_load_tables(lfx_bundle *bundle, const unsigned char *bytes, uint32_t size) {
    if (!read_directory(bundle, bytes, size) || !check_strings(bundle, bytes) ||
        !check_nodes(bundle))
        return false;
    for (int table = LFX_NODES + 1; table < LFX_TABLE_COUNT; table++)
        if (!check_records(bundle, (lfx_table_id)table))
            return false;
    return check_piece_lists(bundle);
}
