/*
 * What an audit asks about each work.  That is either a head, or whether the work has any of some
 * chosen labels of a one-label head, which makes a yes/no question of it.
 */
#ifndef MC_AUDIT_QUESTION_H
#define MC_AUDIT_QUESTION_H

#include "core/prediction/labelset.h"
#include "core/prediction/votes.h"

typedef struct McQuestion
{
	int head;
	McLabelSet chosen; /* some of a one-label head's labels but never all, or else 0 */
} McQuestion;

/* Room for all the labels of a head, each with the head's name and the word "or". */
typedef struct McQuestionSpelling
{
	char text[MC_STUDY_DESIGNS * (sizeof(McLabelSpelling) + sizeof(" or "))];
} McQuestionSpelling;

#define MC_MAX_ANSWERS MC_STUDY_DESIGNS

static inline bool
mc_asks_yes_no(McQuestion question)
{
	return mc_is_yes_no(question.head) || question.chosen != 0;
}

/* How many different verdicts decide a question. */
static inline int
mc_answers(McQuestion question)
{
	return mc_asks_yes_no(question) ? 2 : mc_choice_of(question.head)->count;
}

/* The first answer whose share is measured.  So are all that follow it. */
static inline int
mc_first_measured_answer(McQuestion question)
{
	return mc_asks_yes_no(question) ? MC_YES : 0;
}

extern bool mc_parse_question(const char *text, size_t length, McQuestion *question,
							  McError *error);
extern McQuestionSpelling mc_spell_question(McQuestion question);
extern McLabelSet mc_question_labels(McQuestion question);
extern bool mc_question_about(McLabelSet labels, McQuestion *question);
extern const char *mc_answer_name(McQuestion question, int answer);
extern McVotes mc_question_votes(const McPrediction *prediction, const McPolicy *policy,
								 McQuestion question);
extern float mc_question_score(const McPrediction *prediction, McQuestion question);

#endif
