/*
 * The 14 heads and their 38 labels.
 *
 * Eleven heads are yes/no, and share their number with their only label.  The other three,
 * the "choices", each pick one label from a run.
 */
#ifndef MC_VOCABULARY_H
#define MC_VOCABULARY_H

#include "core/util/error.h"

enum
{
	MC_METARESEARCH = 0,
	MC_INSUFFICIENT_PAYLOAD = 8,
	MC_CATEGORIES = 9,
	MC_ABOUT_CA_SYSTEM = 9,
	MC_ABOUT_CA_TOPIC = 10,
	MC_YES_NO_HEADS = 11,
	MC_DOMAIN = 11,
	MC_STUDY_DESIGN = 12,
	MC_GENRE = 13,
	MC_HEADS = 14,
	MC_CHOICES = MC_HEADS - MC_YES_NO_HEADS
};

enum
{
	MC_DOMAINS = 6,
	MC_STUDY_DESIGNS = 12,
	MC_GENRES = 9,
	MC_FIRST_DOMAIN = MC_YES_NO_HEADS,
	MC_FIRST_STUDY_DESIGN = MC_FIRST_DOMAIN + MC_DOMAINS,
	MC_FIRST_GENRE = MC_FIRST_STUDY_DESIGN + MC_STUDY_DESIGNS,
	MC_LABELS = MC_FIRST_GENRE + MC_GENRES
};

/* The first domain, which the blob writes as null. */
#define MC_NOT_METARESEARCH 0

enum
{
	MC_CODEX,
	MC_GEMMA,
	MC_TEACHERS
};

typedef struct McWording
{
	const char *english;
	const char *french;
} McWording;

typedef struct McLabel
{
	const char *name;
	const char *english;
	const char *french;
	McWording definition; /* a sentence whose subject is the work */
} McLabel;

typedef struct McChoice
{
	const char *name;
	int first; /* in mc_labels */
	int count;
} McChoice;

typedef struct McLabelSpelling
{
	char text[48];
} McLabelSpelling;

extern const McLabel mc_labels[MC_LABELS];
extern const McWording mc_questions[MC_HEADS];
extern const McChoice mc_choices[MC_CHOICES];
extern const char *const mc_teacher_names[MC_TEACHERS];

static inline bool
mc_is_yes_no(int head)
{
	return head < MC_YES_NO_HEADS;
}

static inline const McChoice *
mc_choice_of(int head)
{
	return &mc_choices[head - MC_YES_NO_HEADS];
}

extern const char *mc_head_name(int head);
extern int mc_head_of_label(int label);
extern McLabelSpelling mc_spell_label(int label);
extern int mc_find_label(const char *name, size_t length, int first, int count);
extern bool mc_find_head(const char *name, size_t length, int *head, McError *error);

#endif
