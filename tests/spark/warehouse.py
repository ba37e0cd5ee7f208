"""Runs a dbt model with dbt, and a MERGE with DuckDB, which stands in for Delta Lake."""

import json
import pathlib
import re
import tempfile

PROFILE = {"test": {"target": "here", "outputs": {"here": {"type": "spark", "method": "session", "schema": "default", "host": "localhost"}}}}
PROJECT = {"name": "test", "profile": "test", "flags": {"send_anonymous_usage_stats": False}}


def dbt_build(files, variables):
    """Builds a project of these files in the running Spark session. Returns how each model and test ended."""
    from dbt.cli.main import dbtRunner

    folder = pathlib.Path(tempfile.mkdtemp(dir="."))
    for name, text in {"profiles.yml": json.dumps(PROFILE), "dbt_project.yml": json.dumps(PROJECT), **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    places = ["--project-dir", str(folder), "--profiles-dir", str(folder)]
    outcome = dbtRunner().invoke(["build", "--quiet", "--vars", json.dumps(variables), *places])
    if outcome.exception:
        raise outcome.exception
    return {each.node.name: each.message if each.status == "error" else each.status for each in outcome.result}


def merge_in_duckdb(spark, script, frames):
    """Applies each frame in turn, and returns the target's rows. Spark makes the changes and checks the MERGE."""
    import duckdb

    *before, merge = script.replace("USING delta", "USING parquet").split(";\n")[:-1]
    in_duckdb = merge.replace("`", '"').replace("<=>", "IS NOT DISTINCT FROM")
    database = duckdb.connect()
    spark.sql("DROP TABLE IF EXISTS target")
    for frame in frames:
        frame.createOrReplaceTempView("df")
        for statement in before:
            spark.sql(statement)
        try:
            spark.sql(merge)
        except Exception as error:
            # Spark says this only once it has resolved every name and type.
            if not re.search("not support(ed)? (MERGE INTO|temporarily)", str(error)):
                raise
        path = tempfile.mkdtemp(dir=".")
        spark.table("changes").write.mode("overwrite").parquet(path)
        database.read_parquet(f"{path}/*.parquet").create_view("changes")
        database.execute("CREATE TABLE IF NOT EXISTS target AS FROM changes LIMIT 0")
        database.execute(in_duckdb)
    return database.table("target").to_arrow_table().select(spark.table("target").columns).to_pylist()
