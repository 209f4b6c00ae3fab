#include "report/faults.h"

#include <math.h>

#include "report/sheet.h"

const char *gg_fault_event_name(gg_fault_event_kind kind) {
    static const char *const names[] = {"crash", "restart", "link_down", "link_up"};
    return names[kind];
}

gg_fault_log gg_fault_log_read(gg_arena *arena, const gg_archive *results, int run, int nodes) {
    enum { TIME, EVENT, AGENT, PEER };
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_sheet sheet = gg_sheet_read(scratch, results, run, "events.csv", "time_s,$event,agent,peer");
    gg_fault_log log = {0, GG_ARENA_NEW(arena, gg_fault_event, sheet.rows), INFINITY};
    for (int i = 0; i < sheet.rows; i++)
        for (gg_fault_event_kind kind = GG_EVENT_CRASH; kind <= GG_EVENT_LINK_UP; kind++) {
            if (!g_str_equal(sheet.texts[i], gg_fault_event_name(kind)))
                continue;
            const gg_fault_event event = {sheet.numbers[TIME][i], kind, gg_sheet_index(&sheet, AGENT, i, nodes),
                                          gg_sheet_index(&sheet, PEER, i, nodes)};
            if (isfinite(event.time_s) && event.agent >= 0 && (kind < GG_EVENT_LINK_DOWN || event.peer >= 0))
                log.events[log.count++] = event;
        }
    if (sheet.rows && gg_fact_number(gg_archive_facts(results, run), "events") > sheet.rows)
        log.complete_until_s = sheet.numbers[TIME][sheet.rows - 1];
    return log;
}
