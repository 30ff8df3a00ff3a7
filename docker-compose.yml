# Run `scripts/compose-env` once to generate the passwords, then `docker compose up -d`. See docs/deployment.md.
name: glossator

x-glossator: &glossator
  build: .
  restart: unless-stopped
  init: true
  volumes: ["glossator-data:/data"]
  environment:
    DATABASE_URL: postgresql://glossator:${GLOSSATOR_DB_PASSWORD:?run scripts/compose-env}@postgres:5432/glossator
    REDIS_URL: redis://:${REDIS_PASSWORD:?run scripts/compose-env}@redis:6379/0
    BASIC_AUTH_USER: glossator
    BASIC_AUTH_PASS: ${BASIC_AUTH_PASS:?run scripts/compose-env}
    LABEL_STUDIO_URL: http://label-studio:8080
    LABEL_STUDIO_API_KEY: ${LABEL_STUDIO_TOKEN:?run scripts/compose-env}
    LABEL_STUDIO_PUBLIC_URL: ${LABEL_STUDIO_PUBLIC_URL:-http://localhost:8080}
    GLOSSATOR_URL: http://glossator:9090
    GLOSSATOR_PAGES_URL: ${GLOSSATOR_PAGES_URL:-http://localhost:9090}

x-patience: &patience {interval: 5s, timeout: 10s, retries: 6, start_period: 5m}

services:
  glossator:
    <<: *glossator
    command: [glossator, serve, --host, 0.0.0.0, --port, "9090"]
    ports: ["${PUBLISH_ADDRESS:-127.0.0.1}:9090:9090"]
    depends_on: &stores
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, python3, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:9090/health')"]

  worker:
    <<: *glossator
    command: [glossator, worker]
    deploy: {replicas: "${WORKERS:-1}"}
    depends_on: *stores
    healthcheck:
      <<: *patience
      test: [CMD, glossator, worker, --check]
      interval: 30s

  # Makes the first project, and then ends.
  connect:
    <<: *glossator
    command: [glossator, connect, --if-none, --title, "${PROJECT_TITLE:-Decisions}", --labels, "${LABELS:-Evidence,Rule,Reasoning,Finding}"]
    restart: "no"
    depends_on:
      glossator: {condition: service_healthy}
      label-studio: {condition: service_healthy}

  label-studio:
    image: heartexlabs/label-studio:1.23.2
    restart: unless-stopped
    command: [label-studio, start, --no-browser, --internal-host, 0.0.0.0, --port, "8080", --enable-legacy-api-token]
    ports: ["${PUBLISH_ADDRESS:-127.0.0.1}:8080:8080"]
    volumes: ["label-studio-data:/label-studio/data"]
    environment:
      LABEL_STUDIO_BASE_DATA_DIR: /label-studio/data
      LABEL_STUDIO_HOST: ${LABEL_STUDIO_PUBLIC_URL:-http://localhost:8080}
      LABEL_STUDIO_USERNAME: ${LABEL_STUDIO_EMAIL:?run scripts/compose-env}
      LABEL_STUDIO_PASSWORD: ${LABEL_STUDIO_PASSWORD:?run scripts/compose-env}
      LABEL_STUDIO_USER_TOKEN: ${LABEL_STUDIO_TOKEN:?run scripts/compose-env}
      DJANGO_DB: default
      POSTGRE_HOST: postgres
      POSTGRE_PORT: "5432"
      POSTGRE_NAME: label_studio
      POSTGRE_USER: label_studio
      POSTGRE_PASSWORD: ${LABEL_STUDIO_DB_PASSWORD:?run scripts/compose-env}
      DISABLE_SIGNUP_WITHOUT_LINK: "true"
      COLLECT_ANALYTICS: "false"
      LATEST_VERSION_CHECK: "false"
      SENTRY_DSN: ""
      FRONTEND_SENTRY_DSN: ""
      # The address guard stays on. It bars IPv6 and every reserved IPv4 range but this stack's network,
      # and within that the gateway, which is the host.
      SSRF_PROTECTION_ENABLED: "true"
      USE_DEFAULT_BANNED_SUBNETS: "false"
      USER_ADDITIONAL_BANNED_SUBNETS: "\
        0.0.0.0/8,10.0.0.0/8,100.64.0.0/10,127.0.0.0/8,169.254.0.0/16,172.16.0.0/13,\
        172.24.0.0/14,172.28.0.0/15,172.30.0.0/16,172.31.0.0/17,172.31.128.0/18,172.31.192.0/19,\
        172.31.224.0/20,172.31.240.0/21,172.31.248.0/22,172.31.252.0/23,172.31.254.0/24,172.31.255.1/32,\
        192.0.0.0/24,192.0.2.0/24,192.88.99.0/24,192.168.0.0/16,198.18.0.0/15,198.51.100.0/24,\
        203.0.113.0/24,224.0.0.0/3,::/0"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, python3, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/health')"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: ["postgres-data:/var/lib/postgresql/data"]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run scripts/compose-env}
    configs: [{source: databases, target: /docker-entrypoint-initdb.d/databases.sql}]
    healthcheck:
      <<: *patience
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432"]

  # It only wakes workers, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?run scripts/compose-env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run scripts/compose-env}
    healthcheck:
      <<: *patience
      test: [CMD, redis-cli, -e, -p, "6379", ping]

configs:
  databases:
    content: |
      CREATE USER glossator PASSWORD '${GLOSSATOR_DB_PASSWORD:?run scripts/compose-env}';
      CREATE DATABASE glossator OWNER glossator;
      CREATE USER label_studio PASSWORD '${LABEL_STUDIO_DB_PASSWORD:?run scripts/compose-env}';
      CREATE DATABASE label_studio OWNER label_studio;

networks:
  default:
    ipam:
      config: [{subnet: 172.31.255.0/24, gateway: 172.31.255.1}]

volumes:
  glossator-data:
  label-studio-data:
  postgres-data:
