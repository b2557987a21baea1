#include "formats/go_survey.h"

#include "base/memory.h"
#include "formats/importer.h"

struct GoSurvey {
    GHashTable *configurations; /* the latest Parameters of each PACKAGE.NAME */
    GHashTable *suffixed;       /* the first name with a -N, by that name without it */
    GHashTable *telling_keys;
    GHashTable *packages; /* by section */
    const char *first_package;
    bool packages_differ;
};

static void free_configuration(void *configuration)
{
    parameters_clear(configuration);
    g_free(configuration);
}

GoSurvey *go_survey_new(void)
{
    const GoSurvey survey = {.configurations =
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_configuration),
                             .suffixed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                             .telling_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .packages = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return memory_copy(&survey, sizeof survey);
}

void go_survey_free(GoSurvey *survey)
{
    g_hash_table_unref(survey->configurations);
    g_hash_table_unref(survey->suffixed);
    g_hash_table_unref(survey->telling_keys);
    g_hash_table_unref(survey->packages);
    g_free(survey);
}

static char *qualify(const char *package, const char *name)
{
    return g_strconcat(package, *package && *name ? "." : "", name, NULL);
}

static void add_differences(GoSurvey *survey, const Parameters *some, const Parameters *others)
{
    for (size_t i = 0; i < some->count; i++)
        if (g_strcmp0(some->items[i].value, parameters_get(others, some->items[i].name)) != 0)
            g_hash_table_add(survey->telling_keys, g_strdup(some->items[i].name));
}

static void add_suffix(GoSurvey *survey, const char *name)
{
    const char *dash = strrchr(name, '-');
    if (!dash || !g_ascii_string_to_unsigned(dash + 1, 10, 1, G_MAXUINT, NULL, NULL))
        return;
    g_autofree char *bare = g_strndup(name, (size_t)(dash - name));
    if (!g_hash_table_contains(survey->suffixed, bare))
        g_hash_table_insert(survey->suffixed, g_steal_pointer(&bare), g_strdup(dash));
}

void go_survey_add_result(GoSurvey *survey, const char *package, const char *name,
                          const Parameters *configuration)
{
    g_autofree char *whole = qualify(package, name);
    const Parameters *known = g_hash_table_lookup(survey->configurations, whole);
    if (known && !parameters_equal(known, configuration, NULL)) {
        add_differences(survey, known, configuration);
        add_differences(survey, configuration, known);
    } else if (!known && g_hash_table_size(survey->configurations) < IMPORT_MAX_BENCHMARKS) {
        add_suffix(survey, whole);
        const Parameters copy = parameters_copy(configuration);
        g_hash_table_insert(survey->configurations, g_steal_pointer(&whole), memory_copy(&copy, sizeof copy));
    }
}

void go_survey_add_package(GoSurvey *survey, size_t section, const char *package)
{
    if (g_hash_table_contains(survey->packages, GSIZE_TO_POINTER(section)))
        return;
    char *copy = g_strdup(package);
    g_hash_table_insert(survey->packages, GSIZE_TO_POINTER(section), copy);
    if (!survey->first_package)
        survey->first_package = copy;
    survey->packages_differ |= !g_str_equal(package, survey->first_package);
}

const char *go_survey_package(const GoSurvey *survey, size_t section)
{
    const char *package = g_hash_table_lookup(survey->packages, GSIZE_TO_POINTER(section));
    return package && survey->packages_differ ? package : "";
}

char *go_survey_name(const GoSurvey *survey, const char *package, const char *name, bool may_lack_suffix,
                     const Parameters *configuration)
{
    g_autofree char *whole = qualify(package, name);
    const char *suffix = NULL;
    if (may_lack_suffix && !g_hash_table_contains(survey->configurations, whole)) {
        suffix = g_hash_table_lookup(survey->suffixed, whole);
        suffix = suffix ? suffix : g_hash_table_lookup(survey->suffixed, name); /* it had no "pkg:" line */
    }
    g_auto(Parameters) telling = {0};
    for (size_t i = 0; i < configuration->count; i++)
        if (g_hash_table_contains(survey->telling_keys, configuration->items[i].name))
            parameters_set(&telling, configuration->items[i].name, configuration->items[i].value);
    if (!suffix && telling.count == 0)
        return g_steal_pointer(&whole);
    g_autofree char *suffixed = g_strconcat(whole, suffix, NULL);
    return parameters_name(suffixed, &telling, NULL);
}
