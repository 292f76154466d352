/* What an audit asks about each work, and what the teachers answered. */
#include "core/statistics/audit_question.h"

#include <stdio.h>
#include <string.h>

static McLabelSet
labels_of_head(int head)
{
	if (mc_is_yes_no(head))
		return MC_LABEL_BIT(head);
	return (MC_LABEL_BIT(mc_choice_of(head)->count) - 1) << mc_choice_of(head)->first;
}

/* The labels that a question is about.  No two questions have the same ones. */
McLabelSet
mc_question_labels(McQuestion question)
{
	return question.chosen != 0 ? question.chosen : labels_of_head(question.head);
}

/* The reverse of mc_question_labels().  It fails unless there are labels, all of one head. */
bool
mc_question_about(McLabelSet labels, McQuestion *question)
{
	if (labels == 0 || (labels & ~MC_ALL_LABELS) != 0)
		return false;
	question->head = mc_head_of_label(__builtin_ctzll(labels));
	question->chosen = labels == labels_of_head(question->head) ? 0 : labels;
	return (labels & ~labels_of_head(question->head)) == 0;
}

static bool
is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

/* The first "or", in either case, that has a space on both sides; or else the end of the text. */
static const char *
find_or(const char *text, const char *end)
{
	for (const char *c = text; end - c >= 4; c++)
		if (is_space(c[0]) && (c[1] | ' ') == 'o' && (c[2] | ' ') == 'r' && is_space(c[3]))
			return c + 1;
	return end;
}

/* Read labels of one head that are joined by "or". */
static bool
parse_chosen_labels(const char *text, const char *end, McQuestion *question, McError *error)
{
	McLabelSet labels = 0;

	for (;;)
	{
		const char *joint = find_or(text, end);
		int label;

		if (!mc_parse_label(text, joint - text, &label, error))
		{
			if (memchr(text, ',', joint - text) != NULL)
				mc_set_hint(error, "Join the labels with \"or\".");
			return false;
		}
		labels |= MC_LABEL_BIT(label);
		if (!mc_question_about(labels, question))
		{
			mc_set_error(error, MC_INVALID,
						 "an audit cannot ask about two heads, \"%s\" and \"%s\"",
						 mc_head_name(question->head),
						 mc_head_name(mc_head_of_label(63 - __builtin_clzll(labels))));
			return MC_HINT(error, "Choose labels of one head, and audit the other by itself.");
		}
		if (joint == end)
			break;
		text = joint + strlen("or");
	}
	if (mc_asks_yes_no(*question))
		return true;
	mc_set_error(error, MC_INVALID, "every work has one of these labels");
	return MC_HINT(error, "Leave some out, or give \"%s\" to have coders choose among them.",
				   mc_head_name(question->head));
}

/* Read a head, such as "genre", or labels, such as "genre=review or genre=protocol". */
bool
mc_parse_question(const char *text, size_t length, McQuestion *question, McError *error)
{
	const char *end = text + length;

	*question = (McQuestion){0};
	if (length > MC_MAX_LABELSET_SIZE)
		return MC_FAIL(error, MC_TOO_LARGE, "the head has %zu bytes, over the limit of %zu kB",
					   length, MC_MAX_LABELSET_SIZE / 1024);
	if (memchr(text, '=', length) != NULL || find_or(text, end) != end)
		return parse_chosen_labels(text, end, question, error);
	if (mc_find_head(text, length, &question->head, error))
		return true;
	for (int label = MC_YES_NO_HEADS; label < MC_LABELS; label++)
		if (mc_find_label(text, length, label, 1) == 0)
			mc_set_hint(error, "Perhaps you meant \"%s\".", mc_spell_label(label).text);
	return false;
}

/* The one spelling of a question that an audit stores.  Its labels are in the head's order. */
McQuestionSpelling
mc_spell_question(McQuestion question)
{
	McQuestionSpelling spelling;
	size_t used = 0;

	(void) snprintf(spelling.text, sizeof(spelling.text), "%s", mc_head_name(question.head));
	for (McLabelSet left = question.chosen; left != 0; left &= left - 1)
		used += snprintf(spelling.text + used, sizeof(spelling.text) - used, "%s%s",
						 used > 0 ? " or " : "", mc_spell_label(__builtin_ctzll(left)).text);
	return spelling;
}

/* A vote or a verdict as SQL shows it; NULL for an unknown vote. */
const char *
mc_answer_name(McQuestion question, int answer)
{
	/* Every yes/no head spells its answers alike. */
	return mc_vote_name(question.chosen != 0 ? MC_METARESEARCH : question.head, answer);
}

/* Both teachers' answers.  Each says yes to chosen labels if it gave any of them. */
McVotes
mc_question_votes(const McPrediction *prediction, const McPolicy *policy, McQuestion question)
{
	McVotes votes = mc_votes(prediction, policy, question.head);

	if (question.chosen != 0)
	{
		McLabelSet chosen = question.chosen >> mc_choice_of(question.head)->first;

		votes.codex = (chosen >> votes.codex) & 1;
		votes.gemma = (chosen >> votes.gemma) & 1;
		votes.outcome = votes.codex == votes.gemma ? MC_AGREE : MC_CONFLICT;
	}
	return votes;
}

/* Codex's score for a yes.  The scores of a one-label head sum to 1, so chosen ones add up. */
float
mc_question_score(const McPrediction *prediction, McQuestion question)
{
	float score = 0;

	for (McLabelSet left = mc_question_labels(question); left != 0; left &= left - 1)
		score += prediction->scores[MC_CODEX][__builtin_ctzll(left)];
	return score;
}
