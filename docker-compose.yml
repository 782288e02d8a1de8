# docs/operations.md has the steps. POSTGRES_PASSWORD and CAPSTAN_KEY have no defaults: put them in .env.
name: capstan

x-capstan: &capstan
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  environment:
    DATABASE_URL: postgresql://capstan:${POSTGRES_PASSWORD:?Set it in .env, to the output of openssl rand -hex 24}@postgres:5432/capstan
    CAPSTAN_KEY: ${CAPSTAN_KEY:?Set it in .env, to the output of openssl rand -hex 32}
    CAPSTAN_URL: ${CAPSTAN_URL:-http://127.0.0.1:${CAPSTAN_PORT:-4400}}
    ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    ANTHROPIC_BASE_URL: ${ANTHROPIC_BASE_URL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=400, -c, shared_buffers=256MB, -c, jit=off]
    shm_size: 256mb
    environment:
      POSTGRES_USER: capstan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env, to the output of openssl rand -hex 24}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=capstan]
      interval: 5s
      retries: 20

  web:
    <<: *capstan
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:${CAPSTAN_PORT:-4400}:4400
    volumes:
      - web:/data
    healthcheck:
      test:
        - CMD
        - node
        - --eval
        # No spaces, at which Podman would split it.
        - "fetch('http://127.0.0.1:4400/api/health?worker=false').then((reply)=>process.exit(reply.ok?0:1))"
      interval: 15s
      start_period: 60s

  worker:
    <<: *capstan
    command: [worker]
    # Bubblewrap makes namespaces and mounts /proc, which Docker's default profiles forbid. It needs no capability.
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    stop_grace_period: 2m
    healthcheck:
      test: [CMD, capstan, worker, --check]
      interval: 30s
      start_period: 60s

volumes:
  database:
  web:
