# Kafka, Postgres and a worker on one machine: `docker compose up --build`.
# From the host, use RUMORWATCH_KAFKA=127.0.0.1:9092 and
# RUMORWATCH_DATABASE_URL=postgresql://rumorwatch:rumorwatch@127.0.0.1:5432/rumorwatch.
# On a shared machine, set POSTGRES_PASSWORD (letters and digits) before the first start.
name: rumorwatch

x-rumorwatch: &rumorwatch
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  environment:
    RUMORWATCH_KAFKA: kafka:19092
    RUMORWATCH_DATABASE_URL: postgresql://rumorwatch:${POSTGRES_PASSWORD:-rumorwatch}@postgres:5432/rumorwatch
  volumes:
    - huggingface:/home/rumorwatch/.cache/huggingface

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports:
      - 127.0.0.1:${KAFKA_PORT:-9092}:9092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      # A client is sent on to the advertised address, so containers and the host each need one.
      KAFKA_LISTENERS: CONTAINERS://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:19092,HOST://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --list
      interval: 15s
      timeout: 30s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    environment:
      POSTGRES_USER: rumorwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-rumorwatch}
    shm_size: 256mb
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's set-up runs a short-lived server on the Unix socket.
      test: pg_isready --host 127.0.0.1 --username rumorwatch
      interval: 5s
      start_period: 60s

  migrate:
    <<: *rumorwatch
    command: migrate
    depends_on:
      kafka:
        condition: service_healthy
      postgres:
        condition: service_healthy

  worker:
    <<: *rumorwatch
    command: worker
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      migrate:
        condition: service_completed_successfully

volumes:
  huggingface:
  kafka:
  postgres:
