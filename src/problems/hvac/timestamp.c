#include "problems/hvac/timestamp.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The layouts that are read. `first` and `second` are a day and a month, in an order that the text does not tell. */
#define YEAR "(?<year>\\d{4}|\\d\\d)"
#define DATES                                                                         \
    "(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)"     /* 2013-07-14 */  \
    "|(?<year>(?:19|20)\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)"       /* 20130714 */    \
    "|(?<day>\\d\\d?)\\.(?<month>\\d\\d?)\\." YEAR "(?!\\d)"        /* 14.07.2013 */  \
    "|(?<first>\\d\\d?)[-/](?<second>\\d\\d?)[-/]" YEAR "(?!\\d)"   /* 7/14/13 */     \
    "|(?<day>\\d\\d?)[- ](?<name>[a-z]{3,9})[- ]" YEAR "(?!\\d)"    /* 14 Jul 2013 */ \
    "|(?<name>[a-z]{3,9}) (?<day>\\d\\d?),? (?<year>\\d{4})(?!\\d)" /* July 14, 2013 */
#define CLOCKS                                                                                     \
    "(?<hour>\\d\\d?):(?<minute>[0-5]\\d)(?::(?<seconds>[0-6]\\d(?:\\.\\d+)?))?"  /* 13:00:30.5 */ \
    "|(?<=\\d{8}|\\d{8}T)(?<hour>\\d\\d)(?<minute>[0-5]\\d)(?<seconds>[0-5]\\d)?" /* 1300, after 20130714 */
/* Spreadsheets put a narrow no-break space before AM and PM. */
#define HALF_DAY "(?:[ \u00A0\u202F]*(?<half>[ap])m)?"
#define ZONE " *(?<zone>(?:Z|UTC|GMT)?(?:(?<offset>[-+]\\d\\d?)(?::?(?<offset_minutes>[0-5]\\d))?)?)"

static const GRegex *layouts(void) {
    static GRegex *compiled;
    if (g_once_init_enter(&compiled))
        g_once_init_leave(&compiled,
                          g_regex_new("^(?:" DATES ")?(?:(?:^|T|,? +|(?<=\\d{8}))(?:" CLOCKS ")" HALF_DAY ZONE ")?$",
                                      G_REGEX_CASELESS | G_REGEX_DUPNAMES | G_REGEX_DOLLAR_ENDONLY, 0, NULL));
    return compiled;
}

/* A named part of the match, or "". The text goes on beyond the part. */
static const char *part(const GMatchInfo *match, const char *name, int *length) {
    int start = -1, end = -1;
    g_match_info_fetch_named_pos(match, name, &start, &end);
    *length = start < 0 ? 0 : end - start;
    return *length ? g_match_info_get_string(match) + start : "";
}

static double number(const GMatchInfo *match, const char *name, double absent) {
    int length;
    const char *start = part(match, name, &length);
    char text[32];
    g_strlcpy(text, start, MIN(sizeof text, (size_t)length + 1));
    return length ? g_ascii_strtod(text, NULL) : absent;
}

/* The month, from 1, as a number or a name that may be abbreviated; 0 if there is none. */
static int month_of(const GMatchInfo *match) {
    static const char *const names[] = {"January", "February", "March",     "April",   "May",      "June",
                                        "July",    "August",   "September", "October", "November", "December"};
    int length;
    const char *name = part(match, "name", &length);
    for (int k = 0; length > 0 && k < 12; k++)
        if (g_ascii_strncasecmp(name, names[k], (size_t)length) == 0)
            return k + 1;
    return (int)number(match, "month", 0);
}

double gg_date_seconds(double year, double month, double day) {
    if (!(year >= 1000 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 && day <= 31) || year != floor(year) ||
        month != floor(month) || day != floor(day) ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return NAN;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    return 86400.0 * g_date_get_julian(&date);
}

/* Two-digit years run from 1969 to 2068, as in POSIX. */
static double date_seconds(const GMatchInfo *match, gg_date_order order) {
    double year = number(match, "year", 0);
    year += year >= 100 ? 0 : year < 69 ? 2000 : 1900;
    const bool day_first = order == GG_DAY_FIRST;
    return gg_date_seconds(year, number(match, day_first ? "second" : "first", month_of(match)),
                           number(match, day_first ? "first" : "second", number(match, "day", 0)));
}

/* Seconds since midnight, in UTC if there is an offset; NaN if no clock shows this time. */
static double clock_seconds(const GMatchInfo *match) {
    int has_half;
    const bool afternoon = g_ascii_tolower(*part(match, "half", &has_half)) == 'p';
    double hour = number(match, "hour", 0);
    if (has_half)
        hour = hour >= 1 && hour <= 12 ? fmod(hour, 12) + 12 * afternoon : NAN;
    const double clock_s = 3600 * hour + 60 * number(match, "minute", 0) + number(match, "seconds", 0);
    const double offset_h = number(match, "offset", 0);
    const double offset_s = 3600 * offset_h + copysign(60 * number(match, "offset_minutes", 0), offset_h);
    return clock_s <= 86400 && fabs(offset_h) <= 14 ? clock_s - offset_s : NAN;
}

bool gg_timestamp_parse(const char *text, gg_timestamp *stamp) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!*text || !g_utf8_validate(text, -1, NULL) || !g_regex_match(layouts(), text, 0, &match))
        return false;
    int length;
    *stamp =
        (gg_timestamp){*part(match, "year", &length), *part(match, "hour", &length), *part(match, "zone", &length)};
    const double clock_s = clock_seconds(match);
    for (gg_date_order order = 0; order < GG_DATE_ORDERS; order++)
        stamp->seconds[order] = clock_s + (stamp->has_date ? date_seconds(match, order) : 0);
    return !isnan(stamp->seconds[GG_DAY_FIRST]) || !isnan(stamp->seconds[GG_MONTH_FIRST]);
}
