/* compare.c: walks two modules side by side from their entry points, pairing their ids. */
#include "spirv/compare.h"

#include <string.h>

#include "base/hash.h"
#include "runtime/luafx.h"
#include "spirv/names.h"

typedef struct comparison {
    lfx_arena *arena;
    const lfx_module *a, *b;
    uint32_t block_a, block_b;
    uint32_t *partner_in_b, *partner_in_a;
    lfx_table alike;     /* types and constants, of which a module may have equal ones */
    lfx_words functions; /* of `a`, paired and still to walk */
    const char *difference;
} comparison;

static bool same_id(comparison *c, uint32_t a, uint32_t b);

static bool same_words(comparison *c, lfx_instruction a, lfx_instruction b, uint32_t first,
                       uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        bool is_id = lfx_is_id(c->a, a, i);
        if (is_id != lfx_is_id(c->b, b, i) || !(is_id ? same_id(c, a[i], b[i]) : a[i] == b[i]))
            return false;
    }
    return true;
}

static bool same_instruction(comparison *c, lfx_instruction a, lfx_instruction b) {
    return a[0] == b[0] && same_words(c, a, b, 1, lfx_length(a));
}

static bool counts(const lfx_module *module, lfx_instruction note, uint32_t member) {
    bool of_member = lfx_opcode(note) == SpvOpMemberDecorate || lfx_opcode(note) == SpvOpMemberName;
    if (member != LFX_NONE)
        return of_member && note[2] == member &&
               (lfx_opcode(note) == SpvOpMemberName || note[3] != SpvDecorationOffset);
    if (lfx_opcode(note) != SpvOpDecorate)
        return true;
    if (note[2] == SpvDecorationRelaxedPrecision)
        return !lfx_is_constant(lfx_definition(module, note[1]));
    return note[2] != SpvDecorationLocation && note[2] != SpvDecorationBinding &&
           note[2] != SpvDecorationDescriptorSet;
}

/* Of the names and decorations of an id, or of one of its members, in any order. */
static uint64_t digest_of_notes(const lfx_module *module, uint32_t id, uint32_t member) {
    uint64_t sum = 0;
    LFX_EACH (const uint32_t, at, module->notes[id]) {
        lfx_instruction note = module->words + *at;
        uint32_t first = member == LFX_NONE ? 2 : 3;
        uint32_t end = lfx_opcode(note) == SpvOpDecorateId ? 3 : lfx_length(note);
        /* A function's name goes on to spell out the members of the structs that it takes. */
        if (lfx_opcode(note) == SpvOpName && member == LFX_NONE)
            sum += lfx_hash_bytes(note + 2, strcspn((const char *)(note + 2), "(")).low;
        else if (counts(module, note, member))
            sum += lfx_hash_add(lfx_hash_bytes(note + first, (end - first) * sizeof *note), note[0])
                       .low;
    }
    return sum;
}

static bool same_id(comparison *c, uint32_t a, uint32_t b) {
    if (!c->a->defined_at[a] || !c->b->defined_at[b])
        return false;
    lfx_instruction of_a = lfx_definition(c->a, a), of_b = lfx_definition(c->b, b);
    SpvOp opcode = lfx_opcode(of_a);
    bool is_global = c->a->defined_at[a] < c->a->functions_at;
    if (is_global && opcode != SpvOpVariable) {
        uint32_t fresh = c->alike.count + 1;
        if (lfx_table_add(c->arena, &c->alike, (lfx_hash){a, b}, fresh) != fresh)
            return true;
    } else if (c->partner_in_b[a] || c->partner_in_a[b]) {
        return c->partner_in_b[a] == b;
    } else {
        c->partner_in_b[a] = b;
        c->partner_in_a[b] = a;
    }
    if (opcode != lfx_opcode(of_b) ||
        digest_of_notes(c->a, a, LFX_NONE) != digest_of_notes(c->b, b, LFX_NONE))
        return false;
    if (opcode == SpvOpFunction)
        LFX_PUSH(c->arena, c->functions, a);
    /* The walk of a function reaches everything in it but its variables. */
    return (!is_global && opcode != SpvOpVariable) || same_instruction(c, of_a, of_b);
}

/* The member of the block that an access chain starts with, or LFX_NONE. */
static uint32_t member_of(const lfx_module *module, uint32_t type, lfx_instruction chain) {
    lfx_instruction index = lfx_definition(module, chain[4]);
    bool is_member = lfx_opcode(index) == SpvOpConstant &&
                     index[3] + 2 < lfx_length(lfx_definition(module, type));
    return is_member ? index[3] : LFX_NONE;
}

static bool same_uniform_access(comparison *c, lfx_instruction a, lfx_instruction b) {
    if (a[0] != b[0] || b[3] != c->block_b)
        return false;
    uint32_t type_a = lfx_variable_type(c->a, a[3]), type_b = lfx_variable_type(c->b, b[3]);
    uint32_t in_a = member_of(c->a, type_a, a), in_b = member_of(c->b, type_b, b);
    return in_a != LFX_NONE && in_b != LFX_NONE &&
           digest_of_notes(c->a, type_a, in_a) == digest_of_notes(c->b, type_b, in_b) &&
           same_id(c, lfx_definition(c->a, type_a)[2 + in_a],
                   lfx_definition(c->b, type_b)[2 + in_b]) &&
           same_words(c, a, b, 1, 3) && same_words(c, a, b, 5, lfx_length(a));
}

static lfx_instruction next_code(const lfx_module *module, lfx_instruction it) {
    do
        it += lfx_length(it);
    while (it < module->words + module->count && lfx_opcode(it) == SpvOpVariable);
    return it < module->words + module->count ? it : NULL;
}

static void compare_function(comparison *c, uint32_t id) {
    lfx_instruction a = lfx_definition(c->a, id), b = lfx_definition(c->b, c->partner_in_b[id]);
    for (uint32_t position = 1; a && b; position++) {
        bool reads_block = lfx_opcode(a) == SpvOpAccessChain && a[3] == c->block_a;
        if (!(reads_block ? same_uniform_access(c, a, b) : same_instruction(c, a, b))) {
            const char *name = lfx_name_of(c->a, id);
            c->difference = lfx_format(c->arena, "function '%.*s' differs at instruction %u",
                                       (int)strcspn(name, "("), name, position);
            return;
        }
        if (lfx_opcode(a) == SpvOpFunctionEnd)
            return;
        a = next_code(c->a, a);
        b = next_code(c->b, b);
    }
    c->difference = "a function is cut short";
}

/* glslang asks for some capabilities on behalf of code that it then drops. The validator finds any
 * of these that is missing. */
static bool is_setting(const lfx_module *module, lfx_instruction it) {
    switch (lfx_opcode(it)) {
    case SpvOpCapability:
        return it[1] != SpvCapabilityImageQuery && it[1] != SpvCapabilityDerivativeControl &&
               it[1] != SpvCapabilityStorageImageReadWithoutFormat &&
               it[1] != SpvCapabilityStorageImageWriteWithoutFormat;
    case SpvOpExtension:
    case SpvOpMemoryModel:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return true;
    default:
        return lfx_is_constant(it) && lfx_decoration_of(module, it[2], SpvDecorationBuiltIn);
    }
}

static lfx_words settings_of(lfx_arena *arena, const lfx_module *module) {
    lfx_words found = {0};
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (is_setting(module, it))
            LFX_PUSH(arena, found, (uint32_t)(it - module->words));
    }
    return found;
}

static bool same_settings(comparison *c) {
    lfx_words a = settings_of(c->arena, c->a), b = settings_of(c->arena, c->b);
    bool same = a.count == b.count && c->a->words[1] == c->b->words[1];
    for (uint32_t i = 0; same && i < a.count; i++)
        same = same_instruction(c, c->a->words + a.items[i], c->b->words + b.items[i]);
    return same;
}

/* Only declared outputs are kept unused; gl_FragColor and the built-ins come with their uses. */
static lfx_words declared_outputs(lfx_arena *arena, const lfx_module *module) {
    lfx_words found = {0};
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (lfx_opcode(it) == SpvOpVariable && it[3] == SpvStorageClassOutput &&
            !lfx_is_built_in(module, it[2]) &&
            !lfx_starts_with(lfx_name_of(module, it[2]), LFX_PREFIX "gl_"))
            LFX_PUSH(arena, found, it[2]);
    }
    return found;
}

static bool same_name(const comparison *c, uint32_t a, uint32_t b) {
    return strcmp(lfx_name_of(c->a, a), lfx_name_of(c->b, b)) == 0 &&
           strcmp(lfx_name_of(c->a, lfx_variable_type(c->a, a)),
                  lfx_name_of(c->b, lfx_variable_type(c->b, b))) == 0;
}

static bool same_outputs(comparison *c) {
    lfx_words in_a = declared_outputs(c->arena, c->a), in_b = declared_outputs(c->arena, c->b);
    uint32_t matched = 0;
    LFX_EACH (const uint32_t, a, in_a) {
        LFX_EACH (const uint32_t, b, in_b)
            matched += same_name(c, *a, *b) && same_id(c, *a, *b);
    }
    return matched == in_a.count && matched == in_b.count;
}

const char *lfx_compare_modules(lfx_arena *arena, const lfx_module *direct,
                                const lfx_module *finished) {
    comparison c = {.arena = arena,
                    .a = direct,
                    .b = finished,
                    .block_a = lfx_find_block(direct, LFX_GATHERED_BLOCK),
                    .block_b = lfx_find_block(finished, "Globals"),
                    .partner_in_b = LFX_NEW(arena, uint32_t, direct->bound),
                    .partner_in_a = LFX_NEW(arena, uint32_t, finished->bound)};
    if (!same_words(&c, direct->entry_point, finished->entry_point, 1, 3))
        return "the entry points differ";
    for (uint32_t i = 0; i < c.functions.count && !c.difference; i++)
        compare_function(&c, c.functions.items[i]);
    if (c.difference)
        return c.difference;
    if (!same_settings(&c))
        return "the capabilities, extensions or execution modes differ";
    return same_outputs(&c) ? NULL : "the outputs differ";
}
