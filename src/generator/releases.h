/*
 * The vocabulary and the four known releases.  They are spelt out again here on purpose: the
 * generator is the tests' oracle, and could not catch a mistake that it shared with src/.
 */
#ifndef GENERATOR_RELEASES_H
#define GENERATOR_RELEASES_H

#define FRAME_WORKS 4299418.0

/* The yes/no heads are "flags" here, and the one-label heads are "choices". */
enum
{
	METARESEARCH = 0,
	INSUFFICIENT_PAYLOAD = 8,
	CATEGORIES = 9,
	ABOUT_CA_SYSTEM = 9,
	ABOUT_CA_TOPIC = 10,
	FLAGS = 11
};

enum
{
	DOMAIN_HEAD,
	STUDY_DESIGN,
	GENRE,
	CHOICES
};

enum
{
	CODEX,
	GEMMA,
	TEACHERS
};

#define NOT_METARESEARCH 0
#define MAX_LABELS 12

typedef struct Choice
{
	const char *name;
	int count;
	const char *labels[MAX_LABELS];
	double shares[MAX_LABELS]; /* invented: how often each label is chosen */
} Choice;

typedef enum Rule
{
	RULE_HYBRID,
	RULE_QUOTA,
	RULE_SCORES
} Rule;

typedef struct Release
{
	const char *option; /* as --release spells it */
	const char *model_version;
	Rule rule;
	double thresholds[TEACHERS][FLAGS]; /* 0 where there is none */
} Release;

enum
{
	RELEASE_HYBRID,
	RELEASE_QUOTA,
	RELEASE_V1,
	RELEASE_V2,
	RELEASES
};

extern const char *const flag_names[FLAGS];
extern const Choice choices[CHOICES];
extern const Release releases[RELEASES];

#endif
