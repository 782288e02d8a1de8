FROM node:22-trixie-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:22-trixie-slim
# Node and Python repositories work as they are. For other toolchains, build an image FROM this one.
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    bubblewrap build-essential ca-certificates git openssh-client postgresql-client python3 python3-pytest python3-venv \
  && rm -rf /var/lib/apt/lists/*
RUN --mount=from=build,source=/tmp,target=/packed \
  npm install --global --ignore-scripts /packed/capstan-*.tgz \
  && npm cache clean --force \
  && install -d -o node -g node -m 700 /data

USER node
ENV CAPSTAN_HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 4400
ENTRYPOINT ["capstan"]
CMD ["web", "--host", "0.0.0.0"]
