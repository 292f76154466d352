/* Random numbers that depend on nothing but a seed, a work's index and what they are for. */
#ifndef GENERATOR_RANDOM_H
#define GENERATOR_RANDOM_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define lengthof(array) ((int) (sizeof(array) / sizeof((array)[0])))
#define PICK(random, array) ((array)[random_below(random, lengthof(array))])

/* Each part of a work has its own stream, so that an option which skips one moves no other. */
typedef enum Stream
{
	STREAM_METADATA,
	STREAM_ANNOTATIONS,
	STREAM_AUTHORS,
	STREAM_GAPS,
	STREAM_TEACHERS,
	STREAM_FIRST_MODEL,
	STREAM_NAMES
} Stream;

typedef struct Random
{
	uint64_t state;
} Random;

/* The next 64 bits, by SplitMix64. */
static inline uint64_t
random_bits(Random *random)
{
	uint64_t bits = random->state += 0x9e3779b97f4a7c15U;

	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
	return bits ^ (bits >> 31);
}

/* Start one stream of one work. */
static inline Random
random_stream(uint64_t seed, uint64_t index, Stream stream)
{
	Random random = {seed};

	random.state = random_bits(&random) ^ (index << 8 | stream);
	random.state = random_bits(&random);
	return random;
}

/* Uniform in [0, 1). */
static inline double
random_unit(Random *random)
{
	return (double) (int64_t) (random_bits(random) >> 11) * 0x1p-53;
}

/* True with the given probability. */
static inline bool
random_chance(Random *random, double probability)
{
	return random_unit(random) < probability;
}

/* Uniform among 0 .. count - 1. */
static inline int
random_below(Random *random, int count)
{
	return (int) (random_unit(random) * count);
}

/* Among 0 .. count - 1, with a frequency that falls as 1 / rank. */
static inline int
random_zipf(Random *random, int count)
{
	return (int) exp(random_unit(random) * log(count + 1.0)) - 1;
}

/* Among 0 .. count - 1, with a lighter head and a heavier tail than random_zipf. */
static inline int
random_skewed(Random *random, int count)
{
	double unit = random_unit(random);

	return (int) (unit * unit * unit * count);
}

/* An index, in proportion to shares that sum to 1. */
static inline int
random_share(Random *random, const double *shares, int count)
{
	double left = random_unit(random);
	int chosen = 0;

	while (chosen < count - 1 && left >= shares[chosen])
		left -= shares[chosen++];
	return chosen;
}

/* Nearly log-normal, with median 1.  Four uniforms make the bell, which ends at 3.5 sigma. */
static inline double
random_factor(Random *random, double sigma)
{
	uint64_t bits = random_bits(random);
	int sum =
		(int) ((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));

	return expf((float) ((sum - 131070) * (sigma / 37837)));
}

#endif
