# Prometheus alert rules for workers that are started with --listen, scraped as job "rumorwatch".
groups:
  - name: rumorwatch
    rules:
      - alert: RumorwatchNoWorker
        expr: absent(up{job="rumorwatch"} == 1)
        for: 2m
        labels: {severity: page}
        annotations:
          summary: No worker answers. Posts wait in Kafka until its retention ends.
      - alert: RumorwatchOutage
        expr: max(rumorwatch_outage) == 1 or absent(rumorwatch_lag_messages)
        for: 5m
        labels: {severity: page}
        annotations:
          summary: The workers cannot use Kafka or Postgres. Their log says which.
      - alert: RumorwatchFallingBehind
        expr: >
          max by (topic) (rumorwatch_lag_messages) > 50000
          and max by (topic) (deriv(rumorwatch_lag_messages[10m])) > 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: The backlog on {{ $labels.topic }} is growing. Add workers.
      - alert: RumorwatchSlowVerdicts
        expr: >
          histogram_quantile(0.99, sum by (le) (rate(rumorwatch_latency_seconds_bucket[10m]))) > 10
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Verdicts come more than 10 seconds after their posts.
      - alert: RumorwatchManyRejects
        expr: >
          sum(rate(rumorwatch_messages_total{outcome="rejected"}[10m]))
          / sum(rate(rumorwatch_messages_total[10m])) > 0.01
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Over 1% of messages cannot be read. `rumorwatch rejected` says why.
      - alert: RumorwatchHighFlagRate
        expr: >
          sum(rate(rumorwatch_first_verdicts_total{label="rumor"}[30m]))
          / sum(rate(rumorwatch_first_verdicts_total[30m])) > 0.6
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: Most new conversations are flagged. Check the latest labels and promotions.
      - alert: RumorwatchModelsDiffer
        expr: count(count by (version) (rumorwatch_model_info)) > 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Some worker has not taken up the current model.
