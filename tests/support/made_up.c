#include "support/made_up.h"

#include "report/report.h"

static json_t *parsed(const char *text) {
    json_t *json = json_loads(g_strdelimit(TEXT("%s", text), "'", '"'), 0, NULL);
    REQUIRE(json);
    return json;
}

static void store(json_t *json, const char *name) {
    REQUIRE(json_dump_file(json, TEXT("%s/%s", scratch_folder(), name), 0) == 0);
    json_decref(json);
}

void made_up_study(int repeats, const char *swept, const char *cells) {
    json_t *list = parsed(cells);
    store(json_pack("{si ss ss si si so so}", "format", 1, "gossipgrid", "0.1.0", "name", "made-up", "runs",
                    repeats * (int)json_array_size(list), "repeats", repeats, "swept", parsed(swept), "cells", list),
          "study.json");
}

void made_up_variants(int repeats, const char *const *names) {
    const char *cells = "";
    for (; *names; names++)
        cells = TEXT("%s%s{'values': [], 'variant': '%s'}", cells, *cells ? ", " : "", *names);
    made_up_study(repeats, "[]", TEXT("[%s]", cells));
}

static const char *swept_key(const char *key, const char *const *values) {
    REQUIRE(*values);
    const bool is_time = g_str_has_suffix(*values, "ms"), is_number = g_ascii_isdigit(**values);
    const char *texts = "", *numbers = "";
    for (; *values; values++) {
        texts = TEXT("%s%s'%s'", texts, *texts ? ", " : "", *values);
        numbers = TEXT("%s%s%g", numbers, *numbers ? ", " : "", g_ascii_strtod(*values, NULL) / (is_time ? 1000 : 1));
    }
    return TEXT("{'key': '%s', 'unit': '%s', 'values': [%s], 'numbers': [%s]}", key, is_time ? "s" : "", texts,
                is_number ? numbers : "");
}

void made_up_grid(int repeats, const char *first_key, const char *const *first, const char *second_key,
                  const char *const *second) {
    const char *cells = "";
    for (const char *const *a = first; *a; a++)
        for (const char *const *b = second; *b; b++)
            cells = TEXT("%s%s{'values': ['%s', '%s']}", cells, *cells ? ", " : "", *a, *b);
    made_up_study(repeats, TEXT("[%s, %s]", swept_key(first_key, first), swept_key(second_key, second)),
                  TEXT("[%s]", cells));
}

void made_up_file(int run, const char *name, const char *text) {
    REQUIRE(g_mkdir_with_parents(TEXT("%s/runs/%d", scratch_folder(), run), 0777) == 0);
    scratch_file(TEXT("runs/%d/%s", run, name), text);
}

void made_up_run(int run, const char *status, double time_s, const char *changes) {
    json_t *facts = parsed(TEXT("{'status': '%s', 'algorithm': 'dgd', 'problem': 'consensus', 'agents': 3, 'edges': 2,"
                                "'time_s': %g, 'rounds': %g, 'bytes': %g, 'error': 1e-6, 'start_error': 1,"
                                "'target': 'error', 'target_value': 1e-6, 'timeout_s': null%s%s}",
                                status, time_s, 10 * time_s, 1000 * time_s, *changes ? ", " : "", changes));
    made_up_file(run, "trace.csv",
                 TEXT("time_s,round,error,bytes\n0,0,1,0\n%g,%g,1e-6,%g\n", time_s, 10 * time_s, 1000 * time_s));
    store(facts, TEXT("runs/%d/result.json", run));
}

const char *summary_text(void) {
    gg_error error = {0};
    g_autoptr(gg_store) folder = gg_store_open(scratch_folder(), &error);
    char *text = folder ? gg_report_summary(folder, 0, &error) : NULL;
    return text ? gg_arena_keep(test_arena, text, g_free) : TEXT("refused with %d: %s", error.code, error.message);
}

const char *report_notes(void) {
    gg_error error = {0};
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autoptr(gg_store) folder = gg_store_open(scratch_folder(), &error);
    bool written = folder && gg_report_write(folder, scratch_folder(), 2, notes, &error);
    return written ? TEXT("%s", notes->str) : TEXT("refused with %d: %s", error.code, error.message);
}

const char *figure_path(const char *name) {
    return TEXT("%s/figures/%s", scratch_folder(), name);
}

void draw_report(void) {
    const char *notes = report_notes();
    CHECK_THAT(!*notes, "%s", notes);
    REQUIRE(!*notes);
}

const char *notes_without_gnuplot(void) {
    const char *path = TEXT("%s", g_getenv("PATH"));
    g_setenv("PATH", scratch_folder(), TRUE);
    const char *notes = report_notes();
    g_setenv("PATH", path, TRUE);
    return notes;
}

const char *run_case(const char *name, bool with_report) {
    test_command run =
        GOSSIPGRID("run", TEXT(SOURCE_DIR "/tests/cases/%s.yaml", name), "-o", ".", with_report ? NULL : "--no-report");
    CHECK_THAT(run.status == 0 && !strstr(run.err, "not drawn"), "%s", run.err);
    return run.out;
}
