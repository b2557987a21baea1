#include "golang/features.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const char *name, *code_name, *bench_name;
    bool library; /* counts calls into the package of this name, and those below it */
} Kind;

#define SYNTAX(name)                                                                                         \
    {                                                                                                        \
        name, "code_" name, "bench_" name, false                                                             \
    }
#define LIBRARY(name)                                                                                        \
    {                                                                                                        \
        name, "code_" name, "bench_" name, true                                                              \
    }

/* The published data has net/http/httptrace too, which the paper's models leave out. */
static const Kind kinds[] = {SYNTAX("pkgfiles"),
                             SYNTAX("fileloc"),
                             SYNTAX("namelength"),
                             SYNTAX("parameters"),
                             SYNTAX("returns"),
                             SYNTAX("loc"),
                             SYNTAX("funccalls"),
                             SYNTAX("loops"),
                             SYNTAX("nestedloops"),
                             SYNTAX("channels"),
                             SYNTAX("sends"),
                             SYNTAX("receives"),
                             SYNTAX("closes"),
                             SYNTAX("gos"),
                             SYNTAX("concrranges"),
                             SYNTAX("selects"),
                             SYNTAX("selectcases"),
                             SYNTAX("variables"),
                             SYNTAX("pointers"),
                             SYNTAX("slices"),
                             SYNTAX("maps"),
                             SYNTAX("ifelses"),
                             SYNTAX("switches"),
                             SYNTAX("switchcases"),
                             SYNTAX("panics"),
                             SYNTAX("recovers"),
                             SYNTAX("defers"),
                             SYNTAX("cyclomaticcomplexity"),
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
