#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/cli.h"

void print_plain(FILE *stream, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t')
            *c = ' ';
    fputs(text, stream);
}

int complain(const gg_error *error) {
    print_plain(stderr, "%s\n", error->message);
    return error->code ? (int)error->code : GG_FAILURE;
}

int refuse(const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    print_plain(stderr, "gossipgrid: %s\n", text);
    return GG_BAD_INPUT;
}

int terminal_width(FILE *stream) {
    struct winsize size;
    if (!isatty(fileno(stream)))
        return 0;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

json_t *json_of(const gg_facts *facts) {
    char *text = gg_facts_json(facts);
    json_t *json = json_loads(text, 0, NULL);
    gg_free(text);
    return json;
}

const char *text_in(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name)) ?: "";
}
