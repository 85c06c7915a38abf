# Put POSTGRES_PASSWORD, VALKEY_PASSWORD, SHOPKB_SECRET_KEY and SHOPKB_PUBLIC_URL in deploy/.env, with letters and
# digits alone in the passwords. Any other setting of ShopKB can go there too. Then:
#   docker compose -f deploy/compose.yaml up -d
# An HTTPS proxy on the host, such as nginx.conf, goes in front of port 8000.
name: shopkb

x-shopkb: &shopkb
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  env_file: .env
  environment: &environment
    # A plain role, which row security holds. Only the migrate service gets the superuser's password.
    DATABASE_URL: postgresql://shopkb:${APP_DATABASE_PASSWORD:-${VALKEY_PASSWORD:?}}@database/shopkb
    POSTGRES_PASSWORD: ""
    CELERY_BROKER_URL: redis://:${VALKEY_PASSWORD:?}@broker
    SHOPKB_SECRET_KEY: ${SHOPKB_SECRET_KEY:?50 or more random characters}
    SHOPKB_PUBLIC_URL: ${SHOPKB_PUBLIC_URL:?such as https://kb.example.com}
    SHOPKB_HTTPS_PROXY: "1"
    SHOPKB_WEB_PROCESSES: ${SHOPKB_WEB_PROCESSES:-2}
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
  # It runs at every start, so that a database from before the plain role gets one too.
  role:
    image: pgvector/pgvector:pg17
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:?}
      APP_DATABASE_PASSWORD: ${APP_DATABASE_PASSWORD:-${VALKEY_PASSWORD:?}}
    volumes: ["./plain-role.sql:/plain-role.sql:ro"]
    command: [psql, --host=database, --username=postgres, --file=/plain-role.sql]
    depends_on:
      database: {condition: service_healthy}
  # Also for commands that need the superuser, such as:
  #   docker compose -f deploy/compose.yaml run --rm migrate backup /backups/today.zip
  migrate:
    <<: *shopkb
    restart: "no"
    command: [migrate]
    environment:
      <<: *environment
      SHOPKB_ADMIN_DATABASE_URL: postgresql://postgres:${POSTGRES_PASSWORD:?}@database/shopkb
    volumes: ["backups:/backups"]
    depends_on:
      role: {condition: service_completed_successfully}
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
  backups:
