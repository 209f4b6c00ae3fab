#include <unistd.h>

#include "support/made_up.h"

#define MARKUP "</script><img class=injected src=x onerror=injected=1>"

/* What tests/page_driver.js sees of a page in headless Chromium. */
static const json_t *seen_in_browser(const char *page) {
    const char *driven = scratch_file(
        "driven.html", TEXT("%s<script>%s</script>", file_text(page), file_text(SOURCE_DIR "/tests/page_driver.js")));
    test_command browser =
        COMMAND("timeout", "120", "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                "--disable-background-networking", "--disable-component-update", "--disable-sync",
                TEXT("--user-data-dir=%s/profile", scratch_folder()), "--virtual-time-budget=5000", "--dump-dom",
                TEXT("file://%s", driven), geteuid() == 0 ? "--no-sandbox" : NULL);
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

TEST(the_replay_plays_and_names_stay_text) {
    scratch_file("net.gml", "graph [ node [id 0 label \"" MARKUP "\"] node [id 1] node [id 2] node [id 3]\n"
                            "edge [source 0 target 1] edge [source 1 target 2] edge [source 2 target 3]\n"
                            "edge [source 3 target 0] edge [source 0 target 2] ]\n");
    scratch_file("<b class=injected>.yaml",
                 "topology: {kind: file, path: net.gml}\nstop: {error: none, rounds: none, time: 3s}\n"
                 "variants:\n  calm: {}\n  \"" MARKUP "\":\n    network.loss: 0.2\n"
                 "    faults: [{agent: 3, from: 1s, until: 2s}, {edge: [0, 1], from: 1s, until: 2s}]\n");
    REQUIRE(GOSSIPGRID("run", "<b class=injected>.yaml", "-o", "out").status == 0);
    const json_t *seen = seen_in_browser(TEXT("%s/out/report.html", scratch_folder()));
    CHECK_NEAR(fact(seen, "injected"), 0, 0);
    CHECK_CONTAINS(words(seen, "title"), "<b class=injected>");
    CHECK_CONTAINS(words(seen, "choices"), "calm (run 0)|" MARKUP " (run 1)");
    CHECK_CONTAINS(words(seen, "tooltip"), MARKUP ": error");
    CHECK(fact(seen, "figures") == 7 && fact(seen, "images") == 7);
    CHECK(strcmp(words(seen, "ranks"), "1,2") == 0);

    const json_t *start = json_object_get(seen, "start"), *middle = json_object_get(seen, "middle");
    const json_t *end = json_object_get(seen, "end");
    CHECK(!*words(start, "down") && strcmp(words(middle, "down"), "3") == 0 && !*words(end, "down"));
    CHECK(fact(start, "cut") == 0 && fact(middle, "cut") == 1 && fact(end, "cut") == 0);
    CHECK(fact(start, "crosses") == 0 && fact(middle, "crosses") > 0);
    CHECK(fact(start, "red") + 100 < fact(end, "red"));
    CHECK_NEAR(fact(end, "lost"), fact(json_file(TEXT("%s/out/runs/1/result.json", scratch_folder())), "dropped"), 0);
    CHECK_NEAR(fact(middle, "cursor"), (fact(start, "cursor") + fact(end, "cursor")) / 2, 0.05);
    CHECK_NEAR(fact(json_object_get(seen, "pointed"), "cursor"), 0.55 * 520, 0.02);
    double played = fact(json_object_get(seen, "played"), "frame");
    CHECK(played > 0 && fact(json_object_get(seen, "paused"), "frame") == played);
}

TEST(the_page_of_a_big_study_stays_small) {
    enum { CELLS = 600 };
    const char **names = NEW(const char *, CELLS + 1);
    for (int c = 0; c < CELLS; c++) {
        names[c] = TEXT("cell%d.", c);
        made_up_run(c, "converged", 1 + c, "");
    }
    made_up_variants(1, names);
    REQUIRE(strcmp(report_notes(), "") == 0);
    const char *page = file_text(TEXT("%s/report.html", scratch_folder()));
    CHECK(strlen(page) < 1000000 && strstr(page, "cell199.") && !strstr(page, "cell200."));
    CHECK_CONTAINS(page, "the best 200 of 600 cells");
    CHECK(csv_matrix(file_text(figure_path("ranking.csv"))).rows == CELLS);
}
