# What metacan-audit writes into a form, and what it leaves out.  test/oracle/test_audit_form has
# what the form does in a browser.
use strict;
use warnings;

use AuditForms qw(audit_node run_audit form_page form_contents saved_file);
use Cwd qw(getcwd);
use List::Util qw(sum);
use Operations qw(sql);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = audit_node();
my $folder = PostgreSQL::Test::Utils::tempdir();

sub ids
{
	my ($form) = @_;
	return map { $_->{work_id} } @{ $form->{works} };
}

sub refused
{
	my ($arguments, $wanted_status, $message) = @_;
	my ($status, $stdout, $stderr) = run_audit($node, @{$arguments});

	like("$status|$stdout|$stderr", qr/\A$wanted_status\|\|.*\Q$message\E/sx, "@{$arguments}: $message");
	return;
}

my $hostile = '</script><!--<script>alert(1)</script> @NONCE@ "@CONTENTS@" \\u003c';
sql($node, <<~"SQL");
	SELECT metacan.ingest(jsonb_build_object('id', 'W50', 'title', '$hostile', 'abstract', 'An abstract.'));
	SELECT metacan.draw_audit('meta', 'metaresearch', 40, 730915244861);
	SQL

like((run_audit($node, qw(form meta --coder ada -o -)))[2], qr/warning:.*not[ ]divided.*assign_audit/sx,
	'a form of an audit that is not assigned comes with a warning');
sql($node, q{SELECT metacan.assign_audit('meta', '{ada, ben}', 0.25)});

my $page = form_page($node, qw(meta --coder ada));
my ($ada, $ben) = map { form_contents($node, 'meta', '--coder', $_) } qw(ada ben);
my %coders_of;
$coders_of{$_}++ for ids($ada), ids($ben);
is(scalar keys %coders_of, 8 + 40 + 40, 'the two forms have the whole sample between them');
is(scalar(grep { $_ == 2 } values %coders_of), 22, 'a quarter of it is in both');
is( join("\n", ids($ada)),
	sql($node, 'SET ROLE ada; SELECT work_id FROM metacan.audit_queue ORDER BY queue_position'),
	'a form has its coder\'s queue, in that order');

is(join(q{ }, sort keys %{$ada}),
	'audit coder events identity instructions is_adjudication is_yes_no labels language other_labels question works',
	'a form says nothing else of the audit');
is(join(q{ }, sort keys %{ $ada->{works}[0] }), 'abstract coders doi lang title venue work_id year',
	'and nothing else of a work');
unlike($page, qr/730915244861|consensus|candidate|stratum|codex|gemma/ix, 'no seed or label is in the file');
unlike($page, qr/<link|<script[^>]*src=|^import[ ]|url\(/mx, 'the file needs no other');

# By the hash that draws the sample, the works of the large stratum would come first.
my @order = ids($ada);
my @unlabelled = grep { substr($order[$_], 1) % 5 != 0 } 0 .. $#order;
cmp_ok(abs(sum(@unlabelled) / @unlabelled / $#order - 0.5), '<', 0.15,
	'the works without the label are spread over the whole form');

my ($owner) = grep { grep { $_ eq 'W50' } ids($_) } $ada, $ben;
my ($work) = grep { $_->{work_id} eq 'W50' } @{ $owner->{works} };
is_deeply([ @{$work}{qw(title abstract)} ], [ $hostile, 'An abstract.' ], 'a title arrives as it is');
is(scalar(() = form_page($node, 'meta', '--coder', $owner->{coder}) =~ m{</?script}gx),
	4, 'and opens or closes no element');

# Other coders' verdicts are only in the adjudicator's form.
my ($split, $agreed) = grep { $coders_of{$_} == 2 } ids($ada);
refused([qw(form meta --adjudicate)], 1, 'has no split work to adjudicate');
run_audit($node, 'import', saved_file($ben, 10, $split => [ 'no', 'Only a tool.' ], $agreed => 'yes'));
is_deeply(form_contents($node, qw(meta --coder ada)), $ada, 'one coder\'s verdicts change no other\'s form');

run_audit($node, 'import', saved_file($ada, 10, $split => [ 'yes', 'On peer review.' ], $agreed => 'yes'));
is_deeply(
	{ map { $_->{work_id} => [ @{$_}{qw(verdict note decided_at)} ] }
		  @{ form_contents($node, qw(meta --coder ada))->{events} } },
	{ $split => [ 'yes', 'On peer review.', '2023-11-14T22:13:30.000Z' ],
		$agreed => [ 'yes', undef, '2023-11-14T22:13:30.000Z' ] },
	'a new form has its own coder\'s answers');

my $third = form_contents($node, qw(meta --adjudicate --coder cy));
is_deeply(
	[ map { @{$_}{qw(work_id coders)} } @{ $third->{works} } ],
	[ $split,
		[ { coder => 'ada', verdict => 'yes', note => 'On peer review.' },
			{ coder => 'ben', verdict => 'no', note => 'Only a tool.' } ] ],
	'the adjudicator\'s form has the split work, with the verdicts and notes');
is(form_contents($node, qw(meta --adjudicate))->{coder}, 'lead', 'an adjudicator is the role, unless named');

sql($node, q{SELECT metacan.start_audit('../design', 'study_design', 200, instructions => 'Read it all.')});
my $design = form_contents($node, qw(../design --coder ada --lang FR));
is_deeply([ @{$design}{qw(language instructions)} ], [ 'fr', 'Read it all.' ], 'language and instructions');
is( join("\n", map { $_->{label} } grep { $_->{definition}{en} && $_->{definition}{fr} } @{ $design->{labels} }),
	sql($node, q{SELECT label FROM metacan.labels WHERE head = 'study_design' ORDER BY ordinal}),
	'a one-label head has each label, defined in both languages');

sql($node, <<~'SQL');
	SELECT metacan.save_cohort('halves', array_agg(work_id),
	                           groups => array_agg(CASE WHEN year < 2013 THEN 'Okapi' ELSE 'Zebra' END))
	FROM metacan.works;
	SELECT metacan.start_audit('chosen', 'genre=methods or genre=review or genre=commentary', 60, cohort => 'halves');
	SQL
my $chosen = form_contents($node, qw(chosen --coder ada));
my @names = map { $_->{name} } @{ $chosen->{labels} };
my @french = map { "\x{AB}\x{A0}$_->{fr}\x{A0}\x{BB}" } @names;
is_deeply([ map { $_->{label} } @{ $chosen->{labels} } ], [qw(review methods commentary)], 'chosen labels');
is_deeply(
	$chosen->{question},
	{ en => sprintf("Is this work\x{2019}s genre %s, %s or %s?", map { "\x{201C}$_->{en}\x{201D}" } @names),
		fr => "Le genre de ce travail est-il $french[0], $french[1] ou $french[2]\x{A0}?" },
	'are asked about in plain words');
is(join(q{ }, map { ($_->{is_yes_no} ? 1 : 0, scalar @{ $_->{other_labels} }) } $chosen, $ada, $design),
	'1 6 1 0 0 0', 'as a yes/no question, beside the head\'s six other labels');
unlike(form_page($node, qw(chosen --coder ada)), qr/Okapi|Zebra/x, 'no group is in the form');
like(sql($node, q{SET ROLE ada; SELECT DISTINCT definition FROM metacan.audit_queue WHERE audit = 'chosen'}),
	qr/\Areview:[ ].+\nmethods:[ ].+\ncommentary:[ ].+\z/x, 'the queue defines those labels');

my $project = getcwd();
chdir $folder or BAIL_OUT("could not enter $folder: $!");
is((run_audit($node, qw(form meta --coder ada)))[1],
	"meta-ada.html: ${\ scalar ids($ada)} works, 2 with a verdict\n", 'a form is named after its coder');
run_audit($node, qw(form ../design --coder a/b));
ok(-s '_._design-a_b.html', 'a name cannot lead out of the folder');

my $before = slurp_file('meta-ada.html');
refused([qw(form meta --coder Ada -o meta-ada.html)], 1, 'These coders have some: ada, ben.');
is(slurp_file('meta-ada.html'), $before, 'a mistake leaves an old form whole');
like((run_audit($node, qw(sheet meta --coder ada)))[1], qr/\Ameta-ada[.]xlsx:[ ]/x, 'a sheet is named likewise');
refused([qw(sheet meta --coder ada)], 1, 'may hold verdicts that are not imported');
refused([qw(sheet meta --coder ada -o -)], 1, 'cannot be written to a pipe');
refused([qw(sheet meta --coder ada -U ada)], 1, 'This needs the level "loader"');
refused([qw(form other --coder ada)], 1, 'audit "other" does not exist');
refused([qw(form meta --coder ada -o missing/form.html)], 1, 'could not write "missing/form.html"');
refused([qw(form meta --coder ada -U ada)], 1, 'This needs the level "loader"');
refused([qw(form meta --adjudicate -U ada)], 1, 'This needs the level "loader"');
refused([qw(form meta --coder ada -d template1)], 1, 'database "template1" has no store');
refused([qw(form meta)], 2, 'a form or a sheet needs --coder or --adjudicate');
refused([qw(form meta --coder ada --coder ben)], 2, 'a form or a sheet is for one --coder');
refused([qw(form meta --coder ada --lang de)], 2, '--lang must be en or fr');
refused([qw(import --coder ada file)], 2, 'each file says whose it is');
refused([qw(export meta)], 2, 'the command must be');
chdir $project or BAIL_OUT("could not enter $project: $!");

done_testing();
