# An audit's copy of a work gains an abstract when the store does, and then keeps it.
use strict;
use warnings;

use AuditForms qw(audit_node run_audit form_contents);
use LoaderTest qw(load save_file);
use Operations qw(sql);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = audit_node();
my $folder = PostgreSQL::Test::Utils::tempdir();

sub ingest
{
	my ($work, $abstract) = @_;
	return sql($node, "SET ROLE lead; SELECT metacan.ingest(jsonb_build_object('id', '$work', 'abstract', '$abstract'))");
}

sub in_queue
{
	my ($work) = @_;
	return sql($node, "SET ROLE ada; SELECT abstract FROM metacan.audit_queue WHERE work_id = '$work'");
}

sub missing
{
	my ($is_sampled) = @_;
	return split /\n/x,
	  sql($node, "SET ROLE lead; SELECT work_id FROM metacan.missing_abstracts WHERE is_sampled = $is_sampled ORDER BY 1");
}

sql($node, <<~'SQL');
	SELECT metacan.ingest(jsonb_agg(jsonb_build_object('id', 'W' || i, 'has_abstract', i % 2 = 0)))
	FROM generate_series(1, 400) AS i;
	SELECT metacan.start_audit('meta', 'metaresearch', 40, seed => 1);
	SELECT metacan.assign_audit('meta', '{ada}');
	SQL
my @sampled = missing('true');
my @reserve = missing('false');
my $odd = grep { /[13579]\z/x } @sampled;
is(@sampled . q{ } . @reserve, '40 360', 'the view has the sample and the reserve');
for my $command (qw(form sheet))
{
	like((run_audit($node, $command, qw(meta --coder ada -o), "$folder/$command"))[2],
		qr/for[ ]40[ ]of[ ]these[ ]40[ ]works;.*[ ]$odd[ ]of[ ]those[ ]have[ ]none.*metacan[.]missing_abstracts/sx,
		"$command says how many are missing, and what to do");
}

ingest($sampled[0], 'As first read.');
is(in_queue($sampled[0]), 'As first read.', 'ingest() brings an abstract to the queue');
ingest($sampled[0], 'Rewritten.');
is(in_queue($sampled[0]), 'As first read.', 'where it does not change');
sql($node, "SELECT metacan.delete_works('{$sampled[0], $sampled[1]}')");
is(in_queue($sampled[0]), 'As first read.', 'and outlasts its work');

load($node, save_file('abstracts.jsonl', join q{}, map { qq({"id": "$_", "abstract": "Of $_."}\n) } @sampled[ 1, 2 ], @reserve));
is(in_queue($sampled[1]) . in_queue($sampled[2]), "Of $sampled[1].Of $sampled[2].",
	'a load brings them too, for a work that it adds or changes');
sql($node, "SELECT metacan.delete_works('{${\ join q{,}, @reserve}}'), metacan.extend_audit('meta', 10)");
is(sql($node, q{SET ROLE ada; SELECT count(*) FROM metacan.audit_queue WHERE queue_position > 40 AND abstract = 'Of ' || work_id || '.'}),
	10, 'the reserve kept its own for the next wave');

# This is what a load leaves that ran beside the draw.
sql($node, qq{UPDATE metacan_store.works SET extra = '{"abstract": "Missed."}' WHERE work_id = '$sampled[3]'});
my %shown = map { $_->{work_id} => $_->{abstract} } @{ form_contents($node, qw(meta --coder ada))->{works} };
is_deeply([ @shown{ @sampled[ 0, 3, 4 ] } ], [ 'As first read.', 'Missed.', undef ], 'a form has them all');
is(scalar missing('true'), 36, 'and the view has the rest');

# A synthetic work's id may be that of some real work, whose abstract OpenAlex would send.
sql($node, q{UPDATE metacan_store.audit_works SET title = '[synthetic] A title'});
like((run_audit($node, qw(form meta --coder ada -o), "$folder/synthetic"))[2],
	qr/hint:[ ]These[ ]works[ ]are[ ]synthetic,[ ]so[ ]there[ ]is[ ]nothing[ ]to[ ]fetch/x,
	'nobody is sent to OpenAlex for synthetic works');

done_testing();
