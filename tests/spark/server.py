"""Runs generated code for the tests, in one shared Spark session.

Each line of stdin is a request, {"call": name, ...arguments}, and gets one line back on file descriptor 3.
"""

import concurrent.futures
import contextlib
import functools
import io
import json
import os
import runpy
import sys
import time

import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet
from pyspark.sql import SparkSession

import answers
import exports
import folders
import mixed
import topics
import typed
import warehouse


@functools.cache
def shared_session():
    master, settings = json.loads(sys.argv[1])
    return SparkSession.builder.master(master).config(map=settings).getOrCreate()


def session():
    """The session as it was at the start, so that no test inherits what an earlier one set."""
    spark = shared_session()
    spark.sparkContext.setLogLevel("OFF")
    for query in spark.streams.active:
        query.stop()
    spark.streams.resetTerminated()
    spark.sql("RESET")
    return spark


def run_script(spark, script):
    """The result of the last statement."""
    for statement in script.split(";\n")[:-1]:
        result = spark.sql(statement)
        # As in the shell, a query runs though nothing uses its rows.
        result.collect()
    return result


def job(path, args):
    """Runs a file as spark-submit would. Returns what it printed, and what it passed to sys.exit."""
    session()
    return run_job(path, args)


def run_job(path, args):
    argv, sys.argv, printed, status = sys.argv, [path, *args], io.StringIO(), None
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            runpy.run_path(path, run_name="__main__")
    except SystemExit as exit:
        status = exit.code
    finally:
        sys.argv = argv
    return {"status": status, "printed": printed.getvalue()}


def kafka_job(path, args, records):
    """Runs a job with a stand-in for a topic that has these records."""
    with topics.standing_in(session(), records) as subscriptions:
        return {**run_job(path, args), "subscriptions": subscriptions}


def follow(path, args, batches):
    """Starts a job that never ends by itself, moves each file of `batches` to its place once it idles, and stops it."""
    spark = session()
    with concurrent.futures.ThreadPoolExecutor() as pool:
        running = pool.submit(run_job, path, args)
        while not (spark.streams.active or running.done()):
            time.sleep(0.1)
        for query in spark.streams.active:
            try:
                for source, target in batches:
                    os.rename(source, target)
                    query.processAllAvailable()
            finally:
                query.stop()
        return running.result()


def sql(script, variables):
    spark = session()
    for name, value in variables.items():
        spark.conf.set(name, value)
    for table in ["deduplicated", "audit"]:
        spark.sql(f"DROP TABLE IF EXISTS {table}")
    run_script(spark, script)


def snippet(code, language, frames, output):
    spark = session()
    names = {name: spark.read.csv(path, header=True) for name, path in frames.items()}
    if language == "sql":
        for name, frame in names.items():
            frame.createOrReplaceTempView(name)
        names["df"] = run_script(spark, code)
    else:
        exec(code, names)
    names["df"].write.parquet(output)


def dbt(files, input=None, variables=None):
    """The CSV file `input` is the model that ref('input') names."""
    spark = session()
    if input:
        spark.read.csv(input, header=True).createOrReplaceTempView("df")
        files = {"models/input.sql": "{{ config(materialized='ephemeral') }} SELECT * FROM df", **files}
    ended = warehouse.dbt_build(files, variables or {})
    return {"ended": ended, "rows": [row.asDict() for row in shared_session().table("deduplicated").collect()]}


def merge(script, columns, paths):
    spark, schema = session(), ", ".join(f"{name} string" for name in columns)
    return warehouse.merge_in_duckdb(spark, script, [spark.read.json(path, schema) for path in paths])


def write_partitioned(**arguments):
    folders.write_partitioned(session(), **arguments)


def shown(source):
    return folders.shown(session(), source)


def answer(**request):
    return answers.output(session(), **request)


def executors():
    """The count of tasks that each executor has finished."""
    context = session().sparkContext._jsc.sc()
    listed = context.statusStore().executorList(True)
    summaries = (listed.apply(index) for index in range(listed.size()))
    return [summary.completedTasks() for summary in summaries if summary.id() != "driver"]


def rows(path):
    return pyarrow.dataset.dataset(path, partitioning="hive").to_table().to_pylist()


def spark_differences(**request):
    return exports.spark_differences(session(), **request)


def write_by_spark(path):
    exports.write_by_spark(session(), path)


def arrow_rows(path):
    table = pa.ipc.open_file(path).read_all()
    table.validate(full=True)
    return {"types": [str(type) for type in table.schema.types], "rows": table.to_pylist()}


CALLS = [job, follow, sql, snippet, executors, rows, arrow_rows, typed.write_typed, typed.differences, typed.csv_rows]
CALLS += [kafka_job, dbt, merge, mixed.write_mixed, mixed.number_rows]
CALLS += [spark_differences, write_by_spark, exports.parquet_rows, exports.sheets]
CALLS += [folders.write_parquet, write_partitioned, shown, answer]

with os.fdopen(3, "w") as replies:
    for line in sys.stdin:
        request = json.loads(line)
        try:
            call = {call.__name__: call for call in CALLS}[request.pop("call")]
            reply = {"value": call(**request)}
        except Exception as error:
            lines = (line for line in str(error).splitlines() if not line.startswith("\tat "))
            reply = {"error": f"{type(error).__name__}: " + "\n".join(lines)[:3000]}
        print(json.dumps(reply, default=str), file=replies, flush=True)
