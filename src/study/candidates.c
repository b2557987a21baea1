#include "study/candidates.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

/* As a Classifier's typical_s: the limit for a quick one, and what varscope's own models take. */
static const double quick_s = 0.2, learner_s = 0.2;

static void *list_candidates(void *unused G_GNUC_UNUSED)
{
    GArray *list = g_array_new(TRUE, TRUE, sizeof(Candidate));
    for (const Classifier *const *each = classifiers; *each; each++) {
        const Candidate candidate = {.name = (*each)->name,
                                     .title = (*each)->title,
                                     .classifier = *each,
                                     .baseline = (*each)->baseline,
                                     .needs_source = !(*each)->baseline,
                                     .quick = (*each)->typical_s <= quick_s};
        g_array_append_val(list, candidate);
    }
    for (const StabilityLearner *const *each = stability_learners; *each; each++) {
        const Candidate candidate = {.name = (*each)->name,
                                     .title = (*each)->title,
                                     .learner = *each,
                                     .needs_source = (*each)->needs_source,
                                     .first_runs = (*each)->first_runs,
                                     .quick = true};
        g_array_append_val(list, candidate);
    }
    return g_array_free(list, FALSE);
}

const Candidate *candidates_all(void)
{
    static GOnce listed = G_ONCE_INIT;
    return g_once(&listed, list_candidates, NULL);
}

bool candidate_serves(const Candidate *candidate, const StabilityRow *row)
{
    return row->time_count >= candidate->first_runs && !(candidate->needs_source && isnan(row->features[0]));
}

double candidate_seconds(const Candidate *candidate, size_t rows)
{
    const Classifier *classifier = candidate->classifier;
    const double size = (double)rows / CLASSIFIER_TYPICAL_ROWS;
    return classifier ? classifier->typical_s * size * (classifier->quadratic ? size : 1) : learner_s * size;
}

/* The paper leaves `parameters` out of its tables. It describes a function, as `loc` and `namelength` do. */
#define META "pkgfiles fileloc loc namelength parameters "
#define CONTROL_FLOW                                                                                         \
    "ifelses switches switchcases loops nestedloops funccalls returns defers panics recovers "               \
    "cyclomaticcomplexity "
#define DATA "variables pointers slices maps "
#define CONCURRENCY "gos channels sends receives closes concrranges selects selectcases "
#define LIBRARY_IO                                                                                           \
    "bufio database/sql io io/ioutil mime net net/http net/http/httptest net/http/httputil net/rpc "         \
    "net/rpc/jsonrpc net/smtp net/textproto "
#define LIBRARY_BYTES                                                                                        \
    "bytes crypto encoding encoding/binary encoding/csv encoding/json encoding/xml sort strconv "
#define LIBRARY_OS "os os/exec os/signal syscall "
#define LIBRARY_MATH "math math/rand "
#define LIBRARY_SYNC "sync sync/atomic "

const Category categories[CATEGORY_COUNT] = {
    {"bench", N_("the benchmark function"), "bench_", NULL},
    {"code", N_("the code that it calls"), "code_", NULL},
    {"meta", N_("sizes and names"), "", META},
    {"pl", N_("the language's constructs"), "", CONTROL_FLOW DATA CONCURRENCY},
    {"pl-cf", N_("control flow"), "", CONTROL_FLOW},
    {"pl-data", N_("variables and types"), "", DATA},
    {"pl-conc", N_("goroutines and channels"), "", CONCURRENCY},
    {"lib", N_("all library calls"), "", LIBRARY_IO LIBRARY_BYTES LIBRARY_OS LIBRARY_MATH LIBRARY_SYNC},
    {"lib-io", N_("input and output"), "", LIBRARY_IO},
    {"lib-bytes", N_("strings and bytes"), "", LIBRARY_BYTES},
    {"lib-os", N_("the operating system"), "", LIBRARY_OS},
    {"lib-math", N_("mathematics and chance"), "", LIBRARY_MATH},
    {"lib-conc", N_("locks and atomics"), "", LIBRARY_SYNC},
};

bool category_holds(const Category *category, size_t feature)
{
    const char *name = features_name(feature);
    g_auto(GStrv) kinds = category->kinds ? g_strsplit(category->kinds, " ", -1) : NULL;
    return g_str_has_prefix(name, category->prefix) &&
           (!kinds || g_strv_contains((const char *const *)kinds, strchr(name, '_') + 1));
}
