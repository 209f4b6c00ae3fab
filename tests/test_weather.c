/* Weather tables, as people save them. */
#include "base/setup.h"
#include "problems/hvac/weather.h"
#include "support/support.h"

/* The readings as "hours:degrees ...", or the message. */
static const char *read_as(gg_weather_format format, const char *text) {
    gg_error error = {0};
    gg_setup setup = {gg_binding_new(test_arena, &error), "problem"};
    gg_weather weather;
    if (!gg_weather_parse(&setup, "w.csv", text, strlen(text), format, &weather))
        return error.code == GG_BAD_INPUT ? TEXT("%s", error.message) : "not bad input";
    const char *all = "";
    for (int k = 0; k < weather.count; k++)
        all = TEXT("%s%g:%g ", all, weather.readings[k].time_s / 3600, weather.readings[k].temperature_c);
    return all;
}

static const char *read_plain(const char *text) {
    return read_as((gg_weather_format){0}, text);
}

static const char CLEAN[] = "0:20 1:22.5 14:25 ";

TEST(times_may_be_spelled_in_many_ways) {
    static const char *const times[][3] = {
        {"2013-07-31T23:00-04:00", "2013-08-01T00:00-04:00", "2013-08-01T13:00-04:00"},
        {"2013-07-31T23:00:00.000Z", "2013-08-01T05:30:00+0530", "2013-08-01 08:00:00 GMT-5"},
        {"2013/7/31 23:00", "2013/8/1", "2013/8/1 13:00"},
        {"7/31/13 11:00 PM", "8/1/13 12:00 AM", "8/1/13 1:00\u202Fpm"},
        {"31/07/2013 23:00", "31/07/2013 24:00", "01/08/2013 13:00"},
        {"01.02.2013 23:00", "02.02.2013 00:00", "02.02.2013 13:00"},
        {"31-Jul-13 23:00", "1-Aug-13 0:00", "1-Aug-13 13:00"},
        {"31 Jul 2013 23:00 GMT", "01 Aug 2013 00:00 GMT", "01 Aug 2013 13:00 GMT"},
        {"\"July 31, 2013 11:00 PM\"", "\"August 1, 2013 12:00 AM\"", "\"August 1, 2013 1:00 PM\""},
        {"201202282300", "201202290000", "201202291300"},
        {"20131231T230000Z", "20140101T000000Z", "20140101T130000Z"},
        {"1375311600", "1375315200", "1375362000"},
        {"1375311600000", "1375315200000", "1375362000000"},
        {"1701010100", "1701013700", "1701060500"},
        {"23:00", "00:00", "13:00"}};
    for (size_t k = 0; k < G_N_ELEMENTS(times); k++) {
        const char *result =
            read_plain(TEXT("time,temp\n%s,20\n%s,22.5\n%s,25\n", times[k][0], times[k][1], times[k][2]));
        CHECK_THAT(strcmp(result, CLEAN) == 0, "%s gave %s", times[k][0], result);
    }
}

TEST(tables_may_be_laid_out_in_many_ways) {
    for (const char *const *text = LIST(
             "\xEF\xBB\xBFTitel\r\n\r\nZeit;Temp. (°C)\r\n4.7.13 0:00;20\r\n4.7.13 1:00;22,5\r\n4.7.13 14:00;25\r\n",
             "2013-07-14 00:00 20\n2013-07-14 01:00 22.5\n2013-07-14 14:00 25\n",
             "Date,Time,RH,Dew temp,Temp\n3/4/13,0:00,50,1,20\n3/4/13,1:00,50,1,22.5\n3/4/13,14:00,50,1,25\n",
             "origin,year,month,day,hour,temp\nLGA,2013,7,1,0,20\nLGA,2013,7,1,1,22.5\nLGA,2013,7,1,14,25\n",
             "date,hour,temp\n2013-07-01,0,20\n2013-07-01,1,22.5\n2013-07-01,14,25\n",
             ",time_min,outside\n0,60,20\n1,120,22.5\n2,900,25\n", "temp_c\ttime (s)\n20\t0\n22.5\t3600\n25\t50400\n",
             "hours,Temperature (°F)\n0,68\n1,72.5\n14,77\n", "time_h,T [K]\n0,293.15\n1,295.65\n14,298.15\n",
             "time_h,temp\n14,25\n1,22.5\n1,22.5\n0,20\n", "time_h,temp\n0,20\n1,22.5\n2,NA\n3,\n4,-9999\n14,25\n");
         *text; text++)
        CHECK_THAT(strcmp(read_plain(*text), CLEAN) == 0, "%s gave %s", *text, read_plain(*text));
}

TEST(published_formats_are_read_as_their_makers_define_them) {
    CHECK_CONTAINS(
        read_plain(
            "STATION,DATE,DEW,TMP\n725030,2022-02-03T00:00:00,\"+0010,1\",\"-0031,1\"\n725030,2022-02-03T01:00:00,\"+"
            "0010,1\",\"+9999,9\"\n"
            "725030,2022-02-03T02:00:00,\"+0010,1\",\"+0400,3\"\n725030,2022-02-03T03:00:00,\"+0010,1\",\"+0250,5\"\n"),
        "0:-3.1 3:25 ");
    CHECK_CONTAINS(read_plain("latitude,longitude,elevation\r\n1.0,2.0,3.0\r\n\r\ntime,temperature_2m (°F),rain "
                              "(mm)\r\n2022-06-01T00:00,68,0\r\n2022-06-01T01:00,77,0\r\n"),
                   "0:20 1:25 ");
    const char *epw = "LOCATION,Town\nCOMMENTS 1,a 5\" gauge\nDATA PERIODS,1,1,Data,Sunday,1/1,12/31\n";
    /* A typical year takes February from a leap year without its 29th, and March from an earlier year. */
    CHECK_CONTAINS(read_plain(TEXT("%s1996,2,28,23,60,?,1\n1996,2,28,24,60,?,99.9\n1987,3,1,1,60,?,3\n", epw)),
                   "0:1 2:3 ");
    CHECK_CONTAINS(read_plain(TEXT("%s1996,2,28,24,0,?,1\n1996,2,29,1,0,?,2\n1996,3,1,1,0,?,3\n", epw)),
                   "0:1 1:2 25:3 ");
    CHECK_CONTAINS(read_plain(TEXT("%s1996,12,31,24,30,?,1\n1996,12,31,24,60,?,2\n1997,1,1,1,30,?,3\n", epw)),
                   "0:1 0.5:2 1:3 ");
    CHECK_CONTAINS(read_plain(TEXT("%s1996,2,28,24,0,?,1\n1996,2,30,1,0,?,2\n", epw)), "w.csv:5: expected a year");
}

TEST(what_is_ambiguous_is_asked_and_can_be_answered) {
    const char *dates = "date,temp\n01/02/2024,5\n01/03/2024,6\n";
    CHECK_CONTAINS(read_plain(dates), "w.csv:3: column 1 (date): \"01/03/2024\" is ambiguous");
    CHECK_CONTAINS(read_as((gg_weather_format){.dates = GG_DATES_MONTH_FIRST}, dates), "0:5 24:6 ");
    CHECK_CONTAINS(read_as((gg_weather_format){.dates = GG_DATES_DAY_FIRST}, dates), "0:5 696:6 ");
    const char *columns = "time_h,temp_min,temp_max\n0,5,50\n1,6,68\n";
    CHECK_CONTAINS(read_plain(columns), "name one in problem.weather_column");
    CHECK_CONTAINS(read_as((gg_weather_format){"TEMP_MAX"}, columns), "w.csv:3: column 3 (temp_max): 68 is no outdoor");
    CHECK_CONTAINS(read_as((gg_weather_format){"temp_max", GG_UNIT_FAHRENHEIT}, columns), "0:10 1:20 ");
    CHECK_CONTAINS(read_as((gg_weather_format){"wind"}, columns), "no column has the header \"wind\"");
    CHECK_CONTAINS(read_as((gg_weather_format){NULL, GG_UNIT_CELSIUS}, "time_h,temp_f\n0,5\n1,6\n"), "another unit");
    CHECK_CONTAINS(read_plain("time,temp\n0,20\n1,21\n"), "such as time_h");
}

TEST(mistakes_are_refused_with_their_line) {
    static const char *const cases[][2] = {
        {"time,temp\n2013-02-28 00:00,1\n2013-02-29 00:00,2\n", "w.csv:3: column 1 (time): found \"2013-02-29 00:00\""},
        {"time,temp\n2013-02-27 00:00,1\n2013-02-28 25:00,2\n", "w.csv:3:"},
        {"time,temp\n13/02/2013,1\n02/14/2013,2\n", "w.csv:3: column 1 (time): \"02/14/2013\" is no date with the day"},
        {"time,temp\n2013-07-01T00:00Z,1\n2013-07-01T01:00,2\n", "w.csv:3: column 1 (time): some times have an offset"},
        {"time,temp\n2013-11-03 01:00,1\n2013-11-03 01:00,2\n", "w.csv:3: line 2 has the same time"},
        {"time_h,temp\n0,1\n-1,2\n", "w.csv:3: column 1 (time_h): the time -1 is negative"},
        {"time_h,temp\n0,1\n1,hot\n2,3\n", "w.csv:3: column 2 (temp): found \"hot\""},
        {"time,temp\n2013123123,1\n2014010100,2\n", "no column of times"},
        {"station,temp\n725030147,1\n725030148,2\n", "no column of times"},
        {"time,temp\n23:00,1\n01:00,2\n00:30,3\n", "w.csv:4: column 1 (time): the times are out of order"},
        {"time_h,temp\n0,1\n1,2,5\n2,3\n3,4\n", "w.csv:3: this row has 3 values"},
        {"time_h,temp,wind\n0,#REF!,3\n1,2,3\n2,2,3\n", "w.csv:2: column 2 (temp): found"},
        {"time_h,temp,wind\n0,,3\n1,,3\n", "no column of temperatures"},
        {"time,temp\n13-07-14 23:00,1\n13-07-15 00:00,2\n", "write them with four digits"},
        {"date,hour,temp\n2013-07-14,0,1\n2013-07-14,100,2\n", "w.csv:3: column 2 (hour): the time 100 is too"},
        {"time_h,temp\n0,1\n", "fewer than two times"},
        {"time,sky\n10:00,clear\n11:00,rain\n", "w.csv:"}};
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
        CHECK_CONTAINS(read_plain(cases[k][0]), cases[k][1]);
}

TEST(temperatures_are_linear_between_readings) {
    const gg_weather weather = {3, (gg_reading[]){{0, 20}, {100, 30}, {400, 0}}};
    int cursor = 0;
    CHECK_NEAR(gg_weather_at(&weather, 25, &cursor), 22.5, 1e-15);
    CHECK_NEAR(gg_weather_at(&weather, 200, &cursor), 20, 1e-15);
    CHECK_NEAR(gg_weather_at(&weather, 500, &cursor), 0, 1e-15);
}
