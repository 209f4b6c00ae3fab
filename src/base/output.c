#include "base/output.h"

#include <math.h>
#include <string.h>

#include "base/decimal.h"
#include "base/units.h"

static void free_file(void *pointer) {
    gg_output_file *file = pointer;
    g_free(file->name);
    g_string_free(file->text, TRUE);
    g_free(file);
}

gg_output *gg_output_new(void) {
    gg_output *output = g_new(gg_output, 1);
    *output = (gg_output){json_object(), g_ptr_array_new_with_free_func(free_file)};
    return output;
}

void gg_output_free(gg_output *output) {
    if (!output)
        return;
    json_decref(output->facts);
    g_ptr_array_unref(output->files);
    g_free(output);
}

static json_t *number_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

void gg_output_number(gg_output *output, const char *name, double value) {
    json_object_set_new(output->facts, name, number_or_null(value));
}

void gg_output_count(gg_output *output, const char *name, int64_t value) {
    json_object_set_new(output->facts, name, json_integer(value));
}

void gg_output_flag(gg_output *output, const char *name, bool value) {
    json_object_set_new(output->facts, name, json_boolean(value));
}

void gg_output_text(gg_output *output, const char *name, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object_set_new(output->facts, name, json_string(valid));
}

void gg_output_vector(gg_output *output, const char *name, const double *values, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, number_or_null(values[i]));
    json_object_set_new(output->facts, name, array);
}

GString *gg_output_open(gg_output *output, const char *file_name) {
    gg_output_file *file = g_new(gg_output_file, 1);
    *file = (gg_output_file){g_strdup(file_name), g_string_new(NULL)};
    g_ptr_array_add(output->files, file);
    return file->text;
}

void gg_output_table(gg_output *output, const char *file_name, const char *header, gg_matrix table) {
    GString *csv = gg_output_open(output, file_name);
    g_string_append_printf(csv, "%s\n", header);
    for (size_t i = 0; i < (size_t)table.rows * (size_t)table.columns; i++)
        gg_csv_number(csv, table.values[i], (i + 1) % (size_t)table.columns ? ',' : '\n');
}

void gg_csv_rounded(GString *csv, double value, int digits, char end) {
    char text[GG_DECIMAL_SIZE];
    char *last = isfinite(value) ? gg_decimal_write(text, value, digits)
                                 : g_stpcpy(text, isnan(value) ? ""
                                                  : value > 0  ? "inf"
                                                               : "-inf");
    *last++ = end;
    g_string_append_len(csv, text, last - text);
}

void gg_csv_number(GString *csv, double value, char end) {
    gg_csv_rounded(csv, value, fabs(value) < 1e6 && value == (int)value ? 6 : GG_EXACT_DIGITS, end);
}

void gg_csv_text(GString *csv, const char *text, char end) {
    double number;
    const char *start = text + strspn(text, " ");
    bool formula = *start && strchr("=+-@\t\r", *start) && !gg_number_parse(text, &number);
    bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    g_string_append(csv, quoted ? "\"" : "");
    g_string_append(csv, formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *text);
    }
    g_string_append(csv, quoted ? "\"" : "");
    g_string_append_c(csv, end);
}
