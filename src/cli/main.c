/* Reading the command line. */
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "process/pool.h"

typedef struct {
    const char *name;
    int letter; /* stands for the option in the commands' table */
    bool is_short;
    const char *value, *help;
} option_entry;

static const option_entry option_table[] = {
    {"output", 'o', true, "DIR", "the folder to write"},
    {"set", 's', false, "KEY=VALUE", "change a key, as in network.latency=50ms; may be repeated"},
    {"jobs", 'j', true, "JOBS", "processes at a time (default: one per core)"},
    {"no-report", 'n', false, NULL, "leave out the figures and report.html"},
    {"run", 'r', false, "N", "only the run with this number, counted from 0"},
    {"shard", 'S', false, "I/N", "only every Nth run; I goes from 1 to N, or from 0 to N-1"},
    {"replace", 'R', false, NULL, "delete the different results that DIR holds, but no file of yours"},
    {"pack", 'P', false, NULL, "keep the runs in one small file, most of them with a thinned trace only"},
    {"by", 'b', false, "FIELD", "rank by this column of summary.csv, such as test_loss"},
    {"plugin", 'p', false, "FILE", "load algorithms or problems from a .so or a .py; may be repeated"},
    {"budget", 'B', false, "RUNS", "runs for the search, besides the families and the confirmation (default: 240)"},
    {"max-degree", 'd', false, "N", "the most neighbours that an agent may have"},
    {"cfg", 'c', false, "NAME:VALUE", "a setting of SimGrid, as in --cfg=tracing:yes"},
    {"log", 'l', false, "SETTING", "SimGrid's logging, as in --log=root.thresh:debug"},
    {"json", 'J', false, NULL, "print one JSON object"},
    {"markdown", 'm', false, NULL, "print Markdown"},
    {"help", 'h', true, NULL, "show this help"}};

typedef struct {
    const char *name, *usage;
    int least, most; /* operands */
    const char *letters;
    int (*carry_out)(const arguments *given);
    const char *summary, *details;
} command_entry;

static const command_entry commands[] = {
    {"run", "SCENARIO", 1, 1, "osjnrSRPpclh", command_run, "simulate, and rank the results",
     "DIR defaults to results/ followed by the scenario's name. The same command finishes an\n"
     "interrupted study. Runs that DIR holds are reused; other results move to DIR/previous/."},
    {"check", "SCENARIO", 1, 1, "sjrpclJh", command_check, "validate, describe and list the runs; simulate nothing",
     "Every run is validated. The facts are those of the first run, or of --run N."},
    {"report", "DIR...", 1, G_MAXINT, "objh", command_report, "draw the report again, or set folders side by side",
     "It writes summary.csv, the figures and report.html, and prints the ranking. For one folder\n"
     "they go there, and for the folders A and B to results/A-vs-B, unless -o names a folder."},
    {"design", "SCENARIO -o DIR", 1, 1, "osjBdpJh", command_design, "find the overlay that reaches the target soonest",
     "It starts from every family of topologies, improves on them, and confirms on fresh seeds.\n"
     "DIR gets best.yaml, which runs as it stands, overlay.graphml and design.json."},
    {"merge", "DIR... -o DIR", 1, G_MAXINT, "ojnRPph", command_merge,
     "join shards, or studies with other seeds or cells",
     "The folders may differ in their seeds, swept values and variants. They are left as they are."},
    {"crossover", "SCENARIO KEY FROM TO", 4, 4, "osjnRPpJh", command_crossover,
     "find the value at which the winner changes",
     "KEY is any numeric key, as in: network.latency 1ms 1s. For a single cell, it finds where the\n"
     "target stops being reached. It takes 20 seeds unless the scenario sets repeats. -o keeps the runs."},
    {"export", "SCENARIO -o DIR", 1, 1, "osrRpch", command_export,
     "write platform.xml, deployment.xml and topology.graphml", "The files are those of the first run, or of --run N."},
    {"list", "[TOPIC]", 0, 1, "pJmh", command_list, "show kinds and keys, with defaults and units",
     "TOPIC is a section such as network, a kind such as ring, or all."},
    {"example", "[NAME]", 0, 1, "h", command_example, "list the shipped scenarios, or print one",
     "Start from one with: gossipgrid example demo > demo.yaml"}};

static void print_overview(FILE *stream) {
    fputs("gossipgrid simulates decentralised learning over real networks.\n\n"
          "usage: gossipgrid COMMAND [OPTION...]\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-9s %-20s %s\n", commands[i].name, commands[i].usage, commands[i].summary);
    fputs("\n`gossipgrid COMMAND --help` shows a command's options, and `gossipgrid --version` the version.\n"
          "To begin: gossipgrid example demo > demo.yaml && gossipgrid run demo.yaml\n"
          "Exit status: 0 the runs were carried out, 1 a failure, 2 bad input.\n",
          stream);
}

static void print_help(const command_entry *command) {
    printf("usage: gossipgrid %s %s [OPTION...]\n\n%c%s.\n%s\n\n", command->name, command->usage,
           g_ascii_toupper(*command->summary), command->summary + 1, command->details);
    for (const option_entry *option = option_table; option < option_table + G_N_ELEMENTS(option_table); option++) {
        if (!strchr(command->letters, option->letter))
            continue;
        g_autofree char *form =
            g_strdup_printf("--%s%s%s", option->name, strchr("cl", option->letter) ? "=" : " ", option->value ?: "");
        printf("  %s%-18s %s\n", option->is_short ? (char[]){'-', (char)option->letter, ',', ' ', '\0'} : "    ", form,
               option->help);
    }
}

static bool read_count(const char *text, int least, int *count) {
    gint64 number = 0;
    bool read = g_ascii_string_to_signed(text, 10, least, G_MAXINT, &number, NULL);
    *count = (int)number;
    return read;
}

static bool read_shard(const char *text, gg_options *options) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    return g_strv_length(parts) == 2 && read_count(parts[0], 0, &options->shard) &&
           read_count(parts[1], 1, &options->shards);
}

/* An option that changes the scenario, and so waits until that is loaded. */
typedef struct {
    int letter;
    const char *value;
} change;

static int take_option(int letter, const char *value, arguments *given, GArray *changes) {
    gg_options *options = &given->options;
    if (letter == 'j' && !read_count(value, 1, &options->jobs))
        return refuse("-j is \"%s\"; expected a whole number, at least 1", value);
    if (letter == 'r' && !read_count(value, 0, &options->run))
        return refuse("--run is \"%s\"; expected a run's number, counted from 0", value);
    if (letter == 'B' && !read_count(value, 1, &given->design.budget))
        return refuse("--budget is \"%s\"; expected a number of runs, at least 1", value);
    if (letter == 'd' && !read_count(value, 2, &given->design.max_degree))
        return refuse("--max-degree is \"%s\"; expected a whole number, at least 2", value);
    if (letter == 'S' && !read_shard(value, options))
        return refuse("--shard is \"%s\"; expected I/N, such as 2/8", value);
    if (letter == 's' && !strchr(value, '='))
        return refuse("--set is \"%s\"; expected KEY=VALUE, as in network.latency=50ms", value);
    if (letter == 'b')
        options->rank_by = value;
    if (letter == 'o')
        options->folder = value;
    if (strchr("spcl", letter))
        g_array_append_vals(changes, &(change){letter, value}, 1);
    options->single |= letter == 'r';
    options->no_report |= letter == 'n';
    options->replace |= letter == 'R';
    options->pack |= letter == 'P';
    given->json |= letter == 'J';
    given->markdown |= letter == 'm';
    return GG_OK;
}

static bool apply(gg_scenario *scenario, const change *one, gg_error *error) {
    if (one->letter == 'p')
        return gg_scenario_add_plugin(scenario, one->value, error);
    if (one->letter == 's') {
        g_auto(GStrv) parts = g_strsplit(one->value, "=", 2);
        return gg_scenario_set(scenario, parts[0], parts[1], error);
    }
    g_autofree char *option = g_strconcat(one->letter == 'c' ? "--cfg=" : "--log=", one->value, NULL);
    return gg_scenario_add_simgrid_option(scenario, option, error);
}

static int carry_out(const command_entry *command, arguments *given, const GArray *changes) {
    int operands = (int)g_strv_length(given->operands);
    if (operands < command->least || operands > command->most ||
        (strstr(command->usage, "-o") && !given->options.folder))
        return refuse("usage: gossipgrid %s %s [OPTION...]", command->name, command->usage);
    gg_error error;
    g_autoptr(gg_scenario) scenario = given->scenario = g_str_has_prefix(command->usage, "SCENARIO")
                                                            ? gg_scenario_load(given->operands[0], &error)
                                                            : gg_scenario_parse("", NULL, &error);
    if (!scenario)
        return complain(&error);
    for (guint i = 0; i < changes->len; i++)
        if (!apply(scenario, &g_array_index(changes, change, i), &error))
            return complain(&error);
    return command->carry_out(given);
}

static int read_and_carry_out(const command_entry *command, int count, char **words) {
    struct option longs[G_N_ELEMENTS(option_table) + 1] = {0}, *next = longs;
    g_autoptr(GString) shorts = g_string_new(":");
    for (const option_entry *option = option_table; option < option_table + G_N_ELEMENTS(option_table); option++) {
        if (!strchr(command->letters, option->letter))
            continue;
        *next++ = (struct option){option->name, option->value ? required_argument : no_argument, NULL, option->letter};
        if (option->is_short)
            g_string_append_printf(shorts, "%c%s", option->letter, option->value ? ":" : "");
    }
    arguments given = {0};
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(change));
    for (int letter; (letter = getopt_long(count, words, shorts->str, longs, NULL)) != -1;) {
        if (letter == 'h') {
            print_help(command);
            return GG_OK;
        }
        if (letter == ':')
            return refuse("%s needs a value", words[optind - 1]);
        if (letter == '?')
            return refuse("%s has no option %s; see gossipgrid %s --help", command->name,
                          optopt && !g_str_has_prefix(words[optind - 1], "--") ? (char[]){'-', (char)optopt, '\0'}
                                                                               : words[optind - 1],
                          command->name);
        if (take_option(letter, optarg, &given, changes) != GG_OK)
            return GG_BAD_INPUT;
    }
    given.operands = words + optind;
    return carry_out(command, &given, changes);
}

static const command_entry *find_command(const char *name) {
    for (size_t i = 0; name && i < G_N_ELEMENTS(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static int dispatch(int count, char **words) {
    if (count < 2) {
        print_overview(stderr);
        return GG_BAD_INPUT;
    }
    if (find_command(words[1]))
        return read_and_carry_out(find_command(words[1]), count - 1, words + 1);
    if (strcmp(words[1], "--version") == 0)
        printf("gossipgrid %s\n", gg_version());
    else if (!g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, words[1]))
        return g_file_test(words[1], G_FILE_TEST_IS_REGULAR)
                   ? refuse("a command comes first, as in: gossipgrid run %s", words[1])
                   : refuse("unknown command \"%s\"; choose from run, check, report, crossover, design, merge, export, "
                            "list "
                            "and example",
                            words[1]);
    else if (find_command(words[2]))
        print_help(find_command(words[2]));
    else
        print_overview(stdout);
    return GG_OK;
}

/* A study of one run is set up in this process. A worker leaves the message to its pool. */
static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message, void *command_process) {
    if (getpid() == GPOINTER_TO_INT(command_process) && strstr(message, GG_GLIB_OUT_OF_MEMORY)) {
        fputs("gossipgrid: " GG_OUT_OF_MEMORY "\n", stderr);
        _exit(GG_FAILURE);
    }
    g_log_default_handler(domain, level, message, NULL);
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* a file that grows too large is then an error like a full disk */
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the workers' fates would be lost */
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, GINT_TO_POINTER(getpid()));
    gg_allow_fork();
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "gossipgrid: cannot write the standard output: %s\n", g_strerror(errno));
        return status ?: GG_FAILURE;
    }
    return status;
}
