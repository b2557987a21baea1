/* A machine record as the store keeps it, and as people read it. */
#include "machine/record.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

#include <json.h>
#include <math.h>

typedef enum { KIND_TEXT, KIND_WHOLE, KIND_BYTES, KIND_DECIMAL, KIND_SETTING } ValueKind;

typedef struct {
    const char *key;
    const char *label; /* NULL: not shown */
    ValueKind kind;
    size_t offset;
} Property;

#define PROPERTY(member, label, kind)                                                                        \
    {                                                                                                        \
        G_STRINGIFY(member), label, kind, offsetof(MachineRecord, member)                                    \
    }

static const Property properties[] = {
    PROPERTY(host, N_("Host"), KIND_TEXT),
    PROPERTY(short_name, NULL, KIND_TEXT),
    PROPERTY(os, N_("OS"), KIND_TEXT),
    PROPERTY(kernel, N_("Kernel"), KIND_TEXT),
    PROPERTY(cpu_model, N_("CPU"), KIND_TEXT),
    PROPERTY(cpus, N_("CPUs"), KIND_WHOLE),
    PROPERTY(machine_cpus, NULL, KIND_WHOLE),
    PROPERTY(cpu_quota, N_("CPU quota"), KIND_DECIMAL),
    PROPERTY(memory_bytes, N_("Memory"), KIND_BYTES),
    PROPERTY(virtualisation, N_("Virtualisation"), KIND_TEXT),
    PROPERTY(governor, N_("Governor"), KIND_TEXT),
    PROPERTY(turbo, N_("Turbo"), KIND_SETTING),
    PROPERTY(smt, N_("SMT"), KIND_SETTING),
    PROPERTY(aslr, N_("ASLR"), KIND_SETTING),
    PROPERTY(huge_pages, N_("Huge pages"), KIND_TEXT),
    PROPERTY(perf_event_paranoid, N_("perf_event_paranoid"), KIND_WHOLE),
    PROPERTY(go_version, N_("Go"), KIND_TEXT),
    PROPERTY(go_platform, NULL, KIND_TEXT),
    PROPERTY(go_procs, NULL, KIND_TEXT),
    PROPERTY(load, N_("Load"), KIND_DECIMAL),
};

/* The connection knows this one. */
static const Property counter_scope_property = {"counter_scope", N_("Counter scope"), KIND_TEXT, 0};

static json_object *new_text(const char *text)
{
    return text ? json_object_new_string(text) : NULL;
}

static json_object *new_value(const MachineRecord *record, const Property *property)
{
    if (property->kind == KIND_TEXT)
        return new_text(G_STRUCT_MEMBER(const char *, record, property->offset));
    if (property->kind == KIND_SETTING) {
        const Setting setting = G_STRUCT_MEMBER(Setting, record, property->offset);
        return setting == SETTING_UNKNOWN ? NULL : json_object_new_boolean(setting == SETTING_ON);
    }
    const double number = G_STRUCT_MEMBER(double, record, property->offset);
    if (!isfinite(number))
        return NULL;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, property->kind == KIND_DECIMAL ? "%.2f" : "%.0f", number);
    return json_object_new_double_s(number, digits);
}

char *machine_record_to_json(const MachineRecord *record, const char *counter_scope)
{
    json_object *root = json_object_new_object();
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        json_object_object_add(root, properties[i].key, new_value(record, &properties[i]));
    json_object_object_add(root, counter_scope_property.key, new_text(counter_scope));
    char *text = g_strdup(json_object_to_json_string_ext(root, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(root);
    return text;
}

static void row_free(void *data)
{
    MachineRow *row = data;
    g_free(row->label);
    g_free(row->value);
    g_free(row);
}

static void add_row(GPtrArray *rows, json_object *root, const Property *property)
{
    json_object *value = json_object_object_get(root, property->key);
    if (!value || !property->label)
        return;
    MachineRow *row = g_new(MachineRow, 1);
    row->label = g_strdup(_(property->label));
    if (property->kind == KIND_BYTES)
        row->value = g_strdup(units_format(json_object_get_double(value), UNIT_BYTES).text);
    else if (property->kind == KIND_SETTING)
        row->value = g_strdup(json_object_get_boolean(value) ? _("on") : _("off"));
    else
        row->value = text_safe(json_object_get_string(value));
    g_ptr_array_add(rows, row);
}

GPtrArray *machine_record_rows(const char *json)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func(row_free);
    json_object *root = json_tokener_parse(json);
    if (json_object_is_type(root, json_type_object)) {
        for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
            add_row(rows, root, &properties[i]);
        add_row(rows, root, &counter_scope_property);
    }
    json_object_put(root);
    return rows;
}
