/* Registers and runs the suites: gg_tests [SUITE [TEST]], or gg_tests --list. */
#include <CUnit/CUnit.h>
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
static char *skip_reason; /* of the test under way */

/* The exit status when every test was skipped, which CTest counts as a skip. */
enum { ALL_SKIPPED = 77 };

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

void skip_test(const char *reason) {
    g_free(skip_reason);
    skip_reason = g_strdup(reason);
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

static int passed, failed, skipped;

static void print_start(CU_pTest test, CU_pSuite suite) {
    printf("%s.%s ... ", suite->pName, test->pName);
    fflush(stdout);
}

static void print_outcome(CU_pTest test, CU_pSuite suite, CU_pFailureRecord failure) {
    (void)test, (void)suite;
    ++*(failure ? &failed : skip_reason ? &skipped : &passed);
    if (!failure && skip_reason)
        printf("SKIPPED, since %s\n", skip_reason);
    else
        puts(failure ? "FAILED" : "passed");
    for (; failure; failure = failure->pNext)
        printf("    %s:%u: %s\n", failure->strFileName, failure->uiLineNumber, failure->strCondition);
    g_clear_pointer(&skip_reason, g_free);
}

int main(int argc, char **argv) {
    bool listing = argc > 1 && strcmp(argv[1], "--list") == 0;
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    for (size_t i = 0; i < test_count; i++) {
        const char *base = strrchr(tests[i].file, '/') + strlen("/test_");
        g_autofree char *name = g_strndup(base, strlen(base) - strlen(".c"));
        if (listing)
            printf("%s.%s\n", name, tests[i].name);
        if ((argc > 1 && strcmp(argv[1], name) != 0) || (argc > 2 && strcmp(argv[2], tests[i].name) != 0))
            continue;
        CU_pSuite suite = CU_get_suite(name);
        if (!suite)
            suite = CU_add_suite_with_setup_and_teardown(name, NULL, NULL, before_test, after_test);
        CU_add_test(suite, tests[i].name, tests[i].test);
    }
    CU_set_test_start_handler(print_start);
    CU_set_test_complete_handler(print_outcome);
    CU_run_all_tests();
    CU_cleanup_registry();
    if (listing)
        return 0;
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    return failed || passed + skipped == 0 ? 1 : passed ? 0 : ALL_SKIPPED;
}
