# SQLite needs cgo, so both stages use the same Debian release and its C library.
FROM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=1 go build -trimpath -ldflags "-s -w -X main.releaseVersion=$VERSION" -o /out/bot ./cmd/bot

FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates curl \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home --home-dir /data branchwise \
 && install --directory --owner branchwise --group branchwise --mode 0700 /data
COPY --from=build /out/bot /usr/local/bin/bot
USER 10001:10001
# The database and the App's credentials go in the working directory.
WORKDIR /data
VOLUME /data
ENV HOST=0.0.0.0 PORT=3000
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=5s CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:$PORT/healthz" || exit 1
ENTRYPOINT ["bot"]
CMD ["serve"]
