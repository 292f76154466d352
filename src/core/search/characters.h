/*
 * What search makes of a Unicode character.  PostgreSQL 15 can decompose one, but knows its case
 * and its category only through the locale, on which an index must not depend.  So characters.c has
 * short tables of those two.  They follow Unicode 14, and test/oracle/test_search.py checks the
 * main scripts against Python's.
 */
#ifndef MC_CHARACTERS_H
#define MC_CHARACTERS_H

#include <stdbool.h>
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
extern bool mc_is_decomposed(uint32_t code);
extern bool mc_is_listed(const char *list, const char *text, size_t length);
extern size_t mc_fold_letter(uint32_t code, char *to);
extern uint32_t mc_read_character(const char **at, const char *end);
extern size_t mc_write_character(uint32_t code, char *to);

static inline bool
mc_is_in_word(uint32_t code)
{
	return mc_character_kind(code) <= MC_CHARACTER_SYLLABLE;
}

/* These three know only ASCII, whatever the locale. */
static inline bool
mc_is_small(char c)
{
	return c >= 'a' && c <= 'z';
}

static inline bool
mc_is_capital(char c)
{
	return c >= 'A' && c <= 'Z';
}

static inline bool
mc_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* The small form of an ASCII letter or digit, or else 0. */
static inline char
mc_fold_ascii(char c)
{
	if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z')
		return (char) (c | 0x20);
	return (char) (c >= '0' && c <= '9' ? c : 0);
}

#endif
