/* Eight bytes as one number, so that a loop can test them all with one branch. */
#ifndef MC_WORD_H
#define MC_WORD_H

#include <stdint.h>
#include <string.h>

#define MC_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The first byte is the lowest, on any machine. */
static inline uint64_t
mc_load_word(const void *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof(word));
	return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* The top bit of the first byte that is no digit, and perhaps of later ones. */
static inline uint64_t
mc_non_digits(uint64_t word)
{
	uint64_t values = word ^ MC_EACH_BYTE('0');

	return (values | (values + MC_EACH_BYTE(0x80 - 10))) & MC_EACH_BYTE(0x80);
}

#endif
