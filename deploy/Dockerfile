# From the top of the checkout: docker build -f deploy/Dockerfile -t ttt .
FROM debian:12-slim AS build
WORKDIR /src
COPY . /src
RUN ./dev package

FROM debian:12-slim
COPY --from=build /src/build/packages/*.deb /tmp/
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends /tmp/*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists /usr/lib/ttt \
    && useradd --uid 10001 --no-create-home ttt \
    && install -d -o ttt -g ttt -m 700 /var/lib/ttt
USER 10001:10001
ENV XDG_STATE_HOME=/var/lib TTT_LISTEN=0.0.0.0:7306 TTT_HTTP=0.0.0.0:7380
VOLUME /var/lib/ttt
EXPOSE 7306 7380
ENTRYPOINT ["ttt-server"]
