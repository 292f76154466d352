#include "core/prediction/score_text.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

#include "core/util/error.h"

/* So many digits fit in 64 bits. */
#define MAX_DIGITS 19
#define MAX_LENGTH 40

/* In a double's last place.  mc_scan_score() rounds three times, by half of one each. */
#define MOST_ERROR 8

#define TEN_POWERS(tens)                                                                           \
	1e##tens##0, 1e##tens##1, 1e##tens##2, 1e##tens##3, 1e##tens##4, 1e##tens##5, 1e##tens##6,     \
		1e##tens##7, 1e##tens##8, 1e##tens##9

static const double powers_of_ten[] = {TEN_POWERS(0), TEN_POWERS(1), TEN_POWERS(2),
									   TEN_POWERS(3), TEN_POWERS(4), TEN_POWERS(5)};

/*
 * Whether a double that is nearly right gives the right float.  It does unless it lies about
 * halfway between two floats, or outside the range in which floats have all their bits.
 */
static bool
narrows_safely(double number)
{
	const uint64_t halfway = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
	uint64_t bits;

	memcpy(&bits, &number, sizeof(bits));
	return ((bits - halfway + MOST_ERROR) & (2 * halfway - 1)) > UINT64_C(2) * MOST_ERROR &&
		   number >= FLT_MIN && number <= FLT_MAX;
}

static bool
is_digit(const char *at, const char *end)
{
	return at < end && (unsigned) (*at - '0') <= 9;
}

/* Read a JSON number of the form that scores have: D, D.DDD, and either with e-D or e-DD. */
const char *
mc_scan_score(const char *at, const char *end, float *score)
{
	uint64_t mantissa;
	int decimals = 0;
	double number;

	if (!is_digit(at, end) || is_digit(at + 1, end))
		return NULL;
	mantissa = *at++ - '0';
	if (at < end && *at == '.')
	{
		const char *fraction = ++at;
		const char *significant;
		const char *stop = end - at > MAX_LENGTH ? at + MAX_LENGTH : end;

		while (mantissa == 0 && at < stop && *at == '0')
			at++;
		significant = at;
		for (unsigned digit; at < stop && (digit = (unsigned char) *at - '0') <= 9; at++)
			mantissa = mantissa * 10 + digit;
		if (at == fraction || at - significant >= MAX_DIGITS || at - fraction == MAX_LENGTH)
			return NULL;
		decimals = (int) (at - fraction);
	}
	if (at < end && (*at == 'e' || *at == 'E'))
	{
		int exponent;

		if (end - at < 3 || at[1] != '-' || !is_digit(at + 2, end))
			return NULL;
		exponent = at[2] - '0';
		at += 3;
		if (is_digit(at, end))
			exponent = exponent * 10 + (*at++ - '0');
		decimals += exponent;
	}
	if (is_digit(at, end) || decimals >= MC_LENGTHOF(powers_of_ten))
		return NULL;

	number = (double) mantissa / powers_of_ten[decimals];
	*score = (float) number;
	return mantissa == 0 || narrows_safely(number) ? at : NULL;
}
