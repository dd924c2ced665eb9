# promtool test rules alerts_test.yml. Each series has a value a minute.
rule_files: [alerts.yml]
tests:
  - name: a service is down once no gateway hears from it, and a restart goes unreported
    interval: 1m
    input_series:
      - series: 'handforhand_ready{component="gateway"}'
        values: 1x9
      - series: 'handforhand_replicas{of="worker", instance="a"}'
        values: 1 0 1 1 0x5
      - series: 'handforhand_replicas{of="table", instance="a"}'
        values: 0x9
      - series: 'handforhand_replicas{of="table", instance="b"}'
        values: 1x9
    alert_rule_test:
      - {eval_time: 1m, alertname: HandforhandServiceDown}
      - eval_time: 6m
        alertname: HandforhandServiceDown
        exp_alerts:
          - exp_labels: {severity: critical, component: worker, of: worker}
            exp_annotations:
              summary: No worker replica is running, so play has stopped.
              action: Start one, and read its log for why the last one stopped. No hand is lost.

  - name: no service is blamed for a Redis that takes no heartbeats
    interval: 1m
    input_series:
      - series: 'handforhand_ready{component="gateway"}'
        values: 1 0x8
      - series: 'handforhand_redis_up{component="gateway"}'
        values: 1 0x8
      - series: 'handforhand_replicas{of="table"}'
        values: 1 0x8
    alert_rule_test:
      - {eval_time: 6m, alertname: HandforhandServiceDown}

  - name: nor for one that it alone cannot reach, nor a worker for its broker, but a dead one is
    interval: 1m
    input_series:
      - series: 'handforhand_ready{component="gateway"}'
        values: 0x9
      - series: 'handforhand_redis_up{component="gateway"}'
        values: 1x9
      - series: 'handforhand_redis_up{component="table"}'
        values: 0x9
      - series: 'handforhand_ready{component="worker"}'
        values: 0x9
      - series: 'handforhand_replicas{of="table"}'
        values: 0x9
      - series: 'handforhand_replicas{of="worker"}'
        values: 0x9
      - series: 'handforhand_replicas{of="tournament"}'
        values: 0x9
    alert_rule_test:
      - eval_time: 6m
        alertname: HandforhandServiceDown
        exp_alerts:
          - exp_labels: {severity: critical, component: tournament, of: tournament}
            exp_annotations:
              summary: No tournament replica is running, so play has stopped.
              action: Start one, and read its log for why the last one stopped. No hand is lost.

  - name: the gateway is down once none answers
    interval: 1m
    input_series:
      - series: 'handforhand_ready{component="gateway"}'
        values: 1 0 0 stale
    alert_rule_test:
      - {eval_time: 2m, alertname: HandforhandServiceDown}
      - eval_time: 5m
        alertname: HandforhandServiceDown
        exp_alerts:
          - exp_labels: {severity: critical, component: gateway}
            exp_annotations:
              summary: No gateway replica is running, so play has stopped.
              action: Start one, and read its log for why the last one stopped. No hand is lost.

  - name: one process that cannot reach Redis is enough
    interval: 1m
    input_series:
      - series: 'handforhand_redis_up{component="table"}'
        values: 1 0 1 0x5
      - series: 'handforhand_redis_up{component="gateway"}'
        values: 1x9
    alert_rule_test:
      - {eval_time: 1m, alertname: HandforhandRedisDown}
      - eval_time: 5m
        alertname: HandforhandRedisDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Commands to Redis are failing.
              action: Look for "redis is failing" in the logs, which has the cause. Play waits for Redis.

  - name: a full Redis is reported, and a player's mistake is not
    interval: 1m
    input_series:
      - series: 'handforhand_refusals_total{reason="STORE_FULL"}'
        values: 0x3 7x5
      - series: 'handforhand_refusals_total{reason="STALE_TURN"}'
        values: 0+5x9
    alert_rule_test:
      - {eval_time: 3m, alertname: HandforhandRedisRefusesWrites}
      - eval_time: 4m
        alertname: HandforhandRedisRefusesWrites
        exp_alerts:
          - exp_labels: {severity: critical, reason: STORE_FULL}
            exp_annotations:
              summary: Writes are failing with STORE_FULL.
              action: Give Redis more memory or disk, or bring its replicas back. Never let it evict.
      - {eval_time: 9m, alertname: HandforhandRedisRefusesWrites}

  - name: one damaged journal is enough
    interval: 1m
    input_series:
      - series: 'handforhand_damage_total{component="table"}'
        values: 0x3 1x9
    alert_rule_test:
      - {eval_time: 3m, alertname: HandforhandJournalDamaged}
      - eval_time: 9m
        alertname: HandforhandJournalDamaged
        exp_alerts:
          - exp_labels: {severity: critical, component: table}
            exp_annotations:
              summary: A table has stopped, because its record failed a check.
              action: The Floor page names it. Void a table's hand; restore a tournament from a backup.

  - name: a message may wait through a restart, but no longer
    interval: 1m
    input_series:
      - series: 'handforhand_outbox_age_seconds{component="table"}'
        values: 0 15 0 30+60x5
    alert_rule_test:
      - {eval_time: 1m, alertname: HandforhandMessagesStuck}
      - eval_time: 5m
        alertname: HandforhandMessagesStuck
        exp_alerts:
          - exp_labels: {severity: critical, component: table}
            exp_annotations:
              summary: The table service cannot deliver its messages, so tables wait.
              action: Look for "alarm will be retried" in its log, which says whom it cannot reach.

  - name: alarms that stay overdue are reported
    interval: 1m
    input_series:
      - series: 'handforhand_alarms_overdue{of="table"}'
        values: 0 9 0 3x5
    alert_rule_test:
      - {eval_time: 1m, alertname: HandforhandAlarmsOverdue}
      - eval_time: 5m
        alertname: HandforhandAlarmsOverdue
        exp_alerts:
          - exp_labels: {severity: critical, of: table}
            exp_annotations:
              summary: The table service is not taking up its alarms.
              action: Restart that service if it is stuck, or add a replica if it is busy.

  - name: only the service whose alarms are late is named
    interval: 1m
    input_series:
      - series: 'handforhand_alarm_lateness_seconds_bucket{component="tournament", le="1.0"}'
        values: 0+90x20
      - series: 'handforhand_alarm_lateness_seconds_bucket{component="tournament", le="2.5"}'
        values: 0+100x20
      - series: 'handforhand_alarm_lateness_seconds_bucket{component="tournament", le="+Inf"}'
        values: 0+100x20
      - series: 'handforhand_alarm_lateness_seconds_bucket{component="table", le="1.0"}'
        values: 0+100x20
      - series: 'handforhand_alarm_lateness_seconds_bucket{component="table", le="2.5"}'
        values: 0+100x20
      - series: 'handforhand_alarm_lateness_seconds_bucket{component="table", le="+Inf"}'
        values: 0+100x20
    alert_rule_test:
      - {eval_time: 3m, alertname: HandforhandAlarmsLate}
      - eval_time: 10m
        alertname: HandforhandAlarmsLate
        exp_alerts:
          - exp_labels: {severity: warning, component: tournament}
            exp_annotations:
              summary: The tournament service's deadlines or deals come over 1 s late.
              action: Add a replica of it. For the tournament service, look at the Celery backlog first.

  - name: the burst of tasks at a start is no backlog
    interval: 1m
    input_series:
      - series: 'handforhand_celery_backlog{waiting_in="worker"}'
        values: 0 1100 0 500x5
    alert_rule_test:
      - {eval_time: 1m, alertname: HandforhandCeleryBacklog}
      - eval_time: 5m
        alertname: HandforhandCeleryBacklog
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over 100 Celery tasks are waiting, so hands are dealt late.
              action: If they wait in the broker, add a worker. If in a worker, add a tournament replica.

  - name: a short rush is no overload, and one gateway's is enough
    interval: 1m
    input_series:
      - series: 'handforhand_overloaded{process="gateway"}'
        values: 0x8
      - series: 'handforhand_overloaded{process="gateway-2"}'
        values: 0 1 0 1x5
    alert_rule_test:
      - {eval_time: 1m, alertname: HandforhandOverloaded}
      - eval_time: 5m
        alertname: HandforhandOverloaded
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The server is past its capacity, so spectators and new entries are turned away.
              action: Add cores or replicas. The logs say which service is "behind with its work". Play goes on.

  - name: actions are slow once over 1% of them are
    interval: 1m
    input_series:
      - series: 'handforhand_action_seconds_bucket{component="gateway", le="0.25"}'
        values: 0+995x10 10900+950x15
      - series: 'handforhand_action_seconds_bucket{component="gateway", le="0.5"}'
        values: 0+1000x26
      - series: 'handforhand_action_seconds_bucket{component="gateway", le="+Inf"}'
        values: 0+1000x26
    alert_rule_test:
      - {eval_time: 10m, alertname: HandforhandActionsSlow}
      - eval_time: 25m
        alertname: HandforhandActionsSlow
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over one action in a hundred takes longer than 250 ms.
              action: If commits are slow, give Redis a faster disk. If a process is busy, add a replica.

  - name: conflicts matter only if they are many, and a large part of the commits
    interval: 1m
    input_series:
      - series: 'handforhand_commit_conflicts_total{component="table"}'
        values: 0+600x20
      - series: 'handforhand_commit_seconds_count{component="table"}'
        values: 0+3000x20
      - series: 'handforhand_commit_conflicts_total{component="tournament"}'
        values: 0+600x20
      - series: 'handforhand_commit_seconds_count{component="tournament"}'
        values: 0+60000x20
    alert_rule_test:
      - {eval_time: 5m, alertname: HandforhandCommitConflicts}
      - eval_time: 18m
        alertname: HandforhandCommitConflicts
        exp_alerts:
          - exp_labels: {severity: warning, component: table}
            exp_annotations:
              summary: Replicas of the table service keep doing each other's work.
              action: Find the replica that keeps restarting, or that some services cannot reach.

  - name: only our own busy processes are reported
    interval: 1m
    input_series:
      - series: 'process_cpu_seconds_total{component="gateway", instance="a"}'
        values: 0+57x20
      - series: 'process_cpu_seconds_total{component="table", instance="a"}'
        values: 0+20x20
      - series: 'process_cpu_seconds_total{instance="b"}'
        values: 0+60x20
      - series: 'handforhand_ready{component="gateway", instance="a"}'
        values: 1x20
      - series: 'handforhand_ready{component="table", instance="a"}'
        values: 1x20
    alert_rule_test:
      - {eval_time: 5m, alertname: HandforhandProcessBusy}
      - eval_time: 18m
        alertname: HandforhandProcessBusy
        exp_alerts:
          - exp_labels: {severity: warning, component: gateway, instance: a}
            exp_annotations:
              summary: A gateway process is using nearly all of its one core.
              action: Add a replica of it. That needs no pause in play.

  - name: a gateway near its limit of files is reported
    interval: 1m
    input_series:
      - series: 'process_open_fds{component="gateway"}'
        values: 500x2 900x5
      - series: 'process_max_fds{component="gateway"}'
        values: 1024x9
      - series: 'handforhand_ready{component="gateway"}'
        values: 1x9
    alert_rule_test:
      - {eval_time: 2m, alertname: HandforhandOutOfFiles}
      - eval_time: 5m
        alertname: HandforhandOutOfFiles
        exp_alerts:
          - exp_labels: {severity: warning, component: gateway}
            exp_annotations:
              summary: A gateway process will soon be unable to take connections.
              action: Raise its limit of open files (ulimit -n), or add a replica.

  - name: an error is reported for a quarter of an hour
    interval: 1m
    input_series:
      - series: 'handforhand_errors_logged_total{component="worker"}'
        values: 0x2 1x20
    alert_rule_test:
      - {eval_time: 2m, alertname: HandforhandErrorsLogged}
      - eval_time: 5m
        alertname: HandforhandErrorsLogged
        exp_alerts:
          - exp_labels: {severity: warning, component: worker}
            exp_annotations:
              summary: The worker has logged an error.
              action: Read the line. Unless it is of a damaged journal, report it as a bug.
      - {eval_time: 20m, alertname: HandforhandErrorsLogged}

  - name: workers are running, but Celery's broker gives them no tasks, so no hand is dealt
    interval: 1m
    input_series:
      - series: 'handforhand_ready{component="worker"}'
        values: 1 1 0x7
      - series: 'handforhand_redis_up{component="worker"}'
        values: 1 1 0 0 1x5
    alert_rule_test:
      - {eval_time: 3m, alertname: HandforhandBrokerDown}
      - eval_time: 6m
        alertname: HandforhandBrokerDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Workers are running, but Celery's broker gives them no tasks, so no hand is dealt.
              action: Look for "the broker is failing" in a worker's log. The broker may be down or full.

  - name: Redis has filled over 75% of its memory
    interval: 1m
    input_series:
      - series: 'handforhand_redis_memory_bytes'
        values: 70x5 80x9
      - series: 'handforhand_redis_memory_limit_bytes'
        values: 100x15
    alert_rule_test:
      - {eval_time: 8m, alertname: HandforhandMemoryLow}
      - eval_time: 12m
        alertname: HandforhandMemoryLow
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Redis has filled over 75% of its memory.
              action: Raise its maxmemory or its machine's memory, or delete events. Check the history backlog.

  - name: Redis has filled over 90% of its memory, and play stops when it is full
    interval: 1m
    input_series:
      - series: 'handforhand_redis_memory_bytes'
        values: 89x5 95x9
      - series: 'handforhand_redis_memory_limit_bytes'
        values: 100x15
    alert_rule_test:
      - {eval_time: 5m, alertname: HandforhandMemoryNearlyFull}
      - eval_time: 8m
        alertname: HandforhandMemoryNearlyFull
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Redis has filled over 90% of its memory, and play stops when it is full.
              action: Raise its maxmemory or its machine's memory, or delete events. Check the history backlog.

  - name: the disk has room for less than three evenings
    interval: 1m
    input_series:
      - series: 'handforhand_disk_free_bytes'
        values: 400x5 250x9
      - series: 'handforhand_disk_needed_bytes'
        values: 100x15
    alert_rule_test:
      - {eval_time: 8m, alertname: HandforhandDiskLow}
      - eval_time: 12m
        alertname: HandforhandDiskLow
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The disk has room for less than three evenings.
              action: Free some space, as by moving old backups away. Leave the games' files alone.

  - name: the disk has no room for an evening, and play stops when it is full
    interval: 1m
    input_series:
      - series: 'handforhand_disk_free_bytes'
        values: 101x5 50x9
      - series: 'handforhand_disk_needed_bytes'
        values: 100x15
    alert_rule_test:
      - {eval_time: 5m, alertname: HandforhandDiskNearlyFull}
      - eval_time: 8m
        alertname: HandforhandDiskNearlyFull
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The disk has no room for an evening, and play stops when it is full.
              action: Free some space, as by moving old backups away. Leave the games' files alone.

  - name: Redis has failed to write or rewrite its files
    interval: 1m
    input_series:
      - series: 'handforhand_redis_writes_fail'
        values: 0x3 1x5
    alert_rule_test:
      - {eval_time: 3m, alertname: HandforhandDiskWritesFail}
      - eval_time: 6m
        alertname: HandforhandDiskWritesFail
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Redis has failed to write or rewrite its files.
              action: Free some space on Redis's disk, but leave its own files alone. Then read its log.

  - name: the last backup failed, or the next is overdue
    interval: 1m
    input_series:
      - series: 'handforhand_backup_overdue'
        values: 0 1 1 0 1x9
    alert_rule_test:
      - {eval_time: 6m, alertname: HandforhandBackupOverdue}
      - eval_time: 10m
        alertname: HandforhandBackupOverdue
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The last backup failed, or the next is overdue.
              action: Take one now. The Floor page says why the last one failed, if `serve` took it.

  - name: the history database cannot be used, so past events cannot be read
    interval: 1m
    input_series:
      - series: 'handforhand_history_up'
        values: 1 0 1 0x6
    alert_rule_test:
      - {eval_time: 4m, alertname: HandforhandHistoryDown}
      - eval_time: 7m
        alertname: HandforhandHistoryDown
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The history database cannot be used, so past events cannot be read.
              action: The Floor page has the cause. Play goes on, and what ends stays in Redis meanwhile.

  - name: what has ended is not moving to history, and stays in Redis's memory
    interval: 1m
    input_series:
      - series: 'handforhand_history_wait_seconds'
        values: 0+60x15
    alert_rule_test:
      - {eval_time: 10m, alertname: HandforhandHistoryBacklog}
      - eval_time: 13m
        alertname: HandforhandHistoryBacklog
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: What has ended is not moving to history, and stays in Redis's memory.
              action: Read the worker's log. With no database, set HANDFORHAND_HISTORY_URL.

  - name: a webhook that keeps failing is reported once, and one that recovers soon is not
    interval: 1m
    input_series:
      - series: 'handforhand_webhooks_failing{instance="a"}'
        values: 1 1 1 0 0 1x9
      - series: 'handforhand_webhooks_failing{instance="b"}'
        values: 1 1 1 0 0 1x9
    alert_rule_test:
      - {eval_time: 9m, alertname: HandforhandWebhookFailing}
      - eval_time: 11m
        alertname: HandforhandWebhookFailing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A webhook is failing or has stopped.
              action: Run `handforhand attention`, which names it. Its messages are kept meanwhile.
