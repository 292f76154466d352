/*
 * A seeded simulation of audits within groups, through the product's own cells, strata, allocation
 * and intervals: how often does each contrast's interval hold the truth, and how wide is it?  A
 * bound given alone is taken as an interval without an upper end.
 *
 * An argument sets the number of audits in each trial.  The run is then a long one, which also
 * judges every other measure, overall and in each group, and tries random populations.
 */
#include "audit_sampling.h"
#include "core/statistics/audit_plan.h"
#include "tap.h"

#define AUDITS 1000
#define MAX_AUDITS 20000
#define LEAST_COVERAGE 0.94
#define LEAST_FIGURES 200
#define WIDTH_TOLERANCE 1.1

#define MOST_GROUPS 10
#define RANDOM_POPULATIONS 150

/* The measures that are not compared are judged on one audit in so many. */
#define MEASURE_INTERVAL 5

/*
 * A group's works; the shares of them with a consensus and with one teacher's yes; and the true
 * rate of yes in those and in the rest.  On a whole one-label head, the rates are design_class()'s.
 */
typedef struct Group
{
	double works;
	double labelled[2];
	double rates[3];
} Group;

typedef struct Trial
{
	const char *name;
	Group groups[MOST_GROUPS];
	long budget;
	double width; /* in points, that the design was expected to give the main contrast, or 0 */
	bool is_one_label;
} Trial;

typedef enum Course
{
	ONE_WAVE,
	TWO_WAVES,	/* the second is as large, and drawn unless the width is 0.7 of the plan's */
	UNRESOLVED, /* coders cannot decide some yeses of the early groups, and some noes of the late */
	COURSES
} Course;

/* clang-format off */
#define TRIAL_RATES {0.9, 0.4, 0.01}
#define TRIALS_GROUP {20000, {0.06, 0.05}, TRIAL_RATES}
#define TRIALS {TRIALS_GROUP, {1500, {0.03, 0.04}, TRIAL_RATES}}
#define SMALL {{500, {0.1, 0.1}, {0.9, 0.4, 0.02}}, {120, {0.05, 0.1}, {0.9, 0.4, 0.02}}}

/* Five periods in which the labels rise by a point each.  The truth rises too, or else stays level. */
#define PERIODS(period) {period(2000, 0.03), period(3000, 0.04), period(4000, 0.05), period(5000, 0.06), period(6000, 0.07)}
#define RISING(works, both) {works, {both, 0.05}, TRIAL_RATES}
#define LEVEL(works, both) {works, {both, 0.05}, {0.9, 0.4, (0.063 - 0.9 * (both)) / (0.95 - (both))}}

/* That level is 8.3%, the lowest at those rates.  For 7%, a late consensus must be right less often. */
#define LOW_RATE(both) ((both) > 0.055 ? 0.05 / (both) : 0.9)
#define LOW_LEVEL(works, both) {works, {both, 0.05}, {LOW_RATE(both), 0.4, (0.05 - LOW_RATE(both) * (both)) / (0.95 - (both))}}

static const Trial trials[] = {
	{"common", {{20000, {0.25, 0.15}, {0.92, 0.45, 0.04}}, {1500, {0.18, 0.15}, {0.92, 0.45, 0.04}}}, 600, 9.0},
	{"trials", TRIALS, 600, 4.9},
	{"false difference", {TRIALS_GROUP, {1500, {0.03, 0.03}, {0.9, 0.4, 0.0467}}}, 600, 6.4},
	{"rare", {{200000, {0.004, 0.014}, {0.8, 0.4, 0.002}}, {12000, {0.002, 0.01}, {0.8, 0.4, 0.004}}}, 600, 3.3},
	{"useless labels", {{20000, {0.06, 0.05}, {0.2, 0.2, 0.2}}, {1500, {0.03, 0.04}, {0.1, 0.1, 0.1}}}, 600, 12.3},
	{"small", SMALL, 600},
	{"small", SMALL, 200, 10.0},
	{"trend", PERIODS(RISING), 600, 2.2},
	{"false trend at 8.3%", PERIODS(LEVEL), 600, 2.7},
	{"false trend at 7%", PERIODS(LOW_LEVEL), 600, 2.7},
	{"trials", TRIALS, 3000, 1.4},
	{"trend", PERIODS(RISING), 3000, 0.66},
	{"every label", {{20000, {0}, {0.85, 0.4, 0.4}}, {1500, {0}, {0.7, 0.2, 0.5}}}, 600, 0, true},
	{"every label", {{3000, {0}, {0.95, 0.8, 0.1}}, {3000, {0}, {0.85, 0.4, 0.4}}, {400, {0}, {0.6, 0.1, 0.3}}}, 120, 0, true},
};
/* clang-format on */

/* What the audits of one trial gave for one contrast or measure. */
typedef struct Record
{
	const char *name;
	double truth;
	int given;
	int covered;
} Record;

static const char *const group_names[MOST_GROUPS] = {"0", "1", "2", "3", "4",
													 "5", "6", "7", "8", "9"};

static McDesign design;
static McGroup groups[MOST_GROUPS];
static McContrast contrasts[MC_MAX_CONTRASTS];
static Record contrast_records[MC_MAX_CONTRASTS];
static int n_contrasts;
static McMeasure measures[(1 + MOST_GROUPS) * MC_MAX_MEASURES];
static Record measure_records[(1 + MOST_GROUPS) * MC_MAX_MEASURES];
static int n_measures;

/* The trend where there are more than two groups, and else the difference; of the first answer. */
static int main_contrast;
static double widths[MAX_AUDITS];

/* Add a class of works.  Its subgroup is its group, which is how true_value() finds it. */
static void
add_class(const McPrediction *prediction, int truth, int group, double works)
{
	McVotes votes = mc_question_votes(prediction, NULL, design.question);

	if (works <= 0)
		return;
	population.cells[population.n_classes] =
		mc_audit_cell(prediction, NULL, design.question, false, group);
	population.classes[population.n_classes++] =
		(McSampled){0, {votes.codex, votes.gemma}, truth, group, works};
}

/* Add a group's works for the question whether they have the first study design. */
static void
add_yes_no_group(const Group *group, int number)
{
	double both = round(group->works * group->labelled[0]);
	double one = round(group->works * group->labelled[1]);
	const double works[] = {both, floor(one / 2), ceil(one / 2), group->works - both - one};
	const double rates[] = {group->rates[0], group->rates[1], group->rates[1], group->rates[2]};

	for (int i = 0; i < MC_LENGTHOF(works); i++)
	{
		McPrediction prediction = with_designs(i / 2, i % 2);
		double yes = round(works[i] * rates[i]);

		add_class(&prediction, MC_YES, number, yes);
		add_class(&prediction, MC_NO, number, works[i] - yes);
	}
}

static void
add_one_label_group(const Group *group, int number)
{
	for (int i = 0; i < DESIGN_CLASSES; i++)
	{
		McPrediction prediction;
		int truth;
		double share = design_class(i, group->rates, &prediction, &truth);

		add_class(&prediction, truth, number, round(group->works * share));
	}
}

/* Make a trial's population, and the product's design for it. */
static void
make_design(const Trial *trial, Course course)
{
	static McCensus census;

	design =
		(McDesign){{MC_STUDY_DESIGN, trial->is_one_label ? 0 : MC_LABEL_BIT(MC_FIRST_STUDY_DESIGN)},
				   trial->is_one_label ? MC_AIM_LABELS : MC_AIM_PREVALENCE,
				   0,
				   group_names};
	population.n_classes = 0;
	for (; design.n_groups < MOST_GROUPS && trial->groups[design.n_groups].works > 0;
		 design.n_groups++)
		(trial->is_one_label ? add_one_label_group
							 : add_yes_no_group)(&trial->groups[design.n_groups], design.n_groups);
	design_for(&population, &design, &census, trial->budget);
	list_members(&design);

	for (int group = 0; group < design.n_groups; group++)
	{
		groups[group].position = group;
		for (int answer = 0; answer < mc_answers(design.question); answer++)
			groups[group].candidates[answer] =
				(double) mc_count_candidates(&design, &census, group, answer);
	}
	for (int i = 0; i < population.n_classes; i++)
	{
		const McSampled *class = &population.classes[i];
		bool has_answer = class->verdict == mc_first_measured_answer(design.question);
		bool is_early = 2 * class->subgroup < design.n_groups;

		doubts[i] = course != UNRESOLVED || has_answer != is_early ? 0 : has_answer ? 0.3 : 0.05;
	}
}

/* The value that a contrast estimates, straight from its definition. */
static double
true_contrast(const McContrast *contrast)
{
	double shares[MOST_GROUPS] = {0};
	double n = design.n_groups;
	double products = 0;
	double sum = 0;

	for (int group = 0; group < design.n_groups; group++)
	{
		shares[group] = true_value(
			&population,
			&(McMeasure){.kind = MC_SHARE, .answer = contrast->answer, .subgroup = group});
		products += group * shares[group];
		sum += shares[group];
	}
	if (contrast->kind == MC_TREND)
		return (products - sum * (n - 1) / 2) / (n * (n * n - 1) / 12);
	return contrast->kind == MC_RATIO ? shares[contrast->group] / shares[contrast->reference]
									  : shares[contrast->group] - shares[contrast->reference];
}

static void
start_records(bool with_measures)
{
	n_contrasts = mc_audit_contrasts(&design, groups, 0, contrasts);
	main_contrast = design.n_groups > 2 ? 2 * (design.n_groups - 1) : 0;
	for (int i = 0; i < n_contrasts; i++)
		contrast_records[i] =
			(Record){mc_contrast_names[contrasts[i].kind], true_contrast(&contrasts[i])};

	n_measures = 0;
	for (int group = MC_ALL_GROUPS; group < design.n_groups && with_measures; group++)
		for (int left = mc_audit_measures(&design, &measures[n_measures]); left > 0; left--)
		{
			McMeasure in_subgroup = measures[n_measures];

			in_subgroup.subgroup = group == MC_ALL_GROUPS ? MC_ALL_SUBGROUPS : group;
			measure_records[n_measures] =
				(Record){in_subgroup.name, true_value(&population, &in_subgroup)};
			measures[n_measures++].group = group;
		}
}

/* A figure that is withheld, or whose true value is undefined, counts neither for nor against. */
static void
add_to_record(Record *record, const McEstimate *result)
{
	if (isnan(result->low) || !isfinite(record->truth))
		return;
	record->given++;
	record->covered +=
		result->low <= record->truth + 1e-9 && !(result->high < record->truth - 1e-9);
}

static double
main_width(const McAudit *audit, McComparison *comparison)
{
	McEstimate result;

	mc_compare(comparison, audit, groups, contrasts[main_contrast].answer);
	result = mc_contrast_estimate(comparison, &contrasts[main_contrast]);
	return isnan(result.low) ? INFINITY : result.high - result.low;
}

/* One audit, whose second wave is drawn unless its main contrast is already narrow enough. */
static void
run_audit(int number, const McDesign *waves, double enough, uint64_t *state)
{
	static McComparison comparison;
	static McAudit audit;

	audit.design = design;
	start_drawing();
	draw_wave(&audit, &waves[0], state);
	widths[number] = main_width(&audit, &comparison);
	if (widths[number] > enough)
	{
		draw_wave(&audit, &waves[1], state);
		widths[number] = main_width(&audit, &comparison);
	}
	for (int i = 0; i < n_contrasts; i++)
	{
		McEstimate result;

		if (contrasts[i].answer != comparison.answer)
			mc_compare(&comparison, &audit, groups, contrasts[i].answer);
		result = mc_contrast_estimate(&comparison, &contrasts[i]);
		add_to_record(&contrast_records[i], &result);
	}
	for (int i = 0; i < n_measures && number % MEASURE_INTERVAL == 0; i++)
	{
		McEstimate result = mc_audit_estimate(&audit, &measures[i]);

		add_to_record(&measure_records[i], &result);
	}
}

static double
coverage(const Record *record)
{
	return (double) record->covered / record->given;
}

/* The record with the lowest coverage, of those that were given often enough to tell. */
static const Record *
worst(const Record *records, int n_records, int least_given)
{
	static const Record none = {"none", NAN, 1, 0};
	const Record *lowest = NULL;

	for (const Record *record = records; record < records + n_records; record++)
		if (record->given >= least_given && (lowest == NULL || coverage(record) < coverage(lowest)))
			lowest = record;
	return lowest != NULL ? lowest : &none;
}

/* Run a trial's audits, and return what the plan expected of its main contrast. */
static McForecast
simulate(const Trial *trial, Course course, int audits, bool with_measures, uint64_t *state)
{
	static McPlan plan;
	static McDesign waves[2];
	McForecast forecast;

	make_design(trial, course);
	start_records(with_measures);
	waves[0] = design;
	mc_grow_sample(&waves[0], trial->budget);
	waves[1] = waves[0];
	mc_grow_sample(&waves[1], trial->budget);
	mc_plan(&plan, &waves[0], true, groups);
	mc_forecast_contrasts(&plan, 1, &contrasts[main_contrast], &forecast);

	for (int i = 0; i < audits; i++)
		run_audit(i, waves, course == TWO_WAVES ? 0.7 * forecast.width : INFINITY, state);
	qsort(widths, audits, sizeof(double), compare_doubles);
	return forecast;
}

static void
judge_trial(const Trial *trial, Course course, int audits, bool is_long)
{
	static const char *const courses[COURSES] = {"one wave", "two waves", "unresolved"};
	uint64_t state = 20261231 + (uint64_t) (trial - trials) * COURSES + course;
	McForecast forecast = simulate(trial, course, audits, is_long, &state);
	const Record *record = &contrast_records[main_contrast];
	const Record *lowest = worst(contrast_records, n_contrasts, LEAST_FIGURES);
	double width = 100 * widths[audits / 2];
	char name[100];

	(void) snprintf(name, sizeof(name), "%s, %ld, %s", trial->name, trial->budget, courses[course]);
	ok(record->given >= 0.9 * audits && coverage(lowest) >= LEAST_COVERAGE,
	   "%s: the %s of %.2f points is covered %.1f%%, and the least covered contrast %.1f%%", name,
	   record->name, 100 * record->truth, 100 * coverage(record), 100 * coverage(lowest));
	printf("# its median width is %.2f points, and the plan's %.2f\n", width, 100 * forecast.width);
	if (course == ONE_WAVE && trial->width > 0)
		ok(width <= WIDTH_TOLERANCE * trial->width, "%s: that is %.2f of the %.2f expected", name,
		   width / trial->width, trial->width);
	if (is_long)
	{
		lowest = worst(measure_records, n_measures, audits / MEASURE_INTERVAL / 2);
		ok(coverage(lowest) >= LEAST_COVERAGE, "%s: the least covered measure is %s, at %.1f%%",
		   name, lowest->name, 100 * coverage(lowest));
	}
}

/* The labels suggest a point a period.  An interval 2.2 points wide cannot bear that out. */
static void
judge_plans(void)
{
	uint64_t state = 1;
	Trial trial = {"trend", PERIODS(RISING), 600};
	McForecast small = simulate(&trial, ONE_WAVE, 0, false, &state);

	ok(strcmp(small.note.text, "this budget cannot tell the trend that the labels suggest, 0.01, "
							   "from none; one of 1200 could") == 0,
	   "the plan for 600 says: %s", small.note.text);
	trial.budget = 1200;
	ok(simulate(&trial, ONE_WAVE, 0, false, &state).note.text[0] == '\0',
	   "the plan for 1200 has no such note");
}

/* A number between two others, whose logarithm is uniform. */
static double
between(double least, double most, uint64_t *state)
{
	return least * pow(most / least, uniform(state));
}

/* Groups that have nothing in common, with budgets from the least up to nearly a census. */
static void
judge_random_populations(int audits)
{
	uint64_t state = 20261231;
	double lowest = 1;

	for (int i = 0; i < RANDOM_POPULATIONS; i++)
	{
		int n_groups = 2 + i % (MOST_GROUPS - 1);
		Trial trial = {.budget = (long) (n_groups * between(12, 400, &state))};
		const Record *record;

		for (Group *group = trial.groups; group < trial.groups + n_groups; group++)
		{
			group->works = round(between(60, 100000, &state));
			group->labelled[0] = between(0.002, 0.6, &state);
			group->labelled[1] = between(0.005, 0.3, &state);
			group->rates[0] = 1 - between(0.01, 0.6, &state);
			group->rates[1] = uniform(&state);
			group->rates[2] = between(0.001, 0.3, &state);
		}
		simulate(&trial, i % 2 ? TWO_WAVES : ONE_WAVE, audits, false, &state);
		record = worst(contrast_records, n_contrasts, audits / 2);
		lowest = fmin(lowest, coverage(record));
		if (coverage(record) < LEAST_COVERAGE)
			printf("# population %d, of %d groups and a budget of %ld: a %s is covered %.1f%%\n", i,
				   n_groups, trial.budget, record->name, 100 * coverage(record));
	}
	ok(lowest >= LEAST_COVERAGE, "in %d random populations, the least covered contrast has %.1f%%",
	   RANDOM_POPULATIONS, 100 * lowest);
}

int
main(int argc, char **argv)
{
	long audits = argc > 1 ? strtol(argv[1], NULL, 10) : AUDITS;

	if (!ok(audits >= AUDITS && audits <= MAX_AUDITS, "%ld audits in each trial", audits))
		return done_testing();
	for (const Trial *trial = trials; trial < trials + MC_LENGTHOF(trials); trial++)
		for (Course course = 0; course < COURSES; course++)
			judge_trial(trial, course, (int) (trial->is_one_label ? audits / 2 : audits), argc > 1);
	judge_plans();
	if (argc > 1)
		judge_random_populations((int) audits / 5);
	return done_testing();
}
