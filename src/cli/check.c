#include "cli/watch.h"

enum { MAX_NUMBERS = 24 };

static void print_value(const json_t *value) {
    size_t i;
    json_t *item;
    if (json_is_string(value)) {
        print_plain(stdout, "%s", json_string_value(value));
    } else if (json_is_integer(value)) {
        printf("%lld", (long long)json_integer_value(value));
    } else if (json_is_real(value)) {
        printf("%.6g", json_real_value(value));
    } else if (json_is_array(value)) {
        json_array_foreach(value, i, item) {
            fputs(i ? " " : "", stdout);
            if (i == MAX_NUMBERS) {
                printf("... (%zu in all; --json has them)", json_array_size(value));
                break;
            }
            print_value(item);
        }
    } else {
        fputs(json_is_true(value) ? "yes" : json_is_false(value) ? "no" : "none", stdout);
    }
}

static void print_facts(json_t *facts) {
    static const char *const of_the_study[] = {"runs",  "repeats", "seed_offsets", "sequential",
                                               "swept", "cells",   "notes",        NULL};
    const char *name;
    json_t *value;
    int width = 0;
    json_object_foreach(facts, name, value) {
        width = MAX(width, (int)strlen(name));
    }
    json_object_foreach(facts, name, value) {
        if (g_strv_contains(of_the_study, name))
            continue;
        print_plain(stdout, "  %-*s  ", width, name);
        print_value(value);
        putchar('\n');
    }
}

static void print_cell(const json_t *cell, const json_t *swept) {
    size_t i;
    const char *key;
    json_t *value;
    json_array_foreach(json_object_get(cell, "values"), i, value) {
        print_plain(stdout, "  %s=%s", text_in(json_array_get(swept, i), "key"), json_string_value(value));
    }
    if (json_is_string(json_object_get(cell, "variant")))
        print_plain(stdout, "  variant %s", text_in(cell, "variant"));
    json_object_foreach(json_object_get(cell, "tuned"), key, value) {
        print_plain(stdout, "  %s=%s", key, json_string_value(value));
    }
}

static void print_runs(const json_t *facts, int runs, int repeats) {
    const json_t *cells = json_object_get(facts, "cells");
    printf("\n%d runs: %zu %s x %d %s\n", runs, json_array_size(cells), runs == repeats ? "cell" : "cells", repeats,
           repeats == 1 ? "seed" : "seeds");
    json_int_t most = json_integer_value(json_object_get(json_object_get(facts, "sequential"), "most"));
    if (most > repeats)
        printf("Seeds are then added until the winner is clear, up to %lld.\n", (long long)most);
    int digits = snprintf(NULL, 0, "%d", runs - 1);
    for (int first = 0; first < runs; first += repeats) {
        if (repeats == 1)
            printf("  run %*d", digits, first);
        else
            printf("  runs %*d to %*d", digits, first, digits, first + repeats - 1);
        print_cell(json_array_get(cells, (size_t)(first / repeats)), json_object_get(facts, "swept"));
        putchar('\n');
    }
}

int command_check(const arguments *given) {
    watch eye;
    gg_error error;
    gg_options options = watch_start(&eye, given->options);
    g_autoptr(gg_facts) facts = gg_check(given->scenario, &options, &error);
    watch_stop(&eye);
    if (!facts)
        return complain(&error);
    if (given->json) {
        g_autofree char *text = gg_facts_json(facts);
        puts(text);
        return GG_OK;
    }
    g_autoptr(json_t) json = json_of(facts);
    int runs = (int)gg_facts_number(facts, "runs");
    print_plain(stdout, "%s is valid. ", given->operands[0]);
    if (runs == 1)
        puts("It has 1 run:");
    else
        printf("Run %d has:\n", options.run);
    print_facts(json);
    if (runs > 1)
        print_runs(json, runs, (int)gg_facts_number(facts, "repeats"));
    return GG_OK;
}
