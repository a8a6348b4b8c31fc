/* store.h: compiled code with names in place of ids, each distinct thing stored once.
 *
 * A node is a type, constant, variable or stretch of code. It has fragments for the sections of a
 * module, in which an id is either another node or one of its own. Ids come in ranges: nodes that
 * never meet in a module, such as the versions of one statement, share a range. */
#pragma once
#include "compile/reflect.h"

/* In the order of a module. The last two are inside functions. */
typedef enum lfx_section {
    LFX_CAPABILITIES,
    LFX_EXTENSIONS,
    LFX_IMPORTS,
    LFX_MEMORY_MODEL,
    LFX_ENTRY_POINT,
    LFX_MODES,
    LFX_STRINGS,
    LFX_SOURCE,
    LFX_NAMES,
    LFX_DECORATIONS,
    LFX_GLOBALS,
    LFX_LOCALS,
    LFX_CODE,
    LFX_SECTION_COUNT
} lfx_section;

typedef enum lfx_tag {
    LFX_LITERAL,
    LFX_NODE_ID,
    LFX_OWN_ID,      /* counted from the start of the node's range */
    LFX_ENTRY_LABEL, /* the block in which the code starts, which other code opened */
    LFX_FIELD_INDEX  /* a literal: the index that this field's node has in the variant */
} lfx_tag;

typedef struct lfx_fragment {
    lfx_section section;
    uint32_t node;
    lfx_words words;
    LFX_VEC(uint8_t) tags;
} lfx_fragment;

typedef enum lfx_node_kind {
    LFX_PLAIN_NODE,
    LFX_FUNCTION_NODE, /* a function's id; each variant has its own code for it */
    LFX_BLOCK_NODE,    /* the id of the block of loose uniforms, which the linker declares */
    LFX_STRUCT_NODE,   /* the id of a flexible struct or block, which the linker declares too */
    LFX_ARRAY_NODE,    /* an array of those in a block, whose stride the linker gives */
    LFX_MEMBER_NODE,   /* a loose uniform; its id is the constant that indexes it */
    LFX_FIELD_NODE,    /* the same for a member of a flexible struct */
    LFX_VARIABLE_NODE,
    LFX_LOCAL_NODE
} lfx_node_kind;

/* What the linker keeps of a loose uniform or a field, to put it in a struct. */
typedef struct lfx_member_info {
    const char *name;
    uint32_t type;
    lfx_words decorations;       /* each is its length, then its words */
    const lfx_field_info *field; /* NULL in a struct without offsets */
} lfx_member_info;

typedef struct lfx_node {
    lfx_node_kind kind;
    uint32_t range;     /* 0 for none */
    uint32_t offset;    /* of the id that stands for the node */
    uint32_t own_count; /* the ids that it needs in its range */
    uint32_t first_fragment, fragment_count;
    lfx_words needs;

    uint32_t exit_label; /* the node of the last block that its code opens, or 0 */
    bool is_incomplete;  /* it has an entry label or a field's index, so it is copied for use */
    bool ends_function;
    bool is_packed; /* of a field's index: another field has the end of its last 16 bytes */
    uint32_t holds; /* the flexible type that an array, a block's variable or a member has, or 0 */
    uint32_t storage;    /* of a variable */
    uint32_t counter_of; /* of a local that a loop's head starts: the range of the loop's labels */
    uint32_t defines;    /* the node, only an id, for which this one is a variant's definition */
    const char *name;    /* of a flexible struct, and of a struct's definition */
    const lfx_resource_info *resource;
    const lfx_member_info *member;
    /* Of a module's header. */
    uint32_t workgroup[3];
    bool is_unusual; /* it has a capability or a mode that not every target of SPIR-V has */
} lfx_node;

/* Zero with an arena is an empty store. Node 0 and range 0 are none. One thread at a time. */
typedef struct lfx_store {
    lfx_arena *arena;
    LFX_VEC(lfx_node) nodes;
    LFX_VEC(lfx_fragment) fragments;
    lfx_table by_content, ranges;
    uint32_t spirv_version, generator;
} lfx_store;

/* A node being put together, in a scratch arena. */
typedef struct lfx_sketch {
    lfx_arena *arena;
    lfx_node node;
    lfx_fragment sections[LFX_SECTION_COUNT];
    lfx_hash salt; /* whatever else tells it from other nodes */
} lfx_sketch;

void lfx_sketch_word(lfx_sketch *sketch, lfx_section section, lfx_tag tag, uint32_t word);
void lfx_sketch_literals(lfx_sketch *sketch, lfx_section section, const uint32_t *words,
                         size_t count);
/* The words of a string, and how many there are. */
void lfx_sketch_string(lfx_sketch *sketch, lfx_section section, const char *string);
uint32_t lfx_string_words(const char *string);

/* Returns the equal node if there is one. Its needs are the sketch's, and the nodes it names. */
uint32_t lfx_store_add(lfx_store *store, const lfx_sketch *sketch);

uint32_t lfx_range_named(lfx_store *store, const char *kind, lfx_hash name);
/* A node that is only an id. */
uint32_t lfx_id_node(lfx_store *store, lfx_node_kind kind, uint32_t range, uint32_t offset);

/* `type` is the node of the function's type; the entry point has 0. */
uint32_t lfx_function_node(lfx_store *store, const char *mangled_name, uint32_t type);
uint32_t lfx_block_node(lfx_store *store);
