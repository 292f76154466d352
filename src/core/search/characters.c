#include "core/search/characters.h"

#include <string.h>

#include "core/util/error.h"

#define REPLACEMENT_CHARACTER 0xFFFD

#define SYLLABLE MC_CHARACTER_SYLLABLE
#define IGNORED MC_CHARACTER_IGNORED
#define SPACE MC_CHARACTER_SPACE
#define SIGN MC_CHARACTER_SIGN

/* clang-format off */

/*
 * The characters beyond ASCII that are not plain letters, in order.  All others count as letters,
 * so that a script which is not listed, or not yet in Unicode, can still be searched.
 */
static const struct
{
	uint32_t first;
	uint32_t last;
	McCharacterKind kind;
} kinds[] = {
	/* Latin-1, whose letters include ordinals, superscripts and the micro sign */
	{0x80, 0x9F, SIGN}, {0xA0, 0xA0, SPACE}, {0xA1, 0xA9, SIGN}, {0xAB, 0xAC, SIGN},
	{0xAD, 0xAD, IGNORED}, {0xAE, 0xB1, SIGN}, {0xB4, 0xB4, SIGN}, {0xB6, 0xB8, SIGN},
	{0xBB, 0xBB, SIGN}, {0xBF, 0xBF, SIGN}, {0xD7, 0xD7, SIGN}, {0xF7, 0xF7, SIGN},
	/* Modifiers that are typed as apostrophes and accents, and the combining accents */
	{0x2B9, 0x2BF, SIGN}, {0x2C2, 0x2DF, SIGN}, {0x300, 0x36F, IGNORED},
	/* The punctuation and marks of Greek, Cyrillic, Armenian, Hebrew, Arabic and Devanagari */
	{0x37E, 0x37E, SIGN}, {0x384, 0x385, SIGN}, {0x387, 0x387, SIGN}, {0x483, 0x489, IGNORED},
	{0x55A, 0x55F, SIGN}, {0x589, 0x58A, SIGN}, {0x591, 0x5BD, IGNORED}, {0x5BE, 0x5BE, SIGN},
	{0x5BF, 0x5C7, IGNORED}, {0x5F3, 0x5F4, SIGN}, {0x606, 0x60F, SIGN}, {0x61B, 0x61F, SIGN},
	{0x64B, 0x65F, IGNORED}, {0x66A, 0x66D, SIGN}, {0x6D4, 0x6D4, SIGN}, {0x964, 0x965, SIGN},
	/* That of Canadian syllabics, and more combining accents */
	{0x1400, 0x1400, SIGN}, {0x166D, 0x166E, SIGN}, {0x1AB0, 0x1AFF, IGNORED},
	{0x1DC0, 0x1DFF, IGNORED},
	/* General punctuation, and the signs among superscripts, subscripts and currencies */
	{0x2000, 0x200B, SPACE}, {0x200C, 0x200F, IGNORED}, {0x2010, 0x2027, SIGN},
	{0x2028, 0x2029, SPACE}, {0x202A, 0x202E, IGNORED}, {0x202F, 0x202F, SPACE},
	{0x2030, 0x205E, SIGN}, {0x205F, 0x205F, SPACE}, {0x2060, 0x206F, IGNORED},
	{0x207A, 0x207E, SIGN}, {0x208A, 0x208E, SIGN}, {0x20A0, 0x20CF, SIGN},
	{0x20D0, 0x20FF, IGNORED},
	/* Trade marks, arrows, mathematical operators and other symbols */
	{0x2117, 0x2117, SIGN}, {0x2120, 0x2122, SIGN}, {0x2190, 0x245F, SIGN}, {0x2500, 0x2BFF, SIGN},
	{0x2E00, 0x2E7F, SIGN},
	/* Chinese and Japanese, and then the characters for private use */
	{0x3000, 0x3000, SPACE}, {0x3001, 0x303F, SIGN}, {0x3040, 0x3098, SYLLABLE},
	{0x3099, 0x309A, IGNORED}, {0x309B, 0x30FA, SYLLABLE}, {0x30FB, 0x30FB, SIGN},
	{0x30FC, 0x30FF, SYLLABLE}, {0x3400, 0x9FFF, SYLLABLE}, {0xE000, 0xF8FF, SIGN},
	/* Variation selectors, the byte order mark, and punctuation in other widths */
	{0xFE00, 0xFE0F, IGNORED}, {0xFE10, 0xFE1F, SIGN}, {0xFE20, 0xFE2F, IGNORED},
	{0xFE30, 0xFE6F, SIGN}, {0xFEFF, 0xFEFF, IGNORED}, {0xFF01, 0xFF0F, SIGN},
	{0xFF1A, 0xFF20, SIGN}, {0xFF3B, 0xFF40, SIGN}, {0xFF5B, 0xFF65, SIGN}, {0xFFE0, 0xFFFF, SIGN},
	/* Emoji, and rare ideographs */
	{0x1F000, 0x1FAFF, SIGN}, {0x20000, 0x3FFFF, SYLLABLE},
};

/* The Latin, Greek, Cyrillic and Armenian capitals that do not decompose, in order. */
static const struct
{
	uint32_t first;
	uint32_t last;
	uint32_t step;
	int32_t offset; /* to the small letter */
} capitals[] = {
	{0xC6, 0xC6, 1, 32}, {0xD0, 0xD0, 1, 32}, {0xD8, 0xD8, 1, 32}, {0xDE, 0xDE, 1, 32},
	{0x110, 0x110, 1, 1}, {0x126, 0x126, 1, 1}, {0x141, 0x141, 1, 1}, {0x14A, 0x14A, 1, 1},
	{0x152, 0x152, 1, 1}, {0x166, 0x166, 1, 1}, {0x181, 0x181, 1, 210}, {0x182, 0x184, 2, 1},
	{0x186, 0x186, 1, 206}, {0x187, 0x187, 1, 1}, {0x189, 0x18A, 1, 205}, {0x18B, 0x18B, 1, 1},
	{0x18E, 0x18E, 1, 79}, {0x18F, 0x18F, 1, 202}, {0x190, 0x190, 1, 203}, {0x191, 0x191, 1, 1},
	{0x193, 0x193, 1, 205}, {0x194, 0x194, 1, 207}, {0x196, 0x196, 1, 211}, {0x197, 0x197, 1, 209},
	{0x198, 0x198, 1, 1}, {0x19C, 0x19C, 1, 211}, {0x19D, 0x19D, 1, 213}, {0x19F, 0x19F, 1, 214},
	{0x1A2, 0x1A4, 2, 1}, {0x1A6, 0x1A6, 1, 218}, {0x1A7, 0x1A7, 1, 1}, {0x1A9, 0x1A9, 1, 218},
	{0x1AC, 0x1AC, 1, 1}, {0x1AE, 0x1AE, 1, 218}, {0x1B1, 0x1B2, 1, 217}, {0x1B3, 0x1B5, 2, 1},
	{0x1B7, 0x1B7, 1, 219}, {0x1B8, 0x1B8, 1, 1}, {0x1BC, 0x1BC, 1, 1}, {0x1E4, 0x1E4, 1, 1},
	{0x1F6, 0x1F6, 1, -97}, {0x1F7, 0x1F7, 1, -56}, {0x21C, 0x21C, 1, 1}, {0x220, 0x220, 1, -130},
	{0x222, 0x224, 2, 1}, {0x23A, 0x23A, 1, 10795}, {0x23B, 0x23B, 1, 1}, {0x23D, 0x23D, 1, -163},
	{0x23E, 0x23E, 1, 10792}, {0x241, 0x241, 1, 1}, {0x243, 0x243, 1, -195}, {0x244, 0x244, 1, 69},
	{0x245, 0x245, 1, 71}, {0x246, 0x24E, 2, 1}, {0x370, 0x372, 2, 1}, {0x376, 0x376, 1, 1},
	{0x37F, 0x37F, 1, 116}, {0x391, 0x3A1, 1, 32}, {0x3A3, 0x3A9, 1, 32}, {0x3C2, 0x3C2, 1, 1},
	{0x3CF, 0x3CF, 1, 8}, {0x3D8, 0x3EE, 2, 1}, {0x3F7, 0x3F7, 1, 1}, {0x3FA, 0x3FA, 1, 1},
	{0x3FD, 0x3FF, 1, -130}, {0x402, 0x404, 2, 80}, {0x405, 0x406, 1, 80}, {0x408, 0x40B, 1, 80},
	{0x40F, 0x40F, 1, 80}, {0x410, 0x418, 1, 32}, {0x41A, 0x42F, 1, 32}, {0x460, 0x474, 2, 1},
	{0x478, 0x480, 2, 1}, {0x48A, 0x4BE, 2, 1}, {0x4C0, 0x4C0, 1, 15}, {0x4C3, 0x4CD, 2, 1},
	{0x4D4, 0x4D4, 1, 1}, {0x4D8, 0x4D8, 1, 1}, {0x4E0, 0x4E0, 1, 1}, {0x4E8, 0x4E8, 1, 1},
	{0x4F6, 0x4F6, 1, 1}, {0x4FA, 0x52E, 2, 1}, {0x531, 0x556, 1, 48}, {0x1E9E, 0x1E9E, 1, -7615},
	{0x1EFA, 0x1EFE, 2, 1},
};

/* clang-format on */

/* Ligatures and crossed letters that Unicode does not decompose, as people type them. */
static const struct
{
	uint32_t code;
	const char *plain;
} spellings[] = {{u'ß', "ss"}, {u'æ', "ae"}, {u'ð', "d"}, {u'ø', "o"},	{u'þ', "th"}, {u'đ', "d"},
				 {u'ħ', "h"},  {u'ı', "i"},	 {u'ł', "l"}, {u'œ', "oe"}, {u'ŧ', "t"}};

McCharacterKind
mc_character_kind(uint32_t code)
{
	if (code <= ' ')
		return MC_CHARACTER_SPACE;
	if (code < 0x80)
		return mc_fold_ascii((char) code) ? MC_CHARACTER_LETTER : MC_CHARACTER_SIGN;
	for (int i = 0; i < MC_LENGTHOF(kinds) && kinds[i].first <= code; i++)
		if (code <= kinds[i].last)
			return kinds[i].kind;
	return MC_CHARACTER_LETTER;
}

/* Write the small, plain form of a letter that has no decomposition, and return its length. */
size_t
mc_fold_letter(uint32_t code, char *to)
{
	if (code < 0x80)
		return mc_write_character((uint32_t) mc_fold_ascii((char) code), to);

	for (int i = 0; i < MC_LENGTHOF(capitals) && capitals[i].first <= code; i++)
		if (code <= capitals[i].last && (code - capitals[i].first) % capitals[i].step == 0)
		{
			code += capitals[i].offset;
			break;
		}
	for (int i = 0; i < MC_LENGTHOF(spellings); i++)
		if (spellings[i].code == code)
		{
			size_t length = strlen(spellings[i].plain);

			memcpy(to, spellings[i].plain, length);
			return length;
		}
	return mc_write_character(code, to);
}

/* Read a character of valid UTF-8, and step past it. */
uint32_t
mc_read_character(const char **at, const char *end)
{
	uint32_t code = (unsigned char) *(*at)++;
	int more = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);

	if (more == 0)
		return code;
	if (end - *at < more)
		return REPLACEMENT_CHARACTER;
	for (code &= 0x3F >> more; more > 0; more--)
		code = (code << 6) | (*(*at)++ & 0x3F);
	return code;
}

size_t
mc_write_character(uint32_t code, char *to)
{
	static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	for (int i = more; i > 0; i--, code >>= 6)
		to[i] = (char) (0x80 | (code & 0x3F));
	to[0] = (char) (leads[more] | code);
	return more + 1;
}
