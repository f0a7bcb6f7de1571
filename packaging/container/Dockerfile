# From the checkout's root, on x86-64 or Arm:
#   docker build -f packaging/container/Dockerfile -t warpgrade .
#   docker run --rm -v "$PWD:/lab" --user "$(id -u)" warpgrade grade lab7 histogram.cu

FROM debian:12-slim AS build
COPY . /source
RUN /source/scripts/package

FROM debian:12-slim
RUN --mount=from=build,source=/source/build,target=/built \
    apt-get -q update && apt-get -q install -y --no-install-recommends /built/warpgrade_*.deb git \
    && rm -rf /var/lib/apt/lists/* && useradd --create-home --shell /bin/bash student
USER student
WORKDIR /lab
RUN grade doctor
