#include "golang/features.h"

#include "base/error.h"

#include <string.h>

typedef struct {
    const char *name, *code_name, *bench_name;
    bool library;        /* counts calls into the package of this name, and those below it */
    const char *meaning; /* for the others; marked with N_ */
} Kind;

#define SYNTAX(name, meaning)                                                                                \
    {                                                                                                        \
        name, "code_" name, "bench_" name, false, meaning                                                    \
    }
#define LIBRARY(name)                                                                                        \
    {                                                                                                        \
        name, "code_" name, "bench_" name, true, NULL                                                        \
    }

/* The published data has net/http/httptrace too, which the paper's models leave out. */
static const Kind kinds[] = {SYNTAX("pkgfiles", N_("Files in the package")),
                             SYNTAX("fileloc", N_("Lines in the file")),
                             SYNTAX("namelength", N_("Length of the name")),
                             SYNTAX("parameters", N_("Parameters")),
                             SYNTAX("returns", N_("Results")),
                             SYNTAX("loc", N_("Lines")),
                             SYNTAX("funccalls", N_("Calls")),
                             SYNTAX("loops", N_("Loops")),
                             SYNTAX("nestedloops", N_("Nested loops")),
                             SYNTAX("channels", N_("Channel types")),
                             SYNTAX("sends", N_("Sends to channels")),
                             SYNTAX("receives", N_("Receives from channels")),
                             SYNTAX("closes", N_("Channels closed")),
                             SYNTAX("gos", N_("Goroutines started")),
                             SYNTAX("concrranges", N_("Loops over channels")),
                             SYNTAX("selects", N_("Select statements")),
                             SYNTAX("selectcases", N_("Cases of select")),
                             SYNTAX("variables", N_("Variables")),
                             SYNTAX("pointers", N_("Pointers")),
                             SYNTAX("slices", N_("Slices and arrays")),
                             SYNTAX("maps", N_("Maps")),
                             SYNTAX("ifelses", N_("If statements")),
                             SYNTAX("switches", N_("Switch statements")),
                             SYNTAX("switchcases", N_("Cases of switch")),
                             SYNTAX("panics", N_("Panics")),
                             SYNTAX("recovers", N_("Recovers")),
                             SYNTAX("defers", N_("Defers")),
                             SYNTAX("cyclomaticcomplexity", N_("Cyclomatic complexity")),
                             LIBRARY("bufio"),
                             LIBRARY("bytes"),
                             LIBRARY("crypto"),
                             LIBRARY("database/sql"),
                             LIBRARY("encoding"),
                             LIBRARY("encoding/binary"),
                             LIBRARY("encoding/csv"),
                             LIBRARY("encoding/json"),
                             LIBRARY("encoding/xml"),
                             LIBRARY("io"),
                             LIBRARY("io/ioutil"),
                             LIBRARY("math"),
                             LIBRARY("math/rand"),
                             LIBRARY("mime"),
                             LIBRARY("net"),
                             LIBRARY("net/http"),
                             LIBRARY("net/http/httptest"),
                             LIBRARY("net/http/httputil"),
                             LIBRARY("net/rpc"),
                             LIBRARY("net/rpc/jsonrpc"),
                             LIBRARY("net/smtp"),
                             LIBRARY("net/textproto"),
                             LIBRARY("os"),
                             LIBRARY("os/exec"),
                             LIBRARY("os/signal"),
                             LIBRARY("sort"),
                             LIBRARY("strconv"),
                             LIBRARY("sync"),
                             LIBRARY("sync/atomic"),
                             LIBRARY("syscall")};
G_STATIC_ASSERT(G_N_ELEMENTS(kinds) == FEATURE_KINDS);

const char *features_name(size_t feature)
{
    const Kind *kind = &kinds[features_kind(feature)];
    return feature < FEATURE_KINDS ? kind->code_name : kind->bench_name;
}

char *features_describe(size_t feature)
{
    const Kind *kind = &kinds[features_kind(feature)];
    g_autofree char *what =
        kind->library ? g_strdup_printf(_("Calls to %s"), kind->name) : g_strdup(_(kind->meaning));
    return g_strdup_printf(
        features_summed(feature) ? _("%s (all code that it reaches)") : _("%s (the benchmark itself)"), what);
}

size_t features_find(const char *name)
{
    size_t feature = 0;
    while (feature < FEATURE_COUNT && !g_str_equal(features_name(feature), name))
        feature++;
    return feature;
}

size_t features_kind(size_t feature)
{
    return feature % FEATURE_KINDS;
}

size_t features_find_kind(const char *name)
{
    size_t kind = 0;
    while (kind < FEATURE_KINDS && !g_str_equal(kinds[kind].name, name))
        kind++;
    return kind;
}

bool features_summed(size_t feature)
{
    /* In the published data these two code_ columns repeat the benchmark's own value. */
    const char *name = kinds[features_kind(feature)].name;
    return feature < FEATURE_KINDS && !g_str_equal(name, "namelength") && !g_str_equal(name, "parameters");
}

bool features_kind_covers(size_t kind, const char *import_path)
{
    /* The data is from Go 1.9. FileInfo and its kin moved from os to io/fs in Go 1.16. */
    const char *path = g_str_equal(import_path, "io/fs") ? "os" : import_path;
    if (!kinds[kind].library || !g_str_has_prefix(path, kinds[kind].name))
        return false;
    const char next = path[strlen(kinds[kind].name)];
    return next == '\0' || next == '/';
}
