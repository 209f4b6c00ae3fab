#include "base/units.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* Reads a leading decimal number, and returns what follows it or NULL. */
static const char *leading_number(const char *text, double *value) {
    text += strspn(text, " \t");
    char *end;
    *value = g_ascii_strtod(text, &end);
    bool decimal = end > text && (size_t)(end - text) <= strspn(text, "+-.0123456789eE");
    return decimal && isfinite(*value) ? end + strspn(end, " \t") : NULL;
}

bool gg_number_parse(const char *text, double *value) {
    const char *rest = leading_number(text, value);
    return rest && !*rest;
}

typedef struct {
    const char *name;
    double times, over; /* dividing keeps 20ms equal to 0.02 */
} unit;

static const unit time_units[] = {{"s", 1, 1},
                                  {"ms", 1, 1e3},
                                  {"us", 1, 1e6},
                                  {"µs", 1, 1e6},
                                  {"μs", 1, 1e6},
                                  {"ns", 1, 1e9},
                                  {"ps", 1, 1e12},
                                  {"m", 60, 1},
                                  {"min", 60, 1},
                                  {"h", 3600, 1},
                                  {"d", 86400, 1},
                                  {"w", 604800, 1},
                                  {0}};
static const unit prefixes[] = {{"", 1, 1},
                                {"k", 1e3, 1},
                                {"K", 1e3, 1},
                                {"M", 1e6, 1},
                                {"G", 1e9, 1},
                                {"T", 1e12, 1},
                                {"Ki", 0x1p10, 1},
                                {"Mi", 0x1p20, 1},
                                {"Gi", 0x1p30, 1},
                                {"Ti", 0x1p40, 1},
                                {0}};
static const unit size_units[] = {{"B", 1, 1}, {"b", 1, 8}, {"bit", 1, 8}, {0}};
static const unit bandwidth_units[] = {{"Bps", 1, 1}, {"B/s", 1, 1},   {"bps", 1, 8},
                                       {"b/s", 1, 8}, {"bit/s", 1, 8}, {0}};

static bool scale(const unit *units, const char *name, int (*compare)(const char *, const char *), double *value) {
    for (; units->name; units++)
        if (compare(units->name, name) == 0) {
            *value = *value * units->times / units->over;
            return true;
        }
    return false;
}

bool gg_quantity_parse(const char *text, gg_key_type type, double *value) {
    const char *name = leading_number(text, value);
    if (!name)
        return false;
    if (!*name)
        return *value == 0;
    if (type == GG_KEY_TIME)
        return scale(time_units, name, g_ascii_strcasecmp, value) && isfinite(*value);
    /* Letter case tells bits from bytes. */
    for (const unit *prefix = prefixes; prefix->name; prefix++)
        if (g_str_has_prefix(name, prefix->name) &&
            scale(type == GG_KEY_SIZE ? size_units : bandwidth_units, name + strlen(prefix->name), strcmp, value)) {
            *value *= prefix->times;
            return isfinite(*value);
        }
    return false;
}

const char *gg_quantity_examples(gg_key_type type) {
    return type == GG_KEY_TIME        ? "10ms or 2s"
           : type == GG_KEY_BANDWIDTH ? "10Mbps (bits) or 1MBps (bytes)"
                                      : "400B or 4kB";
}

gg_text gg_number_text(double value) {
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    gg_text out;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(out.text, sizeof out.text, formats[i], value), NULL) == value)
            break;
    return out;
}

gg_text gg_quantity_text(double value, gg_key_type type) {
    static const unit times[] = {{"s", 1, 1}, {"ms", 1, 1e3}, {"us", 1, 1e6}, {"ns", 1, 1e9}, {0}};
    static const unit sizes[] = {{"TB", 1e12, 1}, {"GB", 1e9, 1}, {"MB", 1e6, 1}, {"kB", 1e3, 1}, {"B", 1, 1}, {0}};
    static const unit rates[] = {{"Gbps", 1e9, 8}, {"Mbps", 1e6, 8}, {"kbps", 1e3, 8}, {"bps", 1, 8}, {0}};
    static const unit plain[] = {{"", 1, 1}, {0}};
    const unit *chosen = !isfinite(value) || value == 0 ? plain
                         : type == GG_KEY_TIME          ? times
                         : type == GG_KEY_SIZE          ? sizes
                         : type == GG_KEY_BANDWIDTH     ? rates
                                                        : plain;
    while (chosen[1].name && fabs(value) * chosen->over < chosen->times)
        chosen++;
    double scaled = value * chosen->over / chosen->times;
    gg_text out;
    g_ascii_formatd(out.text, sizeof out.text, fabs(scaled) >= 1e4 && fabs(scaled) < 1e9 ? "%.0f" : "%.4g", scaled);
    g_strlcat(out.text, chosen->name, sizeof out.text);
    return out;
}
