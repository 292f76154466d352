/*
 * A seeded simulation of audits: how often does each interval hold the truth, and how wide is it?
 * A bound given alone is taken as an interval that runs up to 1.  A figure that is withheld, as in
 * a subgroup with no verdict, counts neither for nor against.
 *
 * A thousand audits measure a coverage only to within 1.4 points, so a trial that then seems to
 * fall short goes on with more.  An argument sets the first number, and then every measure gets a
 * line.
 */
#include <stdlib.h>

#include "audit_sampling.h"
#include "core/statistics/audit_estimate.h"
#include "core/statistics/audit_plan.h"
#include "core/statistics/survey.h"
#include "tap.h"

#define AUDITS 1000
#define MAX_AUDITS 20000
#define LEAST_COVERAGE 0.94
#define PLAN_TOLERANCE 0.2

/* Coverage is judged only where a figure was given this often. */
#define LEAST_FIGURES 200

typedef struct Trial
{
	const char *name;
	McAim aim;
	bool is_planned; /* whether the rates are about those that a plan assumes */
	const Rates *rates;
	int waves[2];	   /* for draw_audit(), the samples of a labelled stratum and of "neither" */
	double widest;	   /* the target for the first measure's median width, if there is one */
	double scale;	   /* of the population, if it is a cohort */
	double unresolved; /* how often a coder cannot decide a work on which Gemma is wrong */
	double enough;	   /* the second wave is drawn only if the first measure is wider than this */
} Trial;

/*
 * In the first three, 0.2% of "neither" is yes: where a score with an AUC of 0.9 would put it, at
 * any score alike, and all in the lowest half of the scores.
 */
static const Rates documented = {{0.8, 0.4, 0.4}, {0.04, 0.01, 0.004, 0.001, 0.00018}};
static const Rates flat = {{0.8, 0.4, 0.4}, {0.002, 0.002, 0.002, 0.002, 0.002}};
static const Rates hidden = {{0.8, 0.4, 0.4}, {0, 0, 0, 0, 0.004}};
static const Rates many_hidden = {{0.8, 0.4, 0.4}, {0, 0, 0, 0, 0.036}};
static const Rates extreme = {{0.99, 0.97, 0.02}, {0.001, 0, 0, 0, 0.0001}};
static const Rates common = {{0.99, 0.9, 0.95}, {0.95, 0.9, 0.9, 0.8, 0.7}};

/* Those of a one-label head. */
static const Rates even = {{0.85, 0.4, 0.4}, {NAN}};
static const Rates lopsided = {{0.99, 0.93, 0.04}, {NAN}};

static const Trial trials[] = {
	{"documented", MC_AIM_PREVALENCE, true, &documented, {100}},
	{"documented", MC_AIM_PREVALENCE, true, &documented, {600}, 0.0115},
	{"documented", MC_AIM_PREVALENCE, true, &documented, {3000}, 0.004},
	{"two waves", MC_AIM_PREVALENCE, false, &documented, {600, 2400}, 0.004},
	{"to a width", MC_AIM_PREVALENCE, false, &flat, {600, 600}, .enough = 0.012},
	{"flat", MC_AIM_PREVALENCE, false, &flat, {600}},
	{"flat", MC_AIM_PREVALENCE, false, &flat, {3000}},
	{"hidden", MC_AIM_PREVALENCE, false, &hidden, {600}},
	{"hidden", MC_AIM_PREVALENCE, false, &hidden, {3000}},
	{"many hidden", MC_AIM_PREVALENCE, false, &many_hidden, {600}},
	{"extreme", MC_AIM_PREVALENCE, false, &extreme, {600}},
	{"common", MC_AIM_PREVALENCE, false, &common, {600}},
	{"cohort", MC_AIM_PREVALENCE, false, &many_hidden, {600}, .scale = 0.0005},
	{"unresolved", MC_AIM_PREVALENCE, false, &hidden, {600}, .unresolved = 0.3},

	{"documented", MC_AIM_PRECISION, true, &documented, {600}},
	{"hidden", MC_AIM_PRECISION, false, &hidden, {300, 300}},
	{"extreme", MC_AIM_PRECISION, false, &extreme, {200}},

	{"even", MC_AIM_LABELS, true, &even, {600}},
	{"lopsided", MC_AIM_LABELS, false, &lopsided, {300, 300}},
	{"unresolved", MC_AIM_LABELS, false, &even, {300}, .scale = 0.001, .unresolved = 0.2},

	{"even", MC_AIM_TEACHERS, true, &even, {600}, 0.05},
	{"to a width", MC_AIM_TEACHERS, false, &even, {300, 300}, .enough = 0.068},
	{"lopsided", MC_AIM_TEACHERS, false, &lopsided, {600}},
	{"documented", MC_AIM_TEACHERS, true, &documented, {600}, 0.05},
	{"extreme", MC_AIM_TEACHERS, false, &extreme, {100, 100}},

	{"documented", MC_NO_AIM, false, &documented, {200, 200}, 0.03},
	{"documented", MC_NO_AIM, false, &documented, {200, 2000}},
	{"many hidden", MC_NO_AIM, false, &many_hidden, {200, 200}},
	{"extreme", MC_NO_AIM, false, &extreme, {30, 30}},
	{"nearly whole", MC_NO_AIM, false, &many_hidden, {40, 3000}, .scale = 0.001},
	{"unresolved", MC_NO_AIM, false, &flat, {200, 200}, .unresolved = 0.3},
};

/* What the audits of one trial gave for one measure. */
typedef struct Record
{
	McMeasure measure;
	double truth;
	int given;
	int covered;
	int wald_covered; /* by the estimate and 1.96 standard errors, to compare */
	double widths[MAX_AUDITS];
} Record;

static Record records[SUBGROUPS * MC_MAX_MEASURES];

static double
width_of(const McEstimate *result)
{
	return (isnan(result->high) ? 1 : result->high) - result->low;
}

/* One audit, through all its waves. */
static McAudit
run_audit(const Trial *trial, const McDesign *empty, const McDesign *first, uint64_t *state)
{
	McAudit audit = {.design = *empty};

	start_drawing();
	draw_wave(&audit, first, state);
	if (trial->aim != MC_NO_AIM && trial->waves[1] > 0)
	{
		McEstimate result = mc_audit_estimate(&audit, &records[0].measure);
		McDesign larger = *first;

		mc_grow_sample(&larger, trial->waves[1]);
		if (width_of(&result) > trial->enough)
			draw_wave(&audit, &larger, state);
	}
	return audit;
}

static McDesign
first_wave(const Trial *trial, McDesign design)
{
	if (trial->aim != MC_NO_AIM)
		mc_grow_sample(&design, trial->waves[0]);
	else
		for (int h = 0; h < design.n_strata; h++)
			design.strata[h].sampled = (int64_t) fmin(trial->waves[h == design.n_strata - 1],
													  (double) design.strata[h].population);
	return design;
}

/*
 * Start a record for each measure: overall, then in the fifth and in the year.  A short run has
 * each label's precision and recall only overall, since they would take most of its time.
 */
static int
start_records(const McDesign *design, bool verbose)
{
	McMeasure measures[MC_MAX_MEASURES];
	int n_measures = mc_audit_measures(design, measures);
	int n = 0;

	for (int subgroup = MC_ALL_SUBGROUPS; subgroup < OTHERS; subgroup++)
		for (int i = 0; i < n_measures; i++)
		{
			if (!verbose && subgroup != MC_ALL_SUBGROUPS && design->aim == MC_AIM_LABELS &&
				mc_judges_a_label(&measures[i]))
				continue;
			records[n].measure = measures[i];
			records[n].measure.subgroup = subgroup;
			records[n].truth = true_value(&population, &records[n].measure);
			records[n].given = records[n].covered = records[n].wald_covered = 0;
			n++;
		}
	return n;
}

static bool
is_judged(const Record *record)
{
	return record->measure.subgroup == MC_ALL_SUBGROUPS || record->given >= LEAST_FIGURES;
}

static bool
falls_short(int n_records)
{
	for (const Record *record = records; record < records + n_records; record++)
		if (is_judged(record) && record->covered < LEAST_COVERAGE * record->given)
			return true;
	return false;
}

/* Judge a trial's records. */
static void
report(const Trial *trial, const McDesign *design, int n_records, bool verbose)
{
	static const char *const subgroups[] = {"overall", "a fifth", "a year"};
	static McPlan expected;
	double lowest[2] = {1, 1};
	McInterval plan = {INFINITY, 0};
	char name[100];

	mc_plan(&expected, design, true, NULL);
	(void) snprintf(name, sizeof(name), "%s of %s, %s, %d + %d",
					trial->aim == MC_NO_AIM ? "draw_audit" : mc_aim_names[trial->aim],
					mc_head_name(design->question.head), trial->name, trial->waves[0],
					trial->waves[1]);
	for (Record *record = records; record < records + n_records; record++)
	{
		bool in_subgroup = record->measure.subgroup != MC_ALL_SUBGROUPS;
		double coverage = (double) record->covered / record->given;
		double median;
		double planned = NAN;

		if (!is_judged(record))
			continue;
		qsort(record->widths, record->given, sizeof(double), compare_doubles);
		median = record->widths[record->given / 2];
		lowest[in_subgroup] = record->given > 0 ? fmin(lowest[in_subgroup], coverage) : 0;
		if (trial->is_planned && !in_subgroup && mc_can_forecast(design, &record->measure))
			planned = mc_forecast(&expected, &record->measure).width / median;
		plan = (McInterval){fmin(plan.low, planned), fmax(plan.high, planned)};
		if (verbose || coverage < LEAST_COVERAGE)
			printf(
				"# %s: %-19s %-7s truth %-9.3g coverage %5.1f%%, median width %-9.4g plan %.2f\n",
				name, record->measure.name, subgroups[record->measure.subgroup + 1], record->truth,
				100 * coverage, median, planned);
		if (record == records && trial->widest > 0)
			ok(median <= trial->widest, "%s: %s is %.2f points wide", name, record->measure.name,
			   100 * median);
	}
	ok(fmin(lowest[0], lowest[1]) >= LEAST_COVERAGE,
	   "%s: the lowest coverage is %.1f%% overall, and %.1f%% in a subgroup", name, 100 * lowest[0],
	   100 * lowest[1]);
	printf("# Wald's interval of %s would cover %.1f%%\n", records->measure.name,
		   100.0 * records->wald_covered / records->given);
	if (trial->is_planned)
		ok(plan.low >= 1 - PLAN_TOLERANCE && plan.high <= 1 + PLAN_TOLERANCE,
		   "%s: the plan's widths are %.2f to %.2f of the median ones", name, plan.low, plan.high);
}

static void
simulate(const Trial *trial, int audits, bool verbose)
{
	uint64_t state = 20251225 + (uint64_t) (trial - trials);
	static McCensus census;
	McDesign empty;
	McDesign first;
	int n_records;

	(isnan(trial->rates->neither[0]) ? make_one_label : make_yes_no)(
		&population, trial->aim, trial->rates, trial->scale > 0 ? trial->scale : 1);
	empty = (McDesign){{population.head}, trial->aim, 1};
	design_for(&population, &empty, &census, 0);
	first = first_wave(trial, empty);
	list_members(&empty);
	for (int i = 0; i < population.n_classes; i++)
		doubts[i] = population.classes[i].verdict != population.classes[i].votes[MC_GEMMA]
						? trial->unresolved
						: 0;
	n_records = start_records(&empty, verbose);

	for (int i = 0; i < MAX_AUDITS && (i == 0 || i % audits != 0 || falls_short(n_records)); i++)
	{
		McAudit audit = run_audit(trial, &empty, &first, &state);

		for (Record *record = records; record < records + n_records; record++)
		{
			McEstimate result = mc_audit_estimate(&audit, &record->measure);

			if (isnan(result.low))
				continue;
			record->widths[record->given++] = width_of(&result);
			record->wald_covered += fabs(result.estimate - record->truth) <= 1.96 * result.se;
			record->covered += result.low <= record->truth + 1e-9 &&
							   record->truth - 1e-9 <= result.low + width_of(&result);
		}
	}
	report(trial, &first, n_records, verbose);
}

int
main(int argc, char **argv)
{
	long audits = argc > 1 ? strtol(argv[1], NULL, 10) : AUDITS;

	if (ok(audits >= LEAST_FIGURES && audits <= MAX_AUDITS, "%ld audits in each trial", audits))
		for (int i = 0; i < MC_LENGTHOF(trials); i++)
			simulate(&trials[i], (int) audits, argc > 1);
	return done_testing();
}
