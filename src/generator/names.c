/* Names and titles as long and as varied as real ones, made of common and invented words. */
#include "generator/names.h"

static const char *const english[] = {
	"analysis",	  "model",		  "study",		"effects",		"health",		"care",
	"patients",	  "development",  "system",		"data",			"evidence",		"review",
	"learning",	  "management",	  "response",	"risk",			"control",		"design",
	"assessment", "performance",  "treatment",	"children",		"policy",		"climate",
	"water",	  "energy",		  "structure",	"dynamics",		"network",		"community",
	"practice",	  "education",	  "evaluation", "outcomes",		"protein",		"expression",
	"cells",	  "growth",		  "function",	"imaging",		"methods",		"theory",
	"history",	  "language",	  "identity",	"quality",		"population",	"exposure",
	"diagnosis",  "therapy",	  "detection",	"optimization", "simulation",	"estimation",
	"transport",  "forest",		  "sediment",	"northern",		"urban",		"clinical",
	"molecular",  "spatial",	  "thermal",	"comparative",	"longitudinal", "adaptive",
	"regional",	  "cognitive",	  "chronic",	"genetic",		"numerical",	"experimental",
	"social",	  "environmental"};
static const char *const english_links[] = {"of",	"in",  "and",	"for", "on",
											"with", "the", "among", "from"};

static const char *const french[] = {
	"étude",	   "analyse",	 "santé",	 "développement",	"société",		"mémoire",
	"région",	   "évaluation", "modèle",	 "pratiques",		"enseignement", "français",
	"rôle",		   "système",	 "qualité",	 "enquête",			"l’école",		"d’apprentissage",
	"littérature", "création",	 "économie", "représentations", "territoire",	"œuvre"};
static const char *const french_links[] = {"de", "et", "la", "des", "à", "en", "du", "pour", "les"};

/* What real titles hold, and what careless quoting, escaping or decoding breaks. */
static const char *const awkward[] = {"\"quoted\"",
									  "<i>in vivo</i>",
									  "CO<sub>2</sub>",
									  "R&amp;D",
									  "$\\alpha$-stable",
									  "a literal \\n",
									  "C:\\temp\\",
									  "O'Brien's",
									  "one, two; three",
									  "50%_off",
									  "no\xc2\xa0space",
									  "mis\xc2\x92read",
									  "naïve Ångström",
									  "β-δ",
									  "研究",
									  "𝛼"};

/* Each "*" becomes the name's own invented word, and each "+" a common word. */
static const char *const institution_forms[] = {
	"University of *",			 "* University",	"Université de *",	   "* General Hospital",
	"* Institute of Technology", "St. *'s College", "* Centre for + and +"};
static const char *const funder_forms[] = {"* Foundation",
										   "* + Research Council",
										   "Fonds de recherche *",
										   "* Institutes of + and +",
										   "* Ministry of +, + and +",
										   "* Trust",
										   "National + Agency of *"};
static const char *const venue_forms[] = {"Journal of * +",
										  "* + Letters",
										  "Revue de *",
										  "International Journal of * + and +",
										  "Proceedings of the * Conference on +",
										  "* + & +",
										  "* University Press eBooks"};
static const char *const topic_forms[] = {"* + and + +", "+ and + in * +", "* + + Research"};
static const char *const keyword_forms[] = {"*", "* +", "* +", "* +", "* (+)", "* + +"};
static const char *const person_forms[] = {"A. *", "É. *", "J.-P. *", "M. O'*"};

/* Each kind of name has its own range of invented words. */
static const struct
{
	const char *const *forms;
	int count;
	int first_word;
} kinds[] = {
	[NAME_INSTITUTION] = {institution_forms, lengthof(institution_forms), 0},
	[NAME_FUNDER] = {funder_forms, lengthof(funder_forms), 1000},
	[NAME_VENUE] = {venue_forms, lengthof(venue_forms), 30000},
	[NAME_TOPIC] = {topic_forms, lengthof(topic_forms), 120000},
	[NAME_KEYWORD] = {keyword_forms, lengthof(keyword_forms), 130000},
	[NAME_PERSON] = {person_forms, lengthof(person_forms), 200000},
};

/* Three syllables spell the number, scrambled, so the first 343,000 words all differ. */
static char *
invent_word(char *to, int number)
{
	static const char consonants[] = "bcdfglmnprstvz";
	static const char vowels[] = "aeiou";
	static const char endings[] = "lnrsx";
	int code = (int) (((int64_t) number * 104729 + 70001) % 343000);

	for (int syllable = 0; syllable < 3; syllable++, code /= 70)
	{
		*to++ = consonants[code % 70 / 5];
		*to++ = vowels[code % 5];
	}
	*to++ = endings[number % 5];
	return to;
}

/* Capitalise a word if it starts with a plain letter. */
static void
capitalise(char *word)
{
	if (*word >= 'a' && *word <= 'z')
		*word = (char) (*word - 'a' + 'A');
}

/* A name depends on its kind and rank alone, and no two are the same. */
char *
invent_name(char *to, NameKind kind, int rank)
{
	const char *const *forms = kinds[kind].forms;
	int count = kinds[kind].count;
	int number = kinds[kind].first_word + rank;
	Random random = random_stream((uint64_t) count, (uint64_t) number, STREAM_NAMES);

	for (const char *form = forms[random_below(&random, count)]; *form != '\0'; form++)
	{
		char *word = to;

		if (*form == '*' || *form == '+')
		{
			to = *form == '*' ? invent_word(to, number) : append(to, PICK(&random, english));
			capitalise(word);
		}
		else
			*to++ = *form;
	}
	return to;
}

/* A title of about 95 characters; one in a hundred is several times as long. */
char *
draw_title(char *to, Random *random, bool in_french)
{
	int words =
		random_chance(random, 0.01) ? 20 + random_below(random, 30) : 3 + random_below(random, 11);
	int awkward_word = random_chance(random, 0.03) ? random_below(random, words) : -1;
	char *start = append(to, SYNTHETIC_MARK " ");

	to = start;
	for (int word = 0; word < words; word++)
	{
		if (word > 0)
			*to++ = ' ';
		if (word > 0 && random_chance(random, 0.35))
			to = append(
				append(to, in_french ? PICK(random, french_links) : PICK(random, english_links)),
				" ");
		if (word == awkward_word)
			to = append(to, PICK(random, awkward));
		else if (random_chance(random, 0.4))
			to = invent_word(to, random_zipf(random, 100000));
		else
			to = append(to, in_french ? PICK(random, french) : PICK(random, english));
	}
	capitalise(start);
	return to;
}
