/* Registers and runs the suites: gg_tests [SUITE [TEST]]. */
#include <CUnit/Basic.h>
#include <cblas.h>
#include <ftw.h>
#include <stdio.h>

#include "support/support.h"

typedef struct {
    const char *file, *name;
    void (*test)(void);
} registered;

static registered tests[2048];
static size_t test_count;
gg_arena *test_arena;
static char *scratch;

void register_test(const char *file, const char *name, void (*test)(void)) {
    g_assert(test_count < G_N_ELEMENTS(tests));
    tests[test_count++] = (registered){file, name, test};
}

bool check_that(bool holds, const char *file, int line, const char *format, ...) {
    char text[4096] = "";
    if (!holds) {
        va_list arguments;
        va_start(arguments, format);
        g_vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
    }
    CU_assertImplementation(holds, (unsigned)line, text, file, "", CU_FALSE);
    return holds;
}

bool check_near(double actual, double expected, double tolerance, const char *text, const char *file, int line) {
    return check_that(fabs(actual - expected) <= tolerance * fmax(1, fabs(expected)), file, line,
                      "%s is %.17g, not %.17g within %g", text, actual, expected, tolerance);
}

bool check_contains(const char *text, const char *part, const char *file, int line) {
    return check_that(text && strstr(text, part), file, line, "no \"%s\" in: %s", part, text ? text : "(nothing)");
}

void abandon_test(const char *file, int line, const char *text) {
    CU_assertImplementation(CU_FALSE, (unsigned)line, text, file, "", CU_TRUE);
    abort();
}

const char *scratch_folder(void) {
    if (!scratch)
        scratch = g_dir_make_tmp("gossipgrid-test-XXXXXX", NULL);
    REQUIRE(scratch);
    return scratch;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void before_test(void) {
    test_arena = gg_arena_new();
}

static void after_test(void) {
    g_clear_pointer(&test_arena, gg_arena_free);
    if (scratch)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&scratch, g_free);
}

int main(int argc, char **argv) {
    openblas_set_num_threads(1); /* as in the command */
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    for (size_t i = 0; i < test_count; i++) {
        const char *base = strrchr(tests[i].file, '/') + strlen("/test_");
        g_autofree char *name = g_strndup(base, strlen(base) - strlen(".c"));
        if ((argc > 1 && strcmp(argv[1], name) != 0) || (argc > 2 && strcmp(argv[2], tests[i].name) != 0))
            continue;
        CU_pSuite suite = CU_get_suite(name);
        if (!suite)
            suite = CU_add_suite_with_setup_and_teardown(name, NULL, NULL, before_test, after_test);
        CU_add_test(suite, tests[i].name, tests[i].test);
    }
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failure_records() == 0;
    CU_cleanup_registry();
    return !passed;
}
