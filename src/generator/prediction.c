/* The three rules, run forwards: from scores to votes, and from votes to what the blob stores. */
#include "generator/prediction.h"

#include <stddef.h>

/* A label as the blob spells it: not_metaresearch is null. */
const char *
label_name(int head, int label)
{
	return head == DOMAIN_HEAD && label == NOT_METARESEARCH ? NULL : choices[head].labels[label];
}

/* One teacher's vote on one yes/no head. */
static Vote
cast_vote(const Teachers *teachers, const Work *work, const Release *release, int teacher, int flag)
{
	double threshold = release->thresholds[teacher][flag];

	if (release->rule == RULE_HYBRID && teacher == GEMMA)
		return teachers->gemma_says_yes[flag] ? VOTE_YES : VOTE_NO;
	if (release->rule == RULE_QUOTA && work->is_stub && flag == INSUFFICIENT_PAYLOAD)
		return VOTE_YES;
	if (threshold == 0 || (release->rule != RULE_SCORES && work->uncovered))
		return VOTE_ABSTAIN;
	return teachers->flag_scores[teacher][flag].value >= threshold ? VOTE_YES : VOTE_NO;
}

/* Settle the yes/no heads. */
static void
decide_flags(Prediction *prediction, const Work *work, const Release *release)
{
	for (int flag = 0; flag < FLAGS; flag++)
	{
		Vote codex = cast_vote(&prediction->teachers, work, release, CODEX, flag);
		Vote gemma = cast_vote(&prediction->teachers, work, release, GEMMA, flag);

		prediction->votes[CODEX][flag] = codex;
		prediction->votes[GEMMA][flag] = gemma;
		prediction->candidate[flag] = codex == VOTE_YES || gemma == VOTE_YES;
		prediction->consensus[flag] = codex == VOTE_YES && gemma == VOTE_YES;
	}
}

/* Settle the one-label heads. */
static void
decide_choices(Prediction *prediction, const Release *release)
{
	const Teachers *teachers = &prediction->teachers;
	bool hybrid = release->rule == RULE_HYBRID;

	for (int head = 0; head < CHOICES; head++)
	{
		int codex = teachers->top_label[CODEX][head];
		int gemma = hybrid ? teachers->gemma_answer[head] : teachers->top_label[GEMMA][head];

		prediction->labels[CODEX][head] = codex;
		prediction->labels[GEMMA][head] = gemma;
		prediction->label_names[CODEX][head] = label_name(head, codex);
		prediction->label_names[GEMMA][head] = label_name(head, gemma);
		prediction->candidate_label[head] =
			label_name(head, hybrid ? gemma : teachers->top_mean_label[head]);
		prediction->consensus_label[head] = codex == gemma ? label_name(head, codex) : NULL;
	}
}

/* Under a rule that decides by scores, keep a domain only as far as metaresearch was found. */
static void
gate_domain(Prediction *prediction, const Work *work, const Release *release)
{
	int yes_votes = 0;

	for (int teacher = 0; teacher < TEACHERS; teacher++)
		if (cast_vote(&prediction->teachers, work, release, teacher, METARESEARCH) == VOTE_YES)
			yes_votes++;
	if (yes_votes < 1)
		prediction->candidate_label[DOMAIN_HEAD] = NULL;
	if (yes_votes < 2)
		prediction->consensus_label[DOMAIN_HEAD] = NULL;
}

/* The larger of a gap so far and that between two scores. */
static double
widen(double gap, double one, double other)
{
	return fabs(one - other) > gap ? fabs(one - other) : gap;
}

/* teacher_disagreement_score */
static double
disagreement(const Teachers *teachers, Rule rule)
{
	double gap = 0;

	for (int flag = 0; flag < FLAGS; flag++)
		gap = widen(gap, teachers->flag_scores[CODEX][flag].value,
					rule == RULE_HYBRID ? teachers->gemma_says_yes[flag]
										: teachers->flag_scores[GEMMA][flag].value);
	if (rule == RULE_HYBRID)
		return gap;
	for (int head = 0; head < CHOICES; head++)
		for (int label = 0; label < choices[head].count; label++)
			gap = widen(gap, teachers->choice_scores[CODEX][head][label].value,
						teachers->choice_scores[GEMMA][head][label].value);
	return gap;
}

/* threshold_uncertainty_score of a covered work: the largest closeness to any threshold. */
static double
uncertainty(const Teachers *teachers, const Release *release)
{
	double largest = 0;

	for (int teacher = 0; teacher < TEACHERS; teacher++)
		for (int flag = 0; flag < FLAGS; flag++)
		{
			double threshold = release->thresholds[teacher][flag];
			double score = teachers->flag_scores[teacher][flag].value;

			if (threshold > 0)
				largest = fmax(largest, score < threshold ? score / threshold
														  : (1 - score) / (1 - threshold));
		}
	return largest;
}

/* Draw a work's prediction under a release. */
void
prediction_draw(Prediction *prediction, const Work *work, const Release *release)
{
	Teachers *teachers = &prediction->teachers;

	teachers_draw(teachers, work);
	if (release == &releases[RELEASE_V1])
		teachers_use_first_model(teachers, work);

	prediction->work_id = work->id;
	prediction->model_version = release->model_version;
	prediction->status = PREDICTION_STATUS;
	prediction->uncovered = work->uncovered && release->rule != RULE_SCORES;
	decide_flags(prediction, work, release);
	decide_choices(prediction, release);

	/* The quota was laid over v2, whose domain labels it left alone. */
	if (release->rule != RULE_HYBRID)
		gate_domain(prediction, work,
					release->rule == RULE_QUOTA ? &releases[RELEASE_V2] : release);
	prediction->disagreement = decimal_score(disagreement(teachers, release->rule));
	prediction->uncertainty =
		decimal_score(prediction->uncovered ? 0 : uncertainty(teachers, release));
}
