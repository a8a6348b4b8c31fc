#include "draft/words.h"

#include <string.h>

void lfx_mark_words(uint8_t *classes, const lfx_symbols *symbols, const char *words,
                    lfx_word_class class) {
    while (*words) {
        size_t length = strcspn(words, " ");
        classes[lfx_symbol_find(symbols, (lfx_span){words, length})] = (uint8_t) class;
        words += length + (words[length] == ' ');
    }
}

uint8_t *lfx_classify_words(lfx_arena *arena, const lfx_shader *shader) {
    const lfx_symbols *symbols = &shader->sources->symbols;
    uint8_t *classes = LFX_NEW(arena, uint8_t, symbols->spellings.count);
    shader->language->classify_words(classes, symbols, shader->stage);
    lfx_mark_words(classes, symbols, "return discard break continue", LFX_JUMP_WORD);
    return classes;
}
