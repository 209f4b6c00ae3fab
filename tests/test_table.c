/* Tables as people and spreadsheets save them. */
#include "base/matrix_file.h"
#include "base/setup.h"
#include "gossipgrid/random.h"
#include "support/support.h"

static const char *latest_notes;

static const char *try_table(const char *text, gg_header header, gg_named_matrix *named) {
    gg_error *error = NEW(gg_error, 1);
    gg_setup setup = {gg_binding_new(test_arena, error)};
    gg_table table;
    const bool read = gg_table_read(test_arena, scratch_file("t.csv", text), header, &table, error) &&
                      gg_table_report_layout(&table, &setup, "header") &&
                      gg_matrix_from_table(test_arena, &table, false, named, error);
    g_ptr_array_add(setup.binding->notes, NULL);
    latest_notes = gg_arena_keep(test_arena, g_strjoinv("\n", (char **)setup.binding->notes->pdata), g_free);
    return read ? "(accepted)" : error->message;
}

static const char *try_matrix(const char *text, gg_matrix *matrix) {
    gg_named_matrix named = {0};
    const char *answer = try_table(text, GG_HEADER_AUTO, &named);
    *matrix = named.matrix;
    return answer;
}

/* The matrix's shape as "2 x 3", or the message. */
static const char *shape_of(const char *text, gg_header header) {
    gg_named_matrix named = {0};
    const char *answer = try_table(text, header, &named);
    return strcmp(answer, "(accepted)") == 0 ? TEXT("%d x %d", named.matrix.rows, named.matrix.columns) : answer;
}

TEST(every_spelling_gives_the_clean_matrix) {
    static const double expected[] = {1.5, -2, 3000, 0.125, 5, 6};
    for (const char *const *text = LIST(
             "1.5,-2,3000\n0.125,5,6\n", "\uFEFF1.5,-2,3e3\r\n.125,+5,6.", "1.5,-2,3000\r0.125,5,6\r",
             "1,5;-2;3000\n0,125;5;6\n", "1,5\t-2\t3000\n0,125\t5\t6\n", "1,5 -2 3000\n0,125 5 6\n",
             "\"1,5\",-2,3000\n\"0,125\",5,6\n", "  1.5   -2 3000 # first\n\n% note\n0.125 5 6\n",
             "1.5|-2|3000\n0.125|5|6", "1.5, -2, 3000,\n,,\n0.125, 5, 6,\n", "sep=;\nA;B;C\n1.5;-2;3000\n0.125;5;6\n",
             "Results, 2024\n\na,\"b,\nor not\",c\n1.5,-2,3000\n0.125,5,6\n", "Title,,\n,,\n1.5,-2,3000\n0.125,5,6\n",
             ",0,1,2\n0,1.5,-2,3000\n1,0.125,5,6\n", "name,x,y,z\nOslo,1.5,-2,3000\nRom\xE9,0.125,5,6\n",
             "My 3 columns\nx y z\n1.5 -2 3000\n0.125 5 6\n", "\"x\" \"y\" \"z\"\n\"1\" 1.5 -2 3000\n\"2\" 0.125 5 6\n",
             "x y z\nOslo 1.5 -2 3000\nRome 0.125 5 6\n",
             "| | x | y | z |\n|---|--:|:-:|---|\n| **a** | 1.5 | -2 | 3000 |\n| **b** | 0.125 | 5 | `6` |\n",
             "x | y | z\n--- | --- | ---\n1.5 | -2 | 3000\n0.125 | 5 | 6",
             "```csv\n\u00A01.5,-2\u00A0,3000\n0.125,5,6\n```\n", "# x,y,z\n1.5,-2,3000\n0.125,5,6\n",
             "Unnamed: 0,x,y,z\n0,1.5,-2,3000\n1,0.125,5,6\n", "x,y,\n1.5,-2,3000\n0.125,5,6\n",
             "0,1,z\n1.5,-2,3000\n0.125,5,6\n");
         *text; text++) {
        gg_matrix matrix = {0};
        const char *answer = try_matrix(*text, &matrix);
        bool same = strcmp(answer, "(accepted)") == 0 && matrix.rows == 2 && matrix.columns == 3;
        for (int k = 0; same && k < 6; k++)
            same = matrix.values[k] == expected[k];
        CHECK_THAT(same, "%s: %s", *text, answer);
    }
}

TEST(bad_tables_are_refused_with_their_place) {
    static const char *const cases[][2] = {
        {"# nothing\n", "t.csv: has no rows"},
        {"1,2,3\n\n4,5\n6,7,8\n", "t.csv:3: this row has 2 values, but the other rows have 3"},
        {"1,2\n4,5,6\n6,7,8\n", "t.csv:1: this row has 2 values"},
        {"a,b\n1,NaN\n2,3\n", "t.csv:2: column 2 (b): found \"NaN\""},
        {"NA,NA\n2,3\n", "t.csv:1: column 1: found \"NA\""},
        {"1,x\n2,3\n", "t.csv:1: column 2: found \"x\""},
        {"1,,3\n4,5,6\n", "t.csv:1: column 2: is empty"},
        {",2,3\n4,5,6\n", "t.csv:1: column 1: is empty"},
        {"1,2\n#N/A,3\n4,5\n", "t.csv:2: column 1: found \"#N/A\""},
        {"1,234;2\n3;4\n", "\"1,234\" is ambiguous"},
        {"1,5;2\n1.234;4\n", "t.csv:2: column 1: \"1.234\" is ambiguous"},
        {"1,2\n\"3,4\n5,6\n", "t.csv:2: a quotation mark"},
        {"1,\"+0031,1\"\n", "\"+0031,1\" is ambiguous"},
        {"1,1e999\n", "expected a finite number"},
    };
    gg_matrix matrix;
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
        CHECK_CONTAINS(try_matrix(cases[k][0], &matrix), cases[k][1]);
    gg_error error = {0};
    CHECK(!gg_text_begin("t.csv", &(const char *){"1\0,\0"}, &(size_t){4}, &error));
    CHECK_CONTAINS(error.message, "save it as UTF-8");
}

TEST(a_row_that_may_be_a_header_is_asked_about) {
    static const char *const doubtful[][3] = {{"0\n0.5\n1.0\n", "2 x 1", "3 x 1"},
                                              {"0,1\n1,2\n2,4\n", "2 x 2", "3 x 2"},
                                              {"x y\n1 5 6\n2 7 8\n", "2 x 2", "2 x 3"}};
    for (size_t k = 0; k < G_N_ELEMENTS(doubtful); k++) {
        CHECK_CONTAINS(shape_of(doubtful[k][0], GG_HEADER_AUTO), "t.csv:1: ");
        CHECK_CONTAINS(shape_of(doubtful[k][0], GG_HEADER_AUTO), "set header to true");
        CHECK_CONTAINS(shape_of(doubtful[k][0], GG_HEADER_PRESENT), doubtful[k][1]);
        CHECK_CONTAINS(shape_of(doubtful[k][0], GG_HEADER_ABSENT), doubtful[k][2]);
    }
    CHECK_CONTAINS(shape_of("0,1\n0,0\n", GG_HEADER_AUTO), "2 x 2");
    CHECK_CONTAINS(shape_of("2020,2021\n1,2\n", GG_HEADER_PRESENT), "1 x 2");
    CHECK_CONTAINS(shape_of("a,b\n1,2\n", GG_HEADER_ABSENT), "t.csv:1: column 1: found \"a\"");
}

TEST(each_row_that_is_left_out_gets_a_note) {
    CHECK_CONTAINS(shape_of("Results\nof May\na,b\n1,2\n", GG_HEADER_AUTO), "1 x 2");
    CHECK_CONTAINS(latest_notes, "line 1, \"Results\", is skipped as a title, and so are 1 more");
    CHECK_CONTAINS(shape_of("0,1,2\n.5,.1,.2\n.3,.4,.6\n", GG_HEADER_AUTO), "2 x 3");
    CHECK_CONTAINS(latest_notes, "the numbers on line 1 are taken as the header");
    CHECK_CONTAINS(shape_of("a,b\n1,2\n", GG_HEADER_AUTO), "1 x 2");
    CHECK(!*latest_notes);
}

TEST(cells_keep_their_text_and_line) {
    gg_error error = {0};
    gg_table table;
    const char *text = "Station 4\n# hourly\nTIME;Temp C\n2013-07-01 00:00;23,5\n\n\"a \"\"b\"\"\";7\n";
    REQUIRE(gg_table_parse(test_arena, "t.csv", text, strlen(text), gg_dialect_of(text, strlen(text)), GG_HEADER_AUTO,
                           &table, &error));
    CHECK(table.rows == 2 && table.columns == 2 && gg_table_row(&table, 0)->line == 4 &&
          gg_table_row(&table, 1)->line == 6);
    CHECK(gg_table_column(&table, "date|time") == 0 && gg_table_column(&table, "temp c") == 1);
    CHECK(gg_table_column(&table, "wind") == -1);
    CHECK(strcmp(gg_table_cell(&table, 1, 0), "a \"b\"") == 0 && !*gg_table_cell(&table, 1, 2));
}

TEST(numbers_are_rounded_as_strtod_rounds_them) {
    enum { COUNT = 20000 };
    gg_random random = gg_random_at(1, GG_RANDOM_PROBLEM, 0, 0, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    double *expected = NEW(double, COUNT);
    for (int k = 0; k < COUNT; k++) {
        gsize start = text->len;
        g_string_append_printf(text, "%.*f\n", k % 18, gg_random_normal(&random) * pow(10, k % 7));
        expected[k] = strtod(text->str + start, NULL);
    }
    gg_matrix matrix;
    REQUIRE(strcmp(try_matrix(text->str, &matrix), "(accepted)") == 0 && matrix.rows == COUNT);
    int different = 0;
    for (int k = 0; k < COUNT; k++)
        different += matrix.values[k] != expected[k];
    CHECK(different == 0);
}
