/* cut_globals.c: cuts what lies outside a module's functions. A type or a constant is known by its
 * content. A variable's id goes by its name, so its versions share the id. */
#include "link/cutter.h"

#include <string.h>

void lfx_copy_instruction(const lfx_cutter *c, lfx_sketch *sketch, lfx_section section,
                          lfx_instruction instruction, lfx_id_writer *write_id, void *context) {
    for (uint32_t i = 0; i < lfx_length(instruction); i++) {
        if (lfx_is_id(c->module, instruction, i))
            write_id(context, sketch, section, instruction[i]);
        else
            lfx_sketch_word(sketch, section, LFX_LITERAL, instruction[i]);
    }
}

static bool is_left_out(const lfx_module *module, lfx_instruction note) {
    if (lfx_opcode(note) == SpvOpName)
        return lfx_opcode(lfx_definition(module, note[1])) == SpvOpFunction;
    if (lfx_opcode(note) != SpvOpDecorate)
        return false;
    /* glslang marks a constant with the precision of some use, which may be in any function. */
    if (note[2] == SpvDecorationRelaxedPrecision)
        return lfx_is_constant(lfx_definition(module, note[1]));
    return note[2] == SpvDecorationLocation || note[2] == SpvDecorationBinding ||
           note[2] == SpvDecorationDescriptorSet;
}

void lfx_copy_notes(const lfx_cutter *c, lfx_sketch *sketch, uint32_t id, lfx_id_writer *write_id,
                    void *context) {
    LFX_EACH (const uint32_t, at, c->module->notes[id]) {
        lfx_instruction note = c->module->words + *at;
        bool is_name = lfx_opcode(note) == SpvOpName || lfx_opcode(note) == SpvOpMemberName;
        if (!is_left_out(c->module, note))
            lfx_copy_instruction(c, sketch, is_name ? LFX_NAMES : LFX_DECORATIONS, note, write_id,
                                 context);
    }
}

typedef struct declaring {
    lfx_cutter *cutter;
    uint32_t own;
} declaring;

static void write_global(void *context, lfx_sketch *sketch, lfx_section section, uint32_t id) {
    const declaring *d = context;
    if (id == d->own)
        lfx_sketch_word(sketch, section, LFX_OWN_ID, 0);
    else
        lfx_sketch_word(sketch, section, LFX_NODE_ID, lfx_global_node(d->cutter, id));
}

/* With `own` 0, the id is not the sketch's to give. */
static lfx_sketch sketch_of(lfx_cutter *c, lfx_section section, uint32_t id, uint32_t own) {
    lfx_sketch sketch = {.arena = c->scratch, .node = {.own_count = own != 0}};
    declaring d = {c, own};
    lfx_copy_instruction(c, &sketch, section, lfx_definition(c->module, id), write_global, &d);
    lfx_copy_notes(c, &sketch, id, write_global, &d);
    return sketch;
}

static bool is_bool_member(const lfx_cutter *c, uint32_t type, uint32_t member) {
    return lfx_has_hint(c->draft, LFX_HINT_BOOL, lfx_name_of(c->module, type),
                        lfx_member_name_of(c->module, type, member));
}

const lfx_flexible *lfx_flexible_of(const lfx_cutter *c, uint32_t type) {
    if (!c->outline || !c->outline->flexibles.count ||
        lfx_opcode(lfx_definition(c->module, type)) != SpvOpTypeStruct)
        return NULL;
    bool is_stored = false;
    LFX_EACH (const uint32_t, at, c->module->notes[type]) {
        lfx_instruction note = c->module->words + *at;
        is_stored |= lfx_opcode(note) == SpvOpMemberDecorate && note[3] == SpvDecorationOffset;
    }
    LFX_EACH (const lfx_flexible, it, c->outline->flexibles) {
        if (it->is_stored == is_stored &&
            strcmp(it->name, lfx_source_name(lfx_name_of(c->module, type))) == 0)
            return it;
    }
    return NULL;
}

/* glslang spells such a parameter "struct-Name-member-member;". */
const char *lfx_function_name(const lfx_cutter *c, uint32_t id) {
    static const char keyword[] = "struct-";
    const char *rest = lfx_name_of(c->module, id);
    lfx_text name = {0};
    for (const char *at; (at = strstr(rest, keyword)); rest = at + strcspn(at, ";")) {
        at += strlen(keyword);
        at += strcspn(at, "-;");
        lfx_append(c->scratch, &name, (lfx_span){rest, (size_t)(at - rest)});
    }
    lfx_append_string(c->scratch, &name, rest);
    return lfx_text_span(&name).data;
}

/* The node of a type if the linker lays it out, and otherwise 0. */
static uint32_t if_flexible(lfx_cutter *c, uint32_t type) {
    const uint32_t node = lfx_global_node(c, type);
    const lfx_node_kind kind = c->store->nodes.items[node].kind;
    return kind == LFX_STRUCT_NODE || kind == LFX_ARRAY_NODE ? node : 0;
}

/* It keeps its name and whether it is a block. The linker adds all about its members. */
static uint32_t struct_node(lfx_cutter *c, uint32_t id, const lfx_flexible *flexible) {
    lfx_sketch sketch = {.arena = c->scratch, .node = {.kind = LFX_STRUCT_NODE, .own_count = 1}};
    sketch.node.range = lfx_range_named(c->store, "struct", flexible->identity);
    sketch.node.name = flexible->name;
    LFX_EACH (const uint32_t, at, c->module->notes[id]) {
        lfx_instruction note = c->module->words + *at;
        if (lfx_opcode(note) == SpvOpName || lfx_opcode(note) == SpvOpDecorate)
            lfx_copy_instruction(c, &sketch,
                                 lfx_opcode(note) == SpvOpName ? LFX_NAMES : LFX_DECORATIONS, note,
                                 write_global, &(declaring){c, id});
    }
    return lfx_store_add(c->store, &sketch);
}

static uint32_t array_node(lfx_cutter *c, uint32_t id, uint32_t element) {
    lfx_instruction definition = lfx_definition(c->module, id);
    lfx_sketch sketch = {.arena = c->scratch,
                         .node = {.kind = LFX_ARRAY_NODE, .own_count = 1, .holds = element}};
    lfx_copy_instruction(c, &sketch, LFX_GLOBALS, definition, write_global, &(declaring){c, id});
    lfx_blame_globals(c, c->store->nodes.items[element].kind == LFX_ARRAY_NODE);
    return lfx_store_add(c->store, &sketch);
}

static uint32_t variable_node(lfx_cutter *c, uint32_t id) {
    const lfx_module *module = c->module;
    lfx_sketch sketch = sketch_of(c, LFX_GLOBALS, id, id);
    sketch.node.kind = LFX_VARIABLE_NODE;
    sketch.node.storage = lfx_definition(module, id)[3];
    if (sketch.node.storage == SpvStorageClassUniform)
        sketch.node.holds = if_flexible(c, lfx_variable_type(module, id));
    lfx_hash name = lfx_hash_join(lfx_hash_string(lfx_name_of(module, id)),
                                  lfx_hash_string(lfx_resource_name(module, id)));
    sketch.node.range =
        lfx_range_named(c->store, "variable", lfx_hash_add(name, sketch.node.storage));
    const uint32_t slots[] = {lfx_source_slot(c->draft, module, id, SpvDecorationLocation),
                              lfx_source_slot(c->draft, module, id, SpvDecorationBinding),
                              lfx_source_slot(c->draft, module, id, SpvDecorationDescriptorSet)};
    const char *note = lfx_note_of(c->draft, module, id);
    sketch.salt =
        lfx_hash_join(lfx_hash_bytes(slots, sizeof slots), lfx_hash_string(note ? note : ""));
    uint32_t node = lfx_store_add(c->store, &sketch);
    if (lfx_is_resource(module, id) && !c->store->nodes.items[node].resource)
        c->store->nodes.items[node].resource = lfx_reflect_variable(&c->reflector, id);
    return node;
}

static uint32_t make_global_node(lfx_cutter *c, uint32_t id) {
    lfx_instruction definition = lfx_definition(c->module, id);
    SpvOp opcode = lfx_opcode(definition);
    if (opcode == SpvOpFunction) {
        uint32_t type = id == c->module->entry_point[2] ? 0 : lfx_global_node(c, definition[4]);
        return lfx_function_node(c->store, lfx_function_name(c, id), type);
    }
    if (id == c->gathered_block)
        return lfx_block_node(c->store);
    if (opcode == SpvOpVariable)
        return variable_node(c, id);
    if (lfx_flexible_of(c, id))
        return struct_node(c, id, lfx_flexible_of(c, id));
    if (opcode == SpvOpTypeArray && lfx_decoration_of(c->module, id, SpvDecorationArrayStride) &&
        if_flexible(c, definition[2]))
        return array_node(c, id, lfx_global_node(c, definition[2]));

    lfx_section section = opcode == SpvOpString ? LFX_STRINGS : LFX_GLOBALS;
    lfx_sketch sketch = sketch_of(c, opcode == SpvOpExtInstImport ? LFX_IMPORTS : section, id, id);
    /* Reflection tells a bool from a uint, though SPIR-V cannot. */
    for (uint32_t i = 0; opcode == SpvOpTypeStruct && i + 2 < lfx_length(definition); i++)
        if (is_bool_member(c, id, i))
            sketch.salt = lfx_hash_add(sketch.salt, i);
    uint32_t node = lfx_store_add(c->store, &sketch);
    if (!c->store->nodes.items[node].resource)
        c->store->nodes.items[node].resource = lfx_reflect_constant(&c->reflector, id);
    return node;
}

uint32_t lfx_global_node(lfx_cutter *c, uint32_t id) {
    if (!c->node_of[id])
        c->node_of[id] = make_global_node(c, id);
    return c->node_of[id];
}

uint32_t lfx_local_node(lfx_cutter *c, uint32_t id, const lfx_mark *probe) {
    lfx_sketch sketch = sketch_of(c, LFX_LOCALS, id, id);
    sketch.node.kind = LFX_LOCAL_NODE;
    sketch.node.range = lfx_range_named(c->store, "local", probe->identity);
    if (!lfx_hash_equal(probe->loop, (lfx_hash){0}))
        sketch.node.counter_of = lfx_range_named(c->store, "loop", probe->loop);
    return lfx_store_add(c->store, &sketch);
}

uint32_t lfx_member_node(lfx_cutter *c, uint32_t type, uint32_t member) {
    const lfx_module *module = c->module;
    const lfx_flexible *flexible = lfx_flexible_of(c, type);
    const uint32_t member_type = lfx_definition(module, type)[2 + member];
    lfx_member_info made = {.name = lfx_member_name_of(module, type, member),
                            .type = lfx_global_node(c, member_type)};
    LFX_EACH (const uint32_t, at, module->notes[type]) {
        lfx_instruction note = module->words + *at;
        if (lfx_opcode(note) == SpvOpMemberDecorate && note[2] == member &&
            note[3] != SpvDecorationOffset) {
            LFX_PUSH(c->scratch, made.decorations, lfx_length(note) - 3);
            lfx_words_append(c->scratch, &made.decorations, note + 3, lfx_length(note) - 3);
        }
    }
    const uint32_t initial =
        flexible ? 0
                 : lfx_table_get(&c->initial_values, lfx_hash_string(lfx_source_name(made.name)));
    lfx_sketch sketch = {.arena = c->scratch, .node = {.own_count = 1}};
    sketch.node.kind = flexible ? LFX_FIELD_NODE : LFX_MEMBER_NODE;
    sketch.node.range = lfx_range_named(
        c->store, "member",
        lfx_hash_join(lfx_hash_string(made.name), flexible ? flexible->identity : (lfx_hash){0}));
    sketch.node.holds = if_flexible(c, member_type);
    LFX_PUSH(c->scratch, sketch.node.needs, made.type);
    sketch.salt = lfx_hash_bytes(made.decorations.items, made.decorations.count * sizeof(uint32_t));
    sketch.salt = lfx_hash_add(sketch.salt, is_bool_member(c, type, member));
    sketch.salt = lfx_hash_add(sketch.salt, initial ? lfx_global_node(c, initial) : 0);

    uint32_t node = lfx_store_add(c->store, &sketch);
    if (!c->store->nodes.items[node].member) {
        lfx_arena *arena = c->store->arena;
        made.name = lfx_string(arena, lfx_span_of(made.name));
        made.decorations.items =
            lfx_copy(arena, made.decorations.items, made.decorations.count * sizeof(uint32_t));
        if (!flexible || flexible->is_stored)
            made.field = lfx_reflect_member(&c->reflector, type, member, initial);
        c->store->nodes.items[node].member = lfx_copy(arena, &made, sizeof made);
    }
    return node;
}

static bool is_told_by_code(SpvCapability capability) {
    return capability == SpvCapabilityImageQuery || capability == SpvCapabilityDerivativeControl ||
           capability == SpvCapabilityStorageImageReadWithoutFormat ||
           capability == SpvCapabilityStorageImageWriteWithoutFormat;
}

static bool lacks_format(const lfx_module *module, uint32_t image) {
    lfx_instruction type = lfx_definition(module, lfx_definition(module, image)[1]);
    return type[3] != SpvDimSubpassData && type[8] == SpvImageFormatUnknown;
}

uint32_t lfx_capability_node(lfx_cutter *c, lfx_instruction instruction) {
    SpvOp opcode = lfx_opcode(instruction);
    SpvCapability capability;
    if (opcode >= SpvOpImageQuerySizeLod && opcode <= SpvOpImageQuerySamples)
        capability = SpvCapabilityImageQuery;
    else if (opcode >= SpvOpDPdxFine && opcode <= SpvOpFwidthCoarse)
        capability = SpvCapabilityDerivativeControl;
    else if ((opcode == SpvOpImageRead || opcode == SpvOpImageSparseRead) &&
             lacks_format(c->module, instruction[3]))
        capability = SpvCapabilityStorageImageReadWithoutFormat;
    else if (opcode == SpvOpImageWrite && lacks_format(c->module, instruction[1]))
        capability = SpvCapabilityStorageImageWriteWithoutFormat;
    else
        return 0;
    lfx_sketch sketch = {.arena = c->scratch};
    lfx_sketch_literals(&sketch, LFX_CAPABILITIES,
                        (uint32_t[]){lfx_first_word(SpvOpCapability, 2), capability}, 2);
    return lfx_store_add(c->store, &sketch);
}

static lfx_section header_section(lfx_instruction it) {
    switch (lfx_opcode(it)) {
    case SpvOpCapability:
        return is_told_by_code(it[1]) ? LFX_SECTION_COUNT : LFX_CAPABILITIES;
    case SpvOpExtension:
        return LFX_EXTENSIONS;
    case SpvOpMemoryModel:
        return LFX_MEMORY_MODEL;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return LFX_MODES;
    case SpvOpSource:
        return LFX_SOURCE;
    default:
        return LFX_SECTION_COUNT;
    }
}

static bool is_unusual(lfx_instruction it) {
    if (lfx_opcode(it) == SpvOpCapability)
        return it[1] != SpvCapabilityShader && !is_told_by_code(it[1]);
    return lfx_opcode(it) == SpvOpExecutionMode && it[2] != SpvExecutionModeOriginUpperLeft &&
           it[2] != SpvExecutionModeLocalSize && it[2] != SpvExecutionModeDepthReplacing;
}

/* Pointers that are declared ahead make types cyclic. Each becomes the announcement, which gives
 * the id, and the header brings in the definitions. Only this module has use for them. */
static void cut_forward_pointers(lfx_cutter *c, lfx_sketch *header) {
    const lfx_module *module = c->module;
    lfx_words pointers = {0};
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (lfx_opcode(it) != SpvOpTypeForwardPointer)
            continue;
        lfx_sketch sketch = {.arena = c->scratch, .node = {.own_count = 1}};
        sketch.salt = lfx_hash_add(lfx_hash_bytes(module->words, module->functions_at * 4), it[1]);
        lfx_copy_instruction(c, &sketch, LFX_GLOBALS, it, write_global, &(declaring){c, it[1]});
        c->node_of[it[1]] = lfx_store_add(c->store, &sketch);
        LFX_PUSH(c->scratch, pointers, it[1]);
    }
    LFX_EACH (const uint32_t, pointer, pointers) {
        lfx_sketch sketch = sketch_of(c, LFX_GLOBALS, *pointer, 0);
        uint32_t node = lfx_store_add(c->store, &sketch);
        LFX_PUSH(c->scratch, header->node.needs, node);
    }
}

uint32_t lfx_header_node(lfx_cutter *c) {
    const lfx_module *module = c->module;
    lfx_sketch sketch = {.arena = c->scratch};
    cut_forward_pointers(c, &sketch);
    lfx_reflect_workgroup(module, sketch.node.workgroup);
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (header_section(it) != LFX_SECTION_COUNT)
            lfx_copy_instruction(c, &sketch, header_section(it), it, write_global,
                                 &(declaring){c, 0});
        sketch.node.is_unusual |= is_unusual(it);
        /* gl_WorkGroupSize takes effect without being used. */
        if (lfx_is_constant(it) && lfx_decoration_of(module, it[2], SpvDecorationBuiltIn)) {
            uint32_t node = lfx_global_node(c, it[2]);
            LFX_PUSH(c->scratch, sketch.node.needs, node);
        }
    }
    return lfx_store_add(c->store, &sketch);
}

uint32_t lfx_outputs_node(lfx_cutter *c, const lfx_declaration *declaration) {
    const lfx_module *module = c->module;
    lfx_sketch sketch = {.arena = c->scratch};
    /* By declaration, since the module's order follows the uses. */
    LFX_EACH (const lfx_listed, listed, c->draft->listing.declarations) {
        const lfx_declaration *d = listed->declaration;
        if ((declaration && d != declaration) ||
            (d->storage != LFX_SYM_OUT && d->storage != LFX_SYM_VARYING))
            continue;
        const lfx_token *tokens = c->draft->shader->scan.tokens.items;
        for (uint32_t i = 0; i < (d->kind == LFX_BLOCK ? 1 : d->names.count); i++) {
            uint32_t token = d->kind == LFX_BLOCK ? d->type : d->names.items[i];
            const char *name = lfx_spelling(c->draft->symbols, tokens[token].text);
            LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
                if (lfx_opcode(it) == SpvOpVariable && it[3] == SpvStorageClassOutput &&
                    lfx_is_resource(module, it[2]) &&
                    strcmp(lfx_source_name(lfx_resource_name(module, it[2])), name) == 0) {
                    uint32_t node = lfx_global_node(c, it[2]);
                    LFX_PUSH(c->scratch, sketch.node.needs, node);
                }
            }
        }
    }
    return lfx_store_add(c->store, &sketch);
}
