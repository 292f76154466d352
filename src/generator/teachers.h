/* What the two teachers make of a work, before a release's rule turns it into decisions. */
#ifndef GENERATOR_TEACHERS_H
#define GENERATOR_TEACHERS_H

#include "generator/decimal.h"
#include "generator/releases.h"
#include "generator/work.h"

typedef struct Teachers
{
	Decimal flag_scores[TEACHERS][FLAGS];
	Decimal choice_scores[TEACHERS][CHOICES][MAX_LABELS];
	int top_label[TEACHERS][CHOICES];
	int top_mean_label[CHOICES];

	/* Gemma's direct answers, which only the hybrid rule uses */
	bool gemma_says_yes[FLAGS];
	int gemma_answer[CHOICES];
} Teachers;

extern void teachers_draw(Teachers *teachers, const Work *work);
extern void teachers_use_first_model(Teachers *teachers, const Work *work);

#endif
