# A whole team server. Copy goldsmith.env.example to .env and fill it in. See docs/server.md.
name: goldsmith

x-goldsmith: &goldsmith
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    DATABASE_URL: postgresql://goldsmith@postgres/goldsmith
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    REDIS_URL: redis://redis:6379/0
  # Web and worker must share it: it holds the secret key, and uploads on their way to a job.
  volumes: [home:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  logging: &logging
    driver: local

services:
  web:
    <<: *goldsmith
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
      start_period: 60s

  worker:
    <<: *goldsmith
    command: [goldsmith, worker]

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: goldsmith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    # Its log would quote the statements and rows that it refuses.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes: [database:/var/lib/postgresql/data]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, goldsmith]
      interval: 5s
      start_period: 60s
    restart: unless-stopped
    logging: *logging

  redis:
    image: redis:7
    # Jobs are rows in the database, so Redis keeps nothing on disk.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    logging: *logging

  proxy:
    image: caddy:2
    environment:
      GOLDSMITH_PUBLIC_URL: ${GOLDSMITH_PUBLIC_URL:?Set it in .env}
      GOLDSMITH_WEB: web:8000
    ports: ["80:80", "443:443"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    restart: unless-stopped
    logging: *logging

volumes:
  home:
  database:
  certificates:
