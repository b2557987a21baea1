#include "base/progress.h"

#include "base/error.h"

void progress_expect(Progress *progress, size_t more_steps)
{
    if (progress)
        progress->total += more_steps;
}

void progress_advance(Progress *progress, size_t steps)
{
    if (progress)
        progress->done += steps;
}

double progress_fraction(const Progress *progress)
{
    if (!progress || progress->total == 0)
        return 0;
    return MIN(1.0, (double)progress->done / (double)progress->total);
}

void progress_cancel(Progress *progress)
{
    if (progress)
        progress->cancelled = true;
}

bool progress_cancelled(const Progress *progress, GError **error)
{
    if (!progress || !progress->cancelled)
        return false;
    error_set(error, ERROR_CANCELLED, _("cancelled"));
    return true;
}
