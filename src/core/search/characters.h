/*
 * What search makes of a Unicode character.  PostgreSQL 15 can decompose one, but knows its case
 * and its category only through the locale, on which an index must not depend.  So characters.c has
 * short tables of those two.  They follow Unicode 14, and test/oracle/test_search.py checks the
 * main scripts against Python's.
 */
#ifndef MC_CHARACTERS_H
#define MC_CHARACTERS_H

#include <stddef.h>
#include <stdint.h>

#define MC_MAX_UTF8 4

typedef enum McCharacterKind
{
	MC_CHARACTER_LETTER,   /* a letter or a digit */
	MC_CHARACTER_SYLLABLE, /* of a script that is written without spaces, and so a word alone */
	MC_CHARACTER_IGNORED,  /* an accent, or something invisible such as a soft hyphen */
	MC_CHARACTER_SPACE,
	MC_CHARACTER_SIGN /* anything else */
} McCharacterKind;

extern McCharacterKind mc_character_kind(uint32_t code);
extern size_t mc_fold_letter(uint32_t code, char *to);
extern uint32_t mc_read_character(const char **at, const char *end);
extern size_t mc_write_character(uint32_t code, char *to);

/* The small form of an ASCII letter or digit, or else 0. */
static inline char
mc_fold_ascii(char c)
{
	if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z')
		return (char) (c | 0x20);
	return (char) (c >= '0' && c <= '9' ? c : 0);
}

#endif
