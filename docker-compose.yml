# docker compose up --detach --wait
#
# Settings go in a .env beside this file: see docs/operate/deploying.md.
name: handforhand

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  read_only: true
  tmpfs: [/tmp]
  logging: {driver: local} # which rotates

x-image: &image
  image: handforhand:local
  pull_policy: never # `setup` builds it
  init: true

x-environment: &environment
  HANDFORHAND_DATA_DIR: /var/lib/handforhand
  HANDFORHAND_SECRET_FILE: /var/lib/handforhand/secret
  HANDFORHAND_REDIS_URL: redis://valkey:6379/0
  HANDFORHAND_REDIS_PASSWORD_FILE: /var/lib/handforhand/valkey-password
  HANDFORHAND_HISTORY_URL: postgresql://handforhand@postgres:5432/handforhand
  PGPASSFILE: /var/lib/handforhand/pgpass
  HANDFORHAND_INTERNAL_HOST: 0.0.0.0
  HANDFORHAND_INTERNAL_PORT: "50052"
  HANDFORHAND_METRICS_PORT: "9100"

x-check: &check
  interval: 5s
  timeout: 5s
  retries: 3
  start_period: 60s

x-service: &service
  <<: [*confined, *image]
  env_file: [{path: .env, required: false}]
  environment: *environment
  volumes: ["data:/var/lib/handforhand:ro"]
  networks: [services]
  depends_on: # not on PostgreSQL, since play goes on without it
    valkey: {condition: service_healthy}
  healthcheck:
    <<: *check
    test:
      - CMD
      - python
      - -c
      - from urllib.request import *; build_opener(ProxyHandler({})).open("http://127.0.0.1:9100/readyz")

services:
  # Generates the secrets that are missing, and exits.
  setup:
    <<: [*confined, *image]
    build: {context: ., dockerfile: deploy/Dockerfile}
    command:
      [make-secrets.sh, /var/lib/handforhand, /var/lib/grafana-admin, /var/lib/postgres-passwords]
    restart: "no"
    environment:
      HANDFORHAND_DATA_DIR: /var/lib/handforhand
    volumes:
      - data:/var/lib/handforhand
      - grafana-admin:/var/lib/grafana-admin
      - postgres-passwords:/var/lib/postgres-passwords
    network_mode: none

  # The volume is laid out as the data directory of `handforhand serve` is, and has one owner, so
  # `handforhand backup`, `restore` and `secret` work on it.
  valkey:
    <<: *confined
    image: valkey/valkey:9-alpine
    user: "10001:10001"
    entrypoint:
      - sh
      - -c
      # With no manifest, Valkey would start empty beside its files.
      - |
        files=/var/lib/handforhand/valkey/appendonlydir
        if [ ! -s $$files/appendonly.aof.manifest ] && find $$files -type f -size +1 2>/dev/null | grep -q .; then
          echo "Valkey's manifest is lost: see Backups in docs/operate/deploying.md" >&2
          exit 1
        fi
        exec valkey-server "$$@"
      - valkey
    command: >-
      /var/lib/handforhand/valkey-password.conf
      --bind 0.0.0.0 --dir /var/lib/handforhand/valkey
      --appendonly yes --appendfsync always --save "" --maxmemory-policy noeviction
    volumes: ["data:/var/lib/handforhand"]
    networks: [services]
    depends_on:
      setup: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      start_period: 10m # it reads all its data before it answers
      test: >-
        REDISCLI_AUTH=$$(cat /var/lib/handforhand/valkey-password)
        valkey-cli -h 127.0.0.1 ping | grep -q PONG

  # What has ended. The services make its tables.
  postgres:
    <<: *confined
    image: postgres:17-alpine
    user: "70:70" # the image's own
    entrypoint: [docker-entrypoint.sh]
    command: [postgres, -h, 0.0.0.0]
    environment:
      PGUSER: handforhand
      POSTGRES_USER: handforhand
      POSTGRES_PASSWORD_FILE: /var/lib/postgres-passwords/owner
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256 --data-checksums
    volumes:
      - history:/var/lib/postgresql/data
      - postgres-passwords:/var/lib/postgres-passwords:ro
      - ./deploy/postgres:/docker-entrypoint-initdb.d:ro
    tmpfs: [/tmp, "/var/run/postgresql:uid=70,gid=70"]
    networks: [services, reports]
    depends_on:
      setup: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, -q, -h, 127.0.0.1]

  table:
    <<: *service
    command: [handforhand, serve, table]
    deploy: {replicas: "${TABLE_REPLICAS:-1}"}

  tournament:
    <<: *service
    command: [handforhand, serve, tournament]
    deploy: {replicas: "${TOURNAMENT_REPLICAS:-1}"}

  worker:
    <<: *service
    command: [handforhand, serve, worker]
    deploy: {replicas: "${WORKER_REPLICAS:-1}"}
    networks: [services, webhooks]

  gateway:
    <<: *service
    command: [handforhand, serve, gateway]
    deploy: {replicas: "${GATEWAY_REPLICAS:-1}"}
    environment:
      <<: *environment
      HANDFORHAND_GRPC_HOST: 0.0.0.0
      HANDFORHAND_GRPC_PORT: "50051"
      HANDFORHAND_HTTP_HOST: 0.0.0.0
      HANDFORHAND_HTTP_PORT: "8080"
      HANDFORHAND_WATCH_DISK: /var/lib/handforhand
      HANDFORHAND_PUBLIC_URL: >-
        ${HANDFORHAND_PUBLIC_URL:-http${DOMAIN:+s}://${DOMAIN:-localhost:${HTTP_PORT:-8080}}}
      # Docker gives Caddy an address in one of these.
      HANDFORHAND_TRUSTED_PROXIES: >-
        ${HANDFORHAND_TRUSTED_PROXIES:-${DOMAIN:+10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}}
    networks: [services, front]
    # Port 0 is any free one, which lets several gateways run.
    ports:
      - ${BIND:-127.0.0.1}:${HTTP_PORT:-8080}:8080
      - ${BIND:-127.0.0.1}:${GRPC_PORT:-50051}:50051

  caddy:
    <<: *confined
    profiles: [https]
    image: caddy:2.11-alpine
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    cap_add: [NET_BIND_SERVICE]
    environment:
      DOMAIN: ${DOMAIN:-localhost}
    volumes: ["./deploy/caddy:/etc/caddy:ro", "certificates:/data"]
    tmpfs: [/tmp, /config]
    networks: [front]
    ports: ["80:80", "443:443", "443:443/udp"]
    depends_on: [gateway]
    healthcheck:
      <<: *check
      # Caddy would log each request for another path.
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/metrics"]

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    entrypoint: [prometheus]
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
      - --web.listen-address=0.0.0.0:9090
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    networks: [services, monitoring]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *confined
    profiles: [monitoring]
    image: grafana/grafana:12.3.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /var/lib/grafana-admin/password
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana-admin:/var/lib/grafana-admin:ro
      - grafana:/var/lib/grafana
    networks: [monitoring, reports]
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"] # for an SSH tunnel, and never for the network
    depends_on:
      setup: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

networks:
  services: {internal: true}
  reports: {internal: true}
  front: # also the gateway's way to an identity provider
  webhooks: # the worker's way out
  monitoring:

volumes:
  data:
  history:
  postgres-passwords:
  certificates:
  prometheus:
  grafana:
  grafana-admin:
