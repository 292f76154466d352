# Whatever is done to a record, metacan-load and ingest() store the same, or both refuse it.
use strict;
use warnings;

use JSON::PP;
use List::Util qw(shuffle);
use LoaderTest qw(save_file generated_text load);
use MetacanTest qw(start_node);
use Test::More;

srand($ENV{METACAN_SEED} // 1);
my $count = 800;
my $node = start_node('equal', store => 1);
my $json = JSON::PP->new->canonical->allow_nonref->ascii;

my @originals = (
	(map { decode_json($_) } grep { /"(?:screen|retraction)":\{|"direct_labels":\[\{/ } split /\n/, generated_text(600)),
	map { @{ decode_json(generated_text(10, '--gaps', '--shape', $_))->{results} } } qw(cohort export works-page));

# A reference to a string is JSON text, which JSON::PP could not write as it stands.
my @values = map { \$_ } qw(null true false 0 1 -0.0 2.5 1e20 1E-50 1e999 123456789012345678901234 "" "NA" "1,5"
  "true" "sts" "W7" "{}" "[1]" "\ud876\udc00\n\"" [] {} [1] ["a"] ["a","b"] [[true]] {"a":{}} {"tier":"T"}
  [{"model":"m"}] "a_string_that_is_long_enough_to_be_marked");
my @names = (
	'Cited By', qw(work_id ID results meta mine score n_in weight opus gpt_tier screen screen.gpt.tier
	  retraction.nature routes ca_aff route_ca_aff labels labels_json label_models authors prediction
	  prediction_json prediction.id prediction_status genre_codex genre_scores_codex keywords error));

sub pick
{
	my (@choices) = @_;

	return $choices[ rand @choices ];
}

# Keys come in any order, which jsonb then forgets.
sub text_of
{
	my ($value) = @_;
	my $space = pick('', '', ' ');

	return ${$value} if ref $value eq 'SCALAR';
	return '[' . join(",$space", map { text_of($_) } @{$value}) . ']' if ref $value eq 'ARRAY';
	return $json->encode($value) if ref $value ne 'HASH';
	return '{' . join(',', map { qq("$_"$space:$space) . text_of($value->{$_}) } shuffle sort keys %{$value}) . '}';
}

my @changes = (
	sub { my ($object, $key) = @_; delete $object->{$key} },
	sub { my ($object, $key) = @_; $object->{$key} = pick(@values) },
	sub { my ($object, $key) = @_; $object->{ pick(@names) } = pick(@values) },
	sub { my ($object, $key) = @_; $object->{ pick(@names) } = $object->{$key} },
	sub { my ($object, $key) = @_; $object->{$key} = [ $object->{$key} ] },
	sub { my ($object, $key) = @_; $object->{$key} = text_of($object->{$key}) },
	sub { my ($object, $key) = @_; $object->{ uc $key } = delete $object->{$key} },
	sub {
		my ($object) = @_;
		my $key = pick(grep { ref $object->{$_} eq 'HASH' } sort keys %{$object}) // return;
		my $inner = delete $object->{$key};
		my $prefix = pick("$key.", "${key}_", '');

		$object->{"$prefix$_"} = $inner->{$_} for keys %{$inner};
	});

sub changed_record
{
	my ($number) = @_;
	my $work = $json->decode($json->encode(pick(@originals)) =~ s/"id":"W\d+"/"id":"W$number"/gr);

	for (1 .. rand 5)
	{
		my $object = pick(($work) x 6, grep { ref eq 'HASH' } @{$work}{ sort keys %{$work} });

		pick(@changes)->($object, pick(sort keys %{$object}) // 'mine');
	}
	return text_of($work);
}

my @records = map { changed_record(1000 + $_) } 1 .. $count;
my $stored = 'SELECT work_id, metacan.work_json(work_id), supplied FROM metacan_store.works ORDER BY 1';
my $quoted = join ',', map { "\$j\$$_\$j\$" } @records;

my ($refused, @ingested) = split /\n/, $node->safe_psql('postgres', <<~"SQL");
	BEGIN;
	SET client_min_messages = error;
	CREATE FUNCTION is_refused(record jsonb) RETURNS boolean LANGUAGE plpgsql AS \$\$
	BEGIN
	    PERFORM FROM metacan_internal.read_records(record, NULL::metacan_store.work_rows);
	    RETURN false;
	EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
	    RETURN true;
	END \$\$;
	CREATE TABLE given AS
	SELECT *, is_refused(record) FROM unnest(ARRAY[$quoted]::jsonb[]) WITH ORDINALITY AS given (record, line);
	DO 'BEGIN PERFORM metacan.ingest(jsonb_agg(record ORDER BY line)) FROM given WHERE NOT is_refused; END';
	SELECT string_agg(line::text, ' ' ORDER BY line::text) FROM given WHERE is_refused;
	$stored;
	ROLLBACK;
	SQL
cmp_ok(scalar @ingested, '>', $count / 2, 'most records are accepted');
cmp_ok(scalar(split / /, $refused), '>', $count / 10, 'and many are not');

my ($status, undef, $stderr) = load($node, '--skip-bad', save_file('changed.jsonl', join "\n", @records));
is($status, 0, 'the loader takes them') or diag($stderr);
is($node->safe_psql('postgres', q{SELECT string_agg(DISTINCT line::text, ' ' ORDER BY line::text) FROM metacan.rejects}),
	$refused, 'it refuses the same records');
is_deeply([ split /\n/, $node->safe_psql('postgres', $stored) ], \@ingested, 'and stores the same works');

done_testing();
