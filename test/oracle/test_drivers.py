"""Real JDBC, ODBC and psycopg clients list, read and filter every view, as a reader.

Each client returns the columns that its catalog lists, and how many rows each query gave it.
"""

import subprocess
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import pyodbc
import pytest
from readers import connect_as_reader, load

JDBC_DRIVER = "/usr/share/java/postgresql.jar"
NOT_FOR_READERS = ("audit_", "loads", "rejects")
COLUMNS = """
    SELECT relname, attname, atttypid = 'text'::regtype, has_table_privilege(%s, c.oid, 'SELECT')
    FROM pg_class AS c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
    WHERE relnamespace = 'metacan'::regnamespace AND relkind = 'v' ORDER BY relname, attnum"""


def with_psycopg(reader, queries, scratch):
    columns = reader.execute("""
        SELECT table_name || '.' || column_name
        FROM information_schema.views JOIN information_schema.columns
            USING (table_schema, table_name)
        WHERE table_schema = %s""", ["metacan"])
    return [name for name, in columns], [
        len(reader.execute(query.replace("?", "%s"), parameters).fetchall())
        for query, parameters in queries]


def with_odbc(reader, queries, scratch):
    info = reader.info
    with closing(pyodbc.connect(driver="{PostgreSQL Unicode}", server=info.host, port=info.port,
                                database=info.dbname, uid=info.user, commlog=0)) as connection:
        cursor = connection.cursor()
        views = cursor.tables(schema="metacan", tableType="VIEW").fetchall()
        columns = [f"{view.table_name}.{column.column_name}" for view in views
                   for column in cursor.columns(schema="metacan", table=view.table_name)]
        return columns, [len(cursor.execute(query, *parameters).fetchall())
                         for query, parameters in queries]


def with_jdbc(reader, queries, scratch):
    info = reader.info
    options = {"user": info.user, "sslmode": "disable", "gssEncMode": "disable"}
    host = info.host
    if host.startswith("/"):
        options |= {"socketFactory": "ReadViews$UnixSockets",
                    "socketFactoryArg": f"{host}/.s.PGSQL.{info.port}"}
        host = "localhost"
    url = f"jdbc:postgresql://{host}:{info.port}/{info.dbname}?{urlencode(options)}"
    arguments = [text for query, parameters in queries for text in (query, "".join(parameters))]

    source = Path(__file__).with_name("ReadViews.java")
    subprocess.run(["javac", "-Xlint:all", "-Werror", "-d", scratch, source], check=True)
    output = subprocess.check_output(
        ["java", "-cp", f"{scratch}:{JDBC_DRIVER}", "ReadViews", url, *arguments], text=True)
    columns, counts = output.split("\n\n")
    return columns.split(), [int(count) for count in counts.split()]


@pytest.fixture(scope="module")
def reader(module_db):
    load(module_db, "--works", "600", "--gaps")
    # With a failed load, authors, a cohort and a verdict, every view of a reader has rows.
    failed = subprocess.run(["metacan-load", "-d", module_db.info.dbname, "-"], input=b'{"id": 1}',
                            capture_output=True, check=False)
    assert failed.returncode == 1
    module_db.execute("""
        SELECT metacan.ingest('{"id": "W1", "authors": ["Zoë Made-Up"]}');
        SELECT metacan.save_cohort('early', array_agg(work_id), groups => array_agg(year::text))
        FROM metacan.works WHERE year < 2005;
        SELECT metacan.draw_audit('trial', 'metaresearch', 2, 1);
        SELECT metacan.record_verdict(audit, work_id, 'no') FROM metacan.audit_verdicts""")
    with connect_as_reader(module_db) as connection:
        assert connection.execute("SELECT current_schemas(false)").fetchone() == (["public"],)
        yield connection


@pytest.fixture(scope="module")
def expected(module_db, reader):
    """The readable columns, and each query with a count that the server makes for the reader."""
    def one(query):
        return reader.execute(query).fetchone()

    columns, filters, counts = set(), {}, {}
    for view, column, is_text, readable in module_db.execute(COLUMNS, [reader.info.user]):
        assert readable or view.startswith(NOT_FOR_READERS)
        if readable:
            columns.add(f"{view}.{column}")
            if is_text:
                filters.setdefault(view, column)
    assert len(filters) == len({name.split(".")[0] for name in columns}) >= 21

    for view, column in filters.items():
        total, = one(f"SELECT count(*) FROM metacan.{view}")
        assert total > 0 or view.startswith(NOT_FOR_READERS)
        value, matches = one(f"""SELECT {column}, count(*) FROM metacan.{view}
                                 WHERE {column} <> '' GROUP BY 1 ORDER BY 1""") or ("none", 0)
        counts[f"SELECT * FROM metacan.{view}", ()] = total
        counts[f"SELECT * FROM metacan.{view} WHERE {column} = ?", (value,)] = matches

    reviews, = one("SELECT count(*) FROM metacan.work_predictions WHERE genre_consensus = 'review'")
    assert reviews > 0
    counts["SELECT work_id FROM metacan.predictions WHERE metacan.has_consensus(prediction, ?)",
           ("genre=review",)] = reviews
    counts["SELECT * FROM metacan.threshold_sweep(?, '{0.1, 0.2}')", ("sts",)] = 2

    # The facts count for themselves, with the driver's parameter in their filter.
    years, = one("""SELECT count(*) FROM (SELECT FROM metacan.work_predictions
                                          WHERE genre_consensus = 'review' GROUP BY year) AS y""")
    for view in ("work_facts", "institution_facts", "funder_facts"):
        counts[f"""SELECT year, count(*), avg(conflict_score) FROM metacan.{view}
                   WHERE genre_consensus = ? GROUP BY year""", ("review",)] = years
    assert "category_facts" in filters
    return columns, counts


@pytest.mark.parametrize("client", [with_jdbc, with_odbc, with_psycopg])
def test_client_lists_reads_and_filters_every_view(client, reader, expected, tmp_path):
    columns, counts = expected
    listed, rows = client(reader, list(counts), tmp_path)
    assert columns <= set(listed)
    assert dict(zip(counts, rows)) == counts
