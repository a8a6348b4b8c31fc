/* keys.c: an effect's keys, and requests that give them values.
 *
 * A request holds a position for each key. The position after a key's last value stands for all the
 * values that the bundle does not list. */
#include <float.h>
#include <string.h>

#include "format.h"

static lfx_result no_key(const lfx_effect *effect) {
    return lfx_is_stale(effect) ? LFX_STALE : LFX_NO_SUCH_KEY;
}

uint32_t lfx_key_find(const lfx_effect *effect, const char *name) {
    if (!lfx_has_key(effect, 0))
        return LFX_NONE;
    uint32_t first = lfx_word(lfx_effect_record(effect), LFX_EFFECT_KEYS);
    return lfx_find_name(effect->bundle, LFX_KEYS, first, effect->key_count, name);
}

lfx_result lfx_key_at(const lfx_effect *effect, uint32_t key, lfx_key *out) {
    if (!lfx_has_key(effect, key))
        return no_key(effect);
    lfx_record record = lfx_key_record(effect, key);
    out->name = lfx_string_at(effect->bundle, record, LFX_KEY_NAME);
    out->kind = (lfx_key_kind)lfx_word(record, LFX_KEY_KIND);
    out->value_count = lfx_range_count(record, LFX_KEY_VALUES);
    out->built_count = lfx_word(record, LFX_KEY_BUILT);
    out->default_value = lfx_word(record, LFX_KEY_DEFAULT);
    return LFX_OK;
}

static lfx_record value_record(const lfx_effect *effect, lfx_record key, uint32_t value) {
    return lfx_follow(effect->bundle, key, LFX_KEY_VALUES, LFX_VALUES, value);
}

const char *lfx_key_value(const lfx_effect *effect, uint32_t key, uint32_t value) {
    if (!lfx_has_key(effect, key))
        return NULL;
    lfx_record record = lfx_key_record(effect, key);
    if (value >= lfx_range_count(record, LFX_KEY_VALUES))
        return NULL;
    return lfx_string_at(effect->bundle, value_record(effect, record, value), LFX_VALUE_TEXT);
}

static bool is_finite(double number) {
    return number >= -DBL_MAX && number <= DBL_MAX;
}

static bool is_number(lfx_record value) {
    return lfx_word(value, LFX_VALUE_TYPE) >= LFX_IS_INTEGER;
}

/* A game's 0.1f is not the double 0.1, but it is what "0.1" means in a shader. */
static bool rounds_to(lfx_record value, double number) {
    double listed = lfx_double_at(value, LFX_VALUE_NUMBER);
    return lfx_word(value, LFX_VALUE_TYPE) == LFX_IS_FLOAT && listed >= -FLT_MAX &&
           listed <= FLT_MAX && (float)listed == number;
}

lfx_result lfx_round_up(const lfx_effect *effect, uint32_t key, double wanted, double *bucket) {
    if (!lfx_has_key(effect, key))
        return no_key(effect);
    lfx_record record = lfx_key_record(effect, key);
    double largest = -DBL_MAX, best = DBL_MAX;
    bool has_numbers = false, fits = false;
    for (uint32_t i = 0; i < lfx_word(record, LFX_KEY_BUILT); i++) {
        lfx_record value = value_record(effect, record, i);
        double number = lfx_double_at(value, LFX_VALUE_NUMBER);
        if (!is_number(value))
            continue;
        has_numbers = true;
        largest = number > largest ? number : largest;
        if ((number >= wanted || rounds_to(value, wanted)) && number <= best) {
            best = number;
            fits = true;
        }
    }
    if (!has_numbers || !is_finite(wanted))
        return LFX_BAD_VALUE;
    *bucket = fits ? best : largest;
    return fits ? LFX_OK : LFX_MISS_VALUE;
}

void lfx_request_init(lfx_request *request, const lfx_effect *effect) {
    const lfx_effect copy = *effect;
    request->effect = copy;
    request->technique = request->pass = request->unbuilt_count = 0;
    if (!lfx_has_key(&copy, 0))
        return;
    lfx_record record = lfx_key_record(&copy, 0);
    size_t stride = copy.bundle->tables[LFX_KEYS].stride;
    for (uint32_t key = 0; key < copy.key_count; key++, record += stride)
        request->values[key] = (uint16_t)lfx_word(record, LFX_KEY_DEFAULT);
}

static lfx_result set_position(lfx_request *request, uint32_t key, lfx_record record,
                               uint32_t position) {
    uint32_t built = lfx_word(record, LFX_KEY_BUILT);
    request->unbuilt_count += (uint32_t)(position >= built) - (request->values[key] >= built);
    request->values[key] = (uint16_t)position;
    return LFX_OK;
}

static lfx_result set_unlisted(lfx_request *request, uint32_t key, lfx_record record,
                               const char *text, double number) {
    request->unlisted[key].text = text;
    request->unlisted[key].number = number;
    return set_position(request, key, record, lfx_range_count(record, LFX_KEY_VALUES));
}

lfx_result lfx_set_value_at(lfx_request *request, uint32_t key, uint32_t value) {
    if (!lfx_has_key(&request->effect, key))
        return no_key(&request->effect);
    lfx_record record = lfx_key_record(&request->effect, key);
    if (value >= lfx_range_count(record, LFX_KEY_VALUES))
        return LFX_BAD_VALUE;
    return set_position(request, key, record, value);
}

lfx_result lfx_set_flag_at(lfx_request *request, uint32_t key, bool on) {
    if (!lfx_has_key(&request->effect, key))
        return no_key(&request->effect);
    lfx_record record = lfx_key_record(&request->effect, key);
    for (uint32_t i = 0; i < lfx_range_count(record, LFX_KEY_VALUES); i++) {
        lfx_record value = value_record(&request->effect, record, i);
        if (lfx_word(value, LFX_VALUE_TYPE) == LFX_IS_BOOLEAN &&
            (lfx_long_word(value, LFX_VALUE_NUMBER) != 0) == on)
            return set_position(request, key, record, i);
    }
    return LFX_BAD_VALUE;
}

lfx_result lfx_set_number_at(lfx_request *request, uint32_t key, double number) {
    if (!lfx_has_key(&request->effect, key))
        return no_key(&request->effect);
    if (!is_finite(number))
        return LFX_BAD_VALUE;
    lfx_record record = lfx_key_record(&request->effect, key);
    if (lfx_word(record, LFX_KEY_KIND) == LFX_FLAG)
        return lfx_set_flag_at(request, key, number != 0);
    uint32_t count = lfx_range_count(record, LFX_KEY_VALUES);
    for (uint32_t i = 0; i < count; i++) {
        lfx_record value = value_record(&request->effect, record, i);
        if (is_number(value) && lfx_double_at(value, LFX_VALUE_NUMBER) == number)
            return set_position(request, key, record, i);
    }
    for (uint32_t i = 0; i < count; i++)
        if (rounds_to(value_record(&request->effect, record, i), number))
            return set_position(request, key, record, i);
    return set_unlisted(request, key, record, NULL, number);
}

lfx_result lfx_set_text_at(lfx_request *request, uint32_t key, const char *text) {
    const lfx_effect *effect = &request->effect;
    if (!lfx_has_key(effect, key))
        return no_key(effect);
    lfx_record record = lfx_key_record(effect, key);
    for (uint32_t i = 0; i < lfx_range_count(record, LFX_KEY_VALUES); i++) {
        lfx_record value = value_record(effect, record, i);
        if (strcmp(text, lfx_string_at(effect->bundle, value, LFX_VALUE_TEXT)) == 0)
            return set_position(request, key, record, i);
    }
    double number;
    if (lfx_parse_number(text, &number))
        return lfx_set_number_at(request, key, number);
    /* Text such as `0 || 1` changes a condition even where the key's own operand is skipped. */
    if (lfx_word(record, LFX_KEY_KIND) != LFX_CHOICE || strpbrk(text, "|?)"))
        return LFX_BAD_VALUE;
    return set_unlisted(request, key, record, text, 0);
}

lfx_result lfx_set_flag(lfx_request *request, const char *key, bool on) {
    return lfx_set_flag_at(request, lfx_key_find(&request->effect, key), on);
}

lfx_result lfx_set_number(lfx_request *request, const char *key, double number) {
    return lfx_set_number_at(request, lfx_key_find(&request->effect, key), number);
}

lfx_result lfx_set_text(lfx_request *request, const char *key, const char *text) {
    return lfx_set_text_at(request, lfx_key_find(&request->effect, key), text);
}
