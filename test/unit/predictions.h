/* Seeded random predictions.  Each is valid input, but need not obey any release's rules. */
#ifndef TEST_PREDICTIONS_H
#define TEST_PREDICTIONS_H

#include <string.h>

#include "core/prediction/policy.h"

/* A number below the bound, from a linear congruential sequence. */
static inline unsigned
draw(unsigned bound)
{
	static uint64_t state = 1;

	state = state * UINT64_C(6364136223846793005) + 1;
	return (unsigned) (state >> 33) % bound;
}

/* A score; one in eight is an end of the scale. */
static inline float
draw_score(void)
{
	return draw(8) == 0 ? (float) draw(2) : (float) draw(1 << 24) / (1 << 24);
}

/* A prediction of the named release. */
static inline void
draw_prediction(McPredictionSpace *space, const char *model_version)
{
	McPrediction *prediction = &space->value;

	memset(space, 0, sizeof(*space));
	prediction->format = MC_FORMAT;
	prediction->candidates = draw(1 << MC_YES_NO_HEADS);
	prediction->consensus = prediction->candidates & draw(1 << MC_YES_NO_HEADS);
	for (int i = 0; i < MC_CHOICES; i++)
	{
		uint8_t *labels = prediction->labels[i];

		for (int whose = 0; whose < MC_CONSENSUS; whose++)
			labels[whose] = draw(mc_choices[i].count);
		labels[MC_CONSENSUS] =
			labels[MC_CANDIDATE] > 0 && draw(2) ? labels[MC_CANDIDATE] : MC_NO_LABEL;
	}
	prediction->disagreement = draw_score();
	prediction->uncertainty = draw_score();
	for (int teacher = 0; teacher < MC_TEACHERS; teacher++)
		for (int label = 0; label < MC_LABELS; label++)
			prediction->scores[teacher][label] = draw_score();
	mc_prediction_set_names(space, model_version, draw(2) ? MC_STATUS_UNVALIDATED : "other");
}

#endif
