//! What recordings can't hold: the words of PySpark's errors, what is written and read again, and the libraries of
//! Databricks and Glue.

use dedup_engine::code::read::{CodeRun, Use};
use dedup_engine::error::ErrorCode::{self, InvalidCode, MissingArgument, UnsupportedCode};
use dedup_engine::work::finish;
use serde_json::json;

use crate::support;

const FIRSTS: &str = "id¦v / 1¦a / 2¦c";

fn run(code: &str) -> CodeRun {
    let options = json!({ "language": "pyspark", "arguments": { "given": "'id'" } });
    support::run_code(code, &[("orders", "id,v\n1,a\n1,b\n2,c\n")], options)
}

fn output(code: &str) -> String {
    let run = run(code);
    assert_eq!(run.error.as_ref().map(ToString::to_string), None, "{code}");
    support::shown(&finish(run.output_table()).unwrap())
}

/// The last line is at fault.
fn fails(code: &str, kind: ErrorCode, words: &str) {
    let error = run(code).error.unwrap_or_else(|| panic!("{code} ran"));
    assert!(error.to_string().contains(words), "{code}: {error}");
    assert_eq!((error.code(), error.position().place.unwrap().line()), (kind, code.lines().count()), "{code}");
}

#[test]
fn mistakes_come_with_their_repair() {
    for (code, words) in [
        ("orders.dropDuplicates('id', 'v')", "one list of column names"),
        ("orders.dropDuplicates('id')", "one list of column names"),
        ("orders.dropDuplicate(['id'])", "dropDuplicates"),
        ("orders.filter(F.isNull('id'))", "isnull"),
        ("orders.filter(F.col('id').isnull())", "Did you mean isNull?"),
        ("orders.filter((orders.id > 1) and (orders.id < 3))", "Write & for and"),
        ("orders.withColumn('k', 1)", "F.lit"),
        ("orders.drop(['v'])", "drop(*columns)"),
        ("orders.groupBy('id').agg({'*': 'first'})", "F.first(c)"),
        ("orders.groupBy('id').max('v')", ".agg(F.max(\"v\"))"),
        ("orders.select(max(orders.id))", "F.max"),
        ("spark.createDataFrame([(1,)], 'a double')", "can't hold 1"),
        ("spark.createDataFrame([(1, None)], ['a', 'b'])", "Give a schema"),
        ("spark.readStream.table('orders').show()", "writeStream"),
        ("spark.readStream.table('orders').groupBy('id').count().writeStream.start()", "outputMode(\"update\")"),
    ] {
        fails(code, InvalidCode, words);
    }
}

#[test]
fn except_catches_a_mistake_by_its_class() {
    for (mistake, class) in [
        ("orders.dropDuplicates('id')", "PySparkTypeError"),
        ("orders.dropDuplicates('id')", "TypeError"),
        ("spark.createDataFrame([(None,)])", "ValueError"),
        ("orders.groupBy().max('v')", "AnalysisException"),
    ] {
        let code = format!(
            "from pyspark.errors import *\ntry: {mistake}\nexcept {class}: orders.dropDuplicates(['id']).show()"
        );
        assert_eq!(output(&code), FIRSTS);
    }
}

#[test]
fn what_could_change_the_rows_is_refused() {
    for (code, words) in [
        ("spark.createDataFrame([(1,)], 'a varchar(3)')", "VARCHAR"),
        ("orders.sample(0.5)", "DataFrame.sample"),
        ("orders.rdd.reduceByKey(max)", "RDD.reduceByKey"),
        ("orders.rdd.map(lambda row: row).toDF()", "through an RDD"),
        ("@F.udf('string')\ndef clean(text): return text\norders.select(clean('v'))", "A Python UDF"),
        ("orders.withColumn('k', F.udf(str)('v')).dropDuplicates(['k']).drop('k')", "A Python UDF"),
        ("orders.filter(F.udf(bool, 'boolean')('v'))", "A Python UDF"),
        ("orders.show()\norders.sample(0.5).show()", "DataFrame.sample"),
        ("import chispa\nchispa.assert_df_equality(orders, orders.limit(0))", "two equal frames"),
        ("spark.udf.register('upper', str)\norders.selectExpr('UPPER (v)')", "A Python UDF"),
        ("spark.conf.set('spark.sql.ansi.enabled', False)", "ansi.enabled to false"),
        ("spark.builder.config('spark.sql.session.timeZone', 'Asia/Tokyo')", "Asia/Tokyo"),
        ("spark.conf.set('spark.sql.legacy.timeParserPolicy', 'LEGACY')", "LEGACY"),
        (
            "from pyspark import *\nSparkContext(conf=SparkConf().set('spark.sql.caseSensitive', 'true'))",
            "caseSensitive",
        ),
    ] {
        fails(code, UnsupportedCode, words);
    }
}

#[test]
fn values_that_double_or_hold_themselves_meet_a_limit() {
    let doubled = "a = [1]\nfor _ in range(28): a = [a, a]\n";
    for code in [
        format!("{doubled}F.lit(a)"),
        format!("{doubled}spark.createDataFrame([(a,)])"),
        "a = []\na.append(a)\nspark.createDataFrame([(a,)])".into(),
        "from pyspark.sql.types import *\nt = LongType()\nfor _ in range(28): t = MapType(t, t)".into(),
        "spark.range(10 ** 12)".into(),
    ] {
        fails(&code, UnsupportedCode, "passes the limit");
    }
}

#[test]
fn what_was_written_reads_back_or_is_refused() {
    let written = |how: &str, read: &str| format!("orders.dropDuplicates(['id']).write.{how}\nspark.{read}.show()");
    assert_eq!(output(&written("mode('overwrite').parquet('out/orders/')", "read.parquet('out/orders')")), FIRSTS);
    assert_eq!(output(&written("saveAsTable('shop.orders')", "sql('SELECT * FROM shop.orders')")), FIRSTS);
    for (how, read) in [
        ("mode('append').saveAsTable('shop.orders')", "table('shop.orders')"),
        ("insertInto('shop.orders')", "sql('SELECT * FROM orders')"),
        ("csv('out/orders')", "read.csv('out/orders')"),
        ("partitionBy('id').parquet('out/orders')", "read.parquet('out/orders')"),
        ("parquet('out/orders')", "read.parquet('out/orders/part-0.parquet')"),
    ] {
        fails(&written(how, read), UnsupportedCode, "after the code has changed it");
    }
}

#[test]
fn appended_groups_need_the_watermark_in_their_key() {
    let grouped = |keys: &str| {
        format!(
            "timed = spark.readStream.table('orders').withColumn('t', F.timestamp_seconds('id'))\n\
             timed.withWatermark('t', '1 second').groupBy({keys}).agg(F.first('v')).writeStream.start()"
        )
    };
    fails(&grouped("'id'"), InvalidCode, "needs the watermark's column");
    for keys in ["'id', 't'", "F.window('t', '1 hour')"] {
        assert_eq!(run(&grouped(keys)).record.uses.iter().filter(|it| it.how == Use::Written).count(), 1, "{keys}");
    }
}

#[test]
fn widgets_have_the_given_value_or_their_default() {
    let by = |name: &str| format!("orders.dropDuplicates([dbutils.widgets.get('{name}')]).show()");
    assert_eq!(output(&format!("dbutils.widgets.text('given', 'v')\n{}", by("given"))), FIRSTS);
    assert_eq!(output(&format!("dbutils.widgets.text('key', 'id')\n{}", by("key"))), FIRSTS);
    assert_eq!(output(&format!("{}\ndbutils.notebook.exit('done')\norders.show()", by("given"))), FIRSTS);
    fails(&by("key"), MissingArgument, "\"key\"");
}

#[test]
fn a_merge_gives_its_source() {
    let code = "from delta.tables import *\n\
        updates = orders.dropDuplicates(['id'])\n\
        target = DeltaTable.forName(spark, 'gold.latest').alias('t')\n\
        target.merge(updates.alias('s'), 't.id = s.id').whenMatchedUpdateAll().whenNotMatchedInsertAll().execute()";
    assert_eq!(output(code), FIRSTS);
    let merges = run(code).record.merges;
    assert_eq!((merges[0].keys.len(), merges[0].changes_matches, merges[0].at.line()), (1, true, 4));
}

#[test]
fn a_pipeline_runs_its_tables_and_expectations() {
    let code = "import dlt\n\
        @dlt.view\n\
        def bronze(): return spark.table('orders')\n\
        @dlt.table(name='silver')\n\
        @dlt.expect('known', 'v > \"x\"')\n\
        @dlt.expect_or_drop('first', 'v <> \"b\"')\n\
        def clean(): return dlt.read('bronze')";
    assert_eq!(output(code), FIRSTS);
}

#[test]
fn a_glue_job_runs() {
    let job = |source: &str| {
        format!(
            "import sys\n\
             from awsglue.transforms import *\n\
             from awsglue.utils import getResolvedOptions\n\
             from awsglue.context import GlueContext\n\
             from awsglue.dynamicframe import DynamicFrame\n\
             from awsglue.job import Job\n\
             from pyspark.context import SparkContext\n\
             args = getResolvedOptions(sys.argv, ['JOB_NAME', 'input', 'given'])\n\
             glue = GlueContext(SparkContext.getOrCreate())\n\
             job = Job(glue)\n\
             job.init(args['JOB_NAME'], args)\n\
             raw = glue.create_dynamic_frame.{source}\n\
             once = DynamicFrame.fromDF(raw.toDF().dropDuplicates([args['given']]), glue, 'once')\n\
             glue.write_dynamic_frame.from_options(frame=once, connection_type='s3', format='parquet')\n\
             job.commit()"
        )
    };
    assert_eq!(output(&job("from_catalog(database='shop', table_name='orders', transformation_ctx='raw')")), FIRSTS);
    assert_eq!(output(&job("from_options('s3', {'paths': [args['input']]}, 'csv', {'withHeader': True})")), FIRSTS);
}
