#include "core/record/rounded.h"

#include <math.h>

/* By default jsonlite writes four or five decimal places, and pandas ten. */
#define JSONLITE_SCALE 1e5
#define PANDAS_SCALE 1e10

/* A score ends in a zero by chance once in ten times, so this many never do in a real frame. */
#define ROUND_SCORES_NEEDED 10

static bool
is_multiple(float score, double scale)
{
	return (float) (rint(score * scale) / scale) == score;
}

/*
 * Whether all scores were cut to the decimal place of 1 / scale.  That shows in those that should
 * have a digit beyond it.  Scores that a person typed, like 0.25, end well before that place.
 */
static bool
is_rounded_at(const McPrediction *prediction, double scale)
{
	bool reaches_place = false;
	int round = 0;

	for (int teacher = 0; teacher < MC_TEACHERS; teacher++)
		for (int label = 0; label < MC_LABELS; label++)
		{
			float score = prediction->scores[teacher][label];

			if (score * scale < 10 || score * scale >= 1e6)
				continue;
			if (!is_multiple(score, scale))
				return false;
			round++;
			reaches_place = reaches_place || !is_multiple(score, scale / 100);
		}
	return reaches_place && round >= ROUND_SCORES_NEEDED;
}

/* The baseline scores have 16 digits. */
static bool
is_baseline_rounded(const McWork *work)
{
	bool reaches_place = false;

	for (int id = MC_LEAF_SCORE_OPUS; id <= MC_LEAF_SCORE_SPREAD; id++)
	{
		const McNode *score = work->leaves[id];

		if (score == NULL || rint(score->number * JSONLITE_SCALE) / JSONLITE_SCALE != score->number)
			return false;
		reaches_place |= rint(score->number * 1e3) / 1e3 != score->number;
	}
	return reaches_place;
}

bool
mc_scores_look_rounded(const McWork *work)
{
	return is_baseline_rounded(work) ||
		   (work->prediction != NULL && (is_rounded_at(work->prediction, JSONLITE_SCALE) ||
										 is_rounded_at(work->prediction, PANDAS_SCALE)));
}
