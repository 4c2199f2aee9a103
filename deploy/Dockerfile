# Built from the repository's root: docker build --file deploy/Dockerfile .
FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/goldsmith && /opt/goldsmith/bin/pip install --no-cache-dir --constraint constraints.txt ".[server]"

FROM python:3.11-slim
COPY --from=build /opt/goldsmith /opt/goldsmith
RUN useradd --uid 1000 --create-home goldsmith && install -d -o goldsmith -m 700 /data
ENV PATH=/opt/goldsmith/bin:$PATH GOLDSMITH_HOME=/data PYTHONUNBUFFERED=1
USER goldsmith
WORKDIR /data
EXPOSE 8000
CMD ["gunicorn", "--config", "python:goldsmith.web", "--bind", "0.0.0.0:8000"]
