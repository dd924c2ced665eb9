# One image for every service. From the repository's root:
#   docker build --file deploy/Dockerfile --tag handforhand .
ARG PYTHON=3.11

FROM python:${PYTHON}-slim AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
# For the engine, and for phevaluator, which on Linux has a wheel only for x86-64.
RUN apt-get update && apt-get install --yes --no-install-recommends g++
WORKDIR /src
COPY requirements/run.txt requirements/
# py-rattler only fetches a Valkey, and the image has one.
RUN python -m venv --without-pip /opt/handforhand \
 && python -m pip --python /opt/handforhand install --no-deps --require-hashes \
      --requirement requirements/run.txt \
 && python -m pip --python /opt/handforhand uninstall --yes py-rattler
COPY pyproject.toml README.md LICENSE ./
COPY scripts/build_hook.py scripts/compile_engine.py scripts/
COPY engine engine
COPY services services
COPY deploy/make-secrets.sh /opt/handforhand/bin/
RUN HANDFORHAND_COMPILE=required python -m pip --python /opt/handforhand install --no-deps . \
 && chmod -R a+rX /opt/handforhand \
 && chmod 755 /opt/handforhand/bin/make-secrets.sh

FROM python:${PYTHON}-slim
# A new volume takes its owner from the directory that it is mounted on.
RUN groupadd --gid 10001 handforhand \
 && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /var/lib/handforhand handforhand \
 && install -d -o 10001 -g 10001 -m 700 /var/lib/handforhand \
 && install -d -o 10001 -g 10001 -m 755 /var/lib/grafana-admin /var/lib/postgres-passwords
# `backup` and `restore` load their copy in it. The same major version as the deployments run.
COPY --from=valkey/valkey:9 /usr/local/bin/valkey-server /usr/local/bin/
RUN valkey-server --version
COPY --from=build /opt/handforhand /opt/handforhand
# A command keeps its unanswered requests in XDG_STATE_HOME, and only /tmp is always writable.
ENV PATH=/opt/handforhand/bin:$PATH XDG_STATE_HOME=/tmp/state
USER 10001:10001
EXPOSE 8080 50051
CMD ["handforhand", "--help"]
