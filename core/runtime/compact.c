/* compact.c: packs a request into lfx_keys.
 *
 * The bits start with 16 of the hash of the effect's name. Then, for each key that is not at its
 * default, comes its distance from the one before in Elias gamma code, and unless it is a flag, its
 * value. Values go by what they are and not by position, since a usage list can reorder them. */
#include <string.h>

#include "engine_format.h"
#include "luafx_keys.h"

enum { ALL_BITS = 8 * sizeof((lfx_keys *)0)->bits, TAG_BITS = 16, TEXT_BITS = 24, FORM_BITS = 2 };
enum { AS_INTEGER, AS_TEXT, AS_DOUBLE, LARGEST_INTEGER = 1 << 30, LONGEST_WORD = 1024 };

/* Past the end, writes are dropped and reads give zeros. */
typedef struct stream {
    lfx_keys keys;
    uint32_t at;
} stream;

static void put_bits(stream *s, uint64_t bits, uint32_t count) {
    for (; count > 0; s->at++)
        if ((bits >> --count & 1) && s->at < ALL_BITS)
            s->keys.bits[s->at / 8] |= (unsigned char)(1u << s->at % 8);
}

static uint64_t take_bits(stream *s, uint32_t count) {
    uint64_t bits = 0;
    for (; count > 0; count--, s->at++)
        bits = bits << 1 | (s->at < ALL_BITS && (s->keys.bits[s->at / 8] >> s->at % 8 & 1));
    return bits;
}

static void put_gamma(stream *s, uint32_t positive) {
    uint32_t zeros = 0;
    while (positive >> zeros > 1)
        zeros++;
    s->at += zeros;
    put_bits(s, positive, zeros + 1);
}

/* 0 at the end. */
static uint32_t take_gamma(stream *s) {
    for (uint32_t zeros = 0; zeros < 32; zeros++)
        if (take_bits(s, 1))
            return (uint32_t)(1u << zeros | take_bits(s, zeros));
    return 0;
}

static uint64_t short_hash(const char *text, uint32_t bits) {
    return lfx_mix_text(0, text) >> (64 - bits);
}

static uint64_t hash_of(const lfx_effect *effect, const lfx_keys *keys) {
    uint64_t hash = lfx_mix_text(0, effect->name);
    lfx_key key;
    for (uint32_t i = 0; lfx_key_at(effect, i, &key) == LFX_OK; i++) {
        hash = lfx_mix_text(hash + (key.kind == LFX_FLAG), key.name);
        hash = lfx_mix_text(hash, lfx_key_value(effect, i, key.default_value));
    }
    for (size_t word = 0; word < sizeof keys->bits / 4; word += 2)
        hash = lfx_mix(hash, lfx_long_word(keys->bits, word));
    return hash ? hash : 1;
}

static uint32_t find_text(const lfx_effect *effect, uint32_t key, uint64_t hash) {
    const char *text;
    for (uint32_t value = 0; (text = lfx_key_value(effect, key, value)) != NULL; value++)
        if (short_hash(text, TEXT_BITS) == hash)
            return value;
    return LFX_NONE;
}

static bool put_value(stream *s, const lfx_request *request, uint32_t key) {
    const char *text = lfx_key_value(&request->effect, key, request->values[key]);
    double number = text ? 0 : request->unlisted[key].number;
    if (!text && request->unlisted[key].text)
        return false;
    if (text && !lfx_parse_number(text, &number)) {
        put_bits(s, AS_TEXT, FORM_BITS);
        put_bits(s, short_hash(text, TEXT_BITS), TEXT_BITS);
        return find_text(&request->effect, key, short_hash(text, TEXT_BITS)) ==
               request->values[key];
    }
    if (number > -LARGEST_INTEGER && number < LARGEST_INTEGER && (int32_t)number == number) {
        put_bits(s, AS_INTEGER, FORM_BITS);
        put_gamma(s, (uint32_t)(number < 0 ? -2 * number : 2 * number + 1));
        return true;
    }
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    put_bits(s, AS_DOUBLE, FORM_BITS);
    put_bits(s, bits, 64);
    return true;
}

/* A choice may list a number as text, such as "1.0". */
static lfx_result set_listed_number(lfx_request *request, uint32_t key, double number) {
    const char *text;
    double listed;
    lfx_result result = lfx_set_number_at(request, key, number);
    if (result != LFX_OK || lfx_key_value(&request->effect, key, request->values[key]))
        return result;
    for (uint32_t value = 0; (text = lfx_key_value(&request->effect, key, value)) != NULL; value++)
        if (lfx_parse_number(text, &listed) && listed == number)
            return lfx_set_value_at(request, key, value);
    return LFX_OK;
}

static lfx_result take_value(stream *s, lfx_request *request, uint32_t key) {
    uint64_t form = take_bits(s, FORM_BITS);
    if (form == AS_TEXT)
        return lfx_set_value_at(request, key,
                                find_text(&request->effect, key, take_bits(s, TEXT_BITS)));
    uint64_t bits = form == AS_INTEGER ? take_gamma(s) : take_bits(s, 64);
    double number = (double)(bits >> 1) * (bits & 1 ? 1 : -1);
    if (form != AS_INTEGER)
        memcpy(&number, &bits, sizeof number);
    return set_listed_number(request, key, number);
}

lfx_result lfx_pack_keys(const lfx_request *request, lfx_keys *keys) {
    const lfx_effect *effect = &request->effect;
    if (lfx_is_stale(effect) || effect->index == LFX_NONE)
        return effect->index == LFX_NONE ? LFX_NO_SUCH_EFFECT : LFX_STALE;
    stream s = {{0, {0}}, 0};
    lfx_key about;
    put_bits(&s, short_hash(effect->name, TAG_BITS), TAG_BITS);
    for (uint32_t key = 0, next = 0; lfx_key_at(effect, key, &about) == LFX_OK; key++) {
        if (request->values[key] == about.default_value)
            continue;
        put_gamma(&s, key + 1 - next);
        next = key + 1;
        if (about.kind != LFX_FLAG && !put_value(&s, request, key))
            return LFX_BAD_VALUE;
    }
    if (s.at > ALL_BITS)
        return LFX_BUFFER_TOO_SMALL;
    s.keys.hash = hash_of(effect, &s.keys);
    *keys = s.keys;
    return LFX_OK;
}

lfx_result lfx_effect_of_keys(const lfx_bundle *bundle, const lfx_keys *keys, lfx_effect *effect) {
    stream s = {*keys, 0};
    uint64_t tag = take_bits(&s, TAG_BITS);
    lfx_result result = LFX_NO_SUCH_EFFECT;
    for (uint32_t i = 0; lfx_effect_at(bundle, i, effect) == LFX_OK; i++) {
        if (short_hash(effect->name, TAG_BITS) != tag)
            continue;
        if (hash_of(effect, keys) == keys->hash)
            return LFX_OK;
        result = LFX_STALE;
    }
    return result;
}

lfx_result lfx_unpack_for(const lfx_effect *effect, const lfx_keys *keys, lfx_request *request) {
    stream s = {*keys, TAG_BITS};
    lfx_result result = LFX_OK;
    lfx_request_init(request, effect);
    for (uint32_t next = 0, gap; result == LFX_OK && (gap = take_gamma(&s)) != 0;) {
        lfx_key about;
        next += gap;
        result = lfx_key_at(effect, next - 1, &about);
        if (result == LFX_OK && about.kind != LFX_FLAG)
            result = take_value(&s, request, next - 1);
        else if (result == LFX_OK)
            result = lfx_set_value_at(request, next - 1, about.default_value == 0);
    }
    return result;
}

lfx_result lfx_unpack_keys(const lfx_bundle *bundle, const lfx_keys *keys, lfx_request *request) {
    lfx_effect effect;
    lfx_result result = lfx_effect_of_keys(bundle, keys, &effect);
    if (result == LFX_OK)
        return lfx_unpack_for(&effect, keys, request);
    lfx_request_init(request, &effect);
    return result;
}

lfx_result lfx_parse_keys(const lfx_bundle *bundle, const char *name, lfx_keys *keys) {
    char buffer[LONGEST_WORD];
    lfx_request request;
    lfx_result result = lfx_parse_request(bundle, name, buffer, sizeof buffer, &request);
    return result == LFX_OK ? lfx_pack_keys(&request, keys) : result;
}

lfx_result lfx_change_key(const lfx_bundle *bundle, lfx_keys *keys, const char *key,
                          const char *value) {
    lfx_request request;
    lfx_result result = lfx_unpack_keys(bundle, keys, &request);
    if (result == LFX_OK)
        result = lfx_set_text(&request, key, value);
    return result == LFX_OK ? lfx_pack_keys(&request, keys) : result;
}

lfx_result lfx_move_keys(const lfx_bundle *from, const lfx_bundle *to, lfx_keys *keys) {
    lfx_request before, after;
    lfx_effect effect;
    lfx_result result = lfx_unpack_keys(from, keys, &before);
    if (result == LFX_OK)
        result = lfx_effect_find(to, before.effect.name, &effect);
    if (result != LFX_OK)
        return result;
    lfx_pass_keys_on(&after, &effect, &before);
    return lfx_pack_keys(&after, keys);
}
