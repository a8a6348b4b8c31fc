/* search.c: the module luafx.core.search, which makes jobs and finds their shaders' variants. */
#include "bind/search.h"

#include <string.h>

#include "compile/compile.h"
#include "glsl/glsl.h"
#include "hlsl/hlsl.h"
#include "source/key_order.h"

/* A job, with what opening it needs. */
typedef struct planned_job {
    lfx_job job;
    lfx_key_shape *keys;
    lfx_names paths;
    lfx_order_desc order;
} planned_job;

/* Visits the items of a list that is a field of the table at `index`, each on top of the stack. */
#define EACH_IN_FIELD(L, index, name)                                                              \
    for (lua_Integer at = start_list(L, index, name); next_item(L, &at); lua_pop(L, 1))

static lua_Integer start_list(lua_State *L, int index, const char *name) {
    if (lua_getfield(L, index, name) != LUA_TTABLE)
        luaL_error(L, "field '%s' must be a list", name);
    return 0;
}

static bool next_item(lua_State *L, lua_Integer *at) {
    if (lua_rawgeti(L, -1, ++*at) != LUA_TNIL)
        return true;
    lua_pop(L, 2);
    return false;
}

static const char *required_string(lua_State *L, int index, const char *name, lfx_arena *arena) {
    lua_getfield(L, index, name);
    const char *copy = lfx_string(arena, lfx_check_span(L, -1));
    lua_pop(L, 1);
    return copy;
}

static uint32_t number_field(lua_State *L, int index, const char *name, lua_Integer first,
                             lua_Integer last) {
    lua_getfield(L, index, name);
    uint32_t number = lfx_check_number(L, -1, first, last);
    lua_pop(L, 1);
    return number;
}

static lfx_set set_field(lua_State *L, int index, const char *name, const lfx_space *space) {
    lua_getfield(L, index, name);
    lfx_set set = lfx_check_set(L, -1, space);
    lua_pop(L, 1);
    return set;
}

static lfx_words keys_field(lua_State *L, const char *name, lfx_arena *arena, uint32_t key_count) {
    lua_getfield(L, -1, name);
    lfx_words keys = lfx_check_numbers(L, -1, arena, 1, key_count);
    lua_pop(L, 1);
    return keys;
}

static int l_add_shader(lua_State *L) {
    lfx_job *job = lfx_check_job(L, 1);
    lfx_arena *arena = &job->arena;
    lfx_shader *shader = LFX_NEW(arena, lfx_shader, 1);
    shader->sources = &job->sources;
    shader->space = &job->space;
    lua_getfield(L, 2, "stage");
    shader->stage = lfx_check_stage(L, -1);
    const char *language = lfx_string_field(L, 2, "language", arena);
    const bool is_hlsl = language && strcmp(language, "hlsl") == 0;
    shader->language = is_hlsl ? &lfx_hlsl : &lfx_glsl;
    shader->entry =
        lfx_intern(&job->sources.symbols, lfx_span_of(required_string(L, 2, "entry", arena)));
    lua_Integer limit = lfx_integer_field(L, 2, "limit", LFX_MAX_VARIANTS);
    shader->limit = limit >= 0 && limit < LFX_MAX_VARIANTS ? (uint32_t)limit : LFX_MAX_VARIANTS;
    shader->keep_dead_code = lfx_boolean_field(L, 2, "keep_dead_code");

    shader->forbidden = set_field(L, 2, "forbidden", &job->space);

    lfx_scan_desc *input = &shader->input;
    input->has_extension = is_hlsl ? NULL : lfx_has_extension;
    input->missing_extensions = lfx_string_field(L, 2, "missing_extensions", arena);
    input->allowed = set_field(L, 2, "allowed", &job->space);
    const char *path = required_string(L, 2, "file", arena);
    const char *version = required_string(L, 2, "version", arena);
    input->file = lfx_sources_open(&job->sources, path);
    if (!input->file || !(is_hlsl || lfx_version_parse(version, &input->version))) {
        luaL_pushfail(L);
        lua_pushfstring(L,
                        input->file ? "GLSL has no version '%s'; try 450, 330, 300 es or 100"
                                    : "cannot find the shader '%s'",
                        input->file ? version : path);
        return 2;
    }
    EACH_IN_FIELD (L, 2, "macros") {
        lfx_predefined macro = {.name = required_string(L, -1, "name", arena),
                                .text = lfx_string_field(L, -1, "text", arena),
                                .set = set_field(L, -1, "set", &job->space),
                                .reads = keys_field(L, "reads", arena, job->space.key_count)};
        macro.unbuilt_text = lfx_string_field(L, -1, "unbuilt_text", arena);
        macro.unlisted = set_field(L, -1, "unlisted", &job->space);
        macro.is_key = lfx_boolean_field(L, -1, "is_key");
        LFX_PUSH(arena, input->macros, macro);
    }
    LFX_PUSH(arena, job->shaders, shader);
    lua_pushinteger(L, job->shaders.count);
    return 1;
}

const lfx_shader *lfx_check_shader(lua_State *L) {
    const lfx_job *job = lfx_check_job(L, 1);
    const lfx_shader *shader = job->shaders.items[lfx_check_number(L, 2, 1, job->shaders.count)];
    luaL_argcheck(L, shader->scan.reads, 2, "the shader has not been searched");
    return shader;
}

static int l_found(lua_State *L) {
    const lfx_job *job = lfx_check_job(L, 1);
    const lfx_shader *shader = lfx_check_shader(L);
    lua_newtable(L);
    if (shader->too_many)
        lfx_put_integer(L, "stopped_at", lfx_closing_of(shader).most);
    lfx_put_integer(L, "diagram", shader->diagram);
    lua_pushlstring(L, (const char *)&shader->digest, sizeof shader->digest);
    lua_setfield(L, -2, "digest");
    lfx_put_integer(L, "count", shader->classes.count);
    lfx_push_numbers(L, shader->scan.reads, shader->space->key_count);
    lua_setfield(L, -2, "reads");
    lua_newtable(L);
    for (uint32_t i = 0; i < shader->scan.diags.count; i++) {
        lfx_push_fault(L, job, &shader->scan.diags.items[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "faults");
    return 1;
}

static int l_variant_positions(lua_State *L) {
    const lfx_shader *shader = lfx_check_shader(L);
    uint32_t variant = lfx_check_number(L, 3, 1, shader->classes.count);
    return lfx_push_positions(L, shader->space, shader->classes.items[variant]);
}

static int l_key_costs(lua_State *L) {
    const lfx_shader *shader = lfx_check_shader(L);
    lfx_arena *scratch = lfx_push_scratch(L);
    double *factors = LFX_NEW(scratch, double, shader->space->key_count);
    lfx_closing_desc closing = lfx_closing_of(shader);
    lfx_key_costs(shader->space, scratch, &closing, factors);
    lua_newtable(L);
    for (uint32_t key = 0; key < shader->space->key_count; key++) {
        lua_pushnumber(L, factors[key]);
        lua_rawseti(L, -2, key + 1);
    }
    return 1;
}

static int l_source(lua_State *L) {
    const lfx_shader *shader = lfx_check_shader(L);
    lfx_arena *scratch = lfx_push_scratch(L);
    const lfx_value_index *values = lfx_check_positions(L, 3, shader->space, scratch);
    lfx_listing listing = lfx_list(shader, scratch, values);
    lfx_push_span(L, lfx_listing_text(scratch, &shader->sources->symbols, &listing));
    return 1;
}

static void read_keys(lua_State *L, planned_job *plan) {
    lfx_arena *arena = &plan->job.arena;
    LFX_VEC(lfx_key_shape) keys = {0};
    EACH_IN_FIELD (L, 1, "keys") {
        lfx_key_shape key = {
            .arity = (lfx_value_index)(number_field(L, -1, "arity", 1, UINT16_MAX) + 1)};
        key.preferred = (lfx_value_index)number_field(L, -1, "preferred", 1, key.arity);
        LFX_PUSH(arena, keys, key);
    }
    plan->keys = keys.items;
    plan->order.key_count = keys.count;
    EACH_IN_FIELD (L, 1, "names") {
        lfx_keyed_name name = {required_string(L, -1, "name", arena),
                               keys_field(L, "keys", arena, keys.count)};
        LFX_PUSH(arena, plan->order.names, name);
    }
    EACH_IN_FIELD (L, 1, "groups")
        LFX_PUSH(arena, plan->order.groups, lfx_check_numbers(L, -1, arena, 1, keys.count));
}

static int l_new_job(lua_State *L) {
    static const luaL_Reg shader_methods[] = {{"add_shader", l_add_shader},
                                              {"found", l_found},
                                              {"variant_positions", l_variant_positions},
                                              {"key_costs", l_key_costs},
                                              {"source", l_source},
                                              {0}};
    luaL_checktype(L, 1, LUA_TTABLE);
    planned_job *plan = lfx_push_owner(L, LFX_JOB_TYPE, sizeof *plan, lfx_set_methods);
    luaL_getmetafield(L, -1, "__index");
    luaL_setfuncs(L, shader_methods, 0);
    luaL_setfuncs(L, lfx_trace_methods, 0);
    luaL_setfuncs(L, lfx_survey_methods, 0);
    lua_pop(L, 1);

    lfx_arena *arena = &plan->job.arena;
    lfx_sources *sources = &plan->job.sources;
    lfx_sources_init(sources, arena);
    read_keys(L, plan);
    EACH_IN_FIELD (L, 1, "files")
        LFX_PUSH(arena, plan->paths, lfx_string(arena, lfx_check_span(L, -1)));
    EACH_IN_FIELD (L, 1, "search_folders")
        LFX_PUSH(arena, sources->search_folders, lfx_string(arena, lfx_check_span(L, -1)));
    EACH_IN_FIELD (L, 1, "readable")
        LFX_PUSH(arena, sources->readable, lfx_string(arena, lfx_check_span(L, -1)));
    EACH_IN_FIELD (L, 1, "compositions") {
        lfx_composition composition = {required_string(L, -1, "name", arena),
                                       required_string(L, -1, "path", arena)};
        LFX_PUSH(arena, sources->compositions, composition);
    }
    return 1;
}

static void open_job(void *jobs, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    planned_job *plan = ((planned_job **)jobs)[index];
    lfx_job *job = &plan->job;
    if (job->space.arena)
        return;
    LFX_EACH (const char *, path, plan->paths)
        LFX_PUSH(&job->arena, plan->order.files, lfx_sources_open(&job->sources, *path));
    uint32_t *order = LFX_NEW(&job->arena, uint32_t, plan->order.key_count);
    lfx_order_keys(&job->sources, scratch, &plan->order, order);
    lfx_space_init(&job->space, &job->arena, plan->order.key_count, plan->keys, order);
}

static void search_job(void *jobs, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    LFX_EACH (lfx_shader *, shader, ((planned_job **)jobs)[index]->job.shaders) {
        if (!(*shader)->scan.reads)
            lfx_find_variants(*shader, scratch);
        lfx_arena_release(scratch);
    }
}

/* The function is on top of the stack. It catches its own errors. */
static const char *call_filter(void *state, lfx_arena *arena, const char *path, lfx_span *text) {
    lua_State *L = state;
    lua_pushvalue(L, -1);
    lfx_push_span(L, *text);
    lua_pushstring(L, path);
    const bool has_raised = lua_pcall(L, 2, 2, 0) != LUA_OK;
    if (has_raised)
        lua_pushvalue(L, -1);
    const bool has_text = !has_raised && lua_type(L, -2) == LUA_TSTRING;
    const char *result = lua_tostring(L, has_text ? -2 : -1);
    result = lfx_string(arena, lfx_span_of(result ? result : "its filter failed"));
    lua_pop(L, 2);
    if (has_text)
        *text = lfx_span_of(result);
    return has_text ? NULL : result;
}

static int run_on_jobs(lua_State *L, void (*task)(void *, uint32_t, uint32_t, lfx_arena *)) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_batch batch = lfx_batch_options(L, 2, scratch);
    batch.count = (uint32_t)lua_rawlen(L, 1);
    planned_job **jobs = LFX_NEW(scratch, planned_job *, batch.count);
    for (uint32_t i = 0; i < batch.count; i++) {
        lua_rawgeti(L, 1, i + 1);
        jobs[i] = lfx_check_owner(L, -1, LFX_JOB_TYPE);
        lua_pop(L, 1);
    }
    /* Any #include may need the filter, and only this thread may run Lua. The batch then finds
     * these jobs done. */
    luaL_checkstack(L, 6, NULL);
    const bool has_filters = lua_getfield(L, 2, "filters") == LUA_TTABLE;
    for (uint32_t i = 0; has_filters && i < batch.count; i++) {
        lfx_sources *sources = &jobs[i]->job.sources;
        lfx_arena *own_scratch = lfx_push_scratch(L);
        if (lua_rawgeti(L, -2, i + 1) == LUA_TFUNCTION) {
            sources->filter = call_filter;
            sources->filter_context = L;
            task(jobs, i, 0, own_scratch);
            sources->filter = NULL;
        }
        lua_pop(L, 2);
    }
    batch.context = jobs;
    batch.task = task;
    lfx_run_batch(&batch);
    return 0;
}

static int l_open(lua_State *L) {
    return run_on_jobs(L, open_job);
}

static int l_find(lua_State *L) {
    return run_on_jobs(L, search_job);
}

int lfx_open_search(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"new_job", l_new_job}, {"open", l_open}, {"find", l_find}, {0}};
    luaL_newlib(L, functions);
    lfx_put_integer(L, "MAX_VARIANTS", LFX_MAX_VARIANTS);
    return 1;
}
