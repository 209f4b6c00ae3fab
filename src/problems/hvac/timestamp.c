#include "problems/hvac/timestamp.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* Takes exactly `count` digits, or gives -1. */
static int take_digits(const char **text, size_t count) {
    int value = 0;
    for (size_t i = 0; i < count; i++) {
        if (!g_ascii_isdigit((*text)[i]))
            return -1;
        value = 10 * value + ((*text)[i] - '0');
    }
    *text += count;
    return value;
}

/* Takes `word`, in any letter case, and the spaces after it. */
static bool take_word(const char **text, const char *word) {
    if (g_ascii_strncasecmp(*text, word, strlen(word)) != 0)
        return false;
    *text += strlen(word);
    *text += strspn(*text, " ");
    return true;
}

/* "", "Z", "UTC", "-04:00", "GMT+2" or "+0530". */
static bool read_zone(const char *text, gg_timestamp *stamp, double *clock_s) {
    stamp->has_zone = take_word(&text, "Z") || take_word(&text, "UTC") || take_word(&text, "GMT");
    if (*text == '+' || *text == '-') {
        const int sign = *text++ == '-' ? -1 : 1;
        const int hours = take_digits(&text, strspn(text, DIGITS) == 1 ? 1 : 2);
        const int minutes = take_word(&text, ":") || g_ascii_isdigit(*text) ? take_digits(&text, 2) : 0;
        if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59)
            return false;
        *clock_s -= sign * (3600 * hours + 60 * minutes);
        stamp->has_zone = true;
        text += strspn(text, " ");
        take_word(&text, "UTC");
    }
    return !*text;
}

/* "13:00", "1:00:30.5 pm" or "130030", and a zone. */
static bool read_clock(const char *text, gg_timestamp *stamp, double *clock_s) {
    int hour = take_digits(&text, strspn(text, DIGITS) == 1 ? 1 : 2), parts[2] = {0, 0};
    for (int k = 0; k < 2 && (take_word(&text, ":") || g_ascii_isdigit(*text)); k++)
        parts[k] = take_digits(&text, 2);
    double fraction = 0, place = 1;
    if (*text == '.' || *text == ',')
        for (text++; g_ascii_isdigit(*text); text++)
            fraction += (*text - '0') * (place /= 10);
    /* Spreadsheets put a narrow no-break space before AM and PM. */
    while (take_word(&text, " ") || take_word(&text, "\u202F") || take_word(&text, "\u00A0"))
        continue;
    const bool am = take_word(&text, "am") || take_word(&text, "a.m.");
    const bool pm = !am && (take_word(&text, "pm") || take_word(&text, "p.m."));
    if (hour < (am || pm) || hour > (am || pm ? 12 : 24) || parts[0] < 0 || parts[0] > 59 || parts[1] < 0 ||
        parts[1] > 60)
        return false;
    hour = am || pm ? hour % 12 + 12 * pm : hour;
    *clock_s = 3600 * hour + 60 * parts[0] + parts[1] + fraction;
    return *clock_s <= 86400 && read_zone(text, stamp, clock_s);
}

/* The position, from 1, of the name that the `length` letters abbreviate; 0 if there is none. */
static int find_name(const char *word, size_t length, const char *const *names) {
    for (int k = 0; length >= 3 && names[k]; k++)
        if (g_ascii_strncasecmp(word, names[k], length) == 0)
            return k + 1;
    return 0;
}

typedef struct {
    int numbers[3], digits[3], count;
    int named_month;
    bool dotted;
} date_parts;

static bool split_date(const char *text, const char *end, date_parts *date) {
    static const char *const months[] = {"January", "February",  "March",   "April",    "May",      "June", "July",
                                         "August",  "September", "October", "November", "December", NULL};
    static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                           "Friday", "Saturday", "Sunday",    NULL};
    while (text < end) {
        size_t length = MIN(strspn(text, DIGITS), (size_t)(end - text));
        if (length == 8 && date->count == 0) {
            *date = (date_parts){.digits = {4, 2, 2}, .count = 3};
            for (int k = 0; k < 3; k++)
                date->numbers[k] = take_digits(&text, (size_t)date->digits[k]);
        } else if (length > 0) {
            if (length > 4 || length == 3 || date->count == 3)
                return false;
            date->digits[date->count] = (int)length;
            date->numbers[date->count++] = take_digits(&text, length);
            (void)(take_word(&text, "st") || take_word(&text, "nd") || take_word(&text, "rd") ||
                   (g_ascii_strncasecmp(text, "thu", 3) != 0 && take_word(&text, "th")));
        } else if (g_ascii_isalpha(*text)) {
            while (g_ascii_isalpha(text[length]))
                length++;
            const int month = find_name(text, length, months);
            if (month ? date->named_month != 0 : !find_name(text, length, weekdays) && *text != 'T')
                return false;
            date->named_month += month;
            text += length;
        } else {
            date->dotted |= *text == '.';
            if (!strchr("-/., _", *text++))
                return false;
        }
    }
    return date->count + (date->named_month != 0) == 3;
}

/* Two-digit years run from 1969 to 2068, as in POSIX. */
static double day_number(int year, int year_digits, int month, int day) {
    year += year_digits == 4 ? 0 : year < 69 ? 2000 : 1900;
    if (year_digits == 1 || month > 12 || day > 31 ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return NAN;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    return g_date_get_julian(&date);
}

/* Dates with dots are day first wherever they are written. */
static double day_of(const date_parts *date, gg_date_order order) {
    const int *n = date->numbers;
    if (date->digits[0] == 4)
        return day_number(n[0], 4, date->named_month ? date->named_month : n[1], n[date->count - 1]);
    if (date->named_month)
        return day_number(n[1], date->digits[1], date->named_month, n[0]);
    const bool day_first = order == GG_DAY_FIRST || date->dotted;
    return day_number(n[2], date->digits[2], n[day_first], n[!day_first]);
}

/* Where the time of day begins, or the end of the text. */
static const char *find_clock(const char *text) {
    const size_t digits = strspn(text, DIGITS);
    /* Ten digits that begin lower are a Unix time. */
    if ((digits == 10 && strcmp(text, "19") > 0) || digits == 12 || digits == 14)
        return text + 8;
    for (const char *c = text; *c; c++) {
        if (*c == 'T' && c > text && g_ascii_isdigit(c[-1]) && g_ascii_isdigit(c[1]))
            return c + 1;
        if (*c == ':') {
            while (c > text && g_ascii_isdigit(c[-1]))
                c--;
            return c;
        }
    }
    return text + strlen(text);
}

bool gg_timestamp_parse(const char *text, gg_timestamp *stamp) {
    const char *clock = find_clock(text);
    *stamp = (gg_timestamp){.has_date = clock > text, .has_clock = *clock != 0};
    double clock_s = 0;
    date_parts date = {0};
    if (!*text || (stamp->has_clock && !read_clock(clock, stamp, &clock_s)) ||
        (stamp->has_date && !split_date(text, clock, &date)))
        return false;
    for (gg_date_order order = 0; order < GG_DATE_ORDERS; order++)
        stamp->seconds[order] = clock_s + (stamp->has_date ? 86400 * day_of(&date, order) : 0);
    return !isnan(stamp->seconds[GG_DAY_FIRST]) || !isnan(stamp->seconds[GG_MONTH_FIRST]);
}
