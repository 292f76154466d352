# Random histories of an audit, and the proof that the order and the grouping of imports cannot matter.
package Histories;

use strict;
use warnings;

use AuditForms qw(event events_text);
use Exporter qw(import);
use JSON::PP;
use List::Util qw(shuffle uniq);
use Operations qw(sql);
use Test::More;

our @EXPORT_OK = qw(check_history);

my $json = JSON::PP->new->ascii;
my @verdicts = qw(yes no unresolved);

sub pick
{
	my @choices = @_;
	return $choices[ rand @choices ];
}

sub import_sql
{
	my @files = @_;
	return sprintf 'DO $do$ BEGIN PERFORM metacan_store.import_verdicts($j$%s$j$); END $do$;',
	  $json->encode([ map { { name => 'file', text => $_ } } @files ]);
}

sub quietly
{
	my ($history, $statements) = @_;
	return sql($history->{node}, "SET client_min_messages = error; $statements");
}

# The verdicts among some events on one work that were not taken back.
sub live
{
	my @events = @_;
	my %withdrawn = map { $_ => 1 } map { @{ $_->{withdraws} // [] } } @events;

	return grep { defined $_->{verdict} && !$withdrawn{ $_->{id} } } @events;
}

# What should stand, worked out apart from the store's SQL.
sub standing
{
	my @events = @_;
	my @live = live(@events);
	my %replaced = map { $_ => 1 } map { @{ $_->{replaces} // [] } } @live;
	my @open = sort { $b->{decided_at} cmp $a->{decided_at} || $b->{id} cmp $a->{id} } grep { !$replaced{ $_->{id} } } @live;

	return $open[0] // ();
}

sub learn
{
	my ($history, $device, @events) = @_;

	for my $event (@events)
	{
		$device->{events}{ $event->{id} } = $event;
		$history->{given}{"$device->{coder} $event->{work_id}"}{ $event->{id} } //= $event;
	}
	return;
}

# The device opens a new form, if its coder has any works.
sub send_form
{
	my ($history, $device) = @_;
	my $is_ruling = $device->{coder} eq 'judge' ? 'true' : 'false';
	my $contents = quietly($history, <<~"SQL");
		SELECT (SELECT contents FROM metacan_store.audit_form(audit, '$device->{coder}', $is_ruling, 'en'))
		FROM metacan_store.audits
		WHERE audit = '$history->{audit}'
		  AND EXISTS (SELECT FROM metacan_store.form_works(audit_id, '$device->{coder}', $is_ruling))
		SQL

	return if $contents eq q{};
	$device->{form} = decode_json($contents);
	learn($history, $device, @{ $device->{form}{events} });
	return;
}

sub known_events
{
	my ($device) = @_;
	return map { $device->{events}{$_} } sort keys %{ $device->{events} };
}

# A coder answers, corrects, undoes or writes a note.  Few works get most of it, so that answers collide.
sub code
{
	my ($history, $device) = @_;
	my $works = $device->{form}{works};
	my $work = $works->[ @{$works} * rand()**2 ]{work_id};
	my @known = grep { $_->{work_id} eq $work } known_events($device);
	my $time = $device->{clock} + int($history->{step} / 3);
	my $choice = rand;

	if ($choice < 0.2 && @{ $device->{steps} })
	{
		my $undone = pop @{ $device->{steps} };
		return learn($history, $device, event($undone->{work_id}, $time, withdraws => [$undone]));
	}
	return learn($history, $device, event($work, $time, note => "Note $history->{step}",
			replaces => [ grep { defined $_->{note} } @known ]))
	  if $choice < 0.35;

	my $answer = event($work, $time, verdict => pick(@verdicts), replaces => [ live(@known) ]);
	push @{ $device->{steps} }, $answer;
	return learn($history, $device, $answer);
}

sub save
{
	my ($history, $device) = @_;

	push @{ $history->{files} }, events_text($device->{form}, shuffle known_events($device));
	return $history->{files}[-1];
}

# Ada corrects a verdict in psql, where she has one.
sub correct_in_sql
{
	my ($history) = @_;
	my $verdict = pick(@verdicts);
	my $device = { coder => 'ada' };

	quietly($history, <<~"SQL");
		SELECT min(work_id) AS work FROM metacan.audit_history
		WHERE audit = '$history->{audit}' AND coder = 'ada' AND verdict IS NOT NULL HAVING count(*) > 0
		UNION ALL SELECT '' LIMIT 1 \\gset
		SET ROLE ada;
		SELECT metacan.record_verdict('$history->{audit}', :'work', '$verdict') WHERE :'work' <> '';
		SQL
	return send_form($history, $device);
}

sub play
{
	my ($history) = @_;
	my $audit = $history->{audit};
	my @devices = map { { coder => $_, steps => [], clock => pick(0, 0, -86_400, 20 * 365 * 86_400) } }
	  qw(ada ada ben ben cy judge);
	my %milestones = (
		15 => "SELECT metacan.assign_audit('$audit', '{ada, ben}', 0.5)",
		50 => "SELECT metacan.extend_audit('$audit', 3)",
		70 => "SELECT metacan.assign_audit('$audit', '{ada, ben, cy}', 0.5)");

	send_form($history, $_) for @devices[ 0, 1, 2 ];
	for my $step (1 .. 160)
	{
		my $device = pick(@devices);
		my $choice = rand;

		$history->{step} = $step;
		quietly($history, $milestones{$step}) if $milestones{$step};
		correct_in_sql($history) if $step % 60 == 0;
		send_form($history, $device) if $choice < ($device->{form} ? 0.05 : 0.3);
		next if !$device->{form};
		code($history, $device);

		# A file may be imported at once, be opened on the coder's other device, or turn up only at the end.
		next if $choice < 0.88;
		my $file = save($history, $device);
		quietly($history, import_sql($file)) if rand() < 0.6;
		learn($history, $_, known_events($device)) for grep { $_->{coder} eq $device->{coder} && rand() < 0.2 } @devices;
	}
	save($history, $_) for grep { $_->{form} } @devices;
	return;
}

# Every way to import some things: each order of each grouping.
sub arrangements
{
	my @things = @_;
	my @found = @things ? () : ([]);

	for my $subset (1 .. 2**@things - 1)
	{
		my @first = @things[ grep { $subset >> $_ & 1 } 0 .. $#things ];
		push @found, map { [ \@first, @{$_} ] } arrangements(@things[ grep { !($subset >> $_ & 1) } 0 .. $#things ]);
	}
	return @found;
}

sub random_arrangement
{
	my @things = @_;
	my @groups = ([]);

	for my $thing (shuffle @things)
	{
		push @groups, [] if @{ $groups[-1] } && rand() < 0.5;
		push @{ $groups[-1] }, $thing;
	}
	return \@groups;
}

# check_history(NODE, SEED, BUNDLES)
#
# Plays a history, and imports its files afresh, twice over, in a few random ways.  It also deals them into so many
# bundles, and imports those in every order and grouping.
sub check_history
{
	my ($node, $seed, $bundles) = @_;
	my $history = { node => $node, audit => "history $seed", files => [] };
	my $where = "audit = '$history->{audit}'";

	srand $seed;
	sql($node, "SELECT metacan.draw_audit('$history->{audit}', 'metaresearch', 2, $seed)");
	play($history);

	my (@standing, @answers);
	for my $judged (keys %{ $history->{given} })
	{
		my @events = values %{ $history->{given}{$judged} };
		push @answers, map { "$judged $_->{id}" } @events;
		push @standing, map { "$judged $_->{id} $_->{verdict}" } standing(@events);
	}
	my $expected = join(q{,}, sort @standing) . q{|} . join q{,}, sort @answers;
	my $outcome = <<~"SQL";
		SELECT string_agg(answer || ' ' || verdict, ',' ORDER BY answer) FILTER (WHERE NOT is_superseded),
		       string_agg(answer, ',' ORDER BY answer)
		FROM metacan.audit_history, concat_ws(' ', coder, work_id, event_id) AS answer WHERE $where;
		SQL
	is(quietly($history, import_sql(@{ $history->{files} }) . $outcome), $expected,
		"history $seed: every answer is kept, and the right ones stand");

	my @files = shuffle @{ $history->{files} };
	my @dealt;
	push @{ $dealt[ $_ % $bundles ] }, $files[$_] for $bundles ? 0 .. $#files : ();
	my @ways = map { random_arrangement(@files) } 1 .. 3;
	push @ways, map { [ map { [ map { @{$_} } @{$_} ] } @{$_} ] } arrangements(@dealt) if $bundles;

	my $afresh = 'BEGIN; DELETE FROM metacan_store.audit_entries WHERE decided_at IS NOT NULL;';
	my @outcomes = split /\n/x, quietly($history, join "\n", map {
		($afresh, (map { import_sql(@{$_}) } @{$_}) x 2, $outcome, 'ROLLBACK;') } @ways);
	is_deeply([ scalar @outcomes, uniq @outcomes ], [ scalar @ways, $expected ],
		sprintf 'history %d: %d answers in %d files end the same in %d ways', $seed, scalar @answers,
		scalar @files, scalar @ways);
	sql($node, "SELECT metacan.drop_audit('$history->{audit}', force => true)");
	return;
}

1;
