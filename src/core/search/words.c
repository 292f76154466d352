/*
 * Publishers lose the spaces around tags, as in "of<i>E. coli</i>in", and add some, as in
 * "CO <sub>2</sub>".  So markup often leaves it open whether two pieces are one word.  Then the
 * text has the words of both readings, and the likelier reading gives the places that phrases go
 * by.
 */
#include "core/search/words.h"

#include <string.h>

#include "core/search/characters.h"
#include "core/search/html.h"

#define SCRIPTS (MC_TAG_SUBSCRIPT | MC_TAG_SUPERSCRIPT)
#define MATHML (MC_TAG_MATH | MC_TAG_MATH_PART | MC_TAG_MATH_SUBSCRIPT)

/* The most pieces in an alternative, which bounds how many of those a run has. */
#define LONGEST_ALTERNATIVE 6

/* That of "micro<scp>RNA</scp>". */
#define LONGEST_PREFIX 5

typedef enum Seam
{
	APART,
	LIKELY_APART,
	LIKELY_JOINED,
	JOINED
} Seam;

/* Pieces that are not surely apart, and one more, which begins the next run. */
typedef struct Run
{
	McPiece pieces[MC_MAX_RUN + 1];
	Seam seams[MC_MAX_RUN + 1]; /* before each piece */
	int count;
	int place; /* of the last word before the run */
	McWordVisitor visit;
	void *context;
} Run;

static bool
is_small_at(const McPiece *piece, int i)
{
	return piece->end - piece->start > i && mc_is_small(piece->start[i]);
}

/* With a capital, "In" and "La" may be elements. */
static bool
is_function_word(const McPiece *piece)
{
	return is_small_at(piece, 0) &&
		   mc_is_listed("a an and by for from in of on or the to with de des du en et la le les",
						piece->text, piece->length);
}

/* True of "in" and "Emissions", and not of "O", "Te" or "SiO". */
static bool
looks_like_word(const McPiece *piece)
{
	return is_small_at(piece, 1) && (is_small_at(piece, 0) || is_small_at(piece, 2));
}

static Seam
likely(bool is_joined)
{
	return is_joined ? LIKELY_JOINED : LIKELY_APART;
}

/* "CO" must not find "CO<sub>2</sub>", which is another gas. */
static Seam
before_subscript(const McPiece *base, const McGap *gap)
{
	return gap->has_space && base->length > 3 ? LIKELY_JOINED : JOINED;
}

/* A superscript may be a part of its word, a note on it, or the start of the next, as in "13C". */
static Seam
before_superscript(const McPiece *base, const McPiece *script)
{
	return likely(!is_function_word(base) &&
				  (!script->before.has_space || base->length <= 2 || is_small_at(script, 0)));
}

/* A publisher that puts a space before a script puts one after it too: "H <sub>2</sub> O". */
static Seam
after_script(const McPiece *script, const McPiece *next)
{
	if (!next->before.has_space)
	{
		if (looks_like_word(next))
			return LIKELY_APART;
		return (next->before.closed & MC_TAG_SUBSCRIPT) ? JOINED : LIKELY_JOINED;
	}
	if (!script->before.has_space || looks_like_word(next) || !mc_is_capital(*next->start))
		return APART;
	return likely(next->length <= 2 &&
				  !mc_is_listed("a an at by in of on to", next->text, next->length));
}

/* MathML has a tag around each symbol, and its spaces are only layout. */
static Seam
inside_formula(const McPiece *left, const McPiece *right)
{
	if (!mc_is_digit(right->text[0]))
		return likely(!looks_like_word(left) && !looks_like_word(right));
	return mc_is_digit(left->text[left->length - 1]) ? LIKELY_APART : JOINED;
}

/* Small capitals are often a part of a word: "<scp>C</scp>anada", "si<scp>RNA</scp>". */
static Seam
at_change_of_style(const McPiece *left, const McPiece *right)
{
	const McGap *gap = &right->before;

	if (left->length == 1 && (gap->closed & MC_TAG_SMALL_CAPITALS) && is_small_at(right, 0))
		return JOINED;
	if ((gap->closed & MC_TAG_MATH) && looks_like_word(right))
		return LIKELY_APART;
	if (left->length == 1 && gap->closed != 0)
		return LIKELY_JOINED;
	if (is_function_word(left) || is_function_word(right))
		return LIKELY_APART;
	return likely(left->length <= ((gap->opened & MC_TAG_SMALL_CAPITALS) ? LONGEST_PREFIX : 1) ||
				  (right->length == 1 && gap->closed != 0));
}

/* They too may have had spaces added: "m <scp>RNA</scp>", "<scp>C</scp> anada". */
static Seam
at_spaced_change_of_style(const McPiece *left, const McPiece *right)
{
	if ((right->before.opened & MC_TAG_SMALL_CAPITALS) && is_small_at(left, 0) &&
		left->length <= LONGEST_PREFIX && right->length > 1)
		return likely(left->length == 1);
	if ((right->before.closed & MC_TAG_SMALL_CAPITALS) && is_small_at(right, 0) &&
		!is_function_word(right) && (left->length == 1 || right->length == 1))
		return LIKELY_APART;
	return APART;
}

static Seam
seam_between(const McPiece *left, const McPiece *right)
{
	const McGap *gap = &right->before;
	unsigned tags = gap->opened | gap->closed;

	if (tags == 0 || gap->has_sign || (tags & MC_TAG_BLOCK))
		return APART;
	if (gap->has_space && is_function_word(left) && !(gap->closed & MC_TAG_MATH_PART))
		return APART;
	if (gap->opened & MC_TAG_SUBSCRIPT)
		return before_subscript(left, gap);
	if (gap->opened & MC_TAG_SUPERSCRIPT)
		return before_superscript(left, right);
	if (gap->closed & SCRIPTS)
		return after_script(left, right);
	if ((tags & MATHML) && !(tags & MC_TAG_MATH))
		return inside_formula(left, right);

	/* Some publishers put only the subscript in MathML, on an empty base. */
	if ((gap->opened & MC_TAG_MATH_SUBSCRIPT) && mc_is_digit(right->text[0]))
		return before_subscript(left, gap);
	return gap->has_space ? at_spaced_change_of_style(left, right)
						  : at_change_of_style(left, right);
}

/* Visit the word that the pieces from "first" to "last" make. */
static bool
visit_pieces(const Run *run, int first, int last, int place, bool is_alternative)
{
	const McPiece *pieces = run->pieces;
	McWord word = {pieces[first].text, pieces[first].length, place, is_alternative,
				   pieces[last].end};
	char joined[MC_MAX_WORD];

	if (first < last)
	{
		word.text = joined;
		word.length = 0;
		for (int i = first; i <= last && word.length + pieces[i].length <= MC_MAX_WORD; i++)
		{
			memcpy(joined + word.length, pieces[i].text, pieces[i].length);
			word.length += pieces[i].length;
		}
	}
	return run->visit(run->context, &word);
}

/* An alternative that spans two places takes both, so that a phrase can lead into it or out. */
static bool
visit_alternatives(const Run *run, const int *places)
{
	for (int first = 0; first < run->count; first++)
		for (int last = first; last < run->count && last - first < LONGEST_ALTERNATIVE; last++)
		{
			Seam before = run->seams[first];
			Seam after = run->seams[last + 1];
			bool spans = places[first] != places[last];

			if (before == JOINED || after == JOINED ||
				(!spans && before <= LIKELY_APART && after <= LIKELY_APART))
				continue;
			if (!visit_pieces(run, first, last, places[first], true) ||
				(spans && !visit_pieces(run, first, last, places[last], true)))
				return false;
		}
	return true;
}

static bool
visit_run(Run *run)
{
	int places[MC_MAX_RUN] = {0};
	int first = 0;

	run->seams[0] = run->seams[run->count] = APART;
	run->place += run->pieces[0].before.has_semicolon;
	for (int i = 0; i < run->count; i++)
	{
		places[i] = run->place + 1;
		if (run->seams[i + 1] >= LIKELY_JOINED)
			continue;
		if (!visit_pieces(run, first, i, ++run->place, false))
			return false;
		first = i + 1;
	}
	return run->count == 1 || visit_alternatives(run, places);
}

void
mc_visit_words(const char *text, size_t length, McDecomposer decompose, McWordVisitor visit,
			   void *context)
{
	McPieceReader reader = {.at = text, .end = text + length, .decompose = decompose};
	Run run; /* It is large, and so not cleared. */

	run.count = 1;
	run.place = 0;
	run.visit = visit;
	run.context = context;
	if (!mc_next_piece(&reader, run.pieces))
		return;
	while (mc_next_piece(&reader, &run.pieces[run.count]))
	{
		const McPiece *next = &run.pieces[run.count];

		run.seams[run.count] = seam_between(next - 1, next);
		if (run.seams[run.count] != APART && run.count < MC_MAX_RUN)
		{
			run.count++;
			continue;
		}
		if (!visit_run(&run))
			return;
		memcpy(run.pieces, next, offsetof(McPiece, text) + next->length);
		run.count = 1;
	}
	visit_run(&run);
}
