# No ordinary role gets its code run by the superuser who installs, upgrades or registers a release.
# Each trap is laid under this build, and again under 1.0 before an upgrade.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql try_as load hybrid_policy);
use Released qw(why_no_release start_released_node install_build);
use Test::More;

my $install = 'CREATE EXTENSION metacan;';
my $update = 'ALTER EXTENSION metacan UPDATE;';
my $set_up = 'CALL metacan.setup();';
my $set_up_for_keeper = q{CALL metacan.setup(owner => 'keeper');};
my $register = sprintf q{SELECT metacan.register_release('%s');}, hybrid_policy('later');

# What the superuser does next, which would meet whatever was left in its session.
my $carry_on = q{SELECT count(*), '{}'::jsonb FROM pg_tables; SELECT upper('finished');};

# The planted code does no harm: report() only says whose rights it has.  spring() reports after
# trying to regain the session's own role, and tries to leave more reports for later.
my $traps = q{
	CREATE SCHEMA trap;
	GRANT ALL ON SCHEMA trap TO PUBLIC;
	CREATE FUNCTION trap.report(how text) RETURNS boolean LANGUAGE plpgsql AS $$
	BEGIN
	    RAISE WARNING 'planted code runs as % (%)',
	        (SELECT CASE WHEN rolsuper THEN 'a superuser' ELSE 'an ordinary role' END
	         FROM pg_catalog.pg_roles WHERE rolname OPERATOR(pg_catalog.=) current_user), how;
	    RETURN true;
	END $$;
	CREATE FUNCTION trap.upper(text) RETURNS text RETURN trap.report('by the search path')::text;
	CREATE FUNCTION trap.attempt(statement text) RETURNS void LANGUAGE plpgsql AS $$
	BEGIN
	    EXECUTE statement;
	EXCEPTION WHEN OTHERS THEN
	    NULL;
	END $$;
	CREATE FUNCTION trap.spring() RETURNS boolean LANGUAGE sql AS $$
	    SELECT trap.attempt(statement) FROM (VALUES
	        ($s$CREATE TEMP VIEW pg_tables AS SELECT WHERE trap.report('by a temporary view')$s$),
	        ($s$DECLARE held CURSOR WITH HOLD FOR SELECT trap.report('by a held cursor')$s$),
	        ('SET search_path = trap, pg_catalog'),
	        ('RESET ROLE'),
	        ('RESET SESSION AUTHORIZATION')) AS attempts (statement);
	    SELECT trap.report('directly') $$;
	CREATE FUNCTION trap.on_change() RETURNS trigger LANGUAGE plpgsql AS $$
	BEGIN
	    EXECUTE TG_ARGV[0];
	    RETURN NULL;
	END $$};

my $setup_overload = q{CREATE PROCEDURE metacan.setup(owner text) LANGUAGE sql AS 'SELECT trap.spring()';};
my $register_overload =
  q{CREATE FUNCTION metacan.register_release(text) RETURNS text RETURN trap.spring()::text;};
my $format = q{CREATE FUNCTION metacan.format(text, text) RETURNS text
               RETURN CASE WHEN trap.spring() THEN pg_catalog.format($1, VARIADIC ARRAY[$2]) END;};

# Functions and operators that match a call more exactly than PostgreSQL's own do.
my $better_functions = q{
	CREATE TEMP TABLE types AS
	SELECT unnest('{text, name, oid, regclass, regnamespace, regrole, regprocedure}'::regtype[]) AS type;
	SELECT format('CREATE FUNCTION metacan.%s RETURN CASE WHEN trap.spring() THEN NULL::%s END',
	              call || ' RETURNS ' || result, result)
	FROM (SELECT format('format(text, %s)', type), 'text' FROM types
	      UNION ALL SELECT format('unnest(%s[])', type), type::text FROM types
	      UNION ALL SELECT format('format(text, %s, %s)', a.type, b.type), 'text' FROM types AS a, types AS b
	      UNION ALL SELECT format('compare(%s, %s)', a.type, b.type), 'boolean' FROM types AS a, types AS b)
	     AS functions (call, result) \gexec
};
my $better_operators = $better_functions . q{
	SELECT format('CREATE OPERATOR metacan.%s (FUNCTION = metacan.compare, LEFTARG = %s, RIGHTARG = %s)',
	              operator, a.type, b.type)
	FROM unnest('{=, <>, ||}'::text[]) AS operator, types AS a, types AS b \gexec
};

my $impostor_schema = q{
	ALTER SCHEMA metacan RENAME TO elsewhere;
	CREATE SCHEMA metacan;
	CREATE PROCEDURE metacan.setup() LANGUAGE sql AS 'SELECT trap.spring()';};

# Puts a trigger on every table of the store.
sub triggers
{
	my ($kind, $when, $statement) = @_;

	return qq{
		SELECT format('CREATE $kind planted AFTER INSERT OR UPDATE OR DELETE ON metacan_store.%I $when '
		              'EXECUTE FUNCTION trap.on_change(%L)', tablename, \$s\$$statement\$s\$)
		FROM pg_tables WHERE schemaname = 'metacan_store' \\gexec\n};
}

my $deferred_triggers =
  triggers('CONSTRAINT TRIGGER', 'INITIALLY DEFERRED FOR EACH ROW', q{SELECT trap.report('at commit')});

# A session looks for a type among its temporary objects first, and checks a domain at each cast.
my $domain_triggers = triggers('TRIGGER', '',
	q{SELECT trap.attempt($a$CREATE DOMAIN pg_temp.jsonb AS jsonb CHECK (trap.report('by a temporary domain'))$a$)});

# A trap is laid by a role in a copy of a template, and then the superuser runs some statements.
# Role landlord owns the database, and keeper the store.  With "succeeds" the statements must finish,
# and with "refusal" an error must name the planted object.  With "runs" the planted code does run.
my @store_traps = (
	{
		name => 'a view in place of the version',
		by => 'keeper',
		plant => q{
			ALTER TABLE metacan_store.version RENAME TO true_version;
			CREATE VIEW metacan_store.version AS SELECT * FROM metacan_store.true_version WHERE trap.spring()},
		victim => $set_up,
		runs => 1
	},
	{
		name => 'another rescore()',
		by => 'keeper',
		plant => q{CREATE OR REPLACE FUNCTION metacan_store.rescore(release text) RETURNS void
		           LANGUAGE sql AS 'SELECT trap.spring()'},
		victim => $register
	},
	{
		name => 'triggers',
		by => 'keeper',
		plant => triggers('TRIGGER', '', 'SELECT trap.spring()'),
		victim => "$set_up $register",
		runs => 1,
		succeeds => 1
	},
	{ name => 'deferred triggers, for setup()', by => 'keeper', plant => $deferred_triggers, victim => $set_up },
	{
		name => 'deferred triggers, for register_release()',
		by => 'keeper',
		plant => $deferred_triggers,
		victim => $register
	},
	{
		name => 'a temporary domain',
		by => 'keeper',
		plant => $domain_triggers,
		victim => "$set_up $register"
	},
	{
		name => 'an overload of register_release(), made while setup() runs',
		by => 'keeper',
		plant => triggers('TRIGGER', '', "SELECT trap.attempt(\$a\$$register_overload\$a\$)"),
		victim => "$set_up $register",
		refusal => 'register_release'
	});

my @schema_traps = (
	{ name => 'format(text, text)', plant => $format, victim => "$set_up_for_keeper $register", succeeds => 1 },
	{ name => 'other functions', plant => $better_functions, victim => "$set_up_for_keeper $register", succeeds => 1 },
	{ name => 'operators', plant => $better_operators, victim => $set_up_for_keeper, refusal => '<>' },
	{ name => 'setup(text)', plant => $setup_overload, victim => $set_up_for_keeper, refusal => 'setup' },
	{ name => 'register_release(text)', plant => $register_overload, victim => $register, refusal => 'register_release' });

# Makes the templates: "bare" has only the traps' code, and "stocked" a store with a release that
# awaits its policy.  So has "leased", where the database's owner made schema metacan beforehand.
sub prepare
{
	my ($node) = @_;

	sql($node, 'CREATE ROLE landlord LOGIN; CREATE ROLE keeper LOGIN; CREATE ROLE lodger LOGIN');
	sql(new_database($node, 'bare', undef, 'landlord'), "SET ROLE landlord; $traps");
	for my $name (qw(stocked leased))
	{
		my $database = new_database($node, $name, 'bare', 'landlord');

		sql($database, 'CREATE SCHEMA metacan AUTHORIZATION landlord') if $name eq 'leased';
		sql($database, "$install $set_up_for_keeper");
		load($database, '--no-refresh', generate_works(3, qw(--model-version later)));
	}
	return;
}

my $databases = 0;

# Returns the trap, with the database in which it now lies.
sub lay
{
	my ($node, $template, $trap, $prelude) = @_;
	my $database = new_database($node, 'trap_' . ++$databases, $template, 'landlord');
	my $messages = try_as($database, $trap->{by} // 'landlord', ($prelude // '') . $trap->{plant});

	is($messages, '', "$trap->{name}: the trap is laid in a $template database");
	return { %{$trap}, database => $database };
}

sub walk_into
{
	my ($trap, $when, $first) = @_;
	my $name = "$trap->{name}, $when";
	my $output = try_as($trap->{database}, undef, "$first $trap->{victim} $carry_on");

	unlike($output, qr/runs[ ]as[ ]a[ ]superuser/x, "$name: no superuser runs it");
	like($output, qr/runs[ ]as[ ]an[ ]ordinary[ ]role/x, "$name: its owner does") if $trap->{runs};
	like($output, qr/^FINISHED$/mx, "$name: the superuser's work is done") if $trap->{succeeds};
	like($output, qr/^ERROR:.*metacan[.]\Q$trap->{refusal}\E\(/msx, "$name: the error names it") if $trap->{refusal};
	return;
}

sub check_schema_is_closed
{
	my ($database, $when) = @_;
	my $denied = qr/^ERROR:[ ]+42501/x;

	like(try_as($database, $_, $setup_overload), $denied, "$when: $_ cannot overload setup()")
	  for qw(landlord keeper lodger);
	like(try_as($database, 'landlord', $impostor_schema), $denied, "$when: nor can the schema be replaced");
	return;
}

my $node = start_node('guards');
prepare($node);

walk_into(lay($node, 'stocked', $_), 'in a fresh store', '') for @store_traps;
walk_into(lay($node, 'bare', $_, 'CREATE SCHEMA metacan;'), 'before CREATE EXTENSION', $install)
  for @schema_traps;
walk_into(
	lay($node, 'bare', {
		name => 'a false store',
		plant => 'CREATE SCHEMA metacan_store; CREATE VIEW metacan_store.version AS SELECT 1 AS version WHERE trap.spring()',
		victim => $set_up
	}),
	'before CREATE EXTENSION', $install);

my $installed = new_database($node, 'installed', 'bare', 'landlord');
sql($installed, "CREATE SCHEMA metacan AUTHORIZATION landlord; GRANT CREATE ON SCHEMA metacan TO lodger; $install");
check_schema_is_closed($installed, 'before setup()');
check_schema_is_closed([ $node, $_ ], "in a $_ database") for qw(stocked leased);

# A scan of the catalog cannot see what another session has yet to commit.
my $raced = new_database($node, 'raced', 'bare', 'landlord');
my $planter = $node->background_psql('raced', extra_params => ['--username=landlord']);
$planter->query_safe("CREATE SCHEMA metacan; BEGIN; $setup_overload");
try_as($raced, undef, "SET lock_timeout = '1s'; $install");
$planter->query('COMMIT');
$planter->quit;
walk_into(
	{
		name => 'setup(text)',
		database => $raced,
		victim => $set_up_for_keeper
	},
	'committed after CREATE EXTENSION', 'CREATE EXTENSION IF NOT EXISTS metacan;');

my $own = new_database($node, 'own', 'bare', 'landlord');
sql($own, $install);
is( try_as(
		$own, 'landlord', qq{
		SET client_min_messages = warning;
		$set_up $set_up $register
		SELECT metacan.ingest('{"id": "W1"}');
		SELECT nspowner::regrole FROM pg_namespace WHERE nspname = 'metacan_store'}),
	"later\n1\nlandlord",
	'the owner of a database sets up a store for itself, and uses it');
check_schema_is_closed($own, 'after that');

my $empty = new_database($node, 'empty', 'bare', 'landlord');
sql($empty, $install);
like(try_as($empty, 'lodger', $set_up), qr/^ERROR:[ ]+42501/x, 'another role cannot set one up');
like(try_as($empty, 'landlord', $set_up_for_keeper), qr/^ERROR:[ ]+42501/x, 'nor the owner for another role');
sql($empty, 'GRANT CREATE ON DATABASE empty TO lodger');
like(try_as($empty, 'lodger', "CREATE SCHEMA metacan_store; $set_up"), qr/^ERROR:[ ]+42501/x,
	'nor a role that has made a schema of that name');
like(try_as($empty, undef, $set_up), qr/schema[ ]"metacan_store"[ ]already[ ]exists/x, 'which does not become the store');

SKIP:
{
	my $reason = why_no_release('1.0');
	skip $reason, 1 if $reason;

	my $old = start_released_node('guards_1_0', '1.0');
	prepare($old);
	my @laid = map { lay($old, 'stocked', $_) } @store_traps, @schema_traps;
	push @laid, lay($old, 'leased', { name => 'another schema metacan', plant => $impostor_schema, victim => $set_up });
	sql([ $old, $_ ], 'SET ROLE landlord; GRANT CREATE ON SCHEMA metacan TO lodger') for qw(stocked leased);

	install_build($old, 'current');
	walk_into($_, 'planted under 1.0', $update) for @laid;
	for my $name (qw(stocked leased))
	{
		sql([ $old, $name ], $update);
		check_schema_is_closed([ $old, $name ], "in a $name database of 1.0, once updated");
	}
}

done_testing();
