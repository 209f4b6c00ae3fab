/* Tables as people and spreadsheets save them. */
#include "base/table.h"
#include "gossipgrid/random.h"
#include "support/support.h"

static const char *try_matrix(const char *text, gg_matrix *matrix) {
    gg_error *error = NEW(gg_error, 1);
    return gg_table_read_matrix(test_arena, scratch_file("t.csv", text), matrix, error) ? "(accepted)" : error->message;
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
             "My 3 columns\nx y z\n1.5 -2 3000\n0.125 5 6\n");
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
        {"1,1e999\n", "expected a finite number"},
    };
    gg_matrix matrix;
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
        CHECK_CONTAINS(try_matrix(cases[k][0], &matrix), cases[k][1]);
    gg_error error = {0};
    gg_table table;
    CHECK(!gg_table_parse(test_arena, "t.csv", "1\0,\0", 4, &table, &error));
    CHECK_CONTAINS(error.message, "save it as UTF-8");
}

TEST(cells_keep_their_text_and_line) {
    gg_error error = {0};
    gg_table table;
    const char *text = "Station 4\n# hourly\nTIME;Temp C\n2013-07-01 00:00;23,5\n\n\"a \"\"b\"\"\";7\n";
    REQUIRE(gg_table_parse(test_arena, "t.csv", text, strlen(text), &table, &error));
    CHECK(table.rows == 2 && table.columns == 2 && table.row[0].line == 4 && table.row[1].line == 6);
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
