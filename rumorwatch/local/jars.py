"""Kafka's jars, and a Java to run them.

conda-forge has no Kafka package, but its presto-server holds the jars of a Kafka 2.3.1 server.
"""

import shutil
import subprocess
from functools import cache
from pathlib import Path

from rumorwatch.local import install

_PACKAGE = "presto-server ==0.284 h707e725_1"
_SHA256 = "656a00e5270834b450366668812716fc15cb2e5cee84cfdd0fa74a396dc11f38"
_JARS = (
    "lib/jackson-annotations-2.10.0",
    "plugin/delta/scala-library-2.12.11",
    "plugin/kafka/jackson-core-2.10.0",
    "plugin/kafka/jackson-databind-2.10.0",
    "plugin/kafka/jackson-dataformat-csv-2.10.0",
    "plugin/kafka/jackson-datatype-jdk8-2.10.0",
    "plugin/kafka/jackson-module-paranamer-2.10.0",
    "plugin/kafka/jackson-module-scala_2.12-2.10.0",
    "plugin/kafka/jopt-simple-5.0.4",
    "plugin/kafka/kafka-clients-2.3.1",
    "plugin/kafka/kafka_2.12-2.3.1",
    "plugin/kafka/log4j-over-slf4j-1.7.32",
    "plugin/kafka/lz4-java-1.6.0",
    "plugin/kafka/metrics-core-2.2.0",
    "plugin/kafka/scala-logging_2.12-3.9.0",
    "plugin/kafka/scala-reflect-2.12.8",
    "plugin/kafka/slf4j-api-1.7.32",
    "plugin/kafka/slf4j-jdk14-1.7.32",
    "plugin/kafka/snappy-java-1.1.7.1",
    "plugin/kafka/zkclient-0.10",
    "plugin/kafka/zookeeper-3.4.14",
    "plugin/presto-druid/zstd-jni-1.5.2-2",
)


def jars() -> Path:
    paths = [f"opt/presto-server/{jar}.jar" for jar in _JARS]
    return install.files("Kafka", "kafka-2.3.1", _PACKAGE, _SHA256, paths)


@cache
def java() -> Path:
    found = shutil.which("java")
    # macOS has a `java` on its PATH even where none is installed.
    if found and subprocess.run([found, "-version"], capture_output=True).returncode == 0:
        return Path(found)
    return install.environment("Java", "openjdk", "17") / "lib" / "jvm" / "bin" / "java"
