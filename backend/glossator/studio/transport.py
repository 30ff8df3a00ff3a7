"""HTTP to Label Studio with either kind of token, which goes to the configured host and nowhere else."""

import re
import ssl
import threading
import time
from typing import Any
from urllib.parse import unquote

import httpx

from glossator.limits import DOCUMENT_CHARACTERS
from glossator.settings import StudioAccess
from glossator_models.errors import GlossatorError, InputError

_FILE_PATH = re.compile(r"/data/(upload/[^\r\n]+|local-files/?\?d=[^\r\n]+)")
_ACCESS_SECONDS = 240  # An access token lasts 300.


class StudioError(GlossatorError):
    """Label Studio refused a request or, if `status` is None, could not be reached."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def is_file_path(value: str) -> bool:
    """Whether a task's value is the relative URL of a file that Label Studio holds."""
    return _FILE_PATH.fullmatch(value) is not None


def _is_valid(url: str) -> bool:
    try:
        httpx.URL(url)
    except (httpx.InvalidURL, UnicodeError):
        return False
    return True


class Transport:
    def __init__(self, access: StudioAccess) -> None:
        if not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", access.url) or not _is_valid(access.url):
            raise InputError("Label Studio's URL must look like http://localhost:8080.")
        if not re.fullmatch(r"[\w.=-]+", access.token, re.ASCII):
            raise InputError("That is not a Label Studio token. Copy it from Account & Settings.")
        self.url = access.url
        self._token = access.token
        self._bearer = ("", 0.0)
        self._refreshing = threading.Lock()
        self._http = httpx.Client(
            base_url=access.url,
            timeout=httpx.Timeout(120, connect=5),
            follow_redirects=False,
            trust_env=False,
            verify=ssl.create_default_context() if access.url.startswith("https") else False,
        )

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, path: str, json: Any = None, **params: Any) -> Any:
        """The JSON that a route answers, or None if it answers nothing."""
        return self._json(self._send(method, path, json=json, params=params or None))

    def _json(self, response: httpx.Response) -> Any:
        try:
            return response.json() if response.content else None
        except ValueError:
            raise StudioError(f"{self.url} does not answer like Label Studio. Check the URL.") from None

    def fetch_text(self, address: str) -> str:
        """A file's text, decoded as the editor's browser decodes it, so that offsets agree."""
        path = address.removeprefix(self.url)
        if not is_file_path(path) or not _is_valid(path) or ".." in re.split(r"[/\\?=]", unquote(path)):
            raise InputError(f"Its text is behind a URL that is not a file of the Label Studio at {self.url}.")
        content = bytearray()
        response = self._send("GET", path, stream=True)
        try:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > 4 * DOCUMENT_CHARACTERS:
                    raise InputError(f"Its file is longer than the limit of {DOCUMENT_CHARACTERS:,} characters.")
        except httpx.HTTPError as error:
            raise self._unreachable(error) from error
        finally:
            response.close()
        return content.decode("utf-8-sig", "replace")

    def _authorization(self) -> str:
        if self._token.count(".") != 2:
            return f"Token {self._token}"
        # A personal access token is a JWT that only buys short-lived ones.
        with self._refreshing:
            if time.monotonic() >= self._bearer[1]:
                request = self._http.build_request("POST", "/api/token/refresh/", json={"refresh": self._token})
                self._bearer = (self._json(self._exchange(request))["access"], time.monotonic() + _ACCESS_SECONDS)
            return f"Bearer {self._bearer[0]}"

    def _send(self, method: str, path: str, *, stream: bool = False, **content: Any) -> httpx.Response:
        request = self._http.build_request(method, path, **content)
        request.headers["Authorization"] = self._authorization()
        try:
            return self._exchange(request, stream)
        except StudioError as error:
            if error.status != 401 or not self._bearer[1]:
                raise
        self._bearer = ("", 0.0)
        request.headers["Authorization"] = self._authorization()
        return self._exchange(request, stream)

    def _exchange(self, request: httpx.Request, stream: bool = False) -> httpx.Response:
        try:
            response = self._http.send(request, stream=stream)
            if response.is_success:
                return response
            response.read()
        except httpx.HTTPError as error:
            raise self._unreachable(error) from error
        raise StudioError(self._explain(response), response.status_code)

    def _unreachable(self, error: httpx.HTTPError) -> StudioError:
        return StudioError(f"Label Studio at {self.url} cannot be reached ({type(error).__name__}).")

    def _explain(self, response: httpx.Response) -> str:
        if response.status_code == 401:
            return (
                f"Label Studio at {self.url} refused the token: it has expired, was revoked, or is a legacy token "
                "while those are off, as they are by default. Create a personal access token under Account & "
                "Settings, and give it to `glossator connect` or as LABEL_STUDIO_API_KEY."
            )
        if response.is_redirect:
            return f"{self.url} redirects elsewhere, where the token is not sent. Give Label Studio's own URL."
        detail: Any = ""
        if response.headers.get("content-type", "").startswith("application/json"):
            body = response.json()
            detail = (body.get("validation_errors") or body.get("detail")) if isinstance(body, dict) else body
        route = f"{response.request.method} {response.request.url.path}"
        # A refused task is quoted whole after "::", and this message reaches logs and the job's status.
        reason = str(detail or "").partition(" :: ")[0][:400]
        return f"Label Studio answered {response.status_code} to {route}. {reason}".strip()
