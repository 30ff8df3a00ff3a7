"""`/metrics`, for Prometheus: this server's requests, and the store's projects and jobs."""

import time
from collections.abc import Iterator

from flask import Flask, Response, g, request
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from glossator.service import Service
from glossator.status import project_status
from glossator.store.versions import State


class _StoreCollector(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[GaugeMetricFamily]:
        tasks = GaugeMetricFamily("glossator_tasks", "Tasks that are done or open.", labels=["project", "state"])
        jobs = GaugeMetricFamily(
            "glossator_jobs", "Jobs running, waiting or failing.", labels=["project", "kind", "state"]
        )
        serving = GaugeMetricFamily("glossator_serving_version", "The version that serves.", labels=["project"])
        with self._service.store.session() as session:
            statuses = [project_status(session, project) for project in self._service.projects()]
        for status in statuses:
            project = str(status.project.number)
            tasks.add_metric([project, "done"], status.done)
            tasks.add_metric([project, "open"], status.tasks - status.done)
            serving.add_metric([project], next((v.number for v in status.versions if v.state == State.SERVING), 0))
            for job in status.jobs:
                jobs.add_metric([project, job.kind, job.state], 1)
        yield from (tasks, jobs, serving)


def add_metrics(app: Flask, service: Service) -> None:
    registry = CollectorRegistry()
    registry.register(_StoreCollector(service))
    buckets = (0.01, 0.05, 0.15, 0.5, 1, 3, 10, 100)
    seconds = Histogram(
        "glossator_request_seconds", "Time to answer.", ["route", "status"], buckets=buckets, registry=registry
    )

    @app.before_request
    def start_clock() -> None:
        g.began = time.perf_counter()

    @app.after_request
    def observe(response: Response) -> Response:
        seconds.labels(request.endpoint or "unknown", response.status_code).observe(time.perf_counter() - g.began)
        return response

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
