/* cross.c: the module luafx.core.cross. */
#include <stdlib.h>

#include "bind/dialect.h"
#include "compile/libraries.h"
#include "cross/cross.h"
#include "digest/digest.h"

#define DIALECT "lfx.dialect"

typedef struct owned_dialect {
    lfx_arena arena;
    lfx_dialect dialect;
} owned_dialect;

/* A field that maps strings to strings or numbers. `true` reads as "". */
static lfx_dictionary dictionary_field(lua_State *L, int index, const char *name,
                                       lfx_arena *arena) {
    lfx_dictionary dictionary = {0};
    if (lua_getfield(L, index, name) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            luaL_checktype(L, -2, LUA_TSTRING);
            const char *value = lua_isstring(L, -1) ? lfx_string(arena, lfx_check_span(L, -1)) : "";
            lfx_dictionary_add(arena, &dictionary, lua_tostring(L, -2), value);
        }
    }
    lua_pop(L, 1);
    return dictionary;
}

static int option_field(lua_State *L, int index, const char *name, const char *const *options) {
    lua_getfield(L, index, name);
    int option = luaL_checkoption(L, -1, options[0], options);
    lua_pop(L, 1);
    return option;
}

lfx_depth_change lfx_depth_change_field(lua_State *L, int index) {
    static const char *const changes[] = {"keep", "halve", "double", NULL};
    return option_field(L, index, "depth_change", changes);
}

/* Pushes a list that may be absent, and returns its length. */
static lua_Integer push_list(lua_State *L, int index, const char *name) {
    return lua_getfield(L, index, name) == LUA_TTABLE ? luaL_len(L, -1) : 0;
}

static void read_indices(lua_State *L, lfx_dialect *dialect) {
    static const char *const kinds[] = {"any", "loop", "constant", NULL};
    if (lua_getfield(L, 1, "indices") == LUA_TTABLE) {
        dialect->indices.samplers = option_field(L, -1, "samplers", kinds);
        dialect->indices.blocks = option_field(L, -1, "blocks", kinds);
        dialect->indices.uniforms = option_field(L, -1, "uniforms", kinds);
        dialect->indices.outputs = option_field(L, -1, "outputs", kinds);
        dialect->indices.others = option_field(L, -1, "others", kinds);
    }
    lua_pop(L, 1);
}

static void read_lists(lua_State *L, lfx_arena *arena, lfx_dialect *dialect) {
    for (lua_Integer i = 1, count = push_list(L, 1, "attribute_semantics"); i <= count; i++) {
        lua_geti(L, -1, i);
        LFX_PUSH(arena, dialect->attribute_semantics, lfx_string(arena, lfx_check_span(L, -1)));
        lua_pop(L, 1);
    }
    for (lua_Integer i = 1, count = push_list(L, 1, "text_rules"); i <= count; i++) {
        lua_geti(L, -1, i);
        lfx_text_rule rule;
        rule.find = lfx_string_field(L, -1, "find", arena);
        rule.when = lfx_string_field(L, -1, "when", arena);
        rule.replace = lfx_string_field(L, -1, "replace", arena);
        rule.feature = lfx_string_field(L, -1, "feature", arena);
        luaL_argcheck(L, rule.find && *rule.find && (rule.replace || rule.feature), 1,
                      "a text rule is incomplete");
        LFX_PUSH(arena, dialect->text_rules, rule);
        lua_pop(L, 1);
    }
    lua_pop(L, 2);
}

const lfx_dialect *lfx_check_dialect(lua_State *L, int index) {
    return &((owned_dialect *)lfx_check_owner(L, index, DIALECT))->dialect;
}

static lfx_varyings varyings_field(lua_State *L, int index, const char *name, lfx_arena *arena) {
    lfx_varyings varyings = {0};
    for (lua_Integer i = 1, count = push_list(L, index, name); i <= count; i++) {
        lua_geti(L, -1, i);
        lua_Integer qualifiers = lfx_integer_field(L, -1, "qualifiers", -1);
        const char *scalar = lfx_string_field(L, -1, "scalar", arena);
        lfx_varying varying = {.has_qualifiers = qualifiers >= 0,
                               .qualifiers = qualifiers >= 0 ? qualifiers : 0,
                               .scalar = *(scalar ? scalar : "f")};
        varying.name = lfx_string_field(L, -1, "name", arena);
        varying.is_highp = lfx_boolean_field(L, -1, "highp");
        LFX_PUSH(arena, varyings, varying);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return varyings;
}

static const lfx_linkage *check_linkage(lua_State *L, int index, lfx_arena *arena) {
    index = lua_absindex(L, index);
    luaL_checktype(L, index, LUA_TTABLE);
    lfx_linkage *linkage = LFX_NEW(arena, lfx_linkage, 1);
    linkage->flattened = dictionary_field(L, index, "flattened", arena);
    linkage->bools = dictionary_field(L, index, "bools", arena);
    linkage->highp = dictionary_field(L, index, "highp", arena);
    linkage->semantics = dictionary_field(L, index, "semantics", arena);
    linkage->bindings = dictionary_field(L, index, "bindings", arena);
    linkage->uses = dictionary_field(L, index, "uses", arena);
    linkage->defaults = dictionary_field(L, index, "defaults", arena);
    linkage->instances_from_zero = lfx_boolean_field(L, index, "instances_from_zero");
    linkage->states_bindings = lfx_boolean_field(L, index, "states_bindings");
    linkage->pad_varyings = lfx_boolean_field(L, index, "pad_varyings");
    linkage->keeps_clip_space = lfx_boolean_field(L, index, "keeps_clip_space");
    linkage->marks_lines = lfx_boolean_field(L, index, "marks_lines");
    linkage->renamed = dictionary_field(L, index, "renamed", arena);
    linkage->inputs = varyings_field(L, index, "inputs", arena);
    linkage->outputs = varyings_field(L, index, "outputs", arena);
    return linkage;
}

typedef struct task {
    lfx_span code;
    const lfx_linkage *linkage;
    lfx_crossed result;
} task;

typedef struct work {
    const lfx_dialect *dialect;
    lfx_stage stage;
    task *tasks;
    lfx_arena *arenas[LFX_MAX_THREADS];
} work;

static void survey_one(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    work *all = context;
    task *one = &all->tasks[index];
    one->result.text = lfx_cross_survey(all->arenas[thread], scratch, one->code);
}

static void translate_one(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    work *all = context;
    task *one = &all->tasks[index];
    one->result = lfx_cross(all->arenas[thread], scratch, one->code, all->dialect, one->linkage);
}

static void check_one(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    enum { LONGEST_PROBLEM = 500 };
    work *all = context;
    task *one = &all->tasks[index];
    char *problem = lfx_alloc(scratch, LONGEST_PROBLEM);
    char *log = lfx_glslang_check(one->code.data, all->stage);
    snprintf(problem, LONGEST_PROBLEM, "%s", log ? log : "out of memory");
    free(log);
    one->result.text = lfx_span_of(lfx_string(all->arenas[thread], lfx_span_of(problem)));
}

/* A batch over the list of modules at `modules`, with its options after it. */
static lfx_batch prepare(lua_State *L, int modules, lfx_arena *scratch) {
    luaL_checktype(L, modules, LUA_TTABLE);
    luaL_checktype(L, modules + 1, LUA_TTABLE);
    lfx_batch batch = lfx_batch_options(L, modules + 1, scratch);
    work *all = batch.context = LFX_NEW(scratch, work, 1);
    batch.count = lua_rawlen(L, modules);
    all->tasks = LFX_NEW(scratch, task, batch.count);
    for (uint32_t i = 0; i < batch.count; i++) {
        luaL_argcheck(L, lua_rawgeti(L, modules, i + 1) == LUA_TSTRING, modules, "not a module");
        all->tasks[i].code = lfx_check_span(L, -1);
        lua_pop(L, 1);
    }
    uint32_t threads = batch.threads ? batch.threads : lfx_core_count();
    luaL_checkstack(L, LFX_MAX_THREADS + LUA_MINSTACK, NULL);
    for (uint32_t i = 0; i < threads && i < batch.count && i < LFX_MAX_THREADS; i++)
        all->arenas[i] = lfx_push_scratch(L);
    return batch;
}

static int run_for_texts(lua_State *L, lfx_batch batch) {
    const work *all = batch.context;
    lfx_run_batch(&batch);
    lua_createtable(L, batch.count, 0);
    for (uint32_t i = 0; i < batch.count; i++) {
        lfx_push_span(L, all->tasks[i].result.text);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int l_survey(lua_State *L) {
    lfx_batch batch = prepare(L, 1, lfx_push_scratch(L));
    batch.task = survey_one;
    return run_for_texts(L, batch);
}

static int l_uses(lua_State *L) {
    const lfx_span pieces = lfx_check_span(L, 1);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_push_span(L, lfx_cross_uses(scratch, scratch, pieces));
    return 1;
}

static int l_check_glsl(lua_State *L) {
    lfx_stage stage = lfx_check_stage(L, 1);
    lfx_batch batch = prepare(L, 2, lfx_push_scratch(L));
    ((work *)batch.context)->stage = stage;
    batch.task = check_one;
    return run_for_texts(L, batch);
}

/* Most modules share their linkage with others, so each is read once. */
static void read_linkages(lua_State *L, int index, const lfx_batch *batch, lfx_arena *scratch) {
    const work *all = batch->context;
    lfx_table first_user = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        lua_rawgeti(L, index, i + 1);
        const void *table = lua_topointer(L, -1);
        lfx_hash identity = lfx_hash_bytes(&table, sizeof table);
        uint32_t first = lfx_table_add(scratch, &first_user, identity, i + 1) - 1;
        all->tasks[i].linkage =
            first == i ? check_linkage(L, -1, scratch) : all->tasks[first].linkage;
        lua_pop(L, 1);
    }
}

static void push_result(lua_State *L, const lfx_crossed *result) {
    lua_createtable(L, 0, 3);
    lfx_put_boolean(L, "has_clash", result->has_clash);
    if (result->faults.count == 0) {
        lfx_push_span(L, result->text);
        lua_setfield(L, -2, "code");
        return;
    }
    lua_createtable(L, result->faults.count, 0);
    for (uint32_t i = 0; i < result->faults.count; i++) {
        lua_createtable(L, 0, 3);
        lfx_put_string(L, "feature", result->faults.items[i].feature);
        lfx_put_string(L, "detail", result->faults.items[i].detail);
        lfx_put_integer(L, "line", result->faults.items[i].line);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "faults");
}

static int l_translate(lua_State *L) {
    const lfx_dialect *dialect = lfx_check_dialect(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_batch batch = prepare(L, 3, scratch);
    work *all = batch.context;
    all->dialect = dialect;
    batch.task = translate_one;
    read_linkages(L, 2, &batch, scratch);
    lfx_run_batch(&batch);
    lua_createtable(L, batch.count, 0);
    for (uint32_t i = 0; i < batch.count; i++) {
        push_result(L, &all->tasks[i].result);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int l_name(lua_State *L) {
    const lfx_dialect *dialect = lfx_check_dialect(L, 1);
    const char *name = luaL_checkstring(L, 2);
    bool is_member = lua_toboolean(L, 3);
    lua_pushstring(L, lfx_cross_name(lfx_push_scratch(L), dialect, name, is_member));
    return 1;
}

static int l_hash(lua_State *L) {
    lfx_span text = lfx_check_span(L, 1);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_digests digests = lfx_digest_text(scratch, &text, 1);
    uint32_t piece = 1, *firsts = LFX_NEW(scratch, uint32_t, digests.locals.count);
    lua_pushinteger(L,
                    (lua_Integer)lfx_digest_variant(&digests, (lfx_words){&piece, 1, 1}, firsts));
    return 1;
}

static int l_dialect(lua_State *L) {
    static const luaL_Reg methods[] = {{"translate", l_translate}, {"name", l_name}, {0}};
    static const char *const languages[] = {"glsl", "essl", "hlsl", "msl", "cg", "wgsl", NULL};
    luaL_checktype(L, 1, LUA_TTABLE);
    owned_dialect *owner = lfx_push_owner(L, DIALECT, sizeof *owner, methods);
    lfx_arena *arena = &owner->arena;
    lfx_dialect *dialect = &owner->dialect;
    dialect->language = option_field(L, 1, "language", languages);
    dialect->depth_change = lfx_depth_change_field(L, 1);
    dialect->version = lfx_integer_field(L, 1, "version", 0);
    dialect->struct_depth = lfx_integer_field(L, 1, "struct_depth", 0);
    dialect->name_length = lfx_integer_field(L, 1, "name_length", 0);
    dialect->most_varyings = lfx_integer_field(L, 1, "most_varyings", 0);
    dialect->sampler_offset = lfx_integer_field(L, 1, "sampler_offset", 0);
    dialect->is_ios = lfx_boolean_field(L, 1, "ios");
    dialect->flip_y = lfx_boolean_field(L, 1, "flip_y");
    dialect->declares_origin = lfx_boolean_field(L, 1, "declares_origin");
    dialect->no_switch = lfx_boolean_field(L, 1, "no_switch");
    dialect->no_break = lfx_boolean_field(L, 1, "no_break");
    dialect->no_component_stores = lfx_boolean_field(L, 1, "no_component_stores");
    dialect->marks_loops = lfx_boolean_field(L, 1, "marks_loops");
    dialect->no_array_values = lfx_boolean_field(L, 1, "no_array_values");
    dialect->vec4_outputs = lfx_boolean_field(L, 1, "vec4_outputs");
    dialect->keywords = dictionary_field(L, 1, "keywords", arena);
    dialect->builtins = dictionary_field(L, 1, "builtins", arena);
    dialect->kept = dictionary_field(L, 1, "kept", arena);
    dialect->dropped = dictionary_field(L, 1, "dropped", arena);
    dialect->extensions = dictionary_field(L, 1, "extensions", arena);
    dialect->lowerings = dictionary_field(L, 1, "lowerings", arena);
    read_indices(L, dialect);
    read_lists(L, arena, dialect);
    return 1;
}

int lfx_open_cross(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"dialect", l_dialect}, {"survey", l_survey},         {"uses", l_uses},
        {"hash", l_hash},       {"check_glsl", l_check_glsl}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
