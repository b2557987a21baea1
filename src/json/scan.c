#include "json/scan.h"

#include "json/predictions.h"
#include "json/results.h"

static void describe_reasons(json_object *array, const Review *review)
{
    for (HazardKind kind = 0; kind < HAZARD_KINDS; kind++) {
        const Hazard *hazard = &review->hazards[kind];
        if (hazard->count == 0)
            continue;
        json_object *object = json_append_object(array);
        json_set_text(object, "kind", hazard_kind_names[kind]);
        json_set_count(object, "value", hazard->count);
        json_object *places = json_set_array(object, "places");
        for (size_t i = 0; i < MIN(hazard->count, HAZARD_PLACES); i++) {
            json_object *place = json_append_object(places);
            json_set_text(place, "what", hazard->places[i].what);
            json_set_text(place, "function", hazard->places[i].function);
            json_set_text(place, "file", hazard->places[i].file);
            json_set_count(place, "line", hazard->places[i].line);
        }
    }
}

static json_object *describe_measured(const Risk *risk)
{
    const Result *measured = risk->measured;
    if (!measured)
        return NULL;
    json_object *object = json_object_new_object();
    json_set_text(object, "campaign", measured->campaign->name);
    json_set_text(object, "benchmark", measured->series->name);
    json_set_count(object, "n", measured->summary->n);
    json_set_number(object, "variability", measured->summary->variability_percent);
    json_set_text(object, "verdict", verdict_name(measured->verdict));
    json_set_bool(object, "noisy_machine", risk->blames_machine);
    return object;
}

static void describe_risk(json_object *object, const Risk *risk)
{
    const ScanBenchmark *benchmark = risk->benchmark;
    json_set_text(object, "package", benchmark->package);
    json_set_text(object, "file", benchmark->file);
    json_set_count(object, "line", benchmark->line);
    json_set_text(object, "name", benchmark->name);
    json_object *prediction = stability_chance_to_json(object, &risk->prediction);
    json_set_count(prediction, "peers", risk->peer_count);
    json_set_text(prediction, "nearest_peer", risk->nearest_peer);
    problems_to_json(object, risk->problems);
    describe_reasons(json_set_array(object, "reasons"), benchmark->review);
    json_object_object_add(object, "measured", describe_measured(risk));
    json_object *features = json_set_object(object, "features");
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
        json_set_count(features, features_name(feature), (size_t)benchmark->features[feature]);
}

json_object *scan_to_json(const RiskRanking *ranking)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "go_version", ranking->scan->go_version);
    json_set_text(root, "model", ranking->model->name);
    json_set_text(root, "classifier",
                  ranking->model->chosen ? ranking->model->chosen->classifier->name : NULL);
    json_set_text(root, "measure", measure_names[ranking->rule.measure]);
    json_set_number(root, "threshold", ranking->rule.threshold_percent);
    json_set_count(root, "iterations", ranking->model->iterations);
    json_object *benchmarks = json_set_array(root, "benchmarks");
    for (size_t i = 0; i < ranking->count; i++)
        describe_risk(json_append_object(benchmarks), &ranking->risks[i]);
    json_object *warnings = json_set_array(root, "warnings");
    for (char **warning = ranking->scan->warnings; *warning; warning++)
        json_object_array_add(warnings, json_object_new_string(*warning));
    return root;
}
