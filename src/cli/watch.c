#include "cli/watch.h"

#include <signal.h>

enum { QUIET_US = 300000, BAR_CELLS = 30, MAX_ADVICE = 6 };

typedef struct {
    const char *text;
    int first, count;
} advised_runs;

static volatile sig_atomic_t interruption;

static void interrupt(int number) {
    interruption = number;
}

/* A second Ctrl-C ends the command at once. */
static void catch_signals(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void clear_bar(watch *eye) {
    if (eye->bar_shown)
        fputs("\r\033[K", stderr);
    eye->bar_shown = false;
}

static void append_time_left(GString *line, double left_s) {
    if (left_s < 90)
        g_string_append_printf(line, ", %.0f s left", left_s + 0.5);
    else if (left_s < 5400)
        g_string_append_printf(line, ", %.0f min left", left_s / 60);
    else
        g_string_append_printf(line, ", %.1f h left", left_s / 3600);
}

static void draw_bar(watch *eye, const gg_progress *progress, double elapsed_s) {
    g_autoptr(GString) line = g_string_new(NULL);
    if (progress->stage == GG_STAGE_REPORTING) {
        g_string_append(line, "drawing the report");
    } else {
        g_string_append(line, progress->stage == GG_STAGE_CHECKING ? "checking [" : "running [");
        int cells = CLAMP(eye->width - 56, 5, BAR_CELLS);
        for (int i = 0; i < cells; i++)
            g_string_append_c(line, i + 0.5 < progress->fraction * cells ? '#' : '.');
        g_string_append_printf(line, "] %d%%", (int)(100 * progress->fraction));
        if (progress->total > 1)
            g_string_append_printf(line, ", %d of %d runs", progress->done, progress->total);
        if (progress->fraction > 0)
            append_time_left(line, elapsed_s * (1 - progress->fraction) / progress->fraction);
    }
    fprintf(stderr, "\r%.*s\033[K", eye->width - 1, line->str);
    eye->bar_shown = true;
}

static bool on_progress(void *context, const gg_progress *progress) {
    watch *eye = context;
    gint64 now_us = g_get_monotonic_time();
    if (progress->stage != eye->stage) {
        catch_signals(progress->stage == GG_STAGE_RUNNING ? interrupt : SIG_DFL);
        eye->stage = progress->stage;
        eye->stage_start_us = now_us;
    }
    gint64 elapsed_us = now_us - eye->stage_start_us;
    if (eye->width && (elapsed_us >= QUIET_US || eye->bar_shown || progress->stage == GG_STAGE_REPORTING))
        draw_bar(eye, progress, (double)elapsed_us / G_USEC_PER_SEC);
    return !interruption;
}

static bool on_run(void *context, int run, const char *status, const char *advice) {
    watch *eye = context;
    eye->failed += strcmp(status, "failed") == 0;
    if (*advice) {
        g_autofree char *text = g_strdup_printf("%s: %s", status, advice);
        advised_runs *runs = g_hash_table_lookup(eye->advice, text);
        if (!runs) {
            runs = g_new(advised_runs, 1);
            *runs = (advised_runs){text, run, 0};
            g_hash_table_insert(eye->advice, g_steal_pointer(&text), runs);
        }
        runs->first = MIN(runs->first, run);
        runs->count++;
    }
    return !interruption;
}

static void on_note(void *context, const char *note) {
    clear_bar(context);
    print_plain(stderr, "note: %s\n", note);
}

static void on_log(void *context, int run, const char *text) {
    (void)run;
    clear_bar(context);
    print_plain(stderr, "%s", text);
}

gg_options watch_start(watch *eye, gg_options options) {
    *eye = (watch){.width = g_strcmp0(g_getenv("TERM"), "dumb") == 0 ? 0 : terminal_width(stderr),
                   .stage = GG_STAGE_CHECKING,
                   .stage_start_us = g_get_monotonic_time(),
                   .advice = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    options.observer = (gg_observer){eye, NULL, on_run, on_progress, on_note, on_log};
    return options;
}

/* Failures first, then by run. */
static int by_urgency(const void *a, const void *b) {
    const advised_runs *left = a, *right = b;
    return (g_str_has_prefix(right->text, "failed") - g_str_has_prefix(left->text, "failed"))
               ?: left->first - right->first;
}

static void print_advice(const watch *eye) {
    g_autoptr(GList) all = g_list_sort(g_hash_table_get_values(eye->advice), by_urgency);
    int shown = 0, left_out = 0;
    for (const GList *item = all; item; item = item->next) {
        const advised_runs *runs = item->data;
        if (shown++ >= MAX_ADVICE)
            left_out += runs->count;
        else if (runs->count == 1)
            print_plain(stderr, "run %d %s\n", runs->first, runs->text);
        else
            print_plain(stderr, "run %d and %d more %s\n", runs->first, runs->count - 1, runs->text);
    }
    if (left_out)
        fprintf(stderr, "summary.csv has the advice for %d more\n", left_out);
}

void watch_stop(watch *eye) {
    clear_bar(eye);
    if (eye->stage == GG_STAGE_RUNNING)
        catch_signals(SIG_DFL);
    print_advice(eye);
    g_hash_table_unref(eye->advice);
    if (interruption) {
        fputs(eye->keeps_nothing ? "interrupted\n" : "interrupted; the same command will finish what is missing\n",
              stderr);
        raise(interruption);
    }
}
