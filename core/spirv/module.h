/* module.h: an index over a SPIR-V module, and the validator. */
#pragma once
#include <spirv/unified1/spirv.h>

#include "base/text.h"

enum { LFX_SPIRV_HEADER_WORDS = 5 };

/* The name of gl_FragCoord in a module whose source asks for origin_upper_left. */
#define LFX_UPPER_LEFT "gl_UpperLeft"

typedef const uint32_t *lfx_instruction;

typedef struct lfx_module {
    const uint32_t *words;
    uint32_t count, bound;
    uint32_t functions_at; /* the word at which the first function starts */
    uint8_t *is_id;        /* by word */
    uint32_t *defined_at;  /* by id: where its instruction starts */
    uint32_t *result_at;   /* by an instruction's first word: its result id, or 0 */
    lfx_words *notes;      /* by id: where its names and decorations start */
    lfx_instruction entry_point;
} lfx_module;

static inline SpvOp lfx_opcode(lfx_instruction instruction) {
    return (SpvOp)(instruction[0] & SpvOpCodeMask);
}

static inline uint32_t lfx_length(lfx_instruction instruction) {
    return instruction[0] >> SpvWordCountShift;
}

static inline uint32_t lfx_first_word(SpvOp opcode, uint32_t length) {
    return length << SpvWordCountShift | opcode;
}

/* Without "Op". */
const char *lfx_opcode_name(SpvOp opcode);

/* Visits the instructions from word `first` up to word `end`. */
#define LFX_EACH_INSTRUCTION(instruction, module, first, end)                                      \
    for (lfx_instruction instruction = (module)->words + (first);                                  \
         instruction < (module)->words + (end); instruction += lfx_length(instruction))

/* Borrows the words. Returns false if they are not a well-formed module with an entry point. */
bool lfx_module_parse(lfx_arena *arena, const uint32_t *words, size_t count, lfx_module *module);

static inline lfx_instruction lfx_definition(const lfx_module *module, uint32_t id) {
    return module->words + module->defined_at[id];
}

static inline uint32_t lfx_result_id(const lfx_module *module, lfx_instruction instruction) {
    return module->result_at[instruction - module->words];
}

static inline bool lfx_is_id(const lfx_module *module, lfx_instruction instruction, uint32_t word) {
    return module->is_id[instruction - module->words + word];
}

/* These two give "" for no name. */
const char *lfx_name_of(const lfx_module *module, uint32_t id);
const char *lfx_member_name_of(const lfx_module *module, uint32_t type, uint32_t member);

/* The decoration's operands, or NULL if the id does not have it. */
const uint32_t *lfx_decoration_of(const lfx_module *module, uint32_t id, SpvDecoration decoration);

/* The type that a variable holds, and that type with its array dimensions taken off. */
uint32_t lfx_variable_type(const lfx_module *module, uint32_t variable);
uint32_t lfx_element_type(const lfx_module *module, uint32_t type);

bool lfx_is_constant(lfx_instruction definition);
/* A variable that is a built-in, or a block of them. */
bool lfx_is_built_in(const lfx_module *module, uint32_t variable);
/* The variable of the uniform block with this name, or 0. */
uint32_t lfx_find_block(const lfx_module *module, const char *name);

/* As spirv-dis --raw-id --no-header --no-indent prints it, or NULL if it is not a module. */
const char *lfx_spirv_text(lfx_arena *arena, const uint32_t *words, size_t count);

/* In place of a version of Vulkan: only SPIR-V's own rules, whatever the offsets and slots. */
enum { LFX_ANY_LAYOUT = 4 };

/* Why the module is not valid for this minor version of Vulkan, or NULL. */
const char *lfx_spirv_validate(lfx_arena *arena, const uint32_t *words, size_t count,
                               uint32_t vulkan);
/* The line, by its OpLine instructions, at which a module is not valid. 0 if there is none. */
uint32_t lfx_spirv_faulty_line(lfx_arena *arena, const uint32_t *words, size_t count,
                               uint32_t vulkan);

/* Of SPIRV-Tools. */
const char *lfx_validator_version(void);
