/* The search of a bisection, on simulated histories. tests/bench/bisect_rates.c has its rates. */
#include "tests/bisected.h"

#include <gsl/gsl_errno.h>

static const Story quiet = {.commits = 32, .width = 1, .change = 0.1, .noise = 0.01, .drift = 0.05};

static void test_finds_each_commit(void)
{
    Story story = quiet;
    for (story.first_slow = 1; story.first_slow <= story.commits; story.first_slow++) {
        const Ending ending = story_bisect(&story, story.first_slow);
        g_assert_cmpuint(ending.culprit, ==, story.first_slow);
        g_assert_cmpuint(ending.builds, <=, 8);
    }
}

static void test_one_commit_and_a_speed_up(void)
{
    Story story = quiet;
    story.commits = story.first_slow = 1;
    story.change = -0.2;
    g_assert_cmpuint(story_bisect(&story, 1).culprit, ==, 1);
}

static void test_survives_a_wrong_step(void)
{
    Story story = quiet;
    story.liar = 16;
    story.lies = 8;
    for (story.first_slow = 5; story.first_slow <= story.commits; story.first_slow += 20)
        g_assert_cmpuint(story_bisect(&story, 1).culprit, ==, story.first_slow);
}

static void test_passes_over_broken_commits(void)
{
    Story story = quiet;
    story.first_broken = 14;
    story.broken = 4;
    story.first_slow = 22;
    g_assert_cmpuint(story_bisect(&story, 1).culprit, ==, 22);
    story.first_slow = 15;
    const Ending ending = story_bisect(&story, 1);
    g_assert_cmpint(ending.state, ==, BISECT_RANGE);
    g_assert_cmpuint(ending.first_candidate, ==, 14);
    g_assert_cmpuint(ending.last_candidate, ==, 18);
}

static void test_gradual_change_blames_no_commit(void)
{
    Story story = quiet;
    story.first_slow = 9;
    for (story.width = 4; story.width <= 24; story.width += 10) {
        const Ending ending = story_bisect(&story, 1);
        g_assert_cmpint(ending.state, ==, BISECT_GRADUAL);
        g_assert_cmpuint(ending.first_candidate, <=, story.first_slow + story.width / 2);
        g_assert_cmpuint(ending.last_candidate, >=, story.first_slow + story.width / 2);
    }
}

static void test_no_change_is_not_searched(void)
{
    Story story = quiet;
    story.change = 0;
    const Ending ending = story_bisect(&story, 1);
    g_assert_cmpint(ending.state, ==, BISECT_UNCONFIRMED);
    g_assert_cmpuint(ending.builds, ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    gsl_set_error_handler_off();
    g_test_add_func("/bisect/each-commit", test_finds_each_commit);
    g_test_add_func("/bisect/one-commit", test_one_commit_and_a_speed_up);
    g_test_add_func("/bisect/wrong-step", test_survives_a_wrong_step);
    g_test_add_func("/bisect/broken", test_passes_over_broken_commits);
    g_test_add_func("/bisect/gradual", test_gradual_change_blames_no_commit);
    g_test_add_func("/bisect/no-change", test_no_change_is_not_searched);
    return g_test_run();
}
