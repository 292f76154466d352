/*
 * Syntax that people paste from PubMed, Ovid, Embase, Cochrane, Scopus, Web of Science, EBSCO,
 * ProQuest and Google, and that has no equivalent here.  Read as words, it would silently find too
 * little.
 */
#include "core/search/foreign.h"

#include "core/search/characters.h"
#include "core/util/error.h"

#define SPACES " \n" /* query.c has made every other one plain */
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Longer than any field's name, and than a subject heading. */
#define LONGEST_NAME 80

#define ONE_TEXT "matches() searches only the text that it is given. Test other columns in WHERE."

/* The short codes of fields, which most engines share, and their names. */
static const char field_codes[] =
	"ab af ak au de dp fs hw jn kf kw la lg majr mh mj mm mp nm noft ot "
	"pt py sb sh so su ta ti tiab ts tw tx yr";
static const char field_names[] =
	"abs abstract affil affilcity affilcountry affiliation affilorg all allintext allintitle auteur "
	"auth authkey author author-name date doctype exclude filter fund-all fund-sponsor indexterms "
	"intext intitle journal key keyword keywords language limit-to mainsubject mesh "
	"pdat publication source srctitle subheading subject sujet supplementary text title title-abs "
	"title-abs-key title-abs-key-auth titre topic";

/* These are also common words, so they name a field only as in "[ad]", ".in." and "CU=Canada". */
static const char marked_codes[] = "ad ci cp cu dt fo fu gr in og oo pl rn wc";

/* The value of one of these is no word of a text, so a suggestion drops it too. */
static const char filter_names[] = "after before ext filetype inurl lang pubyear site year";
static const char filter_fields[] =
	"date doctype dp exclude filter la language lg limit-to pdat pt publication py sb yr";

static const McQueryFault field = {.message = "search names a field",
								   .detail = ONE_TEXT,
								   .purposes = {NULL, "To find it as a word"}};
static const McQueryFault field_tag = {.message = "search names a field", .detail = ONE_TEXT};
static const McQueryFault heading = {
	.message = "search has a subject heading",
	.detail = "There is no thesaurus, so a heading can only be sought as words."};
static const McQueryFault proximity = {
	.message = "search has an operator that is not supported",
	.detail = "Words are found either side by side, in quotes, or anywhere in the text.",
	.purposes = {"To find the words anywhere", "To find it as a word"}};
static const McQueryFault modifier = {
	.message = "search has a distance or a weight",
	.detail = "Words are found as they are spelt, and matches are not ranked."};
static const McQueryFault range = {.message = "search has a range of numbers",
								   .detail = "Test a column such as year in WHERE.",
								   .purposes = {NULL, "To find the two numbers side by side"}};
static const McQueryFault line_number = {
	.message = "search refers to another search",
	.detail = "Put that search in the number's place, in parentheses.",
	.purposes = {NULL, "To find the number"}};
static const McQueryFault history = {
	.message = "search is a list of numbered searches",
	.advice = "Write them as one, such as: (burnout OR stress) AND (nurs* OR midwi*)"};
static const McQueryFault joined_words = {
	.message = "search has a sign that could mean two things",
	.purposes = {"To find both words", "To find them side by side"}};

static bool
is_field(const char *start, const char *end)
{
	return mc_is_listed(field_codes, start, end - start) ||
		   mc_is_listed(field_names, start, end - start);
}

static bool
is_marked_code(const char *start, const char *end)
{
	return mc_is_listed(marked_codes, start, end - start);
}

/* In the Cochrane Library's "[mh Nurses]", the brackets hold the term too. */
static bool
is_cochrane_heading(const char *bracket, const char *name_end)
{
	return *name_end == ' ' && mc_is_listed("mh", bracket + 1, name_end - bracket - 1);
}

static bool
is_number(const char *start, const char *end)
{
	return start < end && mc_skip(start, end, DIGITS) == end;
}

static bool
follows_operand(const McQuery *query)
{
	return query->count > 0 && mc_ends_operand(&query->tokens[query->count - 1]);
}

static bool
has_at(const McQuery *query, const char *at, const char *text)
{
	return (size_t) (query->end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static const char *
find_nearby(const McQuery *query, const char *at, char sign)
{
	return memchr(at, sign, query->end - at < LONGEST_NAME ? query->end - at : LONGEST_NAME);
}

/* Step past a short group, if one begins here. */
static const char *
after_group(const McQuery *query, const char *at)
{
	const char *closing = mc_byte_at(query, at, 0) == '(' ? find_nearby(query, at, ')') : NULL;

	return closing != NULL ? closing + 1 : at;
}

/*
 * Where a filter begins whose value begins here.  Its exclusion is a part of it, and would
 * otherwise pass to the next word once the filter is dropped.
 */
static const char *
filter_start(const McQuery *query, const char *value)
{
	int count = query->count;

	while (count > 0 && query->tokens[count - 1].start >= value)
		count--;
	return count > 0 && query->tokens[count - 1].kind == MC_TOKEN_NOT
			   ? query->tokens[count - 1].start
			   : value;
}

/* Refuse a token, and suggest dropping a stretch, or else quoting the token. */
static bool
refuse_without(McQuery *query, const McQueryFault *fault, const McToken *token, const char *start,
			   const char *end)
{
	mc_refuse(query, fault, token->start, token->end);
	if (!mc_quote_if_literal(query, token))
		mc_edit(query, start, end, "");
	return true;
}

/* The end of PubMed's "[ti]" or "[MeSH Terms]".  "[Review] of" and "benzo[a]pyrene" have none. */
const char *
mc_field_tag_end(const McQuery *query, const char *at)
{
	const char *closing = find_nearby(query, at, ']');
	const char *name_end;

	if (closing == NULL || mc_letter_at(query, closing + 1))
		return NULL;
	name_end = mc_skip(at + 1, closing, LETTERS);
	if (at == query->start)
		return is_cochrane_heading(at, name_end) ? closing + 1 : NULL;
	if (is_field(at + 1, name_end) || (name_end == closing && is_marked_code(at + 1, name_end)) ||
		(name_end - at > 2 && at[-1] > ' ' && at[-1] != '('))
		return closing + 1;
	return NULL;
}

bool
mc_refuse_field_tag(McQuery *query, const char **at)
{
	const char *end = mc_field_tag_end(query, *at);
	const char *name = *at + 1;
	bool drops_term;

	if (end == NULL)
		return false;
	if (is_cochrane_heading(*at, mc_skip(name, end, LETTERS)))
	{
		mc_refuse(query, &heading, *at, end);
		mc_edit(query, *at, mc_skip(name, end, LETTERS) + 1, "(");
		mc_edit(query, end - 1, end, ")");
		*at = end;
		return true;
	}
	drops_term = mc_is_listed(filter_fields, name, mc_skip(name, end, LETTERS) - name) &&
				 query->count > 0 && query->tokens[query->count - 1].kind == MC_TOKEN_PHRASE;
	mc_refuse(query, &field_tag, *at, end);
	mc_edit(query, drops_term ? filter_start(query, query->tokens[query->count - 1].start) : *at,
			end, "");
	*at = end;
	return true;
}

/* Ovid prints a strategy as lines 1, 2 and so on, of which the later ones combine the earlier. */
void
mc_refuse_history(McQuery *query)
{
	const char *first = mc_skip(query->start, query->end, SPACES "#S");

	if (mc_byte_at(query, first, 0) != '1' || mc_letter_at(query, first + 1))
		return;
	for (const char *at = first; at < query->end; at++)
		if (*at == '\n')
		{
			const char *number = mc_skip(at, query->end, SPACES "#S");

			if (mc_byte_at(query, number, 0) == '2' && !mc_letter_at(query, number + 1))
				mc_refuse(query, &history, first, number + 1);
			at = number - 1;
		}
}

/* "adj3", "NEAR/3", "W/3", "N3", "AROUND(3)", "<->".  Some are words unless they are in capitals.
 */
static bool
refuse_proximity(McQuery *query, const McToken *token)
{
	const char *start = token->start;
	const char *end = token->end;
	const char *name_end = mc_skip(start, end, LETTERS);
	size_t length = name_end - start;
	bool has_slash = name_end < end && *name_end == '/';
	bool is_operator;

	if (length == 0)
		is_operator = end - start > 2 && *start == '<' &&
					  mc_skip(start + 1, end, DIGITS "-") == end - 1 && end[-1] == '>';
	else if (name_end == end)
		is_operator = mc_is_listed("adj", start, length) ||
					  (mc_is_in_capitals(token) &&
					   mc_is_listed("around near next onear pres prox same xor", start, length));
	else
		is_operator = is_number(name_end + has_slash, end) &&
					  (mc_is_listed("adj near next onear pre prox", start, length) ||
					   (mc_is_listed(has_slash ? "n p w" : "n w", start, length) &&
						(has_slash || mc_is_in_capitals(token))));
	if (!is_operator || !follows_operand(query) ||
		mc_byte_at(query, mc_skip(end, query->end, SPACES), 0) == '\0')
		return false;

	if (mc_is_digit(mc_byte_at(query, end, 1)))
		end = after_group(query, end);
	return refuse_without(query, &proximity, token, start, end);
}

/* "intitle:", "TS=", "TITLE-ABS-KEY(", "TI review", "PUBYEAR > 2010". */
static bool
refuse_field_before(McQuery *query, const McToken *token)
{
	const char *start = token->start;
	const char *end = mc_skip(start, token->end, LETTERS "-");
	const char *next = mc_skip(end, query->end, SPACES);
	bool is_filter = mc_is_listed(filter_names, start, end - start);
	bool is_code = mc_is_listed(field_codes, start, end - start);
	bool is_hyphenated = memchr(start, '-', end - start) != NULL;
	bool drops_value = is_filter || mc_is_listed(filter_fields, start, end - start);
	char sign = mc_byte_at(query, end, 0);

	if (sign == '=' && is_marked_code(start, end) && !mc_is_digit(mc_byte_at(query, end, 1)))
		return refuse_without(query, &field, token, start, end + 1);
	if (!is_filter && !is_field(start, end))
		return false;

	/* A title may well have "Language: a history". */
	if (sign == '=' ||
		(sign == ':' && (is_code || mc_byte_at(query, end, 1) > ' ' ||
						 mc_is_listed("allintitle intitle title titre", start, end - start))))
		return refuse_without(query, &field_tag, token,
							  drops_value ? filter_start(query, start) : start,
							  drops_value ? after_group(query, token->end) : end + 1);
	if (is_filter)
	{
		const char *value = mc_skip(next, query->end, "<>= ");

		return value > next && refuse_without(query, &field_tag, token, filter_start(query, start),
											  mc_skip(value, query->end, DIGITS));
	}
	if (is_code && mc_byte_at(query, token->end, 0) == '(')
		return refuse_without(query, &field, token, start, token->end);
	if (end < token->end || next == query->end)
		return false;
	if (*next == '(' && (mc_is_in_capitals(token) || is_hyphenated))
		return refuse_without(query, is_hyphenated ? &field_tag : &field, token, start,
							  drops_value ? after_group(query, next) : next);
	return is_code && mc_is_in_capitals(token) && !follows_operand(query) &&
		   strchr(")|", *next) == NULL &&
		   !mc_is_listed("or ou and et not", next, mc_skip(next, query->end, LETTERS) - next) &&
		   refuse_without(query, &field, token, start, next);
}

/* ".ti,ab.", ":ti,ab", "/exp", "~3", "^2", and the "/" of a heading. */
static bool
refuse_suffix(McQuery *query, const McToken *token)
{
	const char *end = token->end;

	for (const char *at = token->start; at < end; at++)
	{
		const char *name_end = strchr(".:/", *at) != NULL ? mc_skip(at + 1, end, LETTERS) : at + 1;
		size_t length = name_end - at - 1;
		bool is_attached = mc_byte_at(query, at, -1) > ' ';
		const McQueryFault *fault = NULL;

		if (*at == '/' && is_attached && (at + 1 == end || name_end == end) &&
			(length == 0 || mc_is_listed("de exp mj", at + 1, length)))
			fault = &heading;
		else if (*at != '/' && mc_is_listed(field_codes, at + 1, length) &&
				 (name_end == end || *name_end == ',' || (*name_end == '.' && name_end + 1 == end)))
			fault = *at == '.' && name_end == end && at > token->start ? &field : &field_tag;
		else if (*at == '.' && is_marked_code(at + 1, name_end) && name_end < end &&
				 strchr(".,", *name_end) != NULL && end[-1] == '.')
			fault = &field;
		else if ((*at == '~' || (*at == '^' && !mc_is_digit(mc_byte_at(query, at, -1)))) &&
				 is_attached && mc_skip(at + 1, end, DIGITS ".") == end)
			fault = &modifier;
		if (fault != NULL)
			return refuse_without(query, fault, token,
								  mc_is_listed(filter_fields, at + 1, length)
									  ? filter_start(query, token->start)
									  : at,
								  end);
	}
	return false;
}

/* The Cochrane Library's "MeSH descriptor: [Nurses] explode all trees". */
static bool
refuse_descriptor(McQuery *query, const McToken *token)
{
	static const char opening[] = "MeSH descriptor: [";
	static const char *const scopes[] = {" explode all trees", " this term only"};
	const char *bracket = find_nearby(query, token->end, ']');

	if (bracket == NULL || !has_at(query, token->start, opening))
		return false;
	mc_refuse(query, &heading, token->start, bracket + 1);
	mc_edit(query, token->start, token->start + strlen(opening), "(");
	mc_edit(query, bracket, bracket + 1, ")");
	for (int i = 0; i < MC_LENGTHOF(scopes); i++)
		if (has_at(query, bracket + 1, scopes[i]))
			mc_edit(query, bracket + 1, bracket + 1 + strlen(scopes[i]), "");
	return true;
}

/* Ovid's "exp Nurses/". */
static bool
refuse_explosion(McQuery *query, const McToken *token)
{
	const char *slash = find_nearby(query, token->end, '/');

	return mc_is_listed("exp", token->start, token->end - token->start) && slash != NULL &&
		   !mc_letter_at(query, slash + 1) &&
		   refuse_without(query, &heading, token, token->start, token->end);
}

/* "#1", "or/1-5" and "2010..2020". */
static bool
refuse_numbers(McQuery *query, const McToken *token)
{
	const char *start = token->start;
	const char *end = token->end;
	const char *name_end = mc_skip(start, end, LETTERS);
	const char *dots = mc_skip(start, end, DIGITS);

	if ((*start == '#' && is_number(start + 1, end)) ||
		(mc_is_listed("and or", start, name_end - start) && end - name_end > 1 &&
		 *name_end == '/' && mc_is_digit(name_end[1])))
	{
		mc_refuse(query, &line_number, start, end);
		mc_quote_if_literal(query, token);
		return true;
	}
	return dots > start && end - dots > 2 && memcmp(dots, "..", 2) == 0 &&
		   is_number(dots + 2, end) && refuse_without(query, &range, token, start, end);
}

/*
 * "R&D", "N,N-dimethyl" and "1,000" are names, but "sleep&diet" and "sleep,diet" may be ways to ask
 * for both words.
 */
static bool
refuse_joined_words(McQuery *query, const McToken *token)
{
	static const char joiners[] = "&,;+";
	const char *sign = token->start;
	const char *next;

	while (sign < token->end && strchr(joiners, *sign) == NULL)
		sign++;
	next = mc_skip(sign, token->end, joiners);
	if (sign - token->start < 3 || token->end - next < 3 ||
		(*sign != '&' &&
		 (mc_is_digit(sign[-1]) || mc_is_digit(*next) || !mc_letter_at(query, next))))
		return false;
	mc_refuse(query, &joined_words, token->start, token->end);
	if (!mc_quote_if_literal(query, token))
		for (; sign < token->end; sign++)
			if (strchr(joiners, *sign) != NULL)
				mc_edit(query, sign, sign + 1, " ");
	return true;
}

/* Takes a token without quotes, before it is added.  True if it is refused. */
bool
mc_refuse_foreign_word(McQuery *query, const McToken *token)
{
	return refuse_proximity(query, token) || refuse_field_before(query, token) ||
		   refuse_suffix(query, token) || refuse_explosion(query, token) ||
		   refuse_descriptor(query, token) || refuse_numbers(query, token) ||
		   refuse_joined_words(query, token);
}
