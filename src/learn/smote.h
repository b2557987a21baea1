/* SMOTE (Chawla, Bowyer, Hall and Kegelmeyer, 2002): invented examples of the rarer class. */
#pragma once

#include "base/random.h"
#include "learn/classifier.h"

/* The examples, followed by as many new ones as make the classes equal. Each lies on the line from an example
 * of the rarer class to one of its five nearest in that class. Sets `*labels`; free both with g_free. */
Matrix *smote_balance(const Examples *examples, Random *random, bool **labels);
