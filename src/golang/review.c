#include "golang/review.h"

const char *const hazard_kind_names[HAZARD_KINDS] = {"goroutines", "locks", "io", "randomness", "allocation"};

static size_t length_of(json_object *array)
{
    return array ? json_object_array_length(array) : 0;
}

static const char *text_of(json_object *object, const char *key)
{
    return json_object_get_string(json_object_object_get(object, key));
}

static Hazard read_hazard(json_object *object)
{
    json_object *places = json_object_object_get(object, "places");
    Hazard hazard = {.count = (size_t)json_object_get_int(json_object_object_get(object, "count"))};
    for (size_t i = 0; i < MIN(length_of(places), HAZARD_PLACES); i++) {
        json_object *place = json_object_array_get_idx(places, i);
        hazard.places[i] =
            (HazardPlace){text_of(place, "what"), text_of(place, "function"), text_of(place, "file"),
                          (size_t)json_object_get_int(json_object_object_get(place, "line"))};
    }
    return hazard;
}

Review *review_read(json_object *record)
{
    Review *review = g_new(Review, 1);
    *review = (Review){.record = json_object_get(record),
                       .is_unchecked = json_object_get_boolean(json_object_object_get(record, "unchecked"))};
    json_object *problems = json_object_object_get(record, "problems");
    for (size_t i = 0; i < length_of(problems); i++)
        problems_add_json(&review->problems, json_object_array_get_idx(problems, i));
    json_object *hazards = json_object_object_get(record, "hazards");
    for (HazardKind kind = 0; kind < HAZARD_KINDS; kind++)
        review->hazards[kind] = read_hazard(json_object_object_get(hazards, hazard_kind_names[kind]));
    return review;
}

void review_free(Review *review)
{
    if (!review)
        return;
    problems_free(review->problems);
    json_object_put(review->record);
    g_free(review);
}

static bool any_matches(json_object *patterns, const char *path)
{
    for (size_t i = 0; i < length_of(patterns); i++)
        if (g_pattern_match_simple(json_object_get_string(json_object_array_get_idx(patterns, i)), path))
            return true;
    return false;
}

GPtrArray *review_problems_of(const Review *review, const char *sub_path)
{
    /* Go numbers a name that it has had before. */
    g_auto(GStrv) parts = g_regex_split_simple("#\\d\\d+(?=/|$)", sub_path, 0, 0);
    g_autofree char *path = g_strjoinv("", parts);
    json_object *all = json_object_object_get(review->record, "problems");
    GPtrArray *problems = NULL;
    for (size_t i = 0; i < length_of(all); i++) {
        json_object *problem = json_object_array_get_idx(all, i);
        if (any_matches(json_object_object_get(problem, "only"), path) &&
            !any_matches(json_object_object_get(problem, "except"), path))
            problems_add_json(&problems, problem);
    }
    return problems;
}
