/* Votes, conflicts and contradictions: whatever depends on a release's policy. */
#include "postgres.h"

#include "core/prediction/verify.h"
#include "core/prediction/votes.h"
#include "pg/results.h"
#include "pg/types/policies.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_votes);
PG_FUNCTION_INFO_V1(metacan_conflicts);
PG_FUNCTION_INFO_V1(metacan_conflict_score);
PG_FUNCTION_INFO_V1(metacan_explain);
PG_FUNCTION_INFO_V1(metacan_top_head);
PG_FUNCTION_INFO_V1(metacan_top_codex);
PG_FUNCTION_INFO_V1(metacan_top_gemma);
PG_FUNCTION_INFO_V1(metacan_is_uncovered);
PG_FUNCTION_INFO_V1(metacan_candidate_status);
PG_FUNCTION_INFO_V1(metacan_verify);
PG_FUNCTION_INFO_V1(metacan_is_contradictory);

/* Both teachers' votes on every head. */
Datum
metacan_votes(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	const McPolicy *policy = metacan_policy_for(fcinfo, prediction);

	metacan_begin_rows(fcinfo);
	for (int head = 0; head < MC_HEADS; head++)
	{
		McVotes votes = mc_votes(prediction, policy, head);
		NullableDatum row[] = {
			metacan_text_or_null(mc_head_name(head)),
			metacan_text_or_null(mc_vote_name(head, votes.codex)),
			metacan_text_or_null(mc_vote_name(head, votes.gemma)),
			metacan_text_or_null(mc_outcome_name(votes.outcome)),
			metacan_value_if(votes.outcome == MC_CONFLICT, Float4GetDatum(votes.strength)),
		};

		metacan_put_row(fcinfo, row);
	}
	return (Datum) 0;
}

/* Find the first argument's conflicts, and return its policy; NULL if that is unknown. */
static const McPolicy *
find_conflicts(FunctionCallInfo fcinfo, McConflicts *conflicts)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	const McPolicy *policy = metacan_policy_for(fcinfo, prediction);

	if (policy != NULL)
		mc_find_conflicts(prediction, policy, conflicts);
	return policy;
}

/* Number of heads on which both teachers decided, and differ. */
Datum
metacan_conflicts(PG_FUNCTION_ARGS)
{
	McConflicts conflicts;

	if (find_conflicts(fcinfo, &conflicts) == NULL)
		PG_RETURN_NULL();
	PG_RETURN_INT32(conflicts.count);
}

/* The sum of the strengths of a prediction's conflicts. */
Datum
metacan_conflict_score(PG_FUNCTION_ARGS)
{
	McConflicts conflicts;

	if (find_conflicts(fcinfo, &conflicts) == NULL)
		PG_RETURN_NULL();
	PG_RETURN_FLOAT4(conflicts.score);
}

static void
explain_conflict(StringInfo lines, const McPrediction *prediction, const McPolicy *policy,
				 McVotes votes)
{
	const float *scores = prediction->scores[MC_CODEX];

	appendStringInfo(lines, "%s: Codex says %s, Gemma says %s ", mc_head_name(votes.head),
					 mc_vote_name(votes.head, votes.codex), mc_vote_name(votes.head, votes.gemma));
	if (mc_is_yes_no(votes.head))
		appendStringInfo(lines, "(Codex scores it %.3g, threshold %.3g", scores[votes.head],
						 policy->thresholds[MC_CODEX][votes.head]);
	else
	{
		scores += mc_choice_of(votes.head)->first;
		appendStringInfo(lines, "(Codex scores them %.3g and %.3g", scores[votes.codex],
						 scores[votes.gemma]);
	}
	appendStringInfo(lines, "; strength %.3g)", votes.strength);
}

/* A line for each conflict, strongest first. */
Datum
metacan_explain(PG_FUNCTION_ARGS)
{
	McConflicts conflicts;
	const McPolicy *policy = find_conflicts(fcinfo, &conflicts);
	StringInfoData lines;

	if (policy == NULL)
		PG_RETURN_NULL();
	initStringInfo(&lines);
	for (int i = 0; i < conflicts.count; i++)
	{
		if (i > 0)
			appendStringInfoChar(&lines, '\n');
		explain_conflict(&lines, PG_GETARG_PREDICTION(0), policy, conflicts.heads[i]);
	}
	return metacan_return_text(fcinfo, lines.data);
}

/*
 * A teacher's vote in the strongest conflict.  Given MC_TEACHERS in place of a teacher, this
 * returns the name of the head on which that conflict is.
 */
static Datum
top_conflict(FunctionCallInfo fcinfo, int teacher)
{
	McConflicts conflicts;
	McVotes top;

	if (find_conflicts(fcinfo, &conflicts) == NULL || conflicts.count == 0)
		PG_RETURN_NULL();
	top = conflicts.heads[0];
	if (teacher == MC_TEACHERS)
		return metacan_return_text(fcinfo, mc_head_name(top.head));
	return metacan_return_text(fcinfo,
							   mc_vote_name(top.head, teacher == MC_CODEX ? top.codex : top.gemma));
}

/* The head of the strongest conflict. */
Datum
metacan_top_head(PG_FUNCTION_ARGS)
{
	return top_conflict(fcinfo, MC_TEACHERS);
}

/* Codex's vote in the strongest conflict. */
Datum
metacan_top_codex(PG_FUNCTION_ARGS)
{
	return top_conflict(fcinfo, MC_CODEX);
}

/* Gemma's vote in the strongest conflict. */
Datum
metacan_top_gemma(PG_FUNCTION_ARGS)
{
	return top_conflict(fcinfo, MC_GEMMA);
}

/* Whether Codex abstained on all the yes/no heads. */
Datum
metacan_is_uncovered(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	const McPolicy *policy = metacan_policy_for(fcinfo, prediction);

	if (policy == NULL)
		PG_RETURN_NULL();
	PG_RETURN_BOOL(mc_is_uncovered(prediction, policy));
}

/*
 * Which teachers said yes on a yes/no head, given by its number from 1.  The result is NULL if the
 * work is not a candidate on that head.
 */
Datum
metacan_candidate_status(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	int number = PG_GETARG_INT32(1);

	if (number < 1 || number > MC_YES_NO_HEADS || !mc_is_candidate(prediction, number - 1))
		PG_RETURN_NULL();
	return metacan_return_text(
		fcinfo, mc_candidate_status(
					mc_votes(prediction, metacan_policy_for(fcinfo, prediction), number - 1)));
}

/* A row for each stored value that the release's rules contradict. */
Datum
metacan_verify(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	McFindings findings;

	mc_verify(prediction, metacan_policy_for(fcinfo, prediction), &findings);
	metacan_begin_rows(fcinfo);
	for (int i = 0; i < findings.count; i++)
	{
		const McFinding *finding = &findings.items[i];
		NullableDatum row[] = {
			metacan_text_or_null(finding->key->name),
			metacan_text_or_null(metacan_key_text(prediction, finding->key)),
			metacan_text_or_null(finding->expected[0] != '\0' ? finding->expected : NULL),
		};

		metacan_put_row(fcinfo, row);
	}
	return (Datum) 0;
}

/* Whether verify() would give any row. */
Datum
metacan_is_contradictory(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);

	PG_RETURN_BOOL(mc_contradicted_key(prediction, metacan_policy_for(fcinfo, prediction)) != NULL);
}
