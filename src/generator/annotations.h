/* What only a few works have: a retraction, a screen, and models' direct labels. */
#ifndef GENERATOR_ANNOTATIONS_H
#define GENERATOR_ANNOTATIONS_H

#include "generator/output.h"
#include "generator/work.h"

#define SCREENERS 3
#define MAX_DIRECT_LABELS 3

/* The JSON shapes hold the same annotations in more or less detail. */
typedef enum Detail
{
	DETAIL_FULL, /* a single work */
	DETAIL_BRIEF /* a page or an export */
} Detail;

typedef struct Screener
{
	const char *tier;
	const char *genre;
	const char *confidence;
	bool about_ca;
} Screener;

typedef struct DirectLabel
{
	bool flags[FLAGS];
	int labels[CHOICES];
	const char *confidence;
	bool is_partial; /* everything after the categories is null */
} DirectLabel;

typedef struct Annotations
{
	const char *retraction_nature; /* NULL without a notice */
	bool is_retracted;

	bool is_screened;
	int screened_in;
	int stratum;
	Screener screeners[SCREENERS];

	int label_count;
	DirectLabel labels[MAX_DIRECT_LABELS];
} Annotations;

extern const char *const model_names[MAX_DIRECT_LABELS];

extern void annotations_draw(Annotations *annotations, const Work *work);
extern const char *label_agreement(const Annotations *annotations);
extern void write_retraction(Output *out, const Annotations *annotations, Detail detail);
extern void write_screen(Output *out, const Annotations *annotations, Detail detail);
extern void write_direct_labels(Output *out, const Annotations *annotations, Detail detail);

#endif
