/*
 * Scores are compared as the shortest decimals that stand for them.  Where such a decimal lies
 * halfway between two roundings, either counts, since that depends on which program rounded it.
 */
#include "postgres.h"

#include <math.h>

#include "common/shortest_dec.h"

#include "pg/record/precision.h"

#define FEWEST_DIGITS 7
#define MOST_DIGITS 17

typedef struct Decimal
{
	int64 mantissa; /* padded with zeros to MOST_DIGITS */
	int exponent;	/* of ten, by which the mantissa is multiplied */
	int digits;		/* that are significant */
} Decimal;

/* Take apart a positive number, in plain or in scientific notation. */
static Decimal
parse_decimal(const char *text)
{
	Decimal decimal = {0};
	int length = 0;
	bool in_fraction = false;

	for (; *text != '\0' && *text != 'e'; text++)
	{
		if (*text == '.')
		{
			in_fraction = true;
			continue;
		}
		decimal.mantissa = decimal.mantissa * 10 + (*text - '0');
		decimal.exponent -= in_fraction;
		length += decimal.mantissa > 0;
		if (*text != '0')
			decimal.digits = length;
	}
	if (*text == 'e')
		decimal.exponent += (int) strtol(text + 1, NULL, 10);
	for (; length < MOST_DIGITS; length++)
	{
		decimal.mantissa *= 10;
		decimal.exponent--;
	}
	return decimal;
}

static bool
is_rounded_decimal(const char *coarse_text, const char *fine_text)
{
	Decimal coarse = parse_decimal(coarse_text);
	Decimal fine = parse_decimal(fine_text);
	int kept_digits = Max(coarse.digits, FEWEST_DIGITS);
	int64 half_unit = 5;

	if (fine.digits <= kept_digits)
		return false;

	/* Rounding up may carry into a new first digit, as from 0.99999996 to 1. */
	if (coarse.exponent > fine.exponent)
		coarse.mantissa *= 10;
	for (int i = kept_digits + 1; i < MOST_DIGITS; i++)
		half_unit *= 10;
	return Max(coarse.mantissa, fine.mantissa) - Min(coarse.mantissa, fine.mantissa) <= half_unit;
}

/* Whether two numbers differ, but by so little that they have one sign and are finite. */
static bool
are_close(double a, double b)
{
	return a != b && fabs(a - b) < 1e-6 * fabs(a);
}

/* For the scores of a prediction. */
bool
metacan_is_rounded_float(float coarse, float fine)
{
	char texts[2][FLOAT_SHORTEST_DECIMAL_LEN];

	if (!are_close(coarse, fine))
		return false;
	float_to_shortest_decimal_buf(fabsf(coarse), texts[0]);
	float_to_shortest_decimal_buf(fabsf(fine), texts[1]);
	return is_rounded_decimal(texts[0], texts[1]);
}

/* For the baseline scores. */
bool
metacan_is_rounded_double(double coarse, double fine)
{
	char texts[2][DOUBLE_SHORTEST_DECIMAL_LEN];

	if (!are_close(coarse, fine))
		return false;
	double_to_shortest_decimal_buf(fabs(coarse), texts[0]);
	double_to_shortest_decimal_buf(fabs(fine), texts[1]);
	return is_rounded_decimal(texts[0], texts[1]);
}
