/*
 * Draws the teachers' opinions, at the live release's rates where those are published, and then
 * scores that fit them.
 * As in the real data, v2, quota and hybrid share one model's scores and differ in their rules.
 */
#include "generator/teachers.h"

/* No score comes this near a threshold or a rival, so float32 and double decide alike. */
#define MARGIN 1e-5

/* Where a score turns from low to high on a head that has no quota. */
#define DEFAULT_PIVOT 0.2

typedef struct FlagRates
{
	double both;		  /* works in the frame to which both say yes, */
	double gemma;		  /* Gemma says yes, */
	double codex;		  /* and Codex says yes */
	double typical_score; /* of a plain no, as in the real records */
} FlagRates;

/*
 * Gemma's counts are published, and so are Codex's on its four heads.  The overlaps on about_ca_*,
 * and how Codex leans where it abstains, are invented.
 */
static const FlagRates rates[FLAGS] = {
	{15901, 64608, 25956, 0.0015},	  {60, 188, 120, 0.0005},
	{1500, 3772, 2500, 0.0005},		  {5000, 9844, 7000, 0.0007},
	{7000, 18903, 11000, 0.0007},	  {4000, 9887, 6500, 0.0013},
	{3000, 6068, 4500, 0.0015},		  {2500, 5797, 4000, 0.0008},
	{123363, 188811, 258407, 0.0025}, {15000, 46442, 22736, 0.0009},
	{365000, 497932, 427153, 0.0060},
};

/*
 * How often the teachers agree on a named domain, a study design and a genre.  No such rates are
 * published for the live release.  The first is invented.  The others are borrowed from a sample
 * in which both models read abstracts, and the publisher warns that they do not carry over.
 */
static const double agreement[CHOICES] = {0.70, 0.67, 0.78};

/* Round a yes/no score, keeping it clear of every release's threshold. */
static Decimal
flag_score(double score, int teacher, int flag)
{
	for (int release = 0; release < RELEASES; release++)
	{
		double threshold = releases[release].thresholds[teacher][flag];

		if (fabs(score - threshold) < threshold * MARGIN)
			score = threshold * (score < threshold ? 1 - MARGIN : 1 + MARGIN);
	}
	return decimal_score(score);
}

/* A score on that side of the quota's threshold.  A no is often close if the other says yes. */
static Decimal
draw_flag_score(Random *random, int teacher, int flag, bool yes, bool other_yes)
{
	double threshold = releases[RELEASE_QUOTA].thresholds[teacher][flag];
	double pivot = threshold > 0 ? threshold : DEFAULT_PIVOT;
	double unit = random_unit(random);
	double score = rates[flag].typical_score * random_factor(random, 0.8);

	if (yes)
		score = pivot + (0.9995 - pivot) * unit * unit;
	else if (random_chance(random, other_yes ? 0.8 : 3 * rates[flag].codex / FRAME_WORKS))
		score += (pivot - score) * unit * unit;
	return flag_score(score, teacher, flag);
}

/* Draw one yes/no head, and return whether Codex leans to yes. */
static bool
draw_flag(Teachers *teachers, Random *random, const Work *work, int flag)
{
	const FlagRates *rate = &rates[flag];
	double covered = 1 - UNCOVERED_SHARE;
	double works = FRAME_WORKS;
	bool gemma;
	bool codex;
	bool old_gemma;

	/* Works found by the "about Canada" route get most of these labels.  The mean weight is 1. */
	if (flag >= CATEGORIES)
		works /= work->routes[ROUTE_ABOUT_CA] ? 2.9 : 0.1616;
	gemma = random_chance(random, rate->gemma / works);
	codex =
		random_chance(random, gemma ? rate->both / rate->gemma / covered
									: (rate->codex - rate->both) / (works - rate->gemma) / covered);
	old_gemma = random_chance(random, gemma ? 0.7 : codex ? 0.3 : 0.1 * rate->gemma / works);

	teachers->gemma_says_yes[flag] = gemma;
	teachers->flag_scores[CODEX][flag] = draw_flag_score(random, CODEX, flag, codex, gemma);
	teachers->flag_scores[GEMMA][flag] = draw_flag_score(random, GEMMA, flag, old_gemma, codex);
	return codex;
}

/* A label of this head: the given one with the given probability, and otherwise another. */
static int
draw_label(Random *random, int head, int given, double probability)
{
	int label = given;

	if (!random_chance(random, probability))
		while (label == given)
			label = random_share(random, choices[head].shares, choices[head].count);
	return label;
}

/* Scores that sum to 1 and peak at "top", with "rival" tending to come second. */
static void
draw_distribution(Decimal *scores, Random *random, int head, int top, int rival)
{
	const Choice *choice = &choices[head];
	bool off_topic = head == DOMAIN_HEAD && top == NOT_METARESEARCH && rival == top;
	double usual_lead = rival == top ? 6 : 1.5;
	double weights[MAX_LABELS] = {0};
	double second = 0;
	double sum = 0;

	for (int label = 0; label < choice->count; label++)
	{
		double share = choice->shares[label];

		weights[label] = (share * share + 1e-4) * random_factor(random, off_topic ? 0.8 : 1.6);
		if (label == rival && rival != top)
			weights[label] += 0.1 * random_factor(random, 1);
		if (label != top && weights[label] > second)
			second = weights[label];
	}
	weights[top] = second * (1.001 + (off_topic ? 3000 : usual_lead) * random_factor(random, 1.3));
	for (int label = 0; label < choice->count; label++)
		sum += weights[label];
	for (int label = 0; label < choice->count; label++)
		scores[label] = decimal_score(weights[label] / sum);
}

/* The label with the highest mean score, or -1 if that is too close to call. */
static int
top_mean(const Decimal *codex, const Decimal *gemma, int count)
{
	double best = 0;
	double second = 0;
	int top = 0;

	for (int label = 0; label < count; label++)
	{
		double sum = codex[label].value + gemma[label].value;

		if (sum > best)
		{
			second = best;
			best = sum;
			top = label;
		}
		else if (sum > second)
			second = sum;
	}
	return best - second < MARGIN ? -1 : top;
}

/* Draw both teachers' scores on a one-label head whose labels are settled. */
static void
draw_choice_scores(Teachers *teachers, Random *random, int head)
{
	Decimal *codex = teachers->choice_scores[CODEX][head];
	Decimal *gemma = teachers->choice_scores[GEMMA][head];
	int codex_top = teachers->top_label[CODEX][head];

	do
	{
		draw_distribution(codex, random, head, codex_top, teachers->gemma_answer[head]);
		draw_distribution(gemma, random, head, teachers->top_label[GEMMA][head], codex_top);
		teachers->top_mean_label[head] = top_mean(codex, gemma, choices[head].count);
	} while (teachers->top_mean_label[head] < 0);
}

/* Draw everything that the teachers have to say about a work. */
void
teachers_draw(Teachers *teachers, const Work *work)
{
	Random random = random_stream(work->seed, work->index, STREAM_TEACHERS);
	bool codex_sees_metaresearch = draw_flag(teachers, &random, work, METARESEARCH);

	for (int flag = METARESEARCH + 1; flag < FLAGS; flag++)
		draw_flag(teachers, &random, work, flag);

	for (int head = 0; head < CHOICES; head++)
	{
		int codex = random_share(&random, choices[head].shares, choices[head].count);
		int gemma = draw_label(&random, head, codex, agreement[head]);
		int old_gemma;

		if (head == DOMAIN_HEAD && !random_chance(&random, codex_sees_metaresearch ? 0.9 : 0.001))
			codex = NOT_METARESEARCH;
		if (head == DOMAIN_HEAD && !teachers->gemma_says_yes[METARESEARCH])
			gemma = NOT_METARESEARCH;
		old_gemma = random_chance(&random, 0.3) ? codex : gemma;
		if (old_gemma != NOT_METARESEARCH || head != DOMAIN_HEAD)
			old_gemma = draw_label(&random, head, old_gemma, 0.85);

		teachers->gemma_answer[head] = gemma;
		teachers->top_label[CODEX][head] = codex;
		teachers->top_label[GEMMA][head] = old_gemma;
		draw_choice_scores(teachers, &random, head);
	}
}

/* Replace the scores with those of the v1 model: a noisy copy, on the scale of its thresholds. */
void
teachers_use_first_model(Teachers *teachers, const Work *work)
{
	Random random = random_stream(work->seed, work->index, STREAM_FIRST_MODEL);

	for (int teacher = 0; teacher < TEACHERS; teacher++)
	{
		for (int flag = 0; flag < FLAGS; flag++)
		{
			Decimal *score = &teachers->flag_scores[teacher][flag];
			double odds = score->value / (1 - score->value) * random_factor(&random, 0.5) *
						  releases[RELEASE_V1].thresholds[teacher][flag] /
						  releases[RELEASE_V2].thresholds[teacher][flag];

			*score = flag_score(odds / (1 + odds), teacher, flag);
		}
		for (int head = STUDY_DESIGN; head < CHOICES; head++)
			teachers->top_label[teacher][head] =
				draw_label(&random, head, teachers->top_label[teacher][head], 0.9);
	}
	for (int head = 0; head < CHOICES; head++)
		draw_choice_scores(teachers, &random, head);
}
