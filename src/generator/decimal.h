/* Scores as the publisher prints them.  printf would take most of the generator's time. */
#ifndef GENERATOR_DECIMAL_H
#define GENERATOR_DECIMAL_H

#include <stdint.h>

/* A number in [0, 1], equal to digits / 10^places. */
typedef struct Decimal
{
	double value;
	uint64_t digits;
	int places;
} Decimal;

extern Decimal decimal_score(double value);
extern Decimal decimal_baseline(double value);
extern char *decimal_print(char *to, const Decimal *number);
extern char *integer_print(char *to, uint64_t number);

#endif
