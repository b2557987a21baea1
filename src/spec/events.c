#include "spec/events.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "runner/encode.h"

#define SET_FOLDER "events"

/* A line of a set's file. doc/methods/measuring.md describes the format. */
typedef struct {
    char *set, *name, *code;
    char *cpu_pattern; /* the models that a raw code is for; NULL for any */
} EventLine;

static void entry_free(void *data)
{
    EventLine *entry = data;
    g_free(entry->set);
    g_free(entry->name);
    g_free(entry->code);
    g_free(entry->cpu_pattern);
    g_free(entry);
}

static void event_free(void *data)
{
    Event *event = data;
    g_free(event->name);
    g_free(event->code);
    g_free(event);
}

static bool same_name(const char *a, const char *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

char **events_set_names(void)
{
    g_autofree char *path = paths_data(SET_FOLDER);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    text_sort(names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

static bool read_set(const char *set, GPtrArray *entries, GError **error)
{
    g_autofree char *folder = paths_data(SET_FOLDER);
    g_autofree char *path = g_build_filename(folder, set, NULL);
    g_autofree char *text = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &text, NULL, &cause))
        return error_set(error, ERROR_FAILED, _("cannot read an event set: %s"), cause->message);

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const char *cpu_pattern = NULL;
    for (char **line = lines; *line; line++) {
        char *rest;
        const char *name = strtok_r(*line, " \t\r", &rest);
        if (!name || *name == '#')
            continue;
        const char *code = strtok_r(NULL, " \t\r", &rest);
        if (g_str_equal(name, "cpu")) {
            cpu_pattern = code;
            continue;
        }
        EventLine *entry = g_new(EventLine, 1);
        *entry =
            (EventLine){g_strdup(set), g_strdup(name), g_strdup(code ? code : name), g_strdup(cpu_pattern)};
        g_ptr_array_add(entries, entry);
    }
    return true;
}

/* The Entries of every set. */
static GPtrArray *read_sets(GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    g_auto(GStrv) sets = events_set_names();
    if (!*sets) {
        g_autofree char *folder = paths_data(SET_FOLDER);
        error_set(error, ERROR_FAILED, _("no event sets in %s; is varscope fully installed?"), folder);
        return NULL;
    }
    for (char **set = sets; *set; set++)
        if (!read_set(*set, entries, error))
            return NULL;
    return g_steal_pointer(&entries);
}

static bool encodes_here(const char *name)
{
    static GMutex libpfm_lock;
    g_mutex_lock(&libpfm_lock);
    const bool known = encode_event(name).known;
    g_mutex_unlock(&libpfm_lock);
    return known;
}

static const char *suggest(const char *name, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_ptr_array_add(known, EVENTS_NONE);
    for (size_t i = 0; i < entries->len; i++) {
        const EventLine *entry = entries->pdata[i];
        if (*name && g_ascii_strncasecmp(entry->set, name, strlen(name)) == 0) /* such as "intel" */
            return entry->set;
        g_ptr_array_add(known, entry->set);
        g_ptr_array_add(known, entry->name);
    }
    g_ptr_array_add(known, "cycles"); /* as perf prints them */
    g_ptr_array_add(known, "branches");
    g_ptr_array_add(known, NULL);
    return text_suggest(name, (const char *const *)known->pdata);
}

bool events_check(const char *name, GError **error)
{
    if (same_name(name, EVENTS_NONE))
        return true;
    g_autoptr(GPtrArray) entries = read_sets(error);
    if (!entries)
        return false;
    for (size_t i = 0; i < entries->len; i++) {
        const EventLine *entry = entries->pdata[i];
        if (same_name(entry->set, name) || same_name(entry->name, name))
            return true;
    }
    if (encodes_here(name))
        return true;

    const char *similar = suggest(name, entries);
    if (similar)
        return error_set(error, ERROR_INPUT, _("unknown counter \"%s\"; did you mean \"%s\"?"), name,
                         similar);
    g_auto(GStrv) sets = events_set_names();
    g_autofree char *list = g_strjoinv(", ", sets);
    return error_set(error, ERROR_INPUT,
                     _("unknown counter \"%s\"; give none, a set (%s), an event that libpfm4 knows on this "
                       "CPU, or a raw code such as r2a4"),
                     name, list);
}

/* The first code for a name stands; but any code is better than none. */
static void add_event(GPtrArray *events, const char *name, const char *code)
{
    for (size_t i = 0; i < events->len; i++) {
        Event *event = events->pdata[i];
        if (same_name(event->name, name)) {
            if (!event->code)
                event->code = g_strdup(code);
            return;
        }
    }
    Event *event = g_new(Event, 1);
    *event = (Event){g_strdup(name), g_strdup(code)};
    g_ptr_array_add(events, event);
}

/* A name is safe to try on any CPU, as libpfm4 encodes it for that CPU or refuses. A raw code is not. */
static const char *code_on(const EventLine *entry, const char *cpu)
{
    const bool foreign = entry->cpu_pattern && encode_is_raw(entry->code) &&
                         !g_regex_match_simple(entry->cpu_pattern, cpu, 0, 0);
    return foreign ? NULL : entry->code;
}

static void add_named(GPtrArray *events, const char *name, const GPtrArray *entries, const char *cpu)
{
    bool bundled = false;
    for (size_t i = 0; i < entries->len; i++) {
        const EventLine *entry = entries->pdata[i];
        if (same_name(entry->set, name) || same_name(entry->name, name)) {
            add_event(events, entry->name, code_on(entry, cpu));
            bundled = true;
        }
    }
    if (!bundled)
        add_event(events, name, name);
}

GPtrArray *events_expand(const char *const *names, const char *cpu, GError **error)
{
    g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(event_free);
    g_autoptr(GPtrArray) entries = NULL;
    for (; names && *names; names++) {
        if (same_name(*names, EVENTS_NONE))
            continue;
        if (!entries && !(entries = read_sets(error)))
            return NULL;
        add_named(events, *names, entries, cpu);
        if (events->len > EVENTS_MAX) {
            error_set(error, ERROR_INPUT, _("more than %d counters are named; choose fewer"), EVENTS_MAX);
            return NULL;
        }
    }
    return g_steal_pointer(&events);
}
