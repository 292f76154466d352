#include "core/prediction/score_text.h"

#include <float.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "core/util/error.h"
#include "core/util/word.h"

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

static const char *
narrow(uint64_t mantissa, int decimals, const char *end, float *score)
{
	double number = (double) mantissa / powers_of_ten[decimals];

	*score = (float) number;
	return mantissa == 0 || narrows_safely(number) ? end : NULL;
}

/* The number that eight digits make.  Each step joins neighbours, into twos, fours and the whole.
 */
static inline uint64_t
value_of_digits(uint64_t word)
{
	word &= MC_EACH_BYTE(0x0F);
	word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
	word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
	return (word * 10000 + (word >> 32)) & UINT32_MAX;
}

/*
 * Nearly every score is "0." and 7 to 14 digits.  The end of a loop over those would be guessed
 * wrong, so they are read as the last eight bytes and what precedes them, with a zero for the
 * point.
 */
static bool
read_usual(const char *at, const char *end, uint64_t *mantissa)
{
	const uint64_t point_to_zero = ('.' ^ '0') << 8;
	ptrdiff_t length = end - at;
	uint64_t first;
	uint64_t last;

	if (length <= 8 || length > 16 || memcmp(at, "0.", 2) != 0)
		return false;
	first = mc_load_word(at) ^ point_to_zero;
	last = mc_load_word(end - 8) ^ (length == 9 ? point_to_zero >> 8 : 0);
	*mantissa = value_of_digits(first << 8 * (16 - length)) * 100000000 + value_of_digits(last);
	return (mc_non_digits(first) | mc_non_digits(last)) == 0;
}

/* Read a JSON number of the form that scores have: D, D.DDD, and either with e-D or e-DD. */
const char *
mc_scan_score(const char *at, const char *end, float *score)
{
	uint64_t mantissa;
	int decimals = 0;

	if (read_usual(at, end, &mantissa))
		return narrow(mantissa, (int) (end - at) - 2, end, score);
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
	return narrow(mantissa, decimals, at, score);
}
