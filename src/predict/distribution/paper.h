/* The methods of Baydoun et al.: a model maps a profile of counters to a representation of the distribution.
 */
#pragma once

#include "predict/distribution/method.h"

extern const Method method_knn_histogram, method_knn_maxent, method_knn_pearson;
extern const Method method_rf_histogram, method_rf_maxent, method_rf_pearson;
extern const Method method_xgboost_histogram, method_xgboost_maxent, method_xgboost_pearson;
