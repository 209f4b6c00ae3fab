#include "problems/classify/array_file.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/limits.h"

enum { MOST_DIMENSIONS = 8 };

/* What a header says about the numbers that follow it. */
typedef struct layout {
    char kind; /* as in NumPy: 'u' unsigned, 'i' signed, 'f' floating point or 'b' truth value */
    int item_bytes;
    bool big_endian, first_fastest;
    int dimensions;
    double shape[MOST_DIMENSIONS];
    size_t header_bytes;
} layout;

/* IDX numbers its types from 8, and leaves out 10. */
enum { FIRST_IDX_TYPE = 8 };
static const layout idx_types[] = {{'u', 1}, {'i', 1}, {0}, {'i', 2}, {'i', 4}, {'f', 4}, {'f', 8}};

static const layout *idx_type(uint8_t code) {
    const size_t index = (size_t)code - FIRST_IDX_TYPE;
    return index < G_N_ELEMENTS(idx_types) && idx_types[index].kind ? &idx_types[index] : NULL;
}

gg_array_format gg_array_recognise(const char *content, size_t length) {
    if (length >= 6 && memcmp(content, "\x93NUMPY", 6) == 0)
        return GG_ARRAY_NPY;
    if (length >= 4 && memcmp(content, "PK\3\4", 4) == 0)
        return GG_ARRAY_ZIP;
    return length >= 4 && !content[0] && !content[1] && idx_type((uint8_t)content[2]) ? GG_ARRAY_IDX : GG_ARRAY_NONE;
}

static uint64_t unsigned_at(const uint8_t *at, int count, bool big_endian) {
    uint64_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | at[big_endian ? i : count - 1 - i];
    return value;
}

static bool fail_short_header(const char *path, gg_error *error) {
    return gg_fail_in(error, path, 0, 0, "the file ends within its header; it may have been cut short");
}

static bool fail_dimensions(const char *path, gg_error *error) {
    return gg_fail_in(error, path, 0, 0, "the array must have from 1 to %d dimensions, of which the first is its rows",
                      MOST_DIMENSIONS);
}

/* Two zeros, the type, the number of dimensions, and then each dimension in four bytes. */
static bool read_idx_header(const char *path, const uint8_t *content, size_t length, layout *found, gg_error *error) {
    *found = *idx_type(content[2]);
    found->big_endian = true;
    found->dimensions = content[3];
    found->header_bytes = 4 + 4 * (size_t)found->dimensions;
    if (found->dimensions < 1 || found->dimensions > MOST_DIMENSIONS)
        return fail_dimensions(path, error);
    if (length < found->header_bytes)
        return fail_short_header(path, error);
    for (int k = 0; k < found->dimensions; k++)
        found->shape[k] = (double)unsigned_at(content + 4 + 4 * k, 4, true);
    return true;
}

/* The text that the group in `pattern` matches after `key` in a Python dictionary, or NULL. The caller frees it. */
static char *dictionary_entry(const char *dictionary, const char *key, const char *pattern) {
    g_autofree char *expression = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(expression, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, dictionary, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* The magic string, the version, the length of a Python dictionary, and that dictionary. */
static bool read_npy_header(const char *path, const uint8_t *content, size_t length, layout *found, gg_error *error) {
    enum { VERSION_AT = 6, LENGTH_AT = 8 };
    if (length < LENGTH_AT + 4)
        return fail_short_header(path, error);
    const int length_bytes = content[VERSION_AT] == 1 ? 2 : 4;
    const size_t start = LENGTH_AT + (size_t)length_bytes, size = unsigned_at(content + LENGTH_AT, length_bytes, false);
    if (length - start < size)
        return fail_short_header(path, error);
    g_autofree char *dictionary = g_strndup((const char *)content + start, size);
    g_autofree char *type = dictionary_entry(dictionary, "descr", "['\"]([<>|=](?:[ui][1248]|f[248]|b1))['\"]");
    g_autofree char *order = dictionary_entry(dictionary, "fortran_order", "(True|False)");
    g_autofree char *shape = dictionary_entry(dictionary, "shape", "\\(([0-9L, ]*)\\)");
    if (!order || !shape)
        return gg_fail_in(error, path, 0, 0, "the header lacks the shape or the order that numpy.save writes");
    if (!type)
        return gg_fail_in(error, path, 0, 0,
                          "the array holds text, objects, records or another type that is not a plain number; save it "
                          "with astype(float), or for labels as numpy.unique(labels, return_inverse=True)[1]");
    *found = (layout){type[1], type[2] - '0', type[0] == '>', order[0] == 'T', .header_bytes = start + size};
    for (char *next = shape; *(next += strspn(next, "L, "));) {
        if (found->dimensions == MOST_DIMENSIONS)
            return fail_dimensions(path, error);
        found->shape[found->dimensions++] = (double)g_ascii_strtoull(next, &next, 10);
    }
    return found->dimensions > 0 || fail_dimensions(path, error);
}

/* IEEE half precision: a sign, 5 bits of exponent and 10 of fraction. */
static double half_value(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? INFINITY : ldexp(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

static double value_at(const layout *of, const uint8_t *at) {
    const uint64_t bits = unsigned_at(at, of->item_bytes, of->big_endian);
    const int unused_bits = 64 - 8 * of->item_bytes;
    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } twice = {bits};
    if (of->kind == 'f')
        return of->item_bytes == 8 ? twice.value : of->item_bytes == 4 ? single.value : half_value(bits);
    return of->kind == 'i' ? (double)((int64_t)(bits << unused_bits) >> unused_bits) : (double)bits;
}

/* Where in the file, counted in items, each column of row 0 lies. */
static size_t *column_places(const layout *of, int columns) {
    size_t *places = g_new(size_t, (size_t)columns);
    for (int column = 0; column < columns; column++) {
        size_t rest = (size_t)column, place = 0;
        for (int k = of->dimensions - 1; k > 0; k--) {
            place = (place + rest % (size_t)of->shape[k]) * (size_t)of->shape[k - 1];
            rest /= (size_t)of->shape[k];
        }
        places[column] = of->first_fastest ? place : (size_t)column;
    }
    return places;
}

static bool read_items(gg_arena *arena, const char *path, const layout *of, const uint8_t *items, gg_array *array,
                       gg_error *error) {
    const bool are_bytes = of->kind == 'u' && of->item_bytes == 1;
    if (are_bytes && !of->first_fastest) {
        array->bytes = items;
        return true;
    }
    const size_t columns = (size_t)array->columns, count = (size_t)array->rows * columns;
    uint8_t *bytes = are_bytes ? GG_ARENA_NEW(arena, uint8_t, count) : NULL;
    double *values = are_bytes ? NULL : GG_ARENA_NEW(arena, double, count);
    g_autofree size_t *places = column_places(of, array->columns);
    for (size_t row = 0; row < (size_t)array->rows; row++)
        for (size_t column = 0; column < columns; column++) {
            const size_t place = places[column] + (of->first_fastest ? row : row * columns);
            const double value = value_at(of, items + place * (size_t)of->item_bytes);
            if (!isfinite(value))
                return gg_fail_in(error, path, 0, 0, "entry [%zu, %zu] is not a finite number; fill it or drop its row",
                                  row, column);
            if (are_bytes)
                bytes[row * columns + column] = (uint8_t)value;
            else
                values[row * columns + column] = value;
        }
    array->bytes = bytes;
    array->values = values;
    return true;
}

bool gg_array_parse(gg_arena *arena, const char *path, const char *content, size_t length, gg_array *array,
                    gg_error *error) {
    const gg_array_format format = gg_array_recognise(content, length);
    if (format == GG_ARRAY_ZIP)
        return gg_fail_in(error, path, 0, 0,
                          "this is a zip archive, such as an .npz file or a workbook; unzip it and name an .npy file "
                          "in it, or save the sheet as CSV");
    if (format == GG_ARRAY_NONE)
        return gg_fail_in(error, path, 0, 0, "this is neither an IDX nor an .npy file");
    layout found = {0};
    if (!(format == GG_ARRAY_IDX ? read_idx_header : read_npy_header)(path, (const uint8_t *)content, length, &found,
                                                                      error))
        return false;
    double columns = 1;
    for (int k = 1; k < found.dimensions; k++)
        columns *= found.shape[k];
    const double count = found.shape[0] * columns,
                 most = found.item_bytes == 1 && found.kind == 'u' ? GG_MAX_FILE_BYTES : GG_MAX_DATA_VALUES;
    if (count < 1 || count > most)
        return gg_fail_in(error, path, 0, 0, "the array has %.0f rows of %.0f numbers; expected 1 to %.0f in all",
                          found.shape[0], columns, most);
    if ((double)(length - found.header_bytes) != count * found.item_bytes)
        return gg_fail_in(error, path, 0, 0,
                          "the header announces %.0f bytes of data, but %zu follow; the file may have been cut short, "
                          "or hold several arrays",
                          count * found.item_bytes, length - found.header_bytes);
    *array = (gg_array){format, (int)found.shape[0], (int)columns, found.dimensions, NULL, NULL};
    return read_items(arena, path, &found, (const uint8_t *)content + found.header_bytes, array, error);
}
