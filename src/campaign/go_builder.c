#include "campaign/go_builder.h"

#include "campaign/go_binary.h"

struct GoBuilder {
    const char *scratch;
    GHashTable *results; /* by the binary's path */
    Link *link;          /* these two are NULL between builds */
    char *binary;
};

GoBuilder *go_builder_new(const char *scratch)
{
    GoBuilder *builder = g_new(GoBuilder, 1);
    *builder = (GoBuilder){.scratch = scratch,
                           .results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                            (GDestroyNotify)launch_result_free)};
    return builder;
}

void go_builder_rest(GoBuilder *builder)
{
    g_clear_pointer(&builder->link, link_close);
    g_clear_pointer(&builder->binary, g_free);
}

void go_builder_free(GoBuilder *builder)
{
    go_builder_rest(builder);
    g_hash_table_unref(builder->results);
    g_free(builder);
}

/* Named after all that the build depends on, so that entries which differ in nothing else share it. */
char *go_builder_binary(const GoBuilder *builder, const BenchmarkSpec *spec)
{
    g_autofree char *env = g_strjoinv("\n", spec->env);
    g_autofree char *inputs = g_strjoin("\n", spec->cwd, env, spec->go.tags, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs, -1);
    return g_strdup_printf("%s/%.16s.test", builder->scratch, digest);
}

/* Takes `result`, which is NULL where the runner itself has failed. */
static void finish(GoBuilder *builder, LaunchResult *result, const GError *cause)
{
    if (!result) {
        result = g_new(LaunchResult, 1);
        *result = (LaunchResult){.outcome = LAUNCH_NOT_STARTED, .cause = g_strdup(cause->message)};
    }
    g_hash_table_insert(builder->results, g_steal_pointer(&builder->binary), result);
    go_builder_rest(builder);
}

const LaunchResult *go_builder_want(GoBuilder *builder, const BenchmarkSpec *spec)
{
    g_autofree char *binary = go_builder_binary(builder, spec);
    if (!builder->binary && !g_hash_table_contains(builder->results, binary)) {
        g_auto(GStrv) words = go_build_words(spec, binary);
        const Launch launch = {.argv = (const char *const *)words,
                               .env = (const char *const *)spec->env,
                               .cwd = spec->cwd,
                               .output = OUTPUT_PIPE};
        g_autoptr(GError) cause = NULL;
        builder->binary = g_strdup(binary);
        builder->link = link_open(&cause);
        if (!builder->link || !link_send(builder->link, &launch, &cause))
            finish(builder, NULL, cause);
    }
    return g_hash_table_lookup(builder->results, binary);
}

int go_builder_fd(const GoBuilder *builder)
{
    return builder->link ? link_fd(builder->link) : -1;
}

void go_builder_receive(GoBuilder *builder)
{
    LaunchResult *result;
    g_autoptr(GError) cause = NULL;
    if (!link_receive(builder->link, &result, &cause) || result)
        finish(builder, result, cause);
}
