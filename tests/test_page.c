#include <unistd.h>

#include "base/units.h"
#include "support/made_up.h"
#include "support/studies.h"

#define MARKUP "</script><img class=injected src=x onerror=injected=1>"

typedef enum { LIGHT_DESKTOP, DARK_PHONE } display;

/* What tests/page_driver.js sees of the scratch folder's page in headless Chromium. The page stands in a frame, since
 * the window cannot be as narrow as a phone. */
static const json_t *seen_in_browser(display screen) {
    g_autofree char *page = g_markup_escape_text(TEXT("%s<script>%s</script>", file_text(in_scratch("report.html")),
                                                      file_text(SOURCE_DIR "/tests/page_driver.js")),
                                                 -1);
    const char *driven =
        scratch_file("driven.html", TEXT("<meta charset=utf-8><iframe width=%d height=20000 srcdoc=\"%s\"></iframe>",
                                         screen == DARK_PHONE ? 390 : 1280, page));
    test_command browser =
        COMMAND("timeout", "120", "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                "--disable-background-networking", "--disable-component-update", "--disable-sync",
                TEXT("--user-data-dir=%s/profile", scratch_folder()), "--virtual-time-budget=5000", "--dump-dom",
                TEXT("--blink-settings=preferredColorScheme=%d", screen == LIGHT_DESKTOP), TEXT("file://%s", driven),
                geteuid() == 0 ? "--no-sandbox" : NULL);
    const char *start = strstr(browser.out, "<output id=\"seen\">");
    CHECK_THAT(start, "the page's script did not finish: %s", browser.err);
    REQUIRE(start);
    start = strchr(start, '>') + 1;
    g_autofree char *json = g_uri_unescape_segment(start, strchr(start, '<'), NULL);
    return json_file(scratch_file("seen.json", json));
}

static const char *words(const json_t *seen, const char *name) {
    return json_string_value(json_object_get(seen, name)) ?: "(absent)";
}

static const json_t *frame_at(const json_t *seen, double share) {
    const json_t *frames = json_object_get(seen, "frames");
    return json_array_get(frames, (size_t)(share * (double)(json_array_size(frames) - 1)));
}

/* Follows a run's events.csv, and checks every frame on the screen against it. Returns the faults that it met. */
static int check_frames(const json_t *seen, int run, int agents, const char *const *names) {
    const char *frames = stored_text(TEXT("runs/%d/frames.csv", run));
    const gg_matrix times = csv_column(frames, "time_s");
    g_auto(GStrv) events = g_strsplit(stored_text(TEXT("runs/%d/events.csv", run)), "\n", -1);
    REQUIRE(json_array_size(json_object_get(seen, "frames")) == (size_t)(times.rows / agents));
    bool *down = NEW(bool, agents *agents); /* an agent on the diagonal, and a link above it */
    int faults = 0;
    char **line = events + 1;
    for (int f = 0; f < times.rows / agents; f++) {
        const json_t *frame = json_array_get(json_object_get(seen, "frames"), (size_t)f);
        g_autoptr(GString) listed = g_string_new(NULL);
        bool *changed = NEW(bool, agents *agents);
        for (; **line && g_ascii_strtod(*line, NULL) <= times.values[f * agents]; line++) {
            g_auto(GStrv) field = g_strsplit(*line, ",", -1);
            const bool of_link = g_str_has_prefix(field[1], "link_"), crash = g_str_equal(field[1], "crash");
            if (!of_link && !crash && !g_str_equal(field[1], "restart"))
                continue;
            const int a = (int)g_ascii_strtod(field[2], NULL), b = of_link ? (int)g_ascii_strtod(field[3], NULL) : a;
            down[a * agents + b] = crash || g_str_equal(field[1], "link_down");
            changed[a * agents + b] = true;
            faults++;
            const char *time = TEXT("%s", gg_number_text(g_ascii_strtod(field[0], NULL)).text);
            if (of_link)
                g_string_append_printf(listed, "%s s: link %s – %s %s\n", time, names ? names[a] : field[2],
                                       names ? names[b] : field[3], field[1] + strlen("link_"));
            else
                g_string_append_printf(listed, "%s s: %s %s\n", time, names ? names[a] : TEXT("agent %d", a),
                                       crash ? "crashed" : "restarted");
        }
        CHECK_THAT(g_str_equal(words(frame, "faults"), listed->str), "frame %d lists\n%sand not\n%s", f,
                   words(frame, "faults"), listed->str);
        int wrong = 0;
        for (int a = 0; a < agents; a++)
            for (int b = a; b < agents; b++) {
                char key[32];
                g_snprintf(key, sizeof key, a == b ? " %d " : " %d-%d ", a, b);
                wrong += (strstr(words(frame, a == b ? "down" : "cut"), key) != NULL) != down[a * agents + b];
                wrong += (strstr(words(frame, a == b ? "restarted" : "mended"), key) != NULL) !=
                         (changed[a * agents + b] && !down[a * agents + b]);
            }
        CHECK_THAT(wrong == 0, "frame %d has %d agents or links wrong", f, wrong);
    }
    CHECK(!**line);
    return faults;
}

static void check_legible(const json_t *seen, display screen) {
    CHECK_NEAR(fact(seen, "width"), screen == DARK_PHONE ? 390 : 1280, 0);
    CHECK_THAT(fact(seen, "smallestText") >= 9, "text of %g px", fact(seen, "smallestText"));
    CHECK(fact(seen, "overflow") == 0 && fact(seen, "scrollBoxes") == 0 && fact(seen, "overprinted") == 0);
    CHECK((fact(seen, "background") < 50) == (screen == DARK_PHONE));
    CHECK(g_str_has_prefix(words(seen, "filter"), screen == DARK_PHONE ? "invert" : "none"));
}

TEST(the_replay_plays_on_a_phone_and_names_stay_text) {
    scratch_file("net.gml", "graph [ node [id 0 label \"" MARKUP "\"] node [id 1 label \"Amsterdam\"]\n"
                            "node [id 2 label \"Berlin\"] node [id 3 label \"Copenhagen\"]\n"
                            "edge [source 0 target 1] edge [source 1 target 2] edge [source 2 target 3]\n"
                            "edge [source 3 target 0] edge [source 0 target 2] ]\n");
    scratch_file("<b class=injected>.yaml",
                 "topology: {kind: file, path: net.gml}\nstop: {error: none, rounds: none, time: 3s}\n"
                 "variants:\n  calm: {}\n  \"" MARKUP "\":\n    network.loss: 0.2\n"
                 "    faults: [{agent: 3, from: 1s, until: 2s}, {edge: [0, 1], from: 1s, until: 2s},\n"
                 "             {agent: 2, from: 2.5s, until: 2.5001s}, {edge: [1, 2], from: 60ms, until: 60.1ms}]\n");
    REQUIRE(GOSSIPGRID("run", "<b class=injected>.yaml", "-o", ".").status == 0);
    const json_t *seen = seen_in_browser(DARK_PHONE);
    CHECK_NEAR(fact(seen, "injected"), 0, 0);
    CHECK_CONTAINS(words(seen, "title"), "<b class=injected>");
    CHECK_CONTAINS(words(seen, "choices"), "calm (run 0)|" MARKUP " (run 1)");
    CHECK_CONTAINS(words(seen, "tooltip"), MARKUP ": error");
    CHECK(fact(seen, "figures") == 7 && fact(seen, "images") == 7 && fact(seen, "names") == 4);
    check_legible(seen, DARK_PHONE);
    CHECK_CONTAINS(words(seen, "fieldName"), "runs");

    CHECK(check_frames(seen, 1, 4, LIST(MARKUP, "Amsterdam", "Berlin", "Copenhagen")) == 8);
    const json_t *start = frame_at(seen, 0), *end = frame_at(seen, 1);
    CHECK(fact(start, "crosses") == 0 && fact(frame_at(seen, 0.5), "crosses") > 0);
    CHECK(fact(start, "red") + 100 < fact(end, "red"));
    CHECK_NEAR(fact(end, "lost"), fact(json_file(in_scratch("runs/1/result.json")), "dropped"), 0);
    CHECK_NEAR(fact(seen, "pointed"), 0.55, 0.03);
    CHECK(fact(seen, "played") > 0 && fact(seen, "paused") == fact(seen, "played"));
}

TEST(every_frame_agrees_with_thousands_of_events) {
    run_case("report/many-faults", true);
    const json_t *seen = seen_in_browser(LIGHT_DESKTOP);
    CHECK(check_frames(seen, 0, 25, NULL) > 2000);
    check_legible(seen, LIGHT_DESKTOP);
    CHECK_NEAR(fact(seen, "names"), 25, 0);
    /* Every fault lies under a tick of the curve. */
    const char *events = stored_text("runs/0/events.csv");
    const gg_matrix ticks = json_matrix(json_object_get(seen, "ticks"));
    const double left = fact(frame_at(seen, 0), "cursor"), right = fact(frame_at(seen, 1), "cursor");
    g_auto(GStrv) lines = g_strsplit(events, "\n", -1);
    for (char **line = lines; *line; line++) {
        double x = left + g_ascii_strtod(*line, NULL) / 60 * (right - left), gap = INFINITY;
        for (int i = 0; i < ticks.rows * ticks.columns; i++)
            gap = fmin(gap, fabs(ticks.values[i] - x));
        CHECK(gap < 1 || !strstr(*line, "link_"));
    }
}

/* In round k, agent i sends to agent i + 2^((k - 1) mod 3). */
TEST(a_changing_graph_is_drawn_as_it_changes) {
    scratch_file("s.yaml", "topology: {kind: one-peer-exponential, agents: 8}\nproblem: {kind: consensus}\n"
                           "algorithm: {kind: sgp}\nstop: {error: none, rounds: 400}\n");
    SUCCEED("run", "s.yaml", "-o", ".");
    const json_t *frames = json_object_get(seen_in_browser(LIGHT_DESKTOP), "frames");
    REQUIRE(json_array_size(frames) > 50);
    for (size_t f = 1; f < json_array_size(frames); f++) {
        const json_t *frame = json_array_get(frames, f);
        const char *expected = "";
        for (int i = 0; i < 8; i++)
            expected = TEXT("%s %d-%d ", expected, i, (i + (1 << ((int)fact(frame, "round") - 1) % 3)) % 8);
        CHECK_THAT(g_str_equal(words(frame, "edges"), expected), "frame %zu has%s", f, words(frame, "edges"));
    }
    CHECK_CONTAINS(stored_text("figures/topology_rounds.svg"), "round 4, 8 edges");
    /* Random pushes use an undirected link one way, and pairs both ways. */
    for (int pairs = 0; pairs <= 1; pairs++) {
        SUCCEED("run", "s.yaml", "-o", "random", "--set",
                TEXT("topology={kind: random-peer, agents: 8, exchange: %s}", pairs ? "pair" : "push"), "--set",
                "stop.rounds=5");
        CHECK_CONTAINS(stored_text("random/figures/topology_rounds.gp"),
                       pairs ? "directed[4] = [0, 0, 0, 0]" : "directed[4] = [1, 1, 1, 1]");
        CHECK((occurrences(stored_text("random/figures/topology_rounds.svg"), ", 8 edges") == 4) == !pairs);
    }
}

TEST(frames_count_every_loss_and_the_log_outlasts_ten_thousand_events) {
    test_run run =
        RUN_OF("topology: {kind: complete, agents: 50}\nproblem: {kind: consensus}\nalgorithm: {kind: gossip}\n"
               "faults: [{edge: all, mttf: 20ms, mttr: 5ms}]\nstop: {error: none, time: 200ms}\n");
    const gg_matrix dropped = csv_column(run_file(run, "frames.csv"), "dropped");
    CHECK(fact(run.facts, "dropped") > 1000 && dropped.values[dropped.rows - 1] == fact(run.facts, "dropped"));
    CHECK(fact(run.facts, "events") > 10000 &&
          occurrences(run_file(run, "events.csv"), "\n") == fact(run.facts, "events") + 1);
}

TEST(every_column_sorts_both_ways) {
    made_up_variants(1, LIST("n10", "n9", "n11"));
    made_up_run(0, "converged", 1, "'rounds': 1000, 'bytes': 2000000, 'timeout_s': 0.5, 'events': 3");
    made_up_run(1, "converged", 2, "'rounds': 200, 'bytes': 900, 'timeout_s': 2");
    made_up_run(2, "stalled", 3, "'error': 0.1, 'timeout_s': 0.03");
    made_up_file(0, "edges.csv", "from,to\n0,1\n1,2\n");
    made_up_file(0, "events.csv", "time_s,event,agent,peer\n0.1,link_down,0,1\n");
    made_up_file(0, "frames.csv",
                 "time_s,round,agent,error,up,computing_s,waiting_s,down_s\n0,0,0,1,1,0,0,0\n1,9,0,1,1,1,0,0\n");
    draw_report();
    const json_t *seen = seen_in_browser(LIGHT_DESKTOP), *orders = json_object_get(seen, "orders");
    const char *const expected[][2] = {{"cell", "n9,n10,n11|n11,n10,n9"},   {"reached", "n11,n10,n9|n10,n9,n11"},
                                       {"time", "n10,n9,n11|n11,n9,n10"},   {"rounds", "n9,n10,n11|n11,n10,n9"},
                                       {"bytes", "n9,n10,n11|n11,n10,n9"},  {"final error", "n10,n9,n11|n11,n10,n9"},
                                       {"missed", "n10,n9,n11|n11,n10,n9"}, {"timeout", "n11,n10,n9|n9,n10,n11"}};
    CHECK(json_object_size(orders) == G_N_ELEMENTS(expected));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        CHECK_CONTAINS(words(orders, expected[i][0]), expected[i][1]);
    /* Its log holds one of three events, so the replay must not go on showing that link as down. */
    CHECK(!*words(frame_at(seen, 1), "cut"));
    CHECK_CONTAINS(words(frame_at(seen, 1), "omitted"), "events.csv is full at 100 ms");
}

TEST(the_page_of_a_big_study_stays_small) {
    enum { CELLS = 600 };
    const char **names = NEW(const char *, CELLS + 1);
    for (int c = 0; c < CELLS; c++) {
        names[c] = TEXT("cell%d.", c);
        made_up_run(c, "converged", 1 + c, "");
    }
    made_up_variants(1, names);
    draw_report();
    const char *page = file_text(TEXT("%s/report.html", scratch_folder()));
    CHECK(strlen(page) < 1000000 && strstr(page, "cell199.") && !strstr(page, "cell200."));
    CHECK_CONTAINS(page, "the best 200 of 600 cells");
    CHECK(csv_matrix(file_text(figure_path("ranking.csv"))).rows == CELLS);
}
