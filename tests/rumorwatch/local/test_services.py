import os
import signal
import subprocess
import sys
from contextlib import closing

import psutil
import psycopg2
import pytest
from kafka import KafkaConsumer, KafkaProducer, TopicPartition

from posts.errors import RumorwatchError
from rumorwatch.local import Kafka, Postgres

OWNER = """
import sys, time
from rumorwatch.local import Kafka, Postgres

with Postgres(sys.argv[1]) as postgres, Kafka(sys.argv[1]) as kafka:
    try:
        print("ready", flush=True)
        time.sleep(600)
    except KeyboardInterrupt:
        print("interrupted", flush=True)
        input()
"""


def sql(url, statement):
    with closing(psycopg2.connect(url)) as connection, connection, connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall()


def alive(processes, patience=0):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(patience * 10):
        psutil.wait_procs(list(filter(is_alive, processes)), timeout=0.1)
    return list(filter(is_alive, processes))


def test_postgres_keeps_its_address_and_data_through_outages(tmp_path):
    tmp_path.chmod(0o700)
    with Postgres(tmp_path) as postgres:
        url = postgres.url
        sql(url, "create table t as select upper('café 🔥') as word; select 1")
        for end in (postgres.kill, postgres.stop):
            end()
            with pytest.raises(psycopg2.OperationalError):
                sql(url, "select 1")
            postgres.start()
            assert sql(url, "select word from t") == [("CAFÉ 🔥",)]
    assert "automatic recovery" in postgres.log.read_text()
    assert tmp_path.stat().st_mode & 0o777 == 0o700


def test_postgres_is_closed_to_everyone_else(tmp_path):
    with Postgres(tmp_path) as postgres:
        password = psycopg2.extensions.parse_dsn(postgres.url)["password"]
        with pytest.raises(psycopg2.OperationalError, match="password authentication failed"):
            sql(postgres.url.replace(password, "guess"), "select 1")
        methods = sql(postgres.url, "select distinct auth_method from pg_hba_file_rules")
        assert methods == [("scram-sha-256",)]
        assert sql(postgres.url, "show unix_socket_directories") == [("",)]
        with pytest.raises(RumorwatchError, match="another Postgres is using"):
            Postgres(tmp_path).start()
    assert password not in postgres.log.read_text()
    assert postgres.home.stat().st_mode & 0o077 == 0


def test_a_failure_quotes_the_log_and_leaves_no_process(tmp_path):
    before = psutil.Process().children(recursive=True)
    (tmp_path / "postgres" / "data").mkdir(parents=True)
    (tmp_path / "postgres" / "password").write_text("stale")
    with pytest.raises(RumorwatchError, match=r"^Postgres failed to start: .*postgresql\.conf"):
        Postgres(tmp_path).start()
    assert set(psutil.Process().children()) <= set(before)


def test_kafka_keeps_its_address_and_data_through_outages(tmp_path):
    with Kafka(tmp_path / "a folder: é") as kafka:
        address = kafka.address
        for value, end in ((b"one", kafka.kill), (b"two", kafka.stop)):
            with closing(KafkaProducer(bootstrap_servers=address)) as producer:
                producer.send("words", value).get(30)
            end()
            kafka.start()
        with closing(
            KafkaConsumer(bootstrap_servers=address, consumer_timeout_ms=30_000)
        ) as reader:
            reader.assign([TopicPartition("words", 0)])
            reader.seek_to_beginning()
            assert [next(reader).value, next(reader).value] == [b"one", b"two"]


@pytest.fixture
def owner(tmp_path):
    """A process that owns both services, in a process group of its own as on a terminal."""
    command = [sys.executable, "-c", OWNER, tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with psutil.Popen(command, text=True, start_new_session=True, **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        yield process
        if process.poll() is None:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_its_owner(owner, number):
    family = owner.children(recursive=True)
    assert {"java", "postgres"} <= {process.name() for process in family}
    owner.send_signal(number)
    assert alive(family, patience=30) == []


def test_ctrl_c_reaches_only_the_owner_and_nothing_listens_beyond_loopback(owner):
    services, family = owner.children(), owner.children(recursive=True)
    sockets = [it for process in services for it in process.net_connections()]
    assert [it.laddr.ip for it in sockets if it.status == "LISTEN"] == ["127.0.0.1"] * 3

    os.killpg(owner.pid, signal.SIGINT)
    assert owner.stdout.readline() == "interrupted\n"
    assert owner.pid not in {os.getpgid(process.pid) for process in services}
    assert alive(services) == services
    owner.communicate("\n")
    assert (owner.returncode, alive(family)) == (0, [])
