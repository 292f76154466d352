# Every way in gives a blob one verdict, one message and one value.  Only unknown keys, and a record
# without a blob, are up to the way.  The blobs are real ones, altered at random from a fixed seed.
use strict;
use warnings;

use JSON::PP;
use LoaderTest qw(save_file load empty_store);
use MetacanTest qw(start_node);
use PostgreSQL::Test::Utils;
use Test::More;

my $BLOBS = 300;
my $json = JSON::PP->new->canonical->ascii->allow_nonref;
my $node = start_node('one_reader', store => 1);
my @real = map { JSON::PP->new->utf8->decode(slurp_file($_))->{prediction} } glob 'test/data/works/*.json';
my @keys = sort keys %{ $real[0] };

srand 17;
sub pick { my @choices = @_; return $choices[ rand @choices ] }
sub sql { my ($query) = @_; return $node->safe_psql('postgres', "SET search_path = public, metacan; $query") }
sub each_value { my ($blob, $change) = @_; $_ = $change->($_) for values %$blob; return }
sub as_text { my ($value) = @_; return ref $value eq 'ARRAY' ? [ map { "$_" } @$value ] : defined $value ? "$value" : undef }

# What other tools do to a blob.  None of it changes the meaning.
my @resavings = (
	sub { my ($blob) = @_; delete @$blob{ grep { !defined $blob->{$_} } keys %$blob } },
	sub { each_value(shift, sub { shift // {} }) },
	sub { each_value(shift, sub { shift // '' }) },
	sub { each_value(shift, \&as_text) },
	sub { each_value(shift, sub { my ($value) = @_; ref $value eq 'ARRAY' || !defined $value ? $value : [$value] }) },
	sub { each_value(shift, sub { my ($value) = @_; ref $value eq 'ARRAY' ? '{' . join(',', @$value) . '}' : $value }) },
	sub { });
my @strangers = (undef, '', 'NA', 'sts', 'review', 'Review', 'new_label', "\x{e9}\"", 'true', '0.5', 0, 1, 0.25, -0.5, 2,
	JSON::PP::true, JSON::PP::false, {}, { a => 1 }, [], ['sts'], [0.5], [ 1, 0, 0, 0, 0, 0 ], [ 1, 0, undef, 0, 0, 0 ]);
my @edits = (
	sub { shift->{ pick(@keys) } = pick(@strangers) },
	sub { shift->{ pick(@keys) } = pick(@strangers) },
	sub { shift->{candidate_categories} = 'sts' },
	sub { delete shift->{ pick(@keys) } },
	sub { my ($blob) = @_; my $key = pick(@keys); $blob->{"${key}x"} = delete $blob->{$key} },
	sub { shift->{ pick('novelty', 'prediction_date', '') } = pick(@strangers) });

my (@blobs, @unedited);
for my $number (1 .. $BLOBS)
{
	my $blob = $json->decode($json->encode($real[ $number % @real ]));
	my $edits = int rand 3;

	pick(@resavings)->($blob);
	pick(@edits)->($blob) for 1 .. $edits;
	push @unedited, $number if $edits == 0;
	push @blobs, $blob;
}
push @blobs, {}, { map { $_ => undef } @keys }, { a => 1 }, { classifier_version => 'v0' }, [ 1, 2 ], 7,
  { %{ $real[0] }, padding => 'x' x 65_536 }, map { +{ %{ $real[0] }, prediction => $_ } } 0.7, undef, { a => 1 };

sub cell { my ($text) = @_; return '"' . $text =~ s/"/""/gr . '"' }
my @texts = map { $json->encode($_) } @blobs;
my $csv = save_file('blobs.csv', join '', "id,prediction_json\n", map { "W$_," . cell($texts[ $_ - 1 ]) . "\n" } 1 .. @texts);
my $lines = save_file('blobs.jsonl', join '', map { qq({"id": "W$_", "prediction": $texts[$_ - 1]}\n) } 1 .. @texts);

sql(<<~"SQL");
	CREATE TABLE blobs (id text, blob text);
	\\copy blobs FROM '$csv' (FORMAT csv, HEADER)
	CREATE FUNCTION answer(expression text, blob text, id text) RETURNS text LANGUAGE plpgsql AS \$\$
	DECLARE
	    value text;
	BEGIN
	    EXECUTE format('SELECT ' || expression, blob, format('{"id": "%s", "prediction": %s}', id, blob), id) INTO value;
	    RETURN coalesce(value, 'none');
	EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
	    RETURN 'refused: ' || substring(SQLERRM FROM ': (.*)');
	END \$\$;
	CREATE FUNCTION ingested(record jsonb) RETURNS prediction LANGUAGE sql AS
	    'SELECT ingest(record); SELECT prediction FROM predictions WHERE work_id = record ->> ''id''';
	CREATE TABLE expected AS SELECT id, answer('decode(to_prediction(%L))', blob, id) FROM blobs;
	SQL

sub differences
{
	my ($answer, $expected) = @_;

	return sql(<<~"SQL");
		SET client_min_messages = error;
		SELECT id, left(blob, 3000), answer, given FROM (SELECT *, $answer AS given FROM blobs JOIN expected USING (id) OFFSET 0) AS a
		WHERE given IS DISTINCT FROM @{[ $expected // 'answer' ]} LIMIT 2
		SQL
}

is(sql(q{SELECT count(*) FILTER (WHERE answer ^@ '(') > 100, count(*) FILTER (WHERE answer ^@ 'refused') > 80,
	count(DISTINCT answer) FILTER (WHERE answer ^@ 'refused') > 50, count(*) FILTER (WHERE answer = 'none') FROM expected}),
	't|t|t|2', 'the blobs are good, bad in many ways, and empty');
is(sql(<<~"SQL"), scalar @unedited, 'one that was only saved again is the original, as jsonb_populate_record() reads that');
	SELECT count(*) FROM unnest(ARRAY[@{[ join ',', @unedited ]}]) AS number JOIN expected ON id = 'W' || number
	WHERE answer = jsonb_populate_record(NULL::prediction_record, '@{[ $json->encode(\@real) ]}'::jsonb -> number % 5)::text
	SQL

# A cast refuses what it cannot hold, but only once all else about the blob is right.
my $unknown = qq{(SELECT count(*) FROM jsonb_object_keys(blob::jsonb) AS key WHERE key <> ALL ('{@{[ join ',', @keys ]}}'))};
my $of_a_cast = qq{CASE WHEN answer = 'none' THEN 'refused: "prediction" is null, expected an object'
	WHEN answer ^@ 'refused' THEN answer WHEN $unknown > 0 THEN 'refused: unknown key' ELSE answer END};

for my $input ('%1$L', '%2$L')
{
	my $shape = $input eq '%1$L' ? 'a blob' : 'a record';

	for my $type (qw(text json jsonb))
	{
		is(differences("answer('$_', blob, id)"), '', "$_ of $shape") for "decode(${input}::$type)", "decode(to_prediction(${input}::$type))";
		is(differences("answer('decode(try_prediction(${input}::$type))', blob, id)", q{regexp_replace(answer, '^refused.*', 'none')}),
			'', "try_prediction() of $shape as $type");
	}
	is(differences("regexp_replace(answer('decode($input${_}::prediction)', blob, id), '(unknown key) .*', '\\1')", $of_a_cast),
		'', "$shape$_\::prediction")
	  for '', qw(::text ::json ::jsonb);
}
is(differences(q{answer('decode(ingested(%2$L))', blob, id)}), '', 'ingest()');

my $loaded = q{coalesce((SELECT 'refused: ' || reason FROM rejects WHERE work_id = id),
	(SELECT decode(prediction)::text FROM predictions WHERE work_id = id), 'none')};
for my $file ($lines, $csv)
{
	empty_store($node);
	load($node, '--skip-bad', $file);

	# A cell is text, so there a bare number is no JSON value.
	is(differences(qq{CASE WHEN blob = '7' AND '$file' LIKE '%csv' THEN answer ELSE replace($loaded, '"prediction_json"', '"prediction"') END}),
		'', 'metacan-load of ' . $file =~ s/.*\.//r);
}

# A column for each key makes every value text, so those rows are compared with the same text in JSON.
sub printed { my ($value) = @_; return ref $value ? $json->encode($value) : '' . ($value // '') }
my @rows = map { my $blob = $_; +{ map { $_ => printed($blob->{$_}) =~ s/\x{e9}/e/r } @keys } } @blobs[ 0 .. $BLOBS - 1 ];
my $as_json = save_file('rows', join '', map { "W$_," . cell($json->encode($rows[ $_ - 1 ])) . "\n" } 1 .. @rows);

sql(<<~"SQL");
	TRUNCATE blobs, expected;
	\\copy blobs FROM '$as_json' (FORMAT csv)
	INSERT INTO expected SELECT id, answer('decode(to_prediction(%L))', blob, id) FROM blobs;
	SQL
empty_store($node);
load($node, '--skip-bad',
	save_file('flat.csv', join '', join(',', 'id', @keys) . "\n", map { join(',', "W$_", map { cell($_) } @{ $rows[ $_ - 1 ] }{@keys}) . "\n" } 1 .. @rows));
is(differences($loaded), '', 'metacan-load of a column for each key');

sql(q{DELETE FROM blobs WHERE try_prediction(blob) IS NULL; UPDATE blobs SET blob = blob::jsonb || '{"novelty": 1}';
	CREATE SCHEMA mine; CALL attach('blobs', 'id', 'blob', 'mine')});
is(sql(q{SELECT count(*) > 500, count(*) FILTER (WHERE (a.codex, a.gemma, a.outcome) IS DISTINCT FROM (s.codex, s.gemma, s.outcome))
	FROM mine.work_votes AS a JOIN metacan.work_votes AS s USING (work_id, head)}), 't|0', 'attach() gives the votes that the store gives');

done_testing();
