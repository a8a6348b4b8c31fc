/* numbers.c: decimal numbers as text, whatever the locale's decimal point is. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format.h"

enum { MAX_DIGITS = 64, MAX_EXPONENT = 9999, ROUND_TRIP_DIGITS = 17 };

double lfx_double_at(lfx_record record, size_t word) {
    uint64_t bits = lfx_long_word(record, word);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool parse_exponent(const char *text, int *exponent) {
    *exponent = 0;
    if (*text != 'e' && *text != 'E')
        return *text == 0;
    bool negative = *++text == '-';
    if (negative || *text == '+')
        text++;
    if (!is_digit(*text))
        return false;
    for (; is_digit(*text) && *exponent <= MAX_EXPONENT; text++)
        *exponent = *exponent * 10 + (*text - '0');
    if (negative)
        *exponent = -*exponent;
    return *text == 0;
}

/* strtod rounds correctly, and reads "125e-2" alike in every locale, so hand it that form. */
bool lfx_parse_number(const char *text, double *number) {
    char plain[MAX_DIGITS + 16];
    int digits = 0, decimals = 0, exponent;
    bool negative = *text == '-', after_point = false;
    if (negative || *text == '+')
        text++;
    for (; is_digit(*text) || (*text == '.' && !after_point); text++) {
        if (*text == '.') {
            after_point = true;
            continue;
        }
        if (digits == MAX_DIGITS)
            return false;
        plain[digits++] = *text;
        decimals += after_point;
    }
    if (digits == 0 || !parse_exponent(text, &exponent))
        return false;
    snprintf(plain + digits, sizeof plain - (size_t)digits, "e%d", exponent - decimals);
    *number = negative ? -strtod(plain, NULL) : strtod(plain, NULL);
    return true;
}

/* The locale's decimal point may be several bytes long. */
static void use_full_stop(char *text) {
    char *point = text + strspn(text, "-0123456789");
    if (*point == 0 || *point == 'e')
        return;
    const char *decimals = point + strcspn(point, "0123456789");
    memmove(point + 1, decimals, strlen(decimals) + 1);
    *point = '.';
}

void lfx_print_number(double number, char text[LFX_NUMBER_TEXT_SIZE]) {
    for (int digits = ROUND_TRIP_DIGITS - 2; digits <= ROUND_TRIP_DIGITS; digits++) {
        double read_back;
        snprintf(text, LFX_NUMBER_TEXT_SIZE, "%.*g", digits, number);
        use_full_stop(text);
        if (lfx_parse_number(text, &read_back) && read_back == number)
            return;
    }
}
