#include "spirv/module.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <string.h>

enum { MAX_BOUND = 0x3FFFFF };

typedef struct indexing {
    lfx_module *module;
    uint32_t at;
} indexing;

static bool is_id_operand(spv_operand_type_t type) {
    return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
           type == SPV_OPERAND_TYPE_RESULT_ID || type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID ||
           type == SPV_OPERAND_TYPE_SCOPE_ID;
}

static spv_result_t index_instruction(void *context, const spv_parsed_instruction_t *parsed) {
    indexing *state = context;
    lfx_module *module = state->module;
    for (uint32_t i = 0; i < parsed->num_operands; i++) {
        uint32_t word = state->at + parsed->operands[i].offset;
        module->is_id[word] = is_id_operand(parsed->operands[i].type);
        if (module->is_id[word] && module->words[word] >= module->bound)
            return SPV_ERROR_INVALID_ID;
    }
    if (parsed->result_id)
        module->defined_at[parsed->result_id] = state->at;
    module->result_at[state->at] = parsed->result_id;
    if (parsed->opcode == SpvOpEntryPoint)
        module->entry_point = module->words + state->at;
    if (parsed->opcode == SpvOpFunction && !module->functions_at)
        module->functions_at = state->at;
    state->at += parsed->num_words;
    return SPV_SUCCESS;
}

static bool is_note(SpvOp opcode) {
    return opcode == SpvOpName || opcode == SpvOpMemberName || opcode == SpvOpDecorate ||
           opcode == SpvOpMemberDecorate || opcode == SpvOpDecorateId ||
           opcode == SpvOpDecorateString || opcode == SpvOpMemberDecorateString;
}

bool lfx_module_parse(lfx_arena *arena, const uint32_t *words, size_t count, lfx_module *module) {
    if (count < LFX_SPIRV_HEADER_WORDS || words[0] != SpvMagicNumber || words[3] > MAX_BOUND)
        return false;
    *module = (lfx_module){.words = words,
                           .count = (uint32_t)count,
                           .bound = words[3],
                           .is_id = LFX_NEW(arena, uint8_t, count),
                           .defined_at = LFX_NEW(arena, uint32_t, words[3]),
                           .result_at = LFX_NEW(arena, uint32_t, count),
                           .notes = LFX_NEW(arena, lfx_words, words[3])};
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_result_t result = spvBinaryParse(context, &(indexing){module, LFX_SPIRV_HEADER_WORDS},
                                         words, count, NULL, index_instruction, NULL);
    spvContextDestroy(context);
    if (result != SPV_SUCCESS || !module->entry_point || !module->functions_at)
        return false;
    LFX_EACH_INSTRUCTION (note, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (is_note(lfx_opcode(note)))
            LFX_PUSH(arena, module->notes[note[1]], (uint32_t)(note - words));
    }
    return true;
}

const char *lfx_spirv_text(lfx_arena *arena, const uint32_t *words, size_t count) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spv_result_t result =
        spvBinaryToText(context, words, count, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &text, NULL);
    spvContextDestroy(context);
    const char *copy =
        result == SPV_SUCCESS ? lfx_string(arena, (lfx_span){text->str, text->length}) : NULL;
    spvTextDestroy(text);
    return copy;
}

const char *lfx_opcode_name(SpvOp opcode) {
    return spvOpcodeString(opcode);
}

const char *lfx_name_of(const lfx_module *module, uint32_t id) {
    LFX_EACH (const uint32_t, at, module->notes[id]) {
        if (lfx_opcode(module->words + *at) == SpvOpName)
            return (const char *)(module->words + *at + 2);
    }
    return "";
}

const char *lfx_member_name_of(const lfx_module *module, uint32_t type, uint32_t member) {
    LFX_EACH (const uint32_t, at, module->notes[type]) {
        lfx_instruction note = module->words + *at;
        if (lfx_opcode(note) == SpvOpMemberName && note[2] == member)
            return (const char *)(note + 3);
    }
    return "";
}

const uint32_t *lfx_decoration_of(const lfx_module *module, uint32_t id, SpvDecoration decoration) {
    LFX_EACH (const uint32_t, at, module->notes[id]) {
        lfx_instruction note = module->words + *at;
        if (lfx_opcode(note) == SpvOpDecorate && note[2] == decoration)
            return note + 3;
    }
    return NULL;
}

uint32_t lfx_variable_type(const lfx_module *module, uint32_t variable) {
    return lfx_definition(module, lfx_definition(module, variable)[1])[3];
}

uint32_t lfx_element_type(const lfx_module *module, uint32_t type) {
    lfx_instruction definition = lfx_definition(module, type);
    SpvOp opcode = lfx_opcode(definition);
    bool is_array = opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray;
    return is_array ? lfx_element_type(module, definition[2]) : type;
}

bool lfx_is_constant(lfx_instruction definition) {
    return lfx_opcode(definition) >= SpvOpConstantTrue &&
           lfx_opcode(definition) <= SpvOpSpecConstantOp;
}

bool lfx_is_built_in(const lfx_module *module, uint32_t variable) {
    uint32_t type = lfx_element_type(module, lfx_variable_type(module, variable));
    return lfx_decoration_of(module, variable, SpvDecorationBuiltIn) ||
           strcmp(lfx_name_of(module, type), "gl_PerVertex") == 0;
}

uint32_t lfx_find_block(const lfx_module *module, const char *name) {
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (lfx_opcode(it) == SpvOpVariable && it[3] == SpvStorageClassUniform &&
            strcmp(lfx_name_of(module, lfx_variable_type(module, it[2])), name) == 0)
            return it[2];
    }
    return 0;
}

/* Also gives the number of the instruction at fault, from 1. */
static const char *validate(lfx_arena *arena, const uint32_t *words, size_t count, uint32_t vulkan,
                            size_t *culprit) {
    static const spv_target_env environments[] = {
        SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2,
        SPV_ENV_VULKAN_1_3, [LFX_ANY_LAYOUT] = SPV_ENV_UNIVERSAL_1_6};
    char reason[512];
    spv_context context = spvContextCreate(environments[vulkan]);
    spv_validator_options options = spvValidatorOptionsCreate();
    spv_diagnostic diagnostic = NULL;
    spvValidatorOptionsSetFriendlyNames(options, false); /* making them is much of its time */
    spvValidatorOptionsSetSkipBlockLayout(options, vulkan == LFX_ANY_LAYOUT);
    spv_result_t result =
        spvValidateWithOptions(context, options, &(spv_const_binary_t){words, count}, &diagnostic);
    snprintf(reason, sizeof reason, "%s", diagnostic ? diagnostic->error : "it is not SPIR-V");
    *culprit = diagnostic ? diagnostic->position.index : 0;
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return result == SPV_SUCCESS ? NULL
                                 : lfx_string(arena, (lfx_span){reason, strcspn(reason, "\n")});
}

const char *lfx_spirv_validate(lfx_arena *arena, const uint32_t *words, size_t count,
                               uint32_t vulkan) {
    size_t culprit;
    return validate(arena, words, count, vulkan, &culprit);
}

/* The line of the first code that is the instruction, or that depends on what it declares. */
static uint32_t line_of(lfx_arena *arena, const lfx_module *module, lfx_instruction culprit) {
    bool *is_tainted = LFX_NEW(arena, bool, module->bound);
    uint32_t line = 0;
    if (is_note(lfx_opcode(culprit)))
        is_tainted[culprit[1]] = true;
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->count) {
        bool depends = it == culprit;
        for (uint32_t i = 1; i < lfx_length(it); i++)
            depends |= lfx_is_id(module, it, i) && is_tainted[it[i]];
        is_tainted[lfx_result_id(module, it)] |= depends;
        line = lfx_opcode(it) == SpvOpLine ? it[2] : line;
        if (depends && it > module->words + module->functions_at && lfx_opcode(it) != SpvOpVariable)
            return line;
    }
    return 0;
}

uint32_t lfx_spirv_faulty_line(lfx_arena *arena, const uint32_t *words, size_t count,
                               uint32_t vulkan) {
    lfx_module module;
    size_t culprit, number = 0;
    if (!lfx_module_parse(arena, words, count, &module) ||
        !validate(arena, words, count, vulkan, &culprit))
        return 0;
    LFX_EACH_INSTRUCTION (it, &module, LFX_SPIRV_HEADER_WORDS, module.count) {
        if (++number != culprit)
            continue;
        if (lfx_opcode(it) != SpvOpCapability || it[1] == SpvCapabilityShader)
            return line_of(arena, &module, it);
        /* Without the capability, the fault is in whatever needs it. */
        uint32_t *without = lfx_copy(arena, words, count * sizeof *words);
        without[it - words + 1] = SpvCapabilityShader;
        return lfx_spirv_faulty_line(arena, without, count, vulkan);
    }
    return 0;
}

const char *lfx_validator_version(void) {
    return spvSoftwareVersionString();
}
