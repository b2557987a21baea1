#include "json/history.h"

#include "base/json.h"
#include "view/comparison_cautions.h"
#include "view/history.h"

#include <math.h>

#define FLAGS (JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE)

static const char *const kind_names[CHANGE_KIND_COUNT] = {"level", "spread", "scatter"};

/* The object's members, without its braces. It takes the object. */
static char *members_of(json_object *object)
{
    const char *text = json_object_to_json_string_ext(object, FLAGS);
    char *members = g_strndup(text + 2, strlen(text) - 4);
    json_object_put(object);
    return members;
}

static void set_campaign(json_object *object, const Campaign *campaign)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(campaign->created_us / G_USEC_PER_SEC);
    g_autofree char *text = date ? g_date_time_format(date, "%FT%TZ") : NULL;
    json_set_text(object, "campaign", campaign->name);
    json_set_text(object, "date", text);
    json_set_text(object, "revision", campaign->commit.id);
    json_set_text(object, "note", campaign->note);
}

static void append_number(GString *out, const char *before, double value, const char *format)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, before);
    g_string_append(out, isfinite(value) ? g_ascii_formatd(digits, sizeof digits, format, value) : "null");
}

/* json-c would take ten times as long over these. */
static void append_point(GString *out, const History *history, const HistoryPoint *point,
                         const char *campaign)
{
    g_string_append(g_string_append(out, "{ "), campaign);
    g_string_append_printf(out, ", \"n\": %u, \"failed\": %s", point->runs, point->failed ? "true" : "false");
    append_number(out, ", \"median\": ", point->median, "%.15g");
    if (*history->anchor)
        append_number(out, ", \"ratio\": ", point->value, "%.15g");
    append_number(out, ", \"ci_low\": ", point->interval.low, "%.15g");
    append_number(out, ", \"ci_high\": ", point->interval.high, "%.15g");
    append_number(out, ", \"p25\": ", point->p25, "%.6g");
    append_number(out, ", \"p75\": ", point->p75, "%.6g");
    g_string_append(out, ", \"modes\": [");
    for (size_t i = 0; i < HISTORY_MODES && isfinite(point->modes[i]); i++)
        append_number(out, i ? ", " : "", point->modes[i], "%.6g");
    g_string_append(out, "] }");
}

static void append_change(GString *out, const Histories *histories, const HistoryChange *change)
{
    const History *history = change->of;
    g_autoptr(json_object) object = json_object_new_object();
    set_campaign(object, history_campaign(histories, history, change->point));
    json_set_text(object, "kind", kind_names[change->kind]);
    json_set_number(object, "ratio", change->ratio);
    json_set_number(object, "ci_low", change->interval.low);
    json_set_number(object, "ci_high", change->interval.high);
    json_set_number(object, "before", change->before);
    json_set_number(object, "after", change->after);
    json_set_bool(object, "worse", history_change_is_worse(change));
    const Campaign *latest = history_campaign(histories, history, change->latest);
    json_set_text(object, "earliest", history_campaign(histories, history, change->earliest)->name);
    json_set_text(object, "latest", latest->name);
    json_set_text(
        object, "old_revision",
        history_campaign(histories, history, history_point_before(history, change->earliest))->commit.id);
    json_set_text(object, "new_revision", latest->commit.id);
    json_object *list = json_set_array(object, "differences");
    g_autoptr(GPtrArray) differences = history_machine_differences(histories, change);
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = differences->pdata[i];
        json_object *item = json_append_object(list);
        json_set_text(item, "what", difference->what);
        json_set_text(item, "a", difference->values[SIDE_A]);
        json_set_text(item, "b", difference->values[SIDE_B]);
    }
    g_string_append(out, json_object_to_json_string_ext(object, FLAGS));
}

static void append_history(GString *out, const Histories *histories, const History *history,
                           char *const *campaigns)
{
    json_object *head = json_object_new_object();
    json_set_text(head, "benchmark", history->benchmark);
    json_set_text(head, "system", history->system);
    json_set_text(head, "metric", histories->metric);
    json_set_text(head, "unit", history->unit);
    json_set_text(head, "anchor", *history->anchor ? history->anchor : NULL);
    const GateFinding finding = histories_judge(histories, history);
    json_object *newest = json_set_object(head, "newest");
    json_set_text(newest, "verdict",
                  finding == GATE_PASSED   ? "passed"
                  : finding == GATE_SLOWER ? "slower"
                  : finding == GATE_FAILED ? "failed"
                                           : "undecided");
    json_set_number(newest, "ratio", history->newest.ratio);
    json_set_number(newest, "allowed", 100 * expm1(history->newest.reach));
    g_autofree char *members = members_of(head);
    g_string_append_printf(out, "    { %s,\n      \"changes\": [", members);
    for (guint i = 0; i < history->changes->len; i++)
        append_change(g_string_append(out, i ? ",\n        " : "\n        "), histories,
                      history->changes->pdata[i]);
    g_string_append(out, " ],\n      \"points\": [");
    for (guint i = 0; i < history->points->len; i++) {
        const HistoryPoint *point = history_point(history, i);
        append_point(g_string_append(out, i ? ",\n        " : "\n        "), history, point,
                     campaigns[point->night]);
    }
    g_string_append(out, " ] }");
}

void histories_write_json(const Histories *histories, FILE *stream)
{
    g_auto(GStrv) campaigns = g_new0(char *, histories->nights->len + 1);
    for (guint i = 0; i < histories->nights->len; i++) {
        json_object *object = json_object_new_object();
        set_campaign(object, histories->nights->pdata[i]);
        campaigns[i] = members_of(object);
    }
    g_autoptr(json_object) together = json_object_new_array();
    for (guint i = 0; i < histories->joint->len; i++) {
        const JointChange *joint = &g_array_index(histories->joint, JointChange, i);
        json_object *object = json_append_object(together);
        set_campaign(object, histories->nights->pdata[joint->night]);
        json_set_text(object, "system", joint->system);
        json_set_count(object, "moved", joint->worse + joint->better);
        json_set_count(object, "worse", joint->worse);
        json_set_count(object, "among", joint->among);
        json_set_number(object, "ratio", joint->ratio);
    }
    fprintf(stream, "{\n  \"together\": %s,\n  \"histories\": [",
            json_object_to_json_string_ext(together, FLAGS));
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < histories->histories->len; i++) {
        append_history(g_string_assign(out, i ? ",\n" : "\n"), histories, histories->histories->pdata[i],
                       campaigns);
        fwrite(out->str, 1, out->len, stream);
    }
    fputs("\n  ]\n}\n", stream);
}
