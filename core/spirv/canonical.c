/* canonical.c: sorts declarations by a hash that no id is part of, and then numbers the ids in the
 * order in which they occur. */
#include "spirv/canonical.h"

#include <string.h>

#include "base/hash.h"
#include "base/sort.h"
#include "spirv/module.h"

typedef struct entry {
    uint64_t key;
    lfx_instruction it;
} entry;

typedef LFX_VEC(entry) entries;

typedef struct job {
    lfx_arena *arena;
    lfx_module module;
    uint64_t *hashes;  /* by id */
    uint32_t *numbers; /* by id: its new one, or 0 */
    uint32_t bound;
    lfx_words globals; /* ids, each after those that it needs */
    lfx_table constants;
    lfx_words out;
} job;

static int by_key(const void *first, const void *second) {
    const entry *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->it > b->it) - (a->it < b->it);
}

static void sort(entries list) {
    lfx_sort(list.items, list.count, sizeof *list.items, by_key);
}

static int ascending(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static uint32_t number(job *j, uint32_t id) {
    if (!j->numbers[id])
        j->numbers[id] = j->bound++;
    return j->numbers[id];
}

/* An id counts as its new number once it has one, and before that as its declaration's hash. */
static uint64_t hash_of(const job *j, lfx_instruction it) {
    lfx_hash hash = {0};
    for (uint32_t i = 0; i < lfx_length(it); i++) {
        const bool is_id = lfx_is_id(&j->module, it, i);
        hash = lfx_hash_add(hash, !is_id              ? it[i]
                                  : j->numbers[it[i]] ? j->numbers[it[i]]
                                                      : j->hashes[it[i]]);
    }
    return hash.low;
}

static entry describe(job *j, lfx_instruction it) {
    const uint32_t id = lfx_result_id(&j->module, it);
    uint64_t hash = hash_of(j, it);
    LFX_EACH (const uint32_t, at, j->module.notes[id])
        hash += hash_of(j, j->module.words + *at);
    j->hashes[id] = hash;
    return (entry){hash, it};
}

static bool is_global(const lfx_module *module, lfx_instruction it) {
    return lfx_result_id(module, it) && lfx_opcode(it) != SpvOpExtInstImport &&
           lfx_opcode(it) != SpvOpString;
}

static void place_global(job *j, uint32_t id) {
    lfx_instruction it = lfx_definition(&j->module, id);
    if (j->numbers[id] || !is_global(&j->module, it))
        return;
    for (uint32_t i = 1; i < lfx_length(it); i++)
        if (lfx_is_id(&j->module, it, i) && lfx_definition(&j->module, it[i]) < it)
            place_global(j, it[i]);
    /* The linker may leave a constant twice. */
    if (lfx_opcode(it) == SpvOpConstant && !j->module.notes[id].count) {
        const lfx_hash value = lfx_hash_bytes(it + 3, (lfx_length(it) - 3) * sizeof *it);
        j->numbers[id] =
            lfx_table_add(j->arena, &j->constants, lfx_hash_add(value, it[1]), j->bound);
        if (j->numbers[id] != j->bound)
            return;
    }
    j->numbers[id] = j->bound++;
    LFX_PUSH(j->arena, j->globals, id);
}

static void write_instruction(job *j, lfx_instruction it) {
    for (uint32_t i = 0; i < lfx_length(it); i++)
        LFX_PUSH(j->arena, j->out, lfx_is_id(&j->module, it, i) ? number(j, it[i]) : it[i]);
    if (lfx_opcode(it) == SpvOpEntryPoint) {
        const uint32_t interface = lfx_length(it) - 4 - (uint32_t)strlen((const char *)&it[3]) / 4;
        lfx_sort(j->out.items + j->out.count - interface, interface, sizeof *it, ascending);
    }
}

/* Instructions of one kind other than 0 may stand in any order. */
static int kind_of(const lfx_module *module, lfx_instruction it) {
    switch (lfx_opcode(it)) {
    case SpvOpCapability:
        return 1;
    case SpvOpExtension:
        return 2;
    case SpvOpName:
    case SpvOpMemberName:
        return 3;
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
        return 4;
    default:
        return lfx_opcode(it) == SpvOpVariable && it > module->words + module->functions_at ? 5 : 0;
    }
}

static void write_range(job *j, lfx_instruction it, lfx_instruction end) {
    for (entries run = {0}; it < end; run.count = 0) {
        const int kind = kind_of(&j->module, it);
        do {
            LFX_PUSH(j->arena, run, (entry){kind ? hash_of(j, it) : 0, it});
            it += lfx_length(it);
        } while (kind && it < end && kind_of(&j->module, it) == kind);
        sort(run);
        LFX_EACH (const entry, one, run)
            write_instruction(j, one->it);
    }
}

static lfx_instruction end_of_function(lfx_instruction it) {
    while (lfx_opcode(it) != SpvOpFunctionEnd)
        it += lfx_length(it);
    return it + 1;
}

/* A variable gets its number where it is first used. */
static void number_function(job *j, lfx_instruction first) {
    lfx_instruction end = end_of_function(first);
    for (int is_second = 0; is_second < 2; is_second++)
        for (lfx_instruction it = first; it < end; it += lfx_length(it))
            for (uint32_t i = 1; i < lfx_length(it); i++)
                if (lfx_is_id(&j->module, it, i) && (is_second || lfx_opcode(it) != SpvOpVariable))
                    number(j, it[i]);
}

lfx_words lfx_canonical_module(lfx_arena *arena, const uint32_t *words, size_t count) {
    const lfx_words unchanged = {(uint32_t *)words, (uint32_t)count, (uint32_t)count};
    job j = {.arena = arena, .bound = 1};
    const lfx_module *module = &j.module;
    if (!lfx_module_parse(arena, words, count, &j.module) ||
        words[count - 1] != lfx_first_word(SpvOpFunctionEnd, 1))
        return unchanged;
    j.hashes = LFX_NEW(arena, uint64_t, module->bound);
    j.numbers = LFX_NEW(arena, uint32_t, module->bound);

    entries globals = {0}, functions = {0};
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (is_global(module, it))
            LFX_PUSH(arena, globals, describe(&j, it));
        else if (globals.count || lfx_opcode(it) == SpvOpTypeForwardPointer)
            return unchanged;
    }
    LFX_EACH_INSTRUCTION (it, module, module->functions_at, count) {
        if (lfx_opcode(it) == SpvOpFunction)
            LFX_PUSH(arena, functions, describe(&j, it));
    }
    lfx_instruction preamble_end = globals.count ? globals.items->it : words + module->functions_at;
    sort(globals);
    sort(functions);
    LFX_EACH (const entry, global, globals)
        place_global(&j, lfx_result_id(module, global->it));
    LFX_EACH (const entry, function, functions)
        number_function(&j, function->it);

    lfx_words_append(arena, &j.out, words, LFX_SPIRV_HEADER_WORDS);
    write_range(&j, words + LFX_SPIRV_HEADER_WORDS, preamble_end);
    LFX_EACH (const uint32_t, id, j.globals)
        write_instruction(&j, lfx_definition(module, *id));
    LFX_EACH (const entry, function, functions)
        write_range(&j, function->it, end_of_function(function->it));
    j.out.items[3] = j.bound;
    return j.out;
}
