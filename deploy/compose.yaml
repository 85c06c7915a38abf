# Put the four variables below in deploy/.env, with letters and digits alone in the passwords. Then:
#   docker compose -f deploy/compose.yaml up -d
# An HTTPS proxy on the host, such as nginx.conf, goes in front of port 8000.
name: shopkb

x-shopkb: &shopkb
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://postgres:${POSTGRES_PASSWORD:?}@database/shopkb
    CELERY_BROKER_URL: redis://:${VALKEY_PASSWORD:?}@broker
    SHOPKB_SECRET_KEY: ${SHOPKB_SECRET_KEY:?50 or more random characters}
    SHOPKB_PUBLIC_URL: ${SHOPKB_PUBLIC_URL:?such as https://kb.example.com}
    SHOPKB_HTTPS_PROXY: "1"
    SHOPKB_WEB_PROCESSES: "2"
  depends_on:
    migrate: {condition: service_completed_successfully}
    broker: {condition: service_started}

services:
  database:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_DB: shopkb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 3s
      retries: 20
  broker:
    image: valkey/valkey:8
    restart: unless-stopped
    # Nothing is saved: the work is a state in the database, and sweeps queue it again.
    command: [valkey-server, --save, "", --requirepass, "${VALKEY_PASSWORD:?}"]
  migrate:
    <<: *shopkb
    restart: "no"
    command: [migrate]
    depends_on:
      database: {condition: service_healthy}
  web:
    <<: *shopkb
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *shopkb
    command: [serve, worker]
  scheduler:
    <<: *shopkb
    command: [serve, scheduler]

volumes:
  database:
