/* splice.c: picks the variants to translate, and puts each variant's text together. */

#include "base/sort.h"
#include "link/greedy.h"
#include "splice/stock.h"

typedef struct planned {
    lfx_splicer *splicer;
    uint32_t order;
    lfx_text_plan plan;
} planned;

static void number_units(void *context) {
    const planned *p = context;
    lfx_arena *arena = &p->splicer->arena;
    lfx_text_stock *stock = p->splicer->stock;
    lfx_words *units = &p->splicer->units_of[p->order];
    LFX_RESERVE(arena, *units, p->plan.steps.count);
    LFX_EACH (const lfx_text_step, step, p->plan.steps) {
        uint32_t unit =
            lfx_table_add(arena, &stock->unit_numbers, step->key, stock->units.count + 1) - 1;
        if (unit == stock->units.count)
            LFX_PUSH(arena, stock->units, (lfx_text_unit){.kind = step->kind});
        units->items[units->count++] = unit;
    }
}

static void plan_task(void *context, uint32_t order, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    lfx_locked(number_units, &(planned){context, order, lfx_plan_text(context, order, scratch)});
}

lfx_words lfx_splicer_start(lfx_splicer *splicer, uint32_t threads, lfx_arena *scratch) {
    lfx_arena *arena = &splicer->arena;
    splicer->facts = lfx_find_text_facts(splicer->program, splicer->dialect, arena);
    splicer->stock = LFX_NEW(arena, lfx_text_stock, 1);
    splicer->units_of = LFX_NEW(arena, lfx_words, splicer->count);
    if (splicer->facts->stays_whole)
        return (lfx_words){0};
    lfx_run_batch(&(lfx_batch){splicer->count, threads, splicer, .task = plan_task});
    const uint32_t unit_count = splicer->stock->units.count;
    const lfx_words cover =
        lfx_greedy_cover(scratch, splicer->units_of, splicer->count, unit_count);
    splicer->teacher_of = LFX_NEW(arena, uint32_t, unit_count);
    for (uint32_t i = cover.count; i-- > 0;) {
        LFX_EACH (const uint32_t, unit, splicer->units_of[cover.items[i]])
            splicer->teacher_of[*unit] = cover.items[i];
    }
    return cover;
}

/* Something numbered, to be sorted. */
typedef struct ranked {
    uint64_t rank;
    uint32_t kind, number;
} ranked;

static int by_rank(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* What all the variants' texts are made with. */
typedef struct splicing {
    const lfx_splicer *splicer;
    const lfx_text_stock *stock;
    lfx_arena *arena;
    ranked *declarations; /* in the order in which a text has them, if their needs allow */
    uint32_t *place_of;   /* by declaration: in that list */
    uint32_t *atom_place; /* by atom: in the list that is joined */
    bool *is_versioned;   /* by name: each variant must have its own declaration */
    lfx_words *texts;     /* by order: its atoms */
} splicing;

enum { UNCLAIMED, CLAIMED_BY_FUNCTION, CLAIMED };

typedef struct assembly {
    splicing *all;
    lfx_arena *scratch;
    uint32_t order;
    lfx_words atoms;
    bool *is_taken, *has_content, *has_local;
    uint8_t *claims;       /* by name */
    uint32_t *provider_of; /* by name: a declaration, from 1 */
    bool has_clash;
} assembly;

static void add_atoms(assembly *a, lfx_words atoms) {
    LFX_EACH (const uint32_t, atom, atoms)
        LFX_PUSH(a->scratch, a->atoms, a->all->atom_place[*atom]);
}

static void claim(assembly *a, uint32_t name, uint8_t by) {
    a->has_clash |= a->claims[name] && (a->claims[name] == CLAIMED || by == CLAIMED);
    a->claims[name] = by;
}

static void take(assembly *a, uint32_t number) {
    const lfx_text_declaration *declarations = a->all->stock->declarations.items;
    const lfx_words names = declarations[number].names;
    if (names.count && a->provider_of[names.items[0]])
        number = a->provider_of[names.items[0]] - 1;
    else if (names.count)
        a->has_clash |= a->all->is_versioned[names.items[0]];
    const lfx_text_declaration *it = &declarations[number];
    if (a->is_taken[number])
        return;
    a->is_taken[number] = true;
    LFX_EACH (const uint32_t, need, it->needs)
        take(a, *need);
    if (a->has_content[it->content])
        return;
    a->has_content[it->content] = true;
    LFX_EACH (const uint32_t, name, it->names)
        claim(a, *name, it->kind == LFX_FUNCTION_CHUNK ? CLAIMED_BY_FUNCTION : CLAIMED);
    add_atoms(a, it->atoms);
}

static void add_declarations(assembly *a, lfx_words units) {
    const lfx_text_stock *stock = a->all->stock;
    bool *is_needed = LFX_NEW(a->scratch, bool, stock->declarations.count); /* by place */
    const lfx_text_unit *frame = NULL;
    LFX_EACH (const uint32_t, number, units) {
        const lfx_text_unit *unit = &stock->units.items[*number];
        frame = unit->kind == LFX_FRAME_STEP ? unit : frame;
        LFX_EACH (const uint32_t, need, unit->needs)
            is_needed[a->all->place_of[*need]] = true;
        LFX_EACH (const uint32_t, provided, unit->provides)
            a->provider_of[stock->declarations.items[*provided].names.items[0]] = *provided + 1;
    }
    for (uint32_t i = 0; frame && i < frame->needs.count; i++)
        if (stock->declarations.items[frame->needs.items[i]].kind <= LFX_INTERFACE_CHUNK)
            take(a, frame->needs.items[i]);
    for (uint32_t place = 0; place < stock->declarations.count; place++)
        if (is_needed[place])
            take(a, a->all->declarations[place].number);
}

/* A local is declared just before the first outer statement that has it. */
static void add_functions(assembly *a, lfx_words numbers) {
    const lfx_text_unit *units = a->all->stock->units.items;
    lfx_words trailer = {0};
    for (uint32_t i = 0, declared = 0; numbers.items && i < numbers.count; i++) {
        for (; declared <= i ||
               (declared < numbers.count && units[numbers.items[declared]].kind == LFX_INNER_STEP);
             declared++) {
            LFX_EACH (const uint32_t, local, units[numbers.items[declared]].locals) {
                if (!a->has_local[*local])
                    LFX_PUSH(a->scratch, a->atoms, a->all->atom_place[*local]);
                a->has_local[*local] = true;
            }
        }
        const lfx_text_unit *unit = &units[numbers.items[i]];
        if (unit->kind == LFX_HEAD_STEP)
            claim(a, unit->name, CLAIMED_BY_FUNCTION);
        trailer = unit->kind == LFX_FRAME_STEP ? unit->trailer : trailer;
        add_atoms(a, unit->atoms);
    }
    add_atoms(a, trailer);
}

static void keep_text(void *context) {
    const assembly *a = context;
    lfx_words_append(a->all->arena, &a->all->texts[a->order], a->atoms.items, a->atoms.count);
}

static void assemble(void *context, uint32_t order, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    splicing *all = context;
    const lfx_text_stock *stock = all->stock;
    const lfx_words units = all->splicer->units_of[order];
    LFX_EACH (const uint32_t, unit, units) {
        if (!stock->units.items[*unit].is_known || stock->units.items[*unit].is_unreliable)
            return;
    }
    assembly a = {all,
                  scratch,
                  order,
                  .is_taken = LFX_NEW(scratch, bool, stock->declarations.count),
                  .has_content = LFX_NEW(scratch, bool, stock->contents.count),
                  .has_local = LFX_NEW(scratch, bool, stock->atoms.count),
                  .claims = LFX_NEW(scratch, uint8_t, stock->names.count),
                  .provider_of = LFX_NEW(scratch, uint32_t, stock->names.count)};
    LFX_RESERVE(scratch, a.atoms, units.count * 2);
    add_declarations(&a, units);
    add_functions(&a, units);
    if (!a.has_clash)
        lfx_locked(keep_text, &a);
}

static lfx_words text_of(const void *context, uint32_t order, lfx_arena *scratch) {
    (void)scratch;
    return ((const splicing *)context)->texts[order];
}

/* Sorts the list, and returns the place of each number in it. */
static uint32_t *sort(lfx_arena *arena, ranked *list, uint32_t count) {
    uint32_t *place_of = LFX_NEW(arena, uint32_t, count);
    lfx_sort(list, count, sizeof *list, by_rank);
    for (uint32_t place = 0; place < count; place++)
        place_of[list[place].number] = place;
    return place_of;
}

lfx_linked lfx_splice(lfx_splicer *splicer, uint32_t threads, lfx_arena *arena) {
    const lfx_text_stock *stock = splicer->stock;
    const uint32_t atom_count = stock->atoms.count;
    splicing all = {splicer, stock, arena, LFX_NEW(arena, ranked, stock->declarations.count),
                    .texts = LFX_NEW(arena, lfx_words, splicer->count)};
    for (uint32_t i = 0; i < stock->declarations.count; i++)
        all.declarations[i] =
            (ranked){stock->declarations.items[i].rank, stock->declarations.items[i].kind, i};
    all.is_versioned = LFX_NEW(arena, bool, stock->names.count);
    LFX_EACH (const lfx_text_unit, unit, stock->units) {
        LFX_EACH (const uint32_t, provided, unit->provides)
            all.is_versioned[stock->declarations.items[*provided].names.items[0]] = true;
    }
    all.place_of = sort(arena, all.declarations, stock->declarations.count);

    ranked *atoms = LFX_NEW(arena, ranked, atom_count);
    lfx_span *texts = LFX_NEW(arena, lfx_span, atom_count);
    for (uint32_t i = 0; i < atom_count; i++)
        atoms[i] = (ranked){stock->atoms.items[i].rank, .number = i};
    all.atom_place = sort(arena, atoms, atom_count);
    for (uint32_t i = 0; i < atom_count; i++)
        texts[all.atom_place[i]] = stock->atoms.items[i].text;

    lfx_run_batch(&(lfx_batch){splicer->count, threads, &all, .task = assemble});
    return lfx_join(&(lfx_joining){texts, atom_count, splicer->count, text_of, &all, threads, NULL},
                    arena);
}
