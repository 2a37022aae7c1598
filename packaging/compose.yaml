# PostgreSQL and three servers on one machine. HOST is the name or address by which players reach it.
#   HOST=play.example.org PGPASSWORD=... docker compose -f packaging/compose.yaml up --build
name: terrella

x-server: &server
  image: terrella
  build: { context: .., dockerfile: packaging/Containerfile }
  environment:
    PGPASSWORD: ${PGPASSWORD:?choose a password for the database}
  depends_on:
    database: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 30s

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: terrella
      POSTGRES_PASSWORD: ${PGPASSWORD:?choose a password for the database}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=terrella]
      interval: 2s
      start_period: 60s
    restart: unless-stopped
  first:
    <<: *server
    command: ["postgresql://terrella@database/terrella", --advertise, "${HOST:-127.0.0.1}:29170"]
    ports: [29170:29170/udp]
  second:
    <<: *server
    command: ["postgresql://terrella@database/terrella", --advertise, "${HOST:-127.0.0.1}:29172"]
    ports: [29172:29170/udp]
  third:
    <<: *server
    command: ["postgresql://terrella@database/terrella", --advertise, "${HOST:-127.0.0.1}:29174"]
    ports: [29174:29170/udp]

volumes:
  database:
