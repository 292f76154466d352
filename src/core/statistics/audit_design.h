/*
 * The strata of an audit, and how its budget is divided among them.  docs/audit-methods.md gives
 * the reasons.
 */
#ifndef MC_AUDIT_DESIGN_H
#define MC_AUDIT_DESIGN_H

#include "core/prediction/votes.h"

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
	/* On a yes/no head. */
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

	/* With the aim "labels", for each label of Gemma's. */
	MC_STRATUM_LABEL_AGREED,
	MC_STRATUM_LABEL_DISPUTED,
	MC_STRATUM_KINDS
} McStratumKind;

typedef struct McStratum
{
	McStratumKind kind;
	int label;		/* Gemma's, as a position within the head, if the kind has one */
	int first_cell; /* the stratum has all the cells from this one to the next stratum's */
	int64_t population;
	int64_t sampled;
} McStratum;

#define MC_MAX_STRATA (2 * MC_STUDY_DESIGNS)

/* Far more works than exist, and few enough that every sum is exact and every series short. */
#define MC_MAX_POPULATION INT64_C(1000000000)

typedef struct McDesign
{
	int head;
	McAim aim;
	int n_strata;
	McStratum strata[MC_MAX_STRATA];
} McDesign;

/*
 * A cell is a class of works that no design parts, and a stratum is a run of cells.  So one count
 * of the works in each cell is all that a design needs, and nothing has to be sorted by score.
 */
#define MC_NO_CELL (-1)
#define MC_CELLS (1 << 15)

typedef struct McStratumName
{
	char text[64];
} McStratumName;

extern const char *const mc_aim_names[MC_NO_AIM];

static inline bool
mc_is_neither(McStratumKind kind)
{
	return kind >= MC_STRATUM_NEITHER && kind <= MC_STRATUM_NEITHER_REST;
}

/* How many different verdicts decide a head. */
static inline int
mc_answers(int head)
{
	return mc_is_yes_no(head) ? 2 : mc_choice_of(head)->count;
}

extern bool mc_aim_suits(McAim aim, int head);
extern McStratumName mc_stratum_name(int head, const McStratum *stratum);
extern bool mc_find_stratum(int head, const char *name, McStratum *stratum);
extern int mc_audit_cell(const McPrediction *prediction, const McPolicy *policy, int head,
						 bool for_teachers);
extern McDesign mc_design_audit(int head, McAim aim, const int64_t works[MC_CELLS]);
extern void mc_grow_sample(McDesign *design, int64_t more);

#endif
