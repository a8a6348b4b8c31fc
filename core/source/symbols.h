/* symbols.h: gives each distinct spelling a number, so that tokens compare as integers.
 * A single ASCII character is its own number, and the words below have fixed ones. */
#pragma once
#include "base/hash.h"
#include "base/text.h"

typedef uint32_t lfx_symbol; /* 0 is no symbol */

/* clang-format off */
#define LFX_KNOWN_SYMBOLS(X) \
    X(PASTE, "##") X(OR, "||") X(AND, "&&") X(XOR, "^^") X(EQUAL, "==") X(NOT_EQUAL, "!=") \
    X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") \
    X(INCREMENT, "++") X(DECREMENT, "--") X(SCOPE, "::") \
    X(IF, "if") X(IFDEF, "ifdef") X(IFNDEF, "ifndef") X(ELIF, "elif") X(ENDIF, "endif") \
    X(DEFINE, "define") X(UNDEF, "undef") X(INCLUDE, "include") X(ERROR, "error") \
    X(WARNING, "warning") X(LINE, "line") X(PRAGMA, "pragma") X(VERSION, "version") \
    X(EXTENSION, "extension") X(DEFINED, "defined") X(ONCE, "once") \
    X(LINE_MACRO, "__LINE__") X(FILE_MACRO, "__FILE__") \
    X(MAIN, "main") X(STRUCT, "struct") X(PRECISION, "precision") X(FOR, "for") \
    X(WHILE, "while") X(SWITCH, "switch") \
    X(BINDING, "binding") X(SET, "set") X(PACKED, "packed") X(BOOL, "bool") \
    /* HLSL's own words, and then its own qualifiers. */ \
    X(CBUFFER, "cbuffer") X(TBUFFER, "tbuffer") X(TYPEDEF, "typedef") X(TEMPLATE, "template") \
    X(CLASS, "class") X(ENUM, "enum") X(INTERFACE, "interface") X(NAMESPACE, "namespace") \
    X(REGISTER, "register") X(PACKOFFSET, "packoffset") X(VOID, "void") \
    X(STATIC, "static") X(GROUPSHARED, "groupshared") X(EXTERN, "extern") X(INLINE, "inline") \
    X(ROW_MAJOR, "row_major") X(COLUMN_MAJOR, "column_major") X(UNSIGNED, "unsigned") \
    X(SNORM, "snorm") X(UNORM, "unorm") X(GLOBALLYCOHERENT, "globallycoherent") \
    X(LINEAR, "linear") X(NOINTERPOLATION, "nointerpolation") \
    /* Words that an expression may follow. */ \
    X(ELSE, "else") X(RETURN, "return") X(CASE, "case") X(DO, "do") \
    /* Qualifiers. */ \
    X(LAYOUT, "layout") X(CONST, "const") X(IN, "in") X(OUT, "out") X(INOUT, "inout") \
    X(UNIFORM, "uniform") X(BUFFER, "buffer") X(SHARED, "shared") X(ATTRIBUTE, "attribute") \
    X(VARYING, "varying") X(INVARIANT, "invariant") X(PRECISE, "precise") \
    X(HIGHP, "highp") X(MEDIUMP, "mediump") X(LOWP, "lowp") X(FLAT, "flat") X(SMOOTH, "smooth") \
    X(NOPERSPECTIVE, "noperspective") X(CENTROID, "centroid") X(SAMPLE, "sample") \
    X(PATCH, "patch") X(COHERENT, "coherent") X(VOLATILE, "volatile") X(RESTRICT, "restrict") \
    X(READONLY, "readonly") X(WRITEONLY, "writeonly") X(NONUNIFORM, "nonuniformEXT") \
    X(PERVERTEX, "pervertexEXT") X(PERPRIMITIVE, "perprimitiveEXT") X(NONPRIVATE, "nonprivate") \
    X(DEVICECOHERENT, "devicecoherent") X(QUEUECOHERENT, "queuefamilycoherent") \
    X(SUBGROUPCOHERENT, "subgroupcoherent") X(WORKGROUPCOHERENT, "workgroupcoherent")

enum {
    LFX_SYM_LAST_ASCII = 127,
#define LFX_NAME_SYMBOL(name, spelling) LFX_SYM_##name,
    LFX_KNOWN_SYMBOLS(LFX_NAME_SYMBOL)
#undef LFX_NAME_SYMBOL
    LFX_SYM_FIRST_FREE
};
/* clang-format on */

static inline bool lfx_is_qualifier(lfx_symbol symbol) {
    return symbol >= LFX_SYM_LAYOUT && symbol < LFX_SYM_FIRST_FREE;
}

static inline bool lfx_starts_expression(lfx_symbol symbol) {
    return symbol >= LFX_SYM_ELSE && symbol <= LFX_SYM_DO;
}

typedef struct lfx_symbols {
    lfx_arena *arena;
    lfx_table numbers;
    LFX_VEC(lfx_span) spellings; /* each ends in a NUL */
} lfx_symbols;

void lfx_symbols_init(lfx_symbols *symbols, lfx_arena *arena);
lfx_symbol lfx_intern(lfx_symbols *symbols, lfx_span spelling);
/* 0 if no text has had this spelling. Safe on several threads. */
lfx_symbol lfx_symbol_find(const lfx_symbols *symbols, lfx_span spelling);

static inline const char *lfx_spelling(const lfx_symbols *symbols, lfx_symbol symbol) {
    return symbols->spellings.items[symbol].data;
}
