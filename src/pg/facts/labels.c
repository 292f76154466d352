#include "postgres.h"

#include "core/prediction/votes.h"
#include "pg/facts/labels.h"
#include "pg/types/policies.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_fact_labels);

/* A candidate's status follows from the outcome, and in a conflict from Codex's vote. */
static const McVotes status_votes[] = {
	{.outcome = MC_AGREE},
	{.outcome = MC_CONFLICT, .codex = MC_NO},
	{.outcome = MC_NOT_ASSESSABLE},
	{.outcome = MC_UNKNOWN_OUTCOME},
	{.outcome = MC_CONFLICT, .codex = MC_YES},
};

static uint8
status_code(McVotes votes)
{
	return votes.outcome == MC_CONFLICT && votes.codex == MC_YES ? lengthof(status_votes)
																 : votes.outcome + 1;
}

/*
 * The text of a code from 1 up, in a column whose values are known in advance.  The result is NULL
 * past the last code, and for any other column.
 */
const char *
fact_label_text(int column, int code)
{
	int head = (column - FACT_FIRST_HEAD) / MC_DECIDERS;

	if (column == FACT_TOP_HEAD)
		return code <= MC_HEADS ? mc_head_name(code - 1) : NULL;
	if (column == FACT_CATEGORY)
		return code <= MC_CATEGORIES ? mc_head_name(code - 1) : NULL;
	if (column == FACT_STATUS)
		return code <= lengthof(status_votes) ? mc_candidate_status(status_votes[code - 1]) : NULL;
	if (column >= FACT_FIRST_OUTCOME && column < FACT_CATEGORY)
		return code <= MC_UNKNOWN_OUTCOME + 1 ? mc_outcome_name(code - 1) : NULL;
	if (head >= MC_YES_NO_HEADS && head < MC_HEADS && code <= mc_choice_of(head)->count)
		return mc_vote_name(head, code - 1);
	return NULL;
}

static uint8
vote_code(int vote)
{
	return vote == MC_YES || vote == MC_NO ? FACT_BOOLEAN_CODE(vote == MC_YES) : 0;
}

static void
label_yes_no(const McPrediction *prediction, const McPolicy *policy, int head, FactLabels *labels)
{
	McVotes votes = mc_votes(prediction, policy, head);
	uint8 *codes = &labels->heads[head * MC_DECIDERS];
	bool consensus = mc_is_consensus(prediction, head);

	labels->outcomes[head] = votes.outcome + 1;
	codes[MC_CODEX] = vote_code(votes.codex);
	codes[MC_GEMMA] = vote_code(votes.gemma);
	codes[MC_CANDIDATE] = FACT_BOOLEAN_CODE(mc_is_candidate(prediction, head));
	codes[MC_CONSENSUS] = FACT_BOOLEAN_CODE(consensus);

	/* On the two other yes/no heads the consensus is as published, as in work_predictions. */
	if (head >= MC_CATEGORIES)
		return;
	if (!consensus && policy != NULL && !mc_is_assessable(policy, head))
		codes[MC_CONSENSUS] = 0;
	if (mc_is_candidate(prediction, head))
		labels->statuses[head] = status_code(votes);
}

/* A prediction's FactLabels, as bytea. */
Datum
metacan_fact_labels(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	const McPolicy *policy = metacan_policy_for(fcinfo, prediction);
	bytea *result = palloc0(VARHDRSZ + sizeof(FactLabels));
	FactLabels *labels = (FactLabels *) VARDATA(result);

	SET_VARSIZE(result, VARHDRSZ + sizeof(FactLabels));
	for (int head = 0; head < MC_YES_NO_HEADS; head++)
		label_yes_no(prediction, policy, head, labels);
	for (int head = MC_YES_NO_HEADS; head < MC_HEADS; head++)
	{
		labels->outcomes[head] = mc_votes(prediction, policy, head).outcome + 1;
		for (int whose = 0; whose < MC_DECIDERS; whose++)
		{
			int label = mc_labels_of(prediction, head)[whose];

			if (mc_label_text(head, label) != NULL)
				labels->heads[head * MC_DECIDERS + whose] = label + 1;
		}
	}
	if (policy != NULL)
	{
		McConflicts conflicts;

		mc_find_conflicts(prediction, policy, &conflicts);
		labels->top_head = conflicts.count > 0 ? conflicts.heads[0].head + 1 : 0;
		labels->is_uncovered = FACT_BOOLEAN_CODE(mc_is_uncovered(prediction, policy));
	}
	PG_RETURN_BYTEA_P(result);
}
