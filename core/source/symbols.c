#include "source/symbols.h"

#define SPELL(name, spelling) spelling,
static const char *const known[] = {LFX_KNOWN_SYMBOLS(SPELL)};

static bool is_ascii_character(lfx_span spelling) {
    return spelling.size == 1 && (unsigned char)spelling.data[0] <= LFX_SYM_LAST_ASCII;
}

static void add_spelling(lfx_symbols *symbols, lfx_span spelling) {
    spelling.data = lfx_string(symbols->arena, spelling);
    LFX_PUSH(symbols->arena, symbols->spellings, spelling);
}

void lfx_symbols_init(lfx_symbols *symbols, lfx_arena *arena) {
    *symbols = (lfx_symbols){.arena = arena};
    for (int code = 0; code <= LFX_SYM_LAST_ASCII; code++)
        add_spelling(symbols, (lfx_span){&(char){(char)code}, code ? 1 : 0});
    for (size_t i = 0; i < LFX_COUNT(known); i++)
        lfx_intern(symbols, lfx_span_of(known[i]));
}

lfx_symbol lfx_intern(lfx_symbols *symbols, lfx_span spelling) {
    if (is_ascii_character(spelling))
        return (lfx_symbol)spelling.data[0];
    lfx_hash hash = lfx_hash_bytes(spelling.data, spelling.size);
    lfx_symbol symbol =
        lfx_table_add(symbols->arena, &symbols->numbers, hash, symbols->spellings.count);
    if (symbol == symbols->spellings.count)
        add_spelling(symbols, spelling);
    return symbol;
}

lfx_symbol lfx_symbol_find(const lfx_symbols *symbols, lfx_span spelling) {
    if (is_ascii_character(spelling))
        return (lfx_symbol)spelling.data[0];
    return lfx_table_get(&symbols->numbers, lfx_hash_bytes(spelling.data, spelling.size));
}
