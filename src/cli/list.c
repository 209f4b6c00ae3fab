/* The catalog of kinds and keys, for a terminal or as the reference page. */
#include "cli/cli.h"

#define TOP_LEVEL "scenario"
enum { PAGE_WIDTH = 100, SUMMARY_COLUMN = 24, HELP_INDENT = 6 };

static const char *section_of(const json_t *entry) {
    return *text_in(entry, "section") ? text_in(entry, "section") : TOP_LEVEL;
}

/* In any letter case, and also in the plural. */
static bool is_called(const char *name, const char *topic) {
    g_autofree char *plural = g_str_has_suffix(name, "y") ? g_strdup_printf("%.*sies", (int)strlen(name) - 1, name)
                                                          : g_strconcat(name, "s", NULL);
    return *name && (g_ascii_strcasecmp(name, topic) == 0 || g_ascii_strcasecmp(plural, topic) == 0);
}

/* The entries about a topic, section by section. A kind comes with the keys that its whole section shares. */
static json_t *entries_about(const json_t *entries, const char *topic) {
    g_autoptr(json_t) sections = json_object();
    json_t *chosen = json_array(), *entry, *members;
    size_t i;
    json_array_foreach(entries, i, entry) {
        if (!json_object_get(sections, section_of(entry)))
            json_object_set_new(sections, section_of(entry), json_array());
        json_array_append(json_object_get(sections, section_of(entry)), entry);
    }
    const char *section;
    json_object_foreach(sections, section, members) {
        bool whole = !topic || strcmp(topic, "all") == 0 || is_called(section, topic), has_kind = false;
        json_array_foreach(members, i, entry) {
            has_kind |= !whole && is_called(text_in(entry, "kind"), topic);
        }
        json_array_foreach(members, i, entry) {
            if (whole || (has_kind && (!*text_in(entry, "kind") || is_called(text_in(entry, "kind"), topic))))
                json_array_append(chosen, entry);
        }
    }
    return chosen;
}

static bool opens_section(const json_t *entries, size_t i) {
    return i == 0 || strcmp(section_of(json_array_get(entries, i)), section_of(json_array_get(entries, i - 1))) != 0;
}

/* Goes on from `column`, and starts further lines there. */
static void print_wrapped(const char *text, int column) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int width = MIN(terminal_width(stdout) ?: PAGE_WIDTH, PAGE_WIDTH), at = column;
    for (char **word = words; *word; word++) {
        int length = (int)g_utf8_strlen(*word, -1);
        if (at > column && at + 1 + length >= width) {
            printf("\n%*s", column, "");
            at = column;
        }
        print_plain(stdout, "%s%s", at > column ? " " : "", *word);
        at += length + (at > column);
    }
    putchar('\n');
}

static void print_overview(const json_t *entries) {
    size_t i;
    json_t *entry;
    json_array_foreach(entries, i, entry) {
        bool is_kind = *text_in(entry, "kind");
        if (opens_section(entries, i)) {
            printf("%s%-*s", i ? "\n" : "", SUMMARY_COLUMN, section_of(entry));
            print_wrapped(is_kind ? "" : text_in(entry, "summary"), SUMMARY_COLUMN);
        }
        if (is_kind) {
            print_plain(stdout, "  %-*s ", SUMMARY_COLUMN - 3, text_in(entry, "kind"));
            print_wrapped(text_in(entry, "summary"), SUMMARY_COLUMN);
        }
    }
    puts("\n`gossipgrid list TOPIC` shows the keys of a section or a kind, and `gossipgrid list all` every key.");
}

static void print_entry(const json_t *entry, bool opens) {
    const char *kind = text_in(entry, "kind");
    if (*kind)
        print_plain(stdout, "%s.kind: %s\n  ", section_of(entry), kind);
    else if (opens || *text_in(entry, "summary"))
        printf("%s%s  ", opens ? section_of(entry) : "", opens ? "\n" : "");
    if (*kind || opens || *text_in(entry, "summary"))
        print_wrapped(text_in(entry, "summary"), 2);
    size_t i;
    json_t *key;
    json_array_foreach(json_object_get(entry, "keys"), i, key) {
        const char *fallback = text_in(key, "default"), *values = text_in(key, "values");
        print_plain(stdout, "    %s%s%s%s%s%s\n%*s", text_in(key, "name"), *fallback ? ": " : "", fallback,
                    *values ? "   (" : "", values, *values ? ")" : "", HELP_INDENT, "");
        print_wrapped(text_in(key, "help"), HELP_INDENT);
    }
    putchar('\n');
}

static void print_markdown_text(const char *text) {
    for (bool code = false; *text; text++) {
        code ^= *text == '`';
        if (*text == '|' || (!code && (*text == '*' || (*text == '<' && g_ascii_isalpha(text[1])))))
            putchar('\\');
        putchar(*text);
    }
}

static void print_markdown_entry(const json_t *entry, bool opens) {
    if (opens)
        printf("\n## %s\n", *text_in(entry, "section") ? section_of(entry) : "Top level");
    if (*text_in(entry, "kind"))
        printf("\n### %s: %s\n", section_of(entry), text_in(entry, "kind"));
    if (*text_in(entry, "summary")) {
        putchar('\n');
        print_markdown_text(text_in(entry, "summary"));
        puts(g_str_has_suffix(text_in(entry, "summary"), ".") ? "" : ".");
    }
    size_t i;
    json_t *key;
    json_array_foreach(json_object_get(entry, "keys"), i, key) {
        const char *quote = *text_in(key, "default") ? "`" : "";
        printf("%s| `%s` | %s%s%s | ", i ? "" : "\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n",
               text_in(key, "name"), quote, text_in(key, "default"), quote);
        print_markdown_text(text_in(key, "values"));
        fputs(" | ", stdout);
        print_markdown_text(text_in(key, "help"));
        puts(" |");
    }
}

static int refuse_topic(const json_t *catalog, const char *topic) {
    g_autoptr(json_t) entries = entries_about(catalog, NULL);
    g_autoptr(GString) sections = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (opens_section(entries, i))
            g_string_append_printf(sections, "%s, ", section_of(json_array_get(entries, i)));
    return refuse("unknown topic \"%s\"; choose from %sall, or a kind that `gossipgrid list` shows", topic,
                  sections->str);
}

int command_list(const arguments *given) {
    gg_error error;
    g_autoptr(gg_facts) facts = gg_catalog(given->scenario, &error);
    if (!facts)
        return complain(&error);
    const char *topic = given->operands[0];
    g_autoptr(json_t) catalog = json_of(facts);
    g_autoptr(json_t) entries = entries_about(json_object_get(catalog, "entries"), topic);
    if (json_array_size(entries) == 0)
        return refuse_topic(json_object_get(catalog, "entries"), topic);
    if (given->json) {
        json_object_set(catalog, "entries", entries);
        json_dumpf(catalog, stdout, JSON_INDENT(1));
        putchar('\n');
    } else if (!topic && !given->markdown) {
        print_overview(entries);
    } else {
        if (given->markdown)
            puts("# Scenario reference\n\n"
                 "A scenario is a YAML file in which every section and key is optional. Paths are relative to that "
                 "file.\nTimes, bandwidths and sizes carry a unit: `10ms`, `1Mbps` (bits), `1MBps` (bytes), `4kB` "
                 "(4,000 bytes).\n\n`gossipgrid list --markdown` writes this page from the program's own tables.");
        for (size_t i = 0; i < json_array_size(entries); i++)
            (given->markdown ? print_markdown_entry : print_entry)(json_array_get(entries, i),
                                                                   opens_section(entries, i));
    }
    return GG_OK;
}
