# They select by the services' own `component` label, so jobs may have any names.
groups:
  - name: handforhand
    rules:
      - alert: HandforhandServiceDown
        # A gateway is not ready without the others, so it is down only if none answers at all.
        # The others are known by their heartbeats in Redis, so silence may be Redis's fault, or for
        # a worker that still answers, the broker's. Those have their own alerts.
        expr: |
          absent(handforhand_ready{component="gateway"})
          or (
            label_replace(max by (of) (handforhand_replicas) == 0, "component", "$1", "of", "(.+)")
            unless on (component) handforhand_redis_up == 0
            unless on () max(handforhand_redis_up{component="gateway"}) == 0
            unless on (component) handforhand_ready{component="worker"}
          )
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: No {{ $labels.component }} replica is running, so play has stopped.
          action: Start one, and read its log for why the last one stopped. No hand is lost.

      - alert: HandforhandRedisDown
        expr: min(handforhand_redis_up) == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Commands to Redis are failing.
          action: Look for "redis is failing" in the logs, which has the cause. Play waits for Redis.

      - alert: HandforhandRedisRefusesWrites
        expr: |
          sum by (reason) (
            increase(handforhand_refusals_total{reason=~"STORE_FULL|STORE_READ_ONLY|NOT_REPLICATED"}[2m])
          ) > 0
        labels: {severity: critical}
        annotations:
          summary: Writes are failing with {{ $labels.reason }}.
          action: Give Redis more memory or disk, or bring its replicas back. Never let it evict.

      - alert: HandforhandBrokerDown
        expr: |
          max(handforhand_ready{component="worker"}) == 0
          and on () min(handforhand_redis_up{component="worker"}) == 1
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Workers are running, but Celery's broker gives them no tasks, so no hand is dealt.
          action: Look for "the broker is failing" in a worker's log. The broker may be down or full.

      - alert: HandforhandMemoryLow
        expr: max(handforhand_redis_memory_bytes / handforhand_redis_memory_limit_bytes) > 0.75
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Redis has filled over 75% of its memory.
          action: Raise its maxmemory or its machine's memory, or delete events. Check the history backlog.

      - alert: HandforhandMemoryNearlyFull
        expr: max(handforhand_redis_memory_bytes / handforhand_redis_memory_limit_bytes) > 0.9
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Redis has filled over 90% of its memory, and play stops when it is full.
          action: Raise its maxmemory or its machine's memory, or delete events. Check the history backlog.

      - alert: HandforhandDiskLow
        expr: min(handforhand_disk_free_bytes / handforhand_disk_needed_bytes) < 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The disk has room for less than three evenings.
          action: Free some space, as by moving old backups away. Leave the games' files alone.

      - alert: HandforhandDiskNearlyFull
        expr: min(handforhand_disk_free_bytes / handforhand_disk_needed_bytes) < 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The disk has no room for an evening, and play stops when it is full.
          action: Free some space, as by moving old backups away. Leave the games' files alone.

      - alert: HandforhandDiskWritesFail
        expr: max(handforhand_redis_writes_fail) == 1
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Redis has failed to write or rewrite its files.
          action: Free some space on Redis's disk, but leave its own files alone. Then read its log.

      - alert: HandforhandBackupOverdue
        expr: max(handforhand_backup_overdue) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The last backup failed, or the next is overdue.
          action: Take one now. The Floor page says why the last one failed, if `serve` took it.

      - alert: HandforhandHistoryDown
        expr: min(handforhand_history_up) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The history database cannot be used, so past events cannot be read.
          action: The Floor page has the cause. Play goes on, and what ends stays in Redis meanwhile.

      - alert: HandforhandHistoryBacklog
        expr: max(handforhand_history_wait_seconds) > 600
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: What has ended is not moving to history, and stays in Redis's memory.
          action: Read the worker's log. With no database, set HANDFORHAND_HISTORY_URL.

      - alert: HandforhandWebhookFailing
        expr: max(handforhand_webhooks_failing) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A webhook is failing or has stopped.
          action: Run `handforhand attention`, which names it. Its messages are kept meanwhile.

      - alert: HandforhandJournalDamaged
        expr: sum by (component) (increase(handforhand_damage_total[15m])) > 0
        labels: {severity: critical}
        annotations:
          summary: A {{ $labels.component }} has stopped, because its record failed a check.
          action: The Floor page names it. Void a table's hand; restore a tournament from a backup.

      - alert: HandforhandMessagesStuck
        expr: max by (component) (handforhand_outbox_age_seconds) > 10
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.component }} service cannot deliver its messages, so tables wait.
          action: Look for "alarm will be retried" in its log, which says whom it cannot reach.

      - alert: HandforhandAlarmsOverdue
        expr: max by (of) (handforhand_alarms_overdue) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.of }} service is not taking up its alarms.
          action: Restart that service if it is stuck, or add a replica if it is busy.

      - alert: HandforhandAlarmsLate
        expr: |
          histogram_quantile(0.99,
            sum by (le, component) (rate(handforhand_alarm_lateness_seconds_bucket[5m]))
          ) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.component }} service's deadlines or deals come over 1 s late.
          action: Add a replica of it. For the tournament service, look at the Celery backlog first.

      - alert: HandforhandCeleryBacklog
        expr: max(handforhand_celery_backlog) > 100
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Over 100 Celery tasks are waiting, so hands are dealt late.
          action: If they wait in the broker, add a worker. If in a worker, add a tournament replica.

      - alert: HandforhandActionsSlow
        expr: |
          histogram_quantile(0.99, sum by (le) (rate(handforhand_action_seconds_bucket[5m]))) > 0.25
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over one action in a hundred takes longer than 250 ms.
          action: If commits are slow, give Redis a faster disk. If a process is busy, add a replica.

      - alert: HandforhandOverloaded
        expr: max(handforhand_overloaded) == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The server is past its capacity, so spectators and new entries are turned away.
          action: Add cores or replicas. The logs say which service is "behind with its work". Play goes on.

      - alert: HandforhandCommitConflicts
        expr: |
          sum by (component) (rate(handforhand_commit_conflicts_total[5m]))
          > 0.1 * sum by (component) (rate(handforhand_commit_seconds_count[5m]))
          and sum by (component) (rate(handforhand_commit_conflicts_total[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Replicas of the {{ $labels.component }} service keep doing each other's work.
          action: Find the replica that keeps restarting, or that some services cannot reach.

      - alert: HandforhandProcessBusy
        expr: |
          rate(process_cpu_seconds_total[5m]) > 0.85 and on (instance, component) handforhand_ready
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.component }} process is using nearly all of its one core.
          action: Add a replica of it. That needs no pause in play.

      - alert: HandforhandOutOfFiles
        expr: |
          process_open_fds / process_max_fds > 0.8 and on (instance, component) handforhand_ready
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.component }} process will soon be unable to take connections.
          action: Raise its limit of open files (ulimit -n), or add a replica.

      - alert: HandforhandErrorsLogged
        expr: sum by (component) (increase(handforhand_errors_logged_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.component }} has logged an error.
          action: Read the line. Unless it is of a damaged journal, report it as a bug.
