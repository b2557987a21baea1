#include "predict/distribution/cells.h"

#include <math.h>

static double total_mass(const Cells *cells)
{
    double total = 0;
    for (size_t i = 0; i < cells->count; i++)
        total += cells->masses[i];
    return total;
}

void cells_quantiles(const Cells *cells, const double *levels, size_t count, double *quantiles)
{
    const double total = total_mass(cells);
    double below = 0;
    size_t cell = 0;
    for (size_t i = 0; i < count; i++) {
        const double wanted = levels[i] * total;
        while (cell + 1 < cells->count && below + cells->masses[cell] < wanted)
            below += cells->masses[cell++];
        const double share = fmin(1, (wanted - below) / cells->masses[cell]);
        quantiles[i] = cells->edges[cell] + share * (cells->edges[cell + 1] - cells->edges[cell]);
    }
}
