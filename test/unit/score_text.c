/* The quick reader of scores gives what strtof() gives, or declines. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/prediction/score_text.h"
#include "core/util/error.h"
#include "tap.h"

#define SAMPLES 20000

static int declined;
static int wrong;

static void
compare(const char *text)
{
	const char *end = text + strlen(text);
	float expected = strtof(text, NULL);
	float score;
	const char *after = mc_scan_score(text, end, &score);

	declined += after == NULL;
	wrong += after != NULL && (after != end || score != expected);
}

/* Scores from 1e-12 to 1, or the points halfway to the next float, as a format prints them. */
static void
compare_many(const char *format, int digits, bool halfway)
{
	unsigned short seed[3] = {1, 2, 3};

	declined = wrong = 0;
	for (int i = 0; i < SAMPLES; i++)
	{
		float score = (float) pow(10, -12 * erand48(seed));
		double number = halfway ? ((double) score + nextafterf(score, 2)) / 2 : score;
		char text[64];

		(void) snprintf(text, sizeof(text), format[0] == 'f' ? "%.*f" : "%.*g", digits, number);
		compare(text);
	}
}

int
main(void)
{
	static const char *const unusual[] = {"",
										  "-0.5",
										  "01",
										  "1.",
										  ".5",
										  "1e",
										  "1e+2",
										  "1e-",
										  "1e-100",
										  "1e-45",
										  "0.12345678901234567890"};
	static const int digits[] = {7, 9, 17};

	for (int i = 0; i < MC_LENGTHOF(digits); i++)
	{
		compare_many("g", digits[i], false);
		ok(wrong == 0 && declined < SAMPLES / 1000, "reads scores of %d digits", digits[i]);
	}
	for (int decimals = 5; decimals <= 16; decimals++)
	{
		compare_many("f", decimals, false);
		ok(wrong == 0 && declined < SAMPLES / 1000, "reads scores of %d decimals", decimals);
	}
	for (int place = 0; place < 16; place++)
	{
		char text[] = "0.12345678901234";
		float score;

		text[place] = place % 2 ? ':' : '/';
		ok(mc_scan_score(text, text + 16, &score) != text + 16,
		   "does not read past a sign in \"%s\"", text);
	}
	for (int precision = 14; precision <= 18; precision++)
	{
		compare_many("g", precision, true);
		ok(wrong == 0, "is not misled by %d digits of a tie between two floats", precision);
	}

	for (int i = 0; i < MC_LENGTHOF(unusual); i++)
	{
		float score;

		ok(mc_scan_score(unusual[i], unusual[i] + strlen(unusual[i]), &score) == NULL,
		   "declines \"%s\"", unusual[i]);
	}
	return done_testing();
}
