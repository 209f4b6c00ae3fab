/* The command that finds where the winner changes. */
#include "cli/watch.h"

int command_crossover(const arguments *given) {
    watch eye;
    gg_error error;
    const gg_options options = watch_start(&eye, given->options);
    g_autoptr(gg_facts) facts =
        gg_crossover(given->scenario, given->operands[1], given->operands[2], given->operands[3], &options, &error);
    watch_stop(&eye);
    if (!facts)
        return complain(&error);
    if (given->json) {
        char *text = gg_facts_json(facts);
        puts(text);
        gg_free(text);
    } else {
        print_plain(stdout, "%s", gg_facts_text(facts, "text"));
    }
    if (options.folder)
        print_plain(stderr, "results are in %s\n", options.folder);
    return GG_OK;
}
