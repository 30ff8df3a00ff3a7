"""Calls Glossator from a backend built on `label-studio-ml`. Copy this file into that backend.

Set GLOSSATOR_URL, GLOSSATOR_USER and GLOSSATOR_PASSWORD. Events are not forwarded: Glossator gets them
from Label Studio itself, through the webhook that `glossator connect --no-backend` adds.
"""

import os
from typing import Any

import flask
import requests
from label_studio_ml.model import LabelStudioMLBase


class GlossatorForwarder(LabelStudioMLBase):  # type: ignore[misc]
    def predict(self, tasks: list[dict[str, Any]], **kwargs: Any) -> list[Any]:
        # The SDK passes on neither the project nor its current config, so both come from its request.
        response = requests.post(
            os.environ["GLOSSATOR_URL"].rstrip("/") + "/predict",
            json={**flask.request.get_json(), "tasks": tasks},
            auth=(os.environ["GLOSSATOR_USER"], os.environ["GLOSSATOR_PASSWORD"]),
            timeout=95,
        )
        response.raise_for_status()
        # Without our version, Label Studio stores a prediction under this backend's, and finds it again.
        return [
            result and {"result": result["result"], "score": result["score"]} for result in response.json()["results"]
        ]
