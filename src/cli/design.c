/* The command that designs an overlay. */
#include <math.h>

#include "cli/watch.h"

static double number_in(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void print_row(const json_t *row, bool is_first) {
    const int seeds = (int)number_in(row, "seeds"), reached = (int)number_in(row, "reached");
    printf("%-24s %5.0f %6.0f %5d  ", text_in(row, "name"), number_in(row, "edges"), number_in(row, "max_degree"),
           seeds);
    if (reached == 0) {
        if (isnan(number_in(row, "at_least")))
            puts("did not reach the target");
        else
            printf("%17s  over %.3gx\n", "cut off", number_in(row, "at_least"));
        return;
    }
    printf("%9.4g %7.0f", number_in(row, "time_s"), number_in(row, "rounds"));
    if (!is_first && !isnan(number_in(row, "ratio")))
        printf("  %5.2fx", number_in(row, "ratio"));
    if (!is_first && !isnan(number_in(row, "low")))
        printf(" (%.2f to %.2f)", number_in(row, "low"), number_in(row, "high"));
    if (reached < seeds)
        printf("  missed on %d", seeds - reached);
    putchar('\n');
}

static void print_answer(const json_t *facts) {
    const char *family = text_in(facts, "best_family");
    if (strcmp(text_in(facts, "best"), family) == 0)
        printf("No design was sooner than the best family, %s, so best.yaml has that.\n", family);
    else if (!(number_in(facts, "gain") >= 1) || isnan(number_in(facts, "low")))
        printf("The design reaches the target on more seeds than the best family, %s.\n", family);
    else
        printf("The design is %.2fx sooner than the best family, %s (95%% interval: %.2f to %.2f%s).\n",
               number_in(facts, "gain"), family, number_in(facts, "low"), number_in(facts, "high"),
               number_in(facts, "low") > 1 ? "" : ", so that may be chance");
    printf("These times are from seeds that the search never saw. Each ratio compares equal seeds.\n\n"
           "%-24s %5s %6s %5s  %9s %7s  %s\n",
           "topology", "edges", "degree", "seeds", "time (s)", "rounds", "later by");
    const json_t *row;
    size_t i;
    json_array_foreach(json_object_get(facts, "ranking"), i, row) {
        print_row(row, i == 0);
    }
}

int command_design(const arguments *given) {
    watch eye;
    gg_error error;
    const gg_options options = watch_start(&eye, given->options);
    eye.keeps_nothing = true;
    g_autoptr(gg_facts) found = gg_design(given->scenario, &options, &given->design, &error);
    watch_stop(&eye);
    if (!found)
        return complain(&error);
    if (given->json) {
        char *text = gg_facts_json(found);
        puts(text);
        gg_free(text);
    } else {
        g_autoptr(json_t) facts = json_of(found);
        print_answer(facts);
    }
    fflush(stdout);
    print_plain(stderr, "best.yaml, overlay.graphml and design.json are in %s\n", options.folder);
    return GG_OK;
}
