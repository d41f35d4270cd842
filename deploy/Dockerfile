# From the repository's root: docker build -f deploy/Dockerfile -t rumorwatch .

# The full image has a compiler, for any dependency with no wheel on this platform.
FROM python:3.11-bookworm AS build
RUN python -m venv /opt/rumorwatch
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.cache/pip \
    /opt/rumorwatch/bin/pip install -c constraints.txt .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/rumorwatch /opt/rumorwatch
ENV PATH=/opt/rumorwatch/bin:$PATH PYTHONUNBUFFERED=1
RUN useradd --create-home --uid 10001 rumorwatch
USER 10001
WORKDIR /home/rumorwatch
# A new volume takes its owner from the folder that it covers.
RUN mkdir -p .cache/huggingface
ENTRYPOINT ["rumorwatch"]
CMD ["worker"]
