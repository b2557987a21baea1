#include "golang/settings.h"

#include "base/go_name.h"
#include "base/units.h"

#include <math.h>

GoSetting go_spec_setting(const GoSpec *go, const char *path)
{
    g_autofree char *key = go->plan ? go_name_shorten(path, "") : NULL;
    const GoSetting *own = key ? g_tree_lookup(go->plan, key) : NULL;
    if (!own)
        return (GoSetting){0, go->benchtime};
    return (GoSetting){own->runs, own->benchtime ? own->benchtime : go->benchtime};
}

static int compare_keys(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return strcmp(a, b);
}

static void free_setting(void *setting)
{
    g_free(((GoSetting *)setting)->benchtime);
    g_free(setting);
}

void go_spec_set(GoSpec *go, const char *path, GoSetting setting)
{
    if (!go->plan)
        go->plan = g_tree_new_full(compare_keys, NULL, g_free, free_setting);
    GoSetting *copy = g_new(GoSetting, 1);
    *copy = (GoSetting){setting.runs, g_strdup(setting.benchtime)};
    g_tree_insert(go->plan, go_name_shorten(path, ""), copy);
}

double go_benchtime_s(const char *benchtime)
{
    double seconds = 1;
    return !benchtime || units_parse_duration(benchtime, &seconds, NULL) ? seconds : NAN;
}

char *go_benchtime_text(double seconds)
{
    const double microseconds = round(seconds * 1e6);
    if (fmod(microseconds, 1e6) == 0)
        return g_strdup_printf("%.0fs", microseconds / 1e6);
    return fmod(microseconds, 1e3) == 0 ? g_strdup_printf("%.0fms", microseconds / 1e3)
                                        : g_strdup_printf("%.0fus", microseconds);
}
