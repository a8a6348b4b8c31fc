/* compile.c: the module luafx.core.compile. */
#include "bind/dialect.h"
#include "bind/job.h"
#include "bind/pieces.h"
#include "bind/program.h"
#include "bind/reflection.h"
#include "bind/search.h"
#include "glsl/initialisers.h"
#include "link/blame.h"
#include "spirv/compare.h"

#define PROGRAM_TYPE "lfx.program"
#define WARM_UP_TYPE "lfx.warm_up"

enum { LAST_VULKAN = 3 };

/* A program reads its job, which is its user value. Pushes nothing. */
static lfx_shader_program *check_program(lua_State *L, int index, const lfx_job **job) {
    lfx_shader_program *program = lfx_check_owner(L, index, PROGRAM_TYPE);
    lua_getiuservalue(L, index, 1);
    const lfx_job *own = lfx_check_job(L, -1);
    lua_pop(L, 1);
    if (job)
        *job = own;
    return program;
}

static lfx_shader_program *check_compiled(lua_State *L, const lfx_job **job) {
    lfx_shader_program *program = check_program(L, 1, job);
    luaL_argcheck(L, program->is_finished, 1, "the program is not compiled");
    return program;
}

static int l_digest(lua_State *L) {
    const lfx_shader_program *program = check_program(L, 1, NULL);
    lfx_hash digest = program->shader->digest;
    lua_pushlstring(L, (const char *)&digest, sizeof digest);
    return 1;
}

static int l_describe(lua_State *L) {
    const lfx_job *job;
    const lfx_shader_program *program = check_compiled(L, &job);
    lfx_arena *scratch = lfx_push_scratch(L);
    const lfx_diag blame = lfx_find_blame(program, scratch);
    lfx_push_description(L, program, scratch);
    if (blame.message) {
        lfx_push_fault(L, job, &blame);
        lua_setfield(L, -2, "blame");
    }
    lua_newtable(L);
    for (uint32_t i = 0; i < program->faults.count; i++) {
        const lfx_program_fault *fault = &program->faults.items[i];
        lfx_push_fault(L, job, &fault->diag);
        lua_newtable(L);
        LFX_EACH (const uint32_t, variant, fault->variants) {
            lua_pushboolean(L, true);
            lua_rawseti(L, -2, *variant + 1);
        }
        lua_setfield(L, -2, "is_in");
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "faults");
    return 1;
}

static void push_loose_names(lua_State *L, const lfx_store *store, lfx_words members) {
    luaL_Buffer names;
    luaL_buffinit(L, &names);
    luaL_addchar(&names, ' ');
    LFX_EACH (const uint32_t, index, members) {
        luaL_addstring(&names, store->nodes.items[*index].member->field->name);
        luaL_addchar(&names, ' ');
    }
    luaL_pushresult(&names);
}

/* Variants that read the same share one string, which Lua then hashes once. */
static int l_loose_read(lua_State *L) {
    const lfx_shader_program *program = check_compiled(L, NULL);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_words members = {0};
    lfx_table firsts = {0};
    lua_createtable(L, (int)program->count, 0);
    for (uint32_t v = 0; v < program->count; v++) {
        members.count = 0;
        LFX_EACH (const uint32_t, index, program->variants[v].landmarks) {
            if (program->store.nodes.items[*index].kind == LFX_MEMBER_NODE)
                LFX_PUSH(scratch, members, *index);
        }
        const uint32_t first = lfx_table_add(
            scratch, &firsts, lfx_hash_bytes(members.items, members.count * sizeof *members.items),
            v + 1);
        if (first == v + 1)
            push_loose_names(L, &program->store, members);
        else
            lua_rawgeti(L, -1, first);
        lua_rawseti(L, -2, v + 1);
    }
    return 1;
}

static int l_fault_at(lua_State *L) {
    const lfx_job *job;
    const lfx_shader_program *program = check_program(L, 1, &job);
    const uint32_t variant = lfx_check_number(L, 2, 1, program->count);
    lfx_diag fault = {.message = luaL_checkstring(L, 4), .when = LFX_ALL};
    lfx_draft draft = lfx_program_draft(program, variant, lfx_push_scratch(L));
    if (lua_type(L, 3) == LUA_TNUMBER)
        fault.place = lfx_draft_place(&draft, lfx_check_number(L, 3, 0, UINT32_MAX));
    else
        fault.place = lfx_draft_place_of(&draft, luaL_checkstring(L, 3));
    lfx_push_fault(L, job, &fault);
    return 1;
}

static int l_supply(lua_State *L) {
    lfx_shader_program *program = check_program(L, 1, NULL);
    const uint32_t variant = lfx_check_number(L, 2, 1, program->count);
    luaL_argcheck(L, program->direct_reason && !program->has_started, 1, "it needs no modules");
    lfx_arena *arena = &program->arena;
    if (!program->supplied)
        program->supplied = LFX_NEW(arena, lfx_supplied, program->count);
    lfx_supplied *it = &program->supplied[variant];
    const lfx_span spirv = lua_isnil(L, 3) ? lfx_span_of("") : lfx_check_span(L, 3);
    it->spirv = (lfx_span){lfx_string(arena, spirv), spirv.size};
    if (!lua_istable(L, 4)) {
        program->variants[variant] = (lfx_program_variant){.progress = LFX_FAULTY};
        return 0;
    }
    lfx_arena *scratch = lfx_push_scratch(L);
    for (lua_Integer i = 1; lua_rawgeti(L, 4, i) == LUA_TTABLE; i++, lua_pop(L, 1)) {
        const uint32_t line = (uint32_t)lfx_integer_field(L, -1, "line", 0);
        lfx_diag diag = {lfx_boolean_field(L, -1, "is_warning"), program->shader->scan.file,
                         lfx_string_field(L, -1, "text", arena),
                         .help = lfx_string_field(L, -1, "help", arena)};
        luaL_argcheck(L, diag.message, 4, "a message lacks its text");
        if (line)
            diag.place =
                lfx_listing_place(scratch, program->shader, lfx_program_example(program, variant),
                                  line, (uint32_t)lfx_integer_field(L, -1, "column", 0));
        LFX_PUSH(arena, it->diags, diag);
    }
    return 0;
}

/* Nil unless `supply` gave one. */
static int l_supplied(lua_State *L) {
    const lfx_shader_program *program = check_program(L, 1, NULL);
    const uint32_t variant = lfx_check_number(L, 2, 1, program->count);
    if (program->supplied)
        lfx_push_span(L, program->supplied[variant].spirv);
    return program->supplied != NULL;
}

static const lfx_slot *check_layout(lua_State *L, const lfx_shader_program *program,
                                    lfx_arena *arena) {
    lfx_slot *slots = LFX_NEW(arena, lfx_slot, program->resources.count);
    luaL_checktype(L, -1, LUA_TTABLE);
    for (uint32_t i = 0; i < program->resources.count; i++) {
        if (lua_rawgeti(L, -1, i + 1) == LUA_TTABLE)
            slots[i] = (lfx_slot){(uint32_t)lfx_integer_field(L, -1, "set", 0),
                                  (uint32_t)lfx_integer_field(L, -1, "slot", 0)};
        lua_pop(L, 1);
    }
    return slots;
}

lfx_shader_program *lfx_check_orders(lua_State *L, lfx_arena *arena, lfx_link_order **orders,
                                     uint32_t *count) {
    lfx_shader_program *program = check_compiled(L, NULL);
    luaL_checktype(L, 3, LUA_TTABLE);
    const lfx_words variants = lfx_check_numbers(L, 2, arena, 1, program->count);
    lfx_link_order *list = *orders = LFX_NEW(arena, lfx_link_order, variants.count);
    lfx_table first_with_layout = {0};
    *count = variants.count;
    for (uint32_t i = 0; i < variants.count; i++) {
        luaL_argcheck(L, program->variants[variants.items[i]].progress == LFX_GATHERED, 2,
                      "a variant is faulty");
        lua_rawgeti(L, 3, i + 1);
        lfx_hash layout = {(uintptr_t)lua_topointer(L, -1), 0};
        uint32_t first = lfx_table_add(arena, &first_with_layout, layout, i + 1) - 1;
        list[i].variant = variants.items[i];
        list[i].slots = first == i ? check_layout(L, program, arena) : list[first].slots;
        lua_pop(L, 1);
    }
    return program;
}

static int l_link(lua_State *L) {
    luaL_checktype(L, 4, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    uint32_t threads = lfx_batch_options(L, 4, scratch).threads, count;
    lfx_link_order *orders;
    lfx_shader_program *program = lfx_check_orders(L, scratch, &orders, &count);
    lfx_linked linked = lfx_link(program, orders, count, threads, scratch);
    lfx_push_linked(L, &linked, count, threads, scratch);
    return 2;
}

enum { MAX_DIFFERENCE = 160 };

typedef struct comparing {
    const lfx_shader_program *program;
    lfx_words variants;
    lfx_span *codes;
    char (*differences)[MAX_DIFFERENCE];
} comparing;

static void compare_task(void *context, uint32_t i, uint32_t thread, lfx_arena *scratch) {
    const comparing *c = context;
    (void)thread;
    lfx_compile_options options = c->program->options;
    options.keep_defaults = false;
    const uint32_t *words = lfx_copy(scratch, c->codes[i].data, c->codes[i].size);
    lfx_draft draft = lfx_program_draft(c->program, c->variants.items[i], scratch);
    lfx_module direct, finished;
    const char *difference = "the source does not compile on its own";
    lfx_prepare(&draft, &options);
    if (!lfx_module_parse(scratch, words, c->codes[i].size / sizeof *words, &finished))
        difference = "it is not SPIR-V";
    else if (lfx_compile(&draft, &options, &direct))
        difference = lfx_compare_modules(scratch, &direct, &finished);
    snprintf(c->differences[i], MAX_DIFFERENCE, "%s", difference ? difference : "");
}

static int l_compare(lua_State *L) {
    comparing c = {.program = check_program(L, 1, NULL)};
    luaL_checktype(L, 3, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_batch batch = lfx_batch_options(L, 4, scratch);
    c.variants = lfx_check_numbers(L, 2, scratch, 1, c.program->count);
    c.codes = LFX_NEW(scratch, lfx_span, c.variants.count);
    c.differences = lfx_alloc(scratch, (size_t)c.variants.count * MAX_DIFFERENCE);
    for (uint32_t i = 0; i < c.variants.count; i++) {
        luaL_argexpected(L, lua_rawgeti(L, 3, i + 1) == LUA_TSTRING, 3, "list of strings");
        c.codes[i] = lfx_check_span(L, -1);
        lua_pop(L, 1);
    }
    batch.count = c.variants.count;
    batch.context = &c;
    batch.task = compare_task;
    lfx_run_batch(&batch);
    lua_newtable(L);
    for (uint32_t i = 0; i < c.variants.count; i++) {
        if (c.differences[i][0]) {
            lua_pushstring(L, c.differences[i]);
            lua_rawseti(L, -2, i + 1);
        }
    }
    return 1;
}

static const char *required_string(lua_State *L, const char *name, lfx_arena *arena) {
    const char *string = lfx_string_field(L, -1, name, arena);
    luaL_argcheck(L, string, 3, "a rewrite lacks a field");
    return string;
}

static lfx_rewrite check_rewrite(lua_State *L, lfx_arena *arena) {
    lfx_rewrite rewrite = {.word = required_string(L, "word", arena),
                           .unmatched = required_string(L, "unmatched", arena),
                           .mixed = required_string(L, "mixed", arena),
                           .help = lfx_string_field(L, -1, "help", arena),
                           .beside = lfx_string_field(L, -1, "beside", arena),
                           .is_local = lfx_boolean_field(L, -1, "is_local")};
    luaL_argcheck(L, lua_getfield(L, -1, "rows") == LUA_TTABLE, 3, "a rewrite lacks its rows");
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TTABLE; i++, lua_pop(L, 1)) {
        lfx_rewrite_row row = {.pattern = required_string(L, "pattern", arena),
                               .text = required_string(L, "text", arena),
                               .family = lfx_string_field(L, -1, "family", arena),
                               .note = lfx_string_field(L, -1, "note", arena),
                               .declaration = lfx_string_field(L, -1, "declaration", arena)};
        row.input = row.declaration ? required_string(L, "input", arena) : NULL;
        LFX_PUSH(arena, rewrite.rows, row);
    }
    lua_pop(L, 2);
    return rewrite;
}

static void check_rewrites(lua_State *L, lfx_shader_program *program) {
    int top = lua_gettop(L);
    if (lua_getfield(L, 3, "rewrites") == LUA_TTABLE) {
        for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TTABLE; i++, lua_pop(L, 1)) {
            lfx_rewrite rewrite = check_rewrite(L, &program->arena);
            LFX_PUSH(&program->arena, program->options.rewrites, rewrite);
        }
    }
    lua_settop(L, top);
}

static void check_borrowed(lua_State *L, lfx_shader_program *program) {
    if (lua_getfield(L, 3, "initialisers") == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            lfx_borrowed it = {lfx_string(&program->arena, lfx_check_span(L, -2)),
                               lfx_string(&program->arena, lfx_check_span(L, -1))};
            LFX_PUSH(&program->arena, program->options.borrowed, it);
        }
    }
    lua_pop(L, 1);
}

static int l_uniforms(lua_State *L) {
    const lfx_job *job = lfx_check_job(L, 1);
    const lfx_shader *shader = job->shaders.items[lfx_check_number(L, 2, 1, job->shaders.count)];
    bool only_initialised = lua_toboolean(L, 3);
    lfx_declared_uniforms found = lfx_list_uniforms(lfx_push_scratch(L), shader, only_initialised);
    lua_createtable(L, (int)found.count, 0);
    for (uint32_t i = 0; i < found.count; i++) {
        lua_createtable(L, 0, 5);
        lfx_put_string(L, "name", found.items[i].name);
        lfx_put_string(L, "text", found.items[i].text);
        lfx_put_boolean(L, "is_initialised", found.items[i].is_initialised);
        lfx_put_boolean(L, "has_location", found.items[i].has_location);
        lfx_put_integer(L, "declared", found.items[i].declared);
        lfx_put_integer(L, "live", found.items[i].live);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int l_mentions(lua_State *L) {
    const lfx_job *job = lfx_check_job(L, 1);
    const lfx_shader *shader = job->shaders.items[lfx_check_number(L, 2, 1, job->shaders.count)];
    lfx_symbol word = lfx_symbol_find(&job->sources.symbols, lfx_check_span(L, 3));
    bool found = false;
    LFX_EACH (const lfx_live_run, run, shader->live) {
        for (uint32_t at = run->first; word && at < run->first + run->count; at++)
            found |= shader->scan.tokens.items[at].text == word;
    }
    lua_pushboolean(L, found);
    return 1;
}

static int l_new_program(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"digest", l_digest},   {"describe", l_describe},     {"fault_at", l_fault_at},
        {"supply", l_supply},   {"supplied", l_supplied},     {"link", l_link},
        {"compare", l_compare}, {"loose_read", l_loose_read}, {0}};
    const lfx_job *job = lfx_check_job(L, 1);
    const lfx_shader *shader = job->shaders.items[lfx_check_number(L, 2, 1, job->shaders.count)];
    lua_Integer vulkan = lfx_integer_field(L, 3, "vulkan", 0),
                only = lfx_integer_field(L, 3, "only", 0);
    luaL_argcheck(L, vulkan >= 0 && vulkan <= LAST_VULKAN, 3, "no such version of Vulkan");
    lfx_shader_program *program = lfx_push_owner(L, PROGRAM_TYPE, sizeof *program, methods);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    program->shader = shader;
    program->options.vulkan = (uint32_t)vulkan;
    program->options.with_lines = lfx_boolean_field(L, 3, "with_lines");
    program->options.epilogue = lfx_string_field(L, 3, "epilogue", &program->arena);
    program->options.position_matrix = lfx_string_field(L, 3, "position_matrix", &program->arena);
    program->options.prefers_registers = lfx_boolean_field(L, 3, "prefers_registers");
    program->options.aligns_uniforms = lfx_boolean_field(L, 3, "aligns_uniforms");
    program->options.flip_y = lfx_boolean_field(L, 3, "flip_y");
    program->options.depth_change = lfx_depth_change_field(L, 3);
    program->options.flips_winding = lfx_boolean_field(L, 3, "flips_winding");
    program->direct_reason = lfx_string_field(L, 3, "direct_reason", &program->arena);
    luaL_argcheck(L, program->direct_reason || !program->options.with_lines, 3,
                  "lines need a direct compile");
    check_rewrites(L, program);
    check_borrowed(L, program);
    lfx_program_start(program);
    for (uint32_t v = 0; only && v < program->count; v++)
        if (v + 1 != only)
            program->variants[v] = (lfx_program_variant){.progress = LFX_FAULTY};
    return 1;
}

static int l_run(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_batch threads = lfx_batch_options(L, 2, scratch);
    LFX_VEC(lfx_shader_program *) programs = {0};
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) != LUA_TNIL; i++) {
        lfx_shader_program *program = check_program(L, -1, NULL);
        if (!program->has_started)
            LFX_PUSH(scratch, programs, program);
        program->has_started = true;
        lua_pop(L, 1);
    }
    lfx_compile_programs(programs.items, programs.count, &threads, scratch);
    return 0;
}

typedef struct warm_up {
    lfx_errand *errand;
    lfx_version version;
    uint32_t vulkan;
} warm_up;

static void run_warm_up(void *context) {
    const warm_up *w = context;
    lfx_warm_up(w->version, w->vulkan);
}

static int join_warm_up(lua_State *L) {
    warm_up *w = luaL_checkudata(L, 1, WARM_UP_TYPE);
    if (w->errand)
        lfx_errand_join(w->errand);
    w->errand = NULL;
    return 0;
}

static int l_warm_up(lua_State *L) {
    static const luaL_Reg joining[] = {{"__close", join_warm_up}, {"__gc", join_warm_up}, {0}};
    warm_up wanted = {.vulkan = lfx_check_number(L, 2, 0, LAST_VULKAN)};
    if (!lua_isnil(L, 1) && !lfx_version_parse(luaL_checkstring(L, 1), &wanted.version))
        return 0;
    warm_up *w = lua_newuserdatauv(L, sizeof *w, 0);
    *w = wanted;
    if (luaL_newmetatable(L, WARM_UP_TYPE))
        luaL_setfuncs(L, joining, 0);
    lua_setmetatable(L, -2);
    w->errand = lfx_errand_start(run_warm_up, w);
    return 1;
}

int lfx_open_compile(lua_State *L) {
    static const luaL_Reg functions[] = {{"new_program", l_new_program}, {"mentions", l_mentions},
                                         {"uniforms", l_uniforms},       {"run", l_run},
                                         {"warm_up", l_warm_up},         {0}};
    luaL_newlib(L, functions);
    return 1;
}
