"""What an operator relies on: metrics, logs, rejects, and services that someone else set up."""

import os
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from kafka import KafkaAdminClient
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import make_url

from rumorwatch.local import Kafka, Postgres
from rumorwatch.local.service import free_port
from store import filing
from streams.message import Message
from streams.step import Step
from tests.fiction import post, reply
from tests.harness import PARTITIONS, PROGRAM, Stream

SECRET = "correct-horse-battery"


def scrape(port):
    families = text_string_to_metric_families(httpx.get(f"http://127.0.0.1:{port}/metrics").text)
    return {
        (sample.name.removeprefix("rumorwatch_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def test_health_metrics_and_a_clean_stop(stream):
    worker, topic = stream.start_worker("--listen", port := free_port()), stream.cluster.posts
    bad_time = {"id": "x", "text": "", "created_at": "private words"}
    stream.send(post("s"), reply("r", "s"), bad_time, {"limit": {}}, key="s")
    stream.drain()
    metrics, row = scrape(port), stream.rows()["s"]
    assert metrics["messages_total", "applied", "", topic] == 2
    assert metrics["messages_total", "skipped", "limit notice", topic] == 1
    assert metrics["messages_total", "rejected", "is not an ISO or Unix time", topic] == 1
    assert metrics["first_verdicts_total", row.label] == 1
    assert metrics["model_info", row.model_version] == 1
    assert metrics["lag_messages", topic] == 0
    assert metrics[("latency_seconds_count",)] >= 1
    rules = (Path(__file__).parents[2] / "deploy" / "alerts.yml").read_text()
    assert set(re.findall(r"rumorwatch_(\w+)", rules)) <= {name for name, *_ in metrics}

    def status(path):
        return httpx.get(f"http://127.0.0.1:{port}/{path}").status_code

    stream.postgres.stop()
    stream.until(lambda: status("ready") == 503)
    assert status("health") == 200
    stream.postgres.start()
    stream.until(lambda: status("ready") == 200)
    stream.stop(worker)
    entries = stream.logged(pid=worker.pid)
    assert len(entries) == len(stream.log.read_text().splitlines())
    assert [it["message"] for it in entries[-2:]] == ["the outage is over", "stopped"]


def test_rejected_messages_can_be_listed_and_sent_again(stream, monkeypatch):
    monkeypatch.setattr(filing, "MAX_WAITING", 1)
    Step(stream.database).take_posts([Message("t", 0, 0, 0, b'{"id":1,"text":"","parent_id":2}')])
    values = b'{"id": "r", "text": "Source?", "parent_id": "s"}', b"\x1b[2J junk"
    messages = [Message(stream.cluster.posts, 9, n, 0, value) for n, value in enumerate(values)]
    for _ in range(2):
        Step(stream.database, stream.inlet).take_posts(messages)
    listing = stream.run("rejected")
    assert "1 posts already wait" in listing
    assert "2 rejected" in listing
    assert "\x1b" not in listing

    stream.start_worker()
    stream.send(post("s"))
    assert "Sent 2 again" in stream.run("rejected", "--resend")
    stream.drain()
    assert stream.rows()["s"].replies == 1
    assert "1 rejected" in stream.run("rejected")


def test_it_runs_on_others_topics_with_a_role_that_cannot_create_tables(stream):
    role = f"{stream.name}_worker"
    stream.sql(f"CREATE ROLE {role} LOGIN PASSWORD '{SECRET}'")
    stream.sql(f"GRANT USAGE ON SCHEMA {stream.name} TO {role}")
    rights = "SELECT, INSERT, UPDATE, DELETE"
    stream.sql(f"GRANT {rights} ON ALL TABLES IN SCHEMA {stream.name} TO {role}")
    url = make_url(stream.postgres.url).set(username=role, password=SECRET)
    stream.env["RUMORWATCH_DATABASE_URL"] = url.render_as_string(hide_password=False)
    stream.use_prefix(f"{stream.name}.theirs")
    cluster = stream.cluster
    names = [*cluster.inputs, cluster.labels, cluster.verdicts, cluster.rejected]
    with closing(KafkaAdminClient(bootstrap_servers=stream.kafka.address)) as admin:
        plain = {name: {"num_partitions": 2, "replication_factor": 1} for name in names}
        admin.create_topics(plain, wait_for_metadata=True)

    stream.start_worker()
    stream.send(post("s"), post("largest", "word " * 179_000), b"x" * 990_000)
    stream.run("label", "s", "rumor")
    stream.drain()
    for command in ("retrain", "rescore", "purge", "status"):
        stream.run(command)
    assert stream.last_messages().keys() == {"s", "largest"}
    assert stream.rows()["s"].reviewer_label == "rumor"
    (rejection,) = stream.read(cluster.rejected)
    assert dict(rejection.headers)["cut-from"] == b"990000"


@pytest.fixture
def certificate(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl program, to make a certificate")
    for command in (
        "req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt -days 1"
        " -subj /CN=test -addext subjectAltName=IP:127.0.0.1",
        "pkcs12 -export -inkey server.key -in server.crt -out server.p12 -passout pass:keystore",
    ):
        subprocess.run(["openssl", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    both = (tmp_path / "server.crt").read_text() + (tmp_path / "server.key").read_text()
    (tmp_path / "client.pem").write_text(both)
    return tmp_path / "server.crt"


def test_tls_and_sasl_with_no_password_in_any_log(tmp_path, certificate):
    kafka, postgres, secure = Kafka(tmp_path), Postgres(tmp_path), f"127.0.0.1:{free_port()}"
    login = "org.apache.kafka.common.security.plain.PlainLoginModule required"
    kafka.settings = {
        "listeners": f"PLAINTEXT://{kafka.address},SASL_SSL://{secure}",
        "ssl.keystore.location": tmp_path / "server.p12",
        "ssl.keystore.type": "PKCS12",
        "ssl.keystore.password": "keystore",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": f'{login} user_worker="{SECRET}";',
    }
    with kafka, postgres:
        data = postgres.home / "data"
        for name in ("server.crt", "server.key"):
            os.chown(shutil.copy(tmp_path / name, data), data.stat().st_uid, -1)
        with (data / "postgresql.conf").open("a") as configuration:
            configuration.write("ssl = on\n")
        postgres.stop()
        with Stream(postgres, kafka, tmp_path) as stream:
            verified = f"?sslmode=verify-full&sslrootcert={certificate}"
            stream.env |= {
                "RUMORWATCH_DATABASE_URL": postgres.url + verified,
                "RUMORWATCH_KAFKA": secure,
                "RUMORWATCH_KAFKA_CA": str(certificate),
                "RUMORWATCH_KAFKA_CERT": str(tmp_path / "client.pem"),
                "RUMORWATCH_KAFKA_USERNAME": "worker",
                "RUMORWATCH_KAFKA_PASSWORD": SECRET,
            }
            stream.start_worker()
            stream.send(post("s"))
            stream.run("label", "s", "rumor")
            stream.drain()
            assert stream.last_messages()["s"].reviewer_label == "rumor"
            logs = stream.log.read_text()
            wrong = {"RUMORWATCH_KAFKA_PASSWORD": f"{SECRET}x"}, {"RUMORWATCH_KAFKA_CA": ""}
            for mistake, cause in zip(wrong, ("authentication", "certificate"), strict=True):
                env = os.environ | stream.env | mistake
                failed = subprocess.run(
                    [*PROGRAM, "worker"], env=env, capture_output=True, text=True
                )
                assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
                assert cause in failed.stderr.lower()
                logs += failed.stderr
    assert SECRET not in logs
    assert make_url(postgres.url).password not in logs


def test_counting_goes_on_in_a_topic_that_was_made_anew(stream):
    old = [
        Message(stream.cluster.posts, n, 99, 0, b'{"id": 1, "text": ""}') for n in range(PARTITIONS)
    ]
    Step(stream.database).take_posts(old)
    stream.send(post("s"))
    stream.start_worker()
    stream.drain()
    assert stream.status()["messages"][stream.cluster.posts] == {"applied": PARTITIONS + 1}
