# Runs the commands of docs/audit.md as they are printed, and compares their output with the page's.
use strict;
use warnings;

use AuditForms qw(contents_of saved_text);
use Cwd qw(getcwd);
use Digest::MD5 qw(md5);
use LoaderTest qw(load);
use MetacanTest qw(start_node generate_works);
use Operations qw(sql output_of run_documented);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('walkthrough', store => 1);
my @examples = slurp_file('docs/audit.md') =~ /^```(sql|sh)\n(.*?)^```\n```\n(.*?)^```$/msgx;
my %answered;
my $warnings = 0;

# A number from 0 to 1 that depends only on the words.
sub chance
{
	my @words = @_;
	return unpack('N', md5("@words")) / 2**32;
}

# Stands in for the coders: each new form is answered, with a few slips, and its file returned.
sub answer_forms
{
	my %votes = split /[|\n]/x,
	  sql($node, q{SELECT work_id, (codex = 'yes')::int + (gemma = 'yes')::int FROM metacan.audit_verdicts});

	for my $path (grep { !$answered{$_}++ } glob '*.html')
	{
		my $form = contents_of(slurp_file($path));
		my $kind = $form->{is_adjudication} ? 'rulings' : 'verdicts';
		my %verdicts;

		for my $work (map { $_->{work_id} } @{ $form->{works} })
		{
			my $is_yes = chance($work) < (0.005, 0.4, 0.85)[ $votes{$work} || 0 ];
			my $slips = $votes{$work} && $kind eq 'verdicts' && chance($work, $form->{coder}) < 0.08;
			$verdicts{$work} = ($is_yes xor $slips) ? 'yes' : 'no';
		}
		append_to_file("returned/$kind-meta-$form->{coder}-2026-09-21T141320.json",
			saved_text($form, 0, %verdicts));
	}
	return;
}

load($node, generate_works(20_000));
my $project = getcwd();
chdir PostgreSQL::Test::Utils::tempdir() or BAIL_OUT("could not enter a folder: $!");
mkdir 'returned' or BAIL_OUT("could not make a folder: $!");

is(@examples / 3, scalar(() = slurp_file("$project/docs/audit.md") =~ /^```\w/mgx), 'every command has its output');
while (my ($language, $commands, $shown) = splice @examples, 0, 3)
{
	answer_forms() if $commands =~ /^metacan-audit[ ]import/x;
	my $printed =
	  $language eq 'sql'
	  ? output_of($node, qw(psql -X -q -v ON_ERROR_STOP=1 -P footer=off), \$commands)
	  : run_documented($node, [ $language, "exec 2>&1\n$commands" ]);

	# The page tells of the warning about abstracts, and does not show it.
	$warnings += $printed =~ s/^metacan-audit:[ ]warning:[ ]no[ ]abstract.*\n.*hint:.*\n//mgx;
	is($printed =~ s/[ ]+$//mgrx =~ s/\n+\z/\n/rx, $shown, $commands =~ s/\n.*//srx);
}
is($warnings, 4, 'each of the three forms and the sheet warns of missing abstracts');
chdir $project or BAIL_OUT("could not enter $project: $!");

done_testing();
