/* Draws a work's metadata.  Counts over FRAME_WORKS are published; other rates are invented. */
#include "generator/work.h"

#include "generator/names.h"

#define VENUES 85000
#define TOPICS 4500
#define INSTITUTIONS 500
#define FUNDERS 20000
#define KEYWORDS 40000

/* OpenAlex's fields, roughly from the largest to the smallest. */
static const char *const fields[] = {"Medicine",
									 "Social Sciences",
									 "Engineering",
									 "Biochemistry, Genetics and Molecular Biology",
									 "Computer Science",
									 "Environmental Science",
									 "Arts and Humanities",
									 "Agricultural and Biological Sciences",
									 "Psychology",
									 "Health Professions",
									 "Physics and Astronomy",
									 "Earth and Planetary Sciences",
									 "Neuroscience",
									 "Business, Management and Accounting",
									 "Economics, Econometrics and Finance",
									 "Materials Science",
									 "Chemistry",
									 "Mathematics",
									 "Immunology and Microbiology",
									 "Decision Sciences",
									 "Nursing",
									 "Energy",
									 "Pharmacology, Toxicology and Pharmaceutics",
									 "Chemical Engineering",
									 "Dentistry",
									 "Veterinary"};

static const char *const types[] = {"article",	 "book-chapter", "dissertation", "preprint",
									"review",	 "other",		 "dataset",		 "book",
									"editorial", "letter"};
static const double type_shares[] = {0.70, 0.08, 0.05, 0.04, 0.04, 0.03, 0.02, 0.02, 0.01, 0.01};

static const char *const languages[] = {"en", "fr", "es", "de", "pt", ""};
static const double language_shares[] = {0.9298, 237207 / FRAME_WORKS, 0.004, 0.003, 0.002, 0.006};

/* The id's number.  Each step permutes the 33-bit numbers, so no two works share one. */
static uint64_t
id_number(uint64_t index)
{
	uint64_t number = (index + 1) * 0x1b873593dU % MAX_WORKS;

	number ^= number >> 16;
	number = number * 0x0cc9e2d51U % MAX_WORKS;
	return 100000000 + (number ^ number >> 15);
}

/* Draw the routes independently, until the work has at least one. */
static void
draw_routes(Work *work, Random *random)
{
	static const double published[ROUTES] = {2734192, 788103, 638161, 1316408};

	/* The chance that a try succeeds: the z for which 1 - z is the product of 1 - z * share. */
	const double success = 0.5655;
	bool any = false;

	while (!any)
		for (int route = 0; route < ROUTES; route++)
		{
			work->routes[route] = random_chance(random, success * published[route] / FRAME_WORKS);
			any = any || work->routes[route];
		}
}

/* Draw the field, and one of its topics. */
static void
draw_subject(Work *work, Random *random)
{
	int field = random_zipf(random, lengthof(fields));
	int topic = field + lengthof(fields) * random_skewed(random, TOPICS / lengthof(fields));

	work->field = "";
	work->topic[0] = '\0';
	if (random_chance(random, 0.97))
	{
		work->field = fields[field];
		*invent_name(work->topic, NAME_TOPIC, topic) = '\0';
	}
}

/* Join up to "count" different names, of which there are "among", with "; ". */
static void
draw_list(char *to, Random *random, int count, int among, NameKind kind)
{
	int drawn[MAX_ITEMS];

	for (int i = 0; i < count && i < MAX_ITEMS; i++)
	{
		bool repeated = false;

		drawn[i] = random_zipf(random, among);
		for (int earlier = 0; earlier < i; earlier++)
			repeated = repeated || drawn[earlier] == drawn[i];
		if (!repeated)
			to = invent_name(i > 0 ? append(to, "; ") : to, kind, drawn[i]);
	}
	*to = '\0';
}

/* Draw the institutions, funders and keywords. */
static void
draw_lists(Work *work, Random *random)
{
	bool is_funded = work->routes[ROUTE_CA_FUND] || random_chance(random, 0.12);
	int institutions = work->routes[ROUTE_CA_AFF] ? 1 + random_skewed(random, 4) : 0;
	int funders = is_funded ? 1 + random_skewed(random, 8) : 0;
	int keywords = random_chance(random, 0.03) ? 0 : 5 + random_below(random, 16);

	draw_list(work->institutions, random, institutions, INSTITUTIONS, NAME_INSTITUTION);
	draw_list(work->funders, random, funders, FUNDERS, NAME_FUNDER);
	draw_list(work->keywords, random, keywords, KEYWORDS, NAME_KEYWORD);
}

/* Draw what a citation would give.  10.5555 is the DOI prefix kept for examples. */
static void
draw_citation(Work *work, Random *random)
{
	uint64_t number = id_number(work->index);
	int venue = random_skewed(random, VENUES);
	double age = random_unit(random);

	*integer_print(append(work->id, "W"), number) = '\0';
	work->doi[0] = '\0';
	work->venue[0] = '\0';
	if (random_chance(random, 0.85))
		*integer_print(append(work->doi, "10.5555/synthetic."), number) = '\0';
	if (random_chance(random, 0.88))
		*invent_name(work->venue, NAME_VENUE, venue) = '\0';

	/* Output grows over the years, to about three times that of 2000. */
	work->year = random_chance(random, 0.003) ? 0 : 2025 - (int) (13 * age * (1 + age));
	work->lang = languages[random_share(random, language_shares, lengthof(languages))];
	work->type = types[random_share(random, type_shares, lengthof(types))];
	work->cited_by = random_chance(random, 0.3) ? 0 : (int) (10 * random_factor(random, 1.6));
	*(work->is_stub ? append(work->title, SYNTHETIC_MARK)
					: draw_title(work->title, random, work->lang[0] == 'f')) = '\0';
}

/* Draw the work with this index.  With "gaps", some lack a prediction, scores or a title. */
void
work_draw(Work *work, uint64_t seed, uint64_t index, bool gaps)
{
	Random random = random_stream(seed, index, STREAM_METADATA);
	Random gap = random_stream(seed, index, STREAM_GAPS);

	work->seed = seed;
	work->index = index;
	work->uncovered = random_chance(&random, UNCOVERED_SHARE);
	work->is_stub = work->uncovered && random_chance(&random, 0.3);
	work->has_abstract = !work->is_stub && random_chance(&random, 0.75);
	draw_routes(work, &random);
	draw_citation(work, &random);
	draw_subject(work, &random);
	draw_lists(work, &random);

	work->score_opus = decimal_baseline(0.02 * random_factor(&random, 0.9));
	work->score_gpt = decimal_baseline(0.27 * random_factor(&random, 0.2));
	work->score_spread = decimal_baseline(fabs(work->score_gpt.value - work->score_opus.value));

	work->has_prediction = !gaps || random_chance(&gap, 0.95);
	work->has_baseline = !gaps || random_chance(&gap, 0.95);
	if (gaps && work->is_stub)
		work->title[0] = '\0';
}
