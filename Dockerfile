# docker build -t nuthatch .
# docker run --rm -v nuthatch:/data nuthatch crawl mycrawl https://docs.example.org/

FROM gcc:16 AS build
WORKDIR /src
RUN apt-get update \
 && apt-get install -y --no-install-recommends pipx \
 && pipx install --global 'cmake>=4.4'
COPY .python-version .
COPY tools/common.sh tools/packages.txt tools/
RUN bash -c 'source tools/common.sh && install_packages run package'
COPY . .
RUN cmake -S . -B build -G Ninja && cmake --build build --parallel "$(nproc)" --target package

# The release that gcc:16 is built on.
FROM debian:13-slim
COPY --from=build /src/build/nuthatch_*.deb /tmp/
RUN apt-get update \
 && apt-get install -y --no-install-recommends /tmp/nuthatch_*.deb \
 && rm -rf /var/lib/apt/lists/* /tmp/nuthatch_*.deb \
 && useradd --uid 1000 --home-dir /data --no-create-home nutch \
 && install -d -o nutch -g nutch /data
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8983
ENTRYPOINT ["nutch"]
CMD ["help"]
