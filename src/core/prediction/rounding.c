#include "core/prediction/rounding.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The score as it comes back from its text with seven digits. */
float
mc_round_score(float score)
{
	/* A float times one of these is exact as a double, so rint() rounds as printf() would. */
	static const double scales[] = {1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
	char digits[32];

	if (score == 0)
		return 0;
	for (size_t i = 0; i < sizeof(scales) / sizeof(scales[0]); i++)
	{
		double scaled = score * scales[i];

		if (scaled >= 1e6 && scaled < 1e7)
			return (float) (rint(scaled) / scales[i]);
	}
	(void) snprintf(digits, sizeof(digits), "%.6e", score);
	return (float) strtod(digits, NULL);
}

void
mc_round_scores(McPrediction *prediction)
{
	prediction->disagreement = mc_round_score(prediction->disagreement);
	prediction->uncertainty = mc_round_score(prediction->uncertainty);
	for (int teacher = 0; teacher < MC_TEACHERS; teacher++)
		for (int label = 0; label < MC_LABELS; label++)
			prediction->scores[teacher][label] = mc_round_score(prediction->scores[teacher][label]);
}
