#ifndef WHORL_EXPR_KERNELS_SUMMARY_H
#define WHORL_EXPR_KERNELS_SUMMARY_H

#include "device/kernels/orderless.h"
#include "expr/kernels/operations.h"

FUNCTION Summary empty_summary(void) {
    const Summary summary = {empty_sum(), (double)INFINITY, -(double)INFINITY};
    return summary;
}

FUNCTION void widen_summary(Summary* summary, double low, double high) {
    if (low < summary->least || low != low) summary->least = low;
    if (high > summary->greatest || high != high) summary->greatest = high;
}

FUNCTION Summary merged_summaries(Summary a, Summary b) {
    a.sum = merged_sums(a.sum, b.sum);
    widen_summary(&a, b.least, b.greatest);
    return a;
}

#endif
