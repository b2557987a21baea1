#include "stats/modes.h"

Modes modes_find(const SortedSample *sample)
{
    if (sample->count == 0)
        return (Modes){0};
    return (Modes){
        1, {{sample_quantile(sample, 0.5), 1, {sample->values[0], sample->values[sample->count - 1]}}}};
}
