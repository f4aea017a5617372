# Two nodes behind HAProxy, on PostgreSQL, watched by Prometheus.
#   TTT_DB_PASSWORD=... docker compose -f deploy/compose.yaml up --build
name: ttt

x-node: &node
  build: { context: .., dockerfile: deploy/Dockerfile }
  environment:
    TTT_STORE: postgresql://ttt@database/ttt
    PGPASSWORD: ${TTT_DB_PASSWORD:?set TTT_DB_PASSWORD}
    TTT_PUBLIC_URL: ${TTT_PUBLIC_URL:-http://localhost:7380/}
    TTT_PROXY_PROTOCOL: "true"
    TTT_METRICS_FROM: 172.28.73.200
    # Long enough for HAProxy to see /readyz fail.
    TTT_DRAIN_DELAY: 2s
  depends_on:
    database: { condition: service_healthy }
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  node1: *node
  node2: *node

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: ttt
      POSTGRES_PASSWORD: ${TTT_DB_PASSWORD:?set TTT_DB_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the image's first start listens only on a socket while it sets up.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, ttt]
      interval: 2s
      retries: 30
    restart: unless-stopped

  haproxy:
    image: haproxy:2.6
    ports: ["7306:7306", "7380:7380"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    depends_on: [node1, node2]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.42.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
    networks:
      default: { ipv4_address: 172.28.73.200 }
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.28.73.0/24 }]

volumes:
  database:
