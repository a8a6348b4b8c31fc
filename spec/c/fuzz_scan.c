/* fuzz_scan.c: takes a shader through the scan and closing, and on to the text for glslang. */
#include "fuzz_targets.h"
#include "glsl/glsl.h"
#include "hlsl/hlsl.h"

#include <stdlib.h>
#include <string.h>

#include "compile/compile.h"
#include "draft/outline.h"
#include "draft/words.h"
#include "keys/walks.h"
#include "source/key_order.h"

enum { KEY_COUNT = 4, VARIANTS_PREPARED = 3 };

static const struct {
    const char *name, *texts[3];
} KEYS[KEY_COUNT] = {
    {"A", {NULL, "1"}}, {"B", {NULL, "1"}}, {"N", {"0", "1", "4"}}, {"C", {NULL, "X", "A || N"}}};
static const lfx_key_shape SHAPES[KEY_COUNT] = {{2, 0}, {2, 0}, {3, 1}, {3, 0}};

typedef struct trial {
    lfx_arena arena, scratch;
    lfx_span input;
    const lfx_source_language *language;
    lfx_sources sources;
    lfx_space space;
    lfx_shader shader;
} trial;

static void add_files(trial *t) {
    static const char *const paths[] = {"shader", "a.h", "b.h"};
    const char *at = t->input.data, *end = at + t->input.size;
    for (uint32_t i = 0; i < LFX_COUNT(paths); i++) {
        const char *feed = memchr(at, '\f', (size_t)(end - at));
        lfx_span part = {at, (size_t)((feed ? feed : end) - at)};
        lfx_span text = lfx_span_of(lfx_string(&t->arena, part)); /* no text file has a NUL */
        lfx_file file = {.path = paths[i], .tokens = lfx_lex(&t->arena, &t->sources.symbols, text)};
        LFX_PUSH(&t->arena, t->sources.files, file);
        lfx_table_add(&t->arena, &t->sources.by_path, lfx_hash_string(paths[i]), i + 1);
        at = feed ? feed + 1 : end;
    }
}

static lfx_words only(trial *t, uint32_t word) {
    return (lfx_words){lfx_copy(&t->arena, &word, sizeof word), 1, 1};
}

static void add_keys(trial *t) {
    lfx_order_desc desc = {.key_count = KEY_COUNT, .files = only(t, 1)};
    for (uint32_t key = 0; key < KEY_COUNT; key++)
        LFX_PUSH(&t->arena, desc.names, (lfx_keyed_name){KEYS[key].name, only(t, key)});
    uint32_t *order = LFX_NEW(&t->arena, uint32_t, KEY_COUNT);
    lfx_order_keys(&t->sources, &t->scratch, &desc, order);
    lfx_space_init(&t->space, &t->arena, KEY_COUNT, SHAPES, order);
    for (uint32_t key = 0; key < KEY_COUNT; key++) {
        for (uint32_t value = 0; value < SHAPES[key].arity; value++) {
            lfx_set children[3] = {0};
            children[value] = LFX_ALL;
            lfx_predefined macro = {
                KEYS[key].name, KEYS[key].texts[value], lfx_set_node(&t->space, key, children),
                only(t, key), .unbuilt_text = value == 0 && key == KEY_COUNT - 1 ? "X" : NULL};
            LFX_PUSH(&t->arena, t->shader.input.macros, macro);
        }
    }
}

static const char *text_at(trial *t, const lfx_value_index *values) {
    lfx_listing listing = lfx_list(&t->shader, &t->scratch, values);
    return lfx_listing_text(&t->scratch, &t->sources.symbols, &listing).data;
}

/* Two assignments of one variant have one text. */
static void check_variant(trial *t, uint32_t variant, const lfx_value_index *example) {
    const lfx_value_index last[KEY_COUNT] = {1, 1, 2, 2};
    if (lfx_set_at(&t->space, t->shader.diagram, example) != variant + 1)
        abort();
    if (lfx_set_at(&t->space, t->shader.diagram, last) == variant + 1 &&
        strcmp(text_at(t, example), text_at(t, last)) != 0)
        abort();
}

static void prepare_variant(trial *t, const lfx_value_index *values, const uint8_t *classes) {
    lfx_rewrite_row row = {.pattern = "float(gl_VertexID >> 1)",
                           .text = "corner.x",
                           .input = "corner",
                           .declaration = "in vec2 corner;"};
    lfx_rewrite rewrite = {"gl_VertexID", .rows = {&row, 1, 1}, .unmatched = "unmatched",
                           .mixed = "mixed"};
    lfx_compile_options options = {.keep_defaults = true, .rewrites = {&rewrite, 1, 1}};
    /* A build outlines a variant before it looks for faults, and again afterwards. */
    lfx_draft draft = lfx_draft_start(&t->scratch, &t->shader, values);
    lfx_make_outline(&draft, classes, (lfx_grain){LFX_BY_BLOCK, true});
    lfx_prepare(&draft, &options);
    lfx_outline outline = lfx_make_outline(&draft, classes, (lfx_grain){LFX_BY_BLOCK, true});
    if (!outline.obstacle)
        lfx_add_markers(&draft, &outline);
    lfx_draft_text(&draft);
}

static bool has_extension(const char *name, lfx_version version) {
    return (strlen(name) + version.es) % 2;
}

static void run(void *context) {
    trial *t = context;
    lfx_sources_init(&t->sources, &t->arena);
    add_files(t);
    t->shader = (lfx_shader){.sources = &t->sources,
                             .language = t->language,
                             .space = &t->space,
                             .stage = t->input.size % 2 ? LFX_VERTEX : LFX_FRAGMENT,
                             .input = {.file = 1,
                                       .version = {.number = 450},
                                       .allowed = LFX_ALL,
                                       .has_extension = has_extension},
                             .entry = lfx_intern(&t->sources.symbols, lfx_span_of("main")),
                             .limit = 1024};
    add_keys(t);
    lfx_find_variants(&t->shader, &t->scratch);
    const uint8_t *classes = lfx_classify_words(&t->arena, &t->shader);
    for (uint32_t v = 0; v < t->shader.classes.count && v < VARIANTS_PREPARED; v++) {
        lfx_value_index values[KEY_COUNT];
        lfx_variant_example(&t->shader, v, values);
        check_variant(t, v, values);
        prepare_variant(t, values, classes);
    }
}

static void run_as(const lfx_source_language *language, const unsigned char *data, size_t size) {
    trial t = {.input = {size ? (const char *)data : "", size}, .language = language};
    lfx_failure failure;
    lfx_guard(run, &t, &failure);
    lfx_arena_release(&t.scratch);
    lfx_arena_release(&t.arena);
}

void fuzz_scan(const unsigned char *data, size_t size) {
    run_as(&lfx_glsl, data, size);
    run_as(&lfx_hlsl, data, size);
}
