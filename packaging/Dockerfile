# From the repository's root: docker build -f packaging/Dockerfile -t mcptray .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /mcptray . && mkdir /data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /data /data
COPY --from=build /mcptray /mcptray
USER 65532:65532
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s CMD ["/mcptray", "healthcheck", "8080"]
ENTRYPOINT ["/mcptray", "serve", "--http", "0.0.0.0:8080", "--data", "/data"]
CMD ["inventory"]
