# For docker-compose.yml, whose DNS lists every replica of a service.
global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: handforhand
    dns_sd_configs:
      - {names: [gateway, table, tournament, worker], type: A, port: 9100, refresh_interval: 10s}
