/* Every format of results, with a report on whatever is stored; and the tables that stability is learned
 * from. */
#include "formats/import.h"
#include "predict/instability/data.h"
#include "render/render.h"
#include "tests/fuzz/target.h"
#include "view/report.h"

static void report(Store *store, StoreId id)
{
    const ReportOptions options = {REPORT_USUAL, .with_output = true};
    GError *error = NULL;
    g_autoptr(Campaign) campaign = store_campaign(store, id, &error);
    g_assert_no_error(error);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Document) document = document_new();
    report_write(store, campaign, &options, NULL, document, NULL, &error);
    render_text(document, 80, text);
    g_assert_no_error(error);
    g_assert_true(g_utf8_validate(text->str, -1, NULL) && !strchr(text->str, '\033'));
}

static void feed(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file(data, size);
    GError *error = NULL;
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    g_autoptr(ImportResult) result = import_file(store, path, &IMPORT_OPTIONS_DEFAULT, NULL, &error);
    if (fuzz_outcome(result != NULL, &error)) {
        report(store, g_array_index(result->campaigns, StoreId, 0));
    } else {
        g_autoptr(GPtrArray) campaigns = store_campaigns(store, NULL);
        g_assert_cmpuint(campaigns->len, ==, 0);
    }
    g_autoptr(StabilityData) tables = stability_data_new();
    fuzz_outcome(stability_data_read(tables, path, &error), &error);
}

const FuzzTarget fuzz_import = {"import", feed};
