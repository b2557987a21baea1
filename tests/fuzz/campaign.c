/* Campaign files and study files. */
#include "spec/spec.h"
#include "study/file.h"
#include "tests/fuzz/target.h"

/* A supervisor sees only the stored text, so that must mean the same as what was accepted. */
static void check_round_trip(const CampaignSpec *spec)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = spec_to_text(spec);
    g_autoptr(CampaignSpec) stored = spec_from_text(text, &error);
    g_assert_no_error(error);
    g_autofree char *again = spec_to_text(stored);
    g_assert_cmpstr(text, ==, again);
}

static void feed(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file(data, size);
    GError *error = NULL;
    g_autoptr(CampaignSpec) spec = spec_from_file(path, NULL, &error);
    if (fuzz_outcome(spec != NULL, &error))
        check_round_trip(spec);
    for (StudyKind kind = 0; kind < STUDY_KINDS; kind++) {
        g_autoptr(StudyFile) file = study_file_new(kind);
        fuzz_outcome(study_file_read(file, path, &error), &error);
    }
}

const FuzzTarget fuzz_campaign = {"campaign", feed};
