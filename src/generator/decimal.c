/* Rounding to significant digits, and printing the result as JavaScript would. */
#include "generator/decimal.h"

#include <math.h>
#include <string.h>

/* These are all the powers of ten that a double holds exactly. */
static const double powers[] = {1e0,  1e1,	1e2,  1e3,	1e4,  1e5,	1e6,  1e7,
								1e8,  1e9,	1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
								1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

#define MAX_PLACES 22
#define MAX_DIGITS 20

/* Round a number in [0, 1] to so many significant digits. */
static Decimal
round_to(double value, int significant)
{
	Decimal number;
	int64_t digits;

	/* Counting, unlike searching, has no branch to mispredict. */
	number.places = significant + (value < 1e-1) + (value < 1e-2) + (value < 1e-3) + (value < 1e-4);
	while (number.places < MAX_PLACES && value * powers[number.places] < powers[significant - 1])
		number.places++;
	digits = (int64_t) (value * powers[number.places] + 0.5); /* NOLINT: never negative */
	number.digits = (uint64_t) digits;
	number.value = (double) digits / powers[number.places];
	return number;
}

/* A teacher's score: a float32, printed with 7 digits. */
Decimal
decimal_score(double value)
{
	return round_to((float) value, 7);
}

/* A baseline score: a double, with the most digits that are sure to be read back unchanged. */
Decimal
decimal_baseline(double value)
{
	Decimal number = round_to(value, 16);

	if ((nextafter(value, 2) - value) * powers[number.places] >= 1)
		return round_to(value, 15);
	return number;
}

/* Write a number's digits so that they stop at "end", and return where they start. */
static char *
digits_before(char *end, uint64_t number)
{
	do
		*--end = (char) ('0' + number % 10);
	while ((number /= 10) > 0);
	return end;
}

/* Print a whole number, and return its end. */
char *
integer_print(char *to, uint64_t number)
{
	char digits[MAX_DIGITS];
	const char *next = digits_before(digits + MAX_DIGITS, number);

	while (next < digits + MAX_DIGITS)
		*to++ = *next++;
	return to;
}

/* Print a number below 1e-6, which takes an exponent. */
static char *
print_tiny(char *to, const Decimal *number)
{
	char *end = integer_print(to + 1, number->digits);
	int exponent = number->places - (int) (end - to) + 2;

	to[0] = to[1];
	to[1] = '.';
	while (end[-1] == '0')
		end--;
	if (end[-1] == '.')
		end--;
	*end++ = 'e';
	*end++ = '-';
	return integer_print(end, (uint64_t) exponent);
}

/* Print without trailing zeros, and return the end.  There must be room for 24 bytes. */
char *
decimal_print(char *to, const Decimal *number)
{
	char *end = to + 2 + number->places;

	if (number->digits == 0 || number->value >= 1)
		return integer_print(to, number->digits != 0);
	if (number->value < 1e-6)
		return print_tiny(to, number);
	memset(to, '0', 2 + MAX_PLACES);
	to[1] = '.';
	digits_before(end, number->digits);
	while (end[-1] == '0')
		end--;
	return end;
}
