# The web application, workers, PostgreSQL, Redis and a TLS proxy. See docs/deployment.md.
name: smokeweb

x-app: &app
  build: { context: .., dockerfile: docker/Dockerfile }
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [.env]
  environment:
    SMOKEWEB_URL: ${SMOKEWEB_URL:?Give the https:// address in docker/.env}
    SMOKEWEB_SECRET_KEY: ${SMOKEWEB_SECRET_KEY:?Give a secret in docker/.env}
    DATABASE_URL: postgres://smokeweb:${POSTGRES_PASSWORD:?Give a secret in docker/.env}@postgres/smokeweb
    REDIS_URL: redis://:${REDIS_PASSWORD:?Give a secret in docker/.env}@redis
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  logging: &logging
    driver: local

services:
  web:
    <<: *app
    command: [smokeweb, serve, --web-only, --host, 0.0.0.0]
    volumes: ["media:/data/media"]

  worker:
    <<: *app
    command: [smokeweb, worker, --cameras, "${CAMERAS_A_WORKER:-32}"]
    volumes: ["media:/data/media"]
    deploy: { replicas: 2 }
    healthcheck:
      test: [CMD-SHELL, "find /data/worker-alive -newermt '-20 seconds' | grep -q ."]
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: smokeweb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Give a secret in docker/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=smokeweb]
      interval: 5s
      start_period: 60s
    logging: *logging

  # It holds nothing that must outlast it.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Give a secret in docker/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Give a secret in docker/.env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
    logging: *logging

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      SMOKEWEB_URL: ${SMOKEWEB_URL:?Give the https:// address in docker/.env}
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on: [web]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
    logging: *logging

volumes:
  media:
  postgres:
  certificates:
