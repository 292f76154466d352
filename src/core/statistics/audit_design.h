/*
 * The strata of an audit, and how its budget is divided among them.  docs/methods.md gives
 * the reasons.
 */
#ifndef MC_AUDIT_DESIGN_H
#define MC_AUDIT_DESIGN_H

#include "core/statistics/audit_question.h"
#include "core/statistics/survey.h"

typedef enum McAim
{
	MC_AIM_PREVALENCE,
	MC_AIM_PRECISION,
	MC_AIM_LABELS,
	MC_AIM_TEACHERS,
	MC_NO_AIM /* an audit from draw_audit(), whose caller chose the samples */
} McAim;

typedef enum McStratumKind
{
	/* On a yes/no question. */
	MC_STRATUM_CONSENSUS,
	MC_STRATUM_CODEX_ONLY,
	MC_STRATUM_GEMMA_ONLY,
	MC_STRATUM_CANDIDATE_ONLY, /* of either teacher */
	MC_STRATUM_NEITHER,
	MC_STRATUM_NEITHER_TOP_2, /* these four divide "neither" by the rank of Codex's score */
	MC_STRATUM_NEITHER_NEXT_4,
	MC_STRATUM_NEITHER_NEXT_9,
	MC_STRATUM_NEITHER_REST,

	/* With the aim "teachers".  An agreement cannot tell them apart, and so is never sampled. */
	MC_STRATUM_CONFLICT,
	MC_STRATUM_AGREEMENT,

	/* With the aim "labels", for the labels that are too rare in a group to have a stratum. */
	MC_STRATUM_RARE_AGREED,
	MC_STRATUM_RARE_DISPUTED,

	/* With the aim "labels", for each label of Gemma's. */
	MC_STRATUM_LABEL_AGREED,
	MC_STRATUM_LABEL_DISPUTED,
	MC_STRATUM_KINDS
} McStratumKind;

typedef struct McStratum
{
	McStratumKind kind;
	int label; /* Gemma's, as a position within the head, if the kind has one */
	int group;
	int64_t population;
	int64_t sampled;
} McStratum;

/* Far more works than exist, and few enough that every sum is exact and every series short. */
#define MC_MAX_POPULATION INT64_C(1000000000)

/* As many as a cohort may have. */
#define MC_MAX_GROUPS 50
#define MC_ALL_GROUPS (-1)

/* With fewer verdicts a group has no figures, so a budget must give each this many. */
#define MC_LEAST_GROUP_SAMPLE 10

/* A standard error needs two verdicts in each stratum. */
#define MC_LEAST_STRATUM_SAMPLE 2

/*
 * An audit without groups has one, which has no name.  The strata are in the order of their groups,
 * and a group without works has none.
 */
typedef struct McDesign
{
	McQuestion question;
	McAim aim;
	int n_groups;
	const char *const *group_names;
	int n_strata;
	McStratum strata[MC_MAX_STRATA];
} McDesign;

/* Some of a design's strata: those from first up to end, which is not among them. */
typedef struct McStrata
{
	int first;
	int end;
} McStrata;

/*
 * A cell is a class of works that no design parts.  So one count of the works in each cell is all
 * that a design needs, and nothing has to be sorted by score.
 */
#define MC_NO_CELL (-1)
#define MC_CELLS (1 << 15)

typedef struct McCensus
{
	int64_t works[MC_CELLS];
	int strata[MC_CELLS]; /* the stratum that the design gives each cell that has works */
} McCensus;

typedef struct McStratumName
{
	char text[64 + sizeof(McExcerpt)];
} McStratumName;

/* What stands between the name of a group and that of its stratum. */
#define MC_GROUP_SEPARATOR ": "

extern const char *const mc_aim_names[MC_NO_AIM];

static inline bool
mc_has_groups(const McDesign *design)
{
	return design->group_names != NULL;
}

/* The aim "teachers" samples only conflicts, and so measures no share that could be compared. */
static inline bool
mc_compares_groups(const McDesign *design)
{
	return mc_has_groups(design) && design->aim != MC_AIM_TEACHERS;
}

static inline bool
mc_is_neither(McStratumKind kind)
{
	return kind >= MC_STRATUM_NEITHER && kind <= MC_STRATUM_NEITHER_REST;
}

static inline bool
mc_is_agreed_label(McStratumKind kind)
{
	return kind == MC_STRATUM_LABEL_AGREED || kind == MC_STRATUM_RARE_AGREED;
}

static inline bool
mc_is_rare_label(McStratumKind kind)
{
	return kind == MC_STRATUM_RARE_AGREED || kind == MC_STRATUM_RARE_DISPUTED;
}

/* audit_strata.c */
extern bool mc_aim_suits(McAim aim, McQuestion question);
extern McStratumName mc_name_within_group(McQuestion question, const McStratum *stratum);
extern McStratumName mc_stratum_name(const McDesign *design, const McStratum *stratum);
extern bool mc_find_stratum(McQuestion question, const char *name, McStratum *stratum);
extern McStrata mc_strata_of(const McDesign *design, int group);
extern bool mc_has_gemma_label(const McDesign *design, int stratum, int label);

/* audit_design.c */
extern int mc_audit_cell(const McPrediction *prediction, const McPolicy *policy,
						 McQuestion question, bool for_teachers, int group);
extern void mc_design_audit(McDesign *design, McCensus *census, int64_t budget);
extern int64_t mc_count_candidates(const McDesign *design, const McCensus *census, int group,
								   int answer);

/* audit_allocation.c */
extern double mc_assumed_rate(const McDesign *design, int stratum);
extern double mc_labels_share(const McStratum *stratum);
extern int64_t mc_least_budget(const McDesign *design);
extern void mc_grow_sample(McDesign *design, int64_t more);

#endif
