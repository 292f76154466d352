# Random queries of the facts, of the kinds that BI tools send and of kinds that defeat pushdown.
#
# Every query has one right answer: a LIMIT follows a total order, and floating-point sums are rounded.
package RandomQueries;

use strict;
use warnings;

use Exporter qw(import);

our @EXPORT_OK = qw(random_query);

sub pick
{
	my @choices = @_;

	return $choices[ rand @choices ];
}

sub chance
{
	my ($probability) = @_;

	return rand() < $probability;
}

sub several
{
	my ($least, $most, $make) = @_;

	return map { $make->() } 1 .. $least + int rand($most - $least + 1);
}

my %own_texts = (
	work => [],
	category => [qw(category category status)],
	institution => [qw(institution institution)],
	funder => [qw(funder funder)]);
my @texts = qw(field lang type venue venue topic top_head prediction_status domain_codex study_design_consensus
  genre_gemma genre_candidate);
my @booleans = qw(is_retracted has_abstract route_ca_aff route_about_ca is_uncovered metaresearch_candidate
  sts_consensus metaepi_broad_consensus insufficient_payload_codex about_ca_topic_gemma);
my @words = map { "'$_'" } qw(fr FR en article Medicine observational empirical metaresearch consensus genre absent);

# Of the query in hand: the grain of its view, and the collations that the server has.
my ($grain, @collations);

sub text_column { return 'f.' . pick(@texts, (@{ $own_texts{$grain} }) x 3) }
sub boolean_column { return 'f.' . pick(@booleans, $grain eq 'category' ? ('is_subject') x 2 : ()) }
sub integer_column { return 'f.' . pick(qw(year year cited_by conflicts)) }
sub share { return $grain =~ /institution|funder/x ? 'f.share' : 'f.conflict_score' }

sub condition
{
	my ($text, $integer, $boolean) = (text_column(), integer_column(), boolean_column());
	my $comparison = pick(qw(< <= = <> >= >));
	my $number = pick(0, 1, 5, 2005, 2020, 'NULL', '(SELECT 2010)', '$1');
	my $score = pick(0, 0.25, '0.5::real', 1.2, -1, q{'NaN'::real}, '$1 / 4000.0');

	return '(' . join(pick(' AND ', ' OR ', ' OR '), several(2, 3, \&condition)) . ')' if chance(0.15);
	return 'NOT (' . condition() . ')' if chance(0.07);
	return pick(
		$boolean,
		"$boolean IS " . pick('NULL', 'NOT TRUE', 'FALSE'),
		"$boolean = " . boolean_column(),
		"$text IS " . pick('NULL', 'NOT NULL', 'NOT NULL'),
		"$text $comparison " . pick(@words, '$2') . ' COLLATE ' . pick(@collations),
		"$text " . pick('IN', 'NOT IN') . ' (' . join(', ', several(1, 5, sub { chance(0.05) ? 'NULL' : pick(@words) })) . ')',
		"$text " . pick(q{LIKE '%a%'}, q{ILIKE 'J%'}, q{~ '[1e]$'}, q{= ANY (ARRAY[$2, 'en'])}),
		"$text IS DISTINCT FROM " . text_column(),
		"length($text) % 3 = 1",
		"$integer $comparison $number",
		'f.year BETWEEN 2008 AND 2019',
		"$integer NOT IN (SELECT generate_series(2001, 2012))",
		"(f.cited_by = 0 OR 100 / f.cited_by > 9 OR $text < 'M')",
		"f.conflict_score $comparison $score",
		"$score $comparison f.conflict_score",
		share() . ' * 2 < f.conflicts',
		'f.work_id ' . pick(q{LIKE '%7'}, q{> 'W3'}),
		pick('$1 > 0', '$1 < 0', 'random() < 2'));
}

sub key
{
	my ($text, $integer) = (text_column(), integer_column());

	return pick(
		($text) x 5, ($integer) x 2, boolean_column(), share(),
		"upper(left($text, 2))", "coalesce($integer\::text, 'none')", "$integer / 5",
		'round(f.conflict_score::numeric, 1)', '(' . condition() . ')', "lower($text) COLLATE " . pick(@collations));
}

sub exact_number
{
	my $integer = integer_column();

	return pick(
		$integer, "$integer\::bigint * 1000000000", "$integer / 8.0", 'f.conflicts::smallint',
		boolean_column() . '::integer',
		'CASE WHEN ' . condition() . ' THEN ' . pick(1, '1.0', $integer) . pick(' ELSE 0', '') . ' END',
		"CASE f.lang WHEN 'fr' THEN $integer WHEN 'en' THEN 2 END");
}

sub float_number
{
	my $score = 'f.conflict_score::float8';

	return pick($score, $score, share() . '::float8', "$score * 3",
		'CASE WHEN ' . condition() . " THEN $score" . pick(' ELSE 0', '') . ' END');
}

sub aggregate
{
	my $filter = chance(0.25) ? ' FILTER (WHERE ' . condition() . ')' : '';
	my ($total, $bound) = (pick(qw(sum avg)), pick(qw(min max)));

	# The odd offset keeps sums of simple fractions away from the values at which rounding turns.
	my $rounded = sub { "round(($_[0]$filter + 0.00000123)::numeric, 4)" };

	return pick('stddev(f.year)', 'string_agg(f.lang, \'\' ORDER BY f.lang)', 'count(DISTINCT f.work_id)')
	  if chance(0.03);
	return pick(
		("count(*)$filter") x 3,
		'count(' . pick(key(), 'f.work_id', 'f.conflict_score', 1, float_number()) . ")$filter",
		("$total(" . exact_number() . ")$filter") x 2,
		$rounded->("$total(" . float_number() . ')'),
		$rounded->('avg(f.conflict_score)'),
		"$bound(" . pick(text_column(), integer_column(), 'f.conflict_score', float_number()) . ")$filter",
		pick(qw(bool_and bool_or)) . '(' . boolean_column() . ")$filter",
		pick(qw(count sum)) . '(DISTINCT ' . integer_column() . ")$filter",
		'array_agg(DISTINCT ' . text_column() . ")$filter");
}

sub window
{
	my $over = pick('', 'ORDER BY count(*) DESC', 'PARTITION BY count(*) % 2', 'PARTITION BY min(f.lang)');

	return pick('sum(count(*))', 'rank()', 'max(avg(f.year))') . " OVER ($over)";
}

sub source
{
	my $facts = "${grain}_facts AS f";
	my $names = q{(VALUES ('fr', 1), ('fr', 2), ('en', 3), ('xx', 4), (NULL, 5)) AS n (lang, rank)};

	return chance(0.2) ? "(SELECT * FROM ${grain}_facts) AS f" : $facts if chance(0.8);
	return pick(
		"$facts " . pick(qw(INNER LEFT RIGHT FULL)) . " JOIN $names ON n.lang = f.lang",
		"$facts JOIN $names ON n.rank < f.conflict_score * 3",
		"$facts, generate_series(1, f.conflicts) AS n",
		"$facts JOIN category_facts AS c ON c.year = f.year AND c.lang = 'fr' AND c.category = 'metaresearch'",
		"$facts JOIN plain.work_facts AS w USING (work_id)",
		"(SELECT * FROM ${grain}_facts WHERE year IN (SELECT year FROM work_facts WHERE is_retracted)) AS f",
		"(SELECT * FROM ${grain}_facts UNION ALL SELECT * FROM ${grain}_facts WHERE lang = 'fr') AS f");
}

# ORDER BY something and then by every column, with a LIMIT.
sub first_rows
{
	my ($leading, $columns) = @_;

	return " ORDER BY $leading, " . join(', ', 1 .. $columns) . ' LIMIT ' . pick(0, 1, 5, 20, 20, 100)
	  . pick('', '', ' OFFSET 3');
}

sub grouped
{
	my ($from) = @_;
	my @keys = several(0, pick(1, 2, 3, 9), \&key);
	my @values = several(1, 3, \&aggregate);
	my $places = join ', ', 1 .. @keys;

	push @values, several(1, 3, \&window) if chance(0.12);
	my $query = 'SELECT ' . join(', ', @keys, @values) . " $from";
	$query .= ' GROUP BY ' . (chance(0.12) && @keys < 4 ? pick(qw(ROLLUP CUBE)) . " ($places)" : $places) if @keys;
	$query .= ' HAVING ' . pick('count(*) > 3', aggregate() . ' IS NOT NULL', 'avg(f.year) < 2014') if chance(0.15);
	$query .= first_rows(pick(('count(*) DESC') x 3, 'count(*)', "$values[0] DESC"), @keys + @values) if chance(0.35);
	return $query;
}

# A ranking by count, of the kind whose LIMIT is pushed down.
sub ranked
{
	my ($from) = @_;
	my @keys = several(1, 2, sub { pick(text_column(), integer_column(), share()) });

	return 'SELECT ' . join(', ', @keys, 'count(*)', aggregate()) . " $from GROUP BY " . join(', ', 1 .. @keys)
	  . first_rows('count(*) DESC', scalar @keys);
}

sub listed
{
	my ($from) = @_;
	my @columns = several(1, 3, \&key);

	return 'SELECT DISTINCT ' . join(', ', @columns) . " $from" if chance(0.4);
	unshift @columns, 'f.work_id' if chance(0.7);
	my $order = pick('f.conflict_score', integer_column()) . pick('', ' DESC', ' DESC NULLS LAST', ' NULLS FIRST');
	return 'SELECT ' . join(', ', @columns) . " $from" . (chance(0.6) ? first_rows($order, scalar @columns) : '');
}

# A query that names the views without a schema, and may use an integer $1 and a text $2.
sub random_query
{
	my @available_collations = @_;

	@collations = @available_collations;
	$grain = pick(qw(work work category institution funder));
	my $rescans = chance(0.1);
	my @conditions = several(0, 2, \&condition);

	push @conditions, pick('f.year >= o.year', 'f.lang = o.lang', 'f.conflict_score > o.year - 2003.5') if $rescans;
	my $from = 'FROM ' . source() . (@conditions ? ' WHERE ' . join(' AND ', @conditions) : '');
	my $query = pick((\&grouped) x 5, \&ranked, (\&listed) x 2)->($from);

	return $query if !$rescans;
	return "SELECT * FROM (VALUES (2003, 'fr'), (NULL, NULL), (2004, 'en')) AS o (year, lang) "
	  . "LEFT JOIN LATERAL ($query) AS q ON true";
}

1;
