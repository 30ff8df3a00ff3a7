"""The compose file: valid, closed by default, and working when its commands run as plain processes."""

import ipaddress
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from glossator.demo.processes import running
from glossator.encoding import model_cache
from glossator.settings import StudioAccess
from glossator.studio.client import Studio
from glossator.studio.transport import StudioError
from tests.e2e.test_connecting import DAMP, TEXT
from tests.programs import ROOT, eventually, free_port, label_studio_program, require


def compose_config(folder):
    plugin = shutil.which("docker") and subprocess.run(["docker", "compose", "version"], capture_output=True)
    program = ["docker", "compose"] if plugin and plugin.returncode == 0 else [require("docker-compose", "Compose 2")]
    shutil.copy(ROOT / "docker-compose.yml", folder)
    return subprocess.run([*program, "config", "--format", "json"], cwd=folder, capture_output=True, text=True)


@pytest.fixture
def config(tmp_path):
    subprocess.run([ROOT / "scripts/compose-env"], cwd=tmp_path, check=True, capture_output=True)
    result = compose_config(tmp_path)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_there_is_no_default_password(tmp_path):
    result = compose_config(tmp_path)
    assert result.returncode != 0
    assert "run scripts/compose-env" in result.stderr


def test_only_two_ports_are_published_and_only_the_stacks_network_is_open(config):
    services = config["services"]
    published = {(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", [])}
    assert published == {("glossator", "127.0.0.1"), ("label-studio", "127.0.0.1")}
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["connect"]
    listed = services["label-studio"]["environment"]["USER_ADDITIONAL_BANNED_SUBNETS"]
    banned = [ipaddress.ip_network(subnet) for subnet in listed.split(",")]
    (network,) = config["networks"]["default"]["ipam"]["config"]
    members = list(ipaddress.ip_network(network["subnet"]).hosts())
    assert [str(host) for host in members if any(host in subnet for subnet in banned)] == [network["gateway"]]
    for private in ("10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"):
        covered = [subnet for subnet in banned if subnet.version == 4] + [ipaddress.ip_network(network["subnet"])]
        assert any(ipaddress.ip_network(private).subnet_of(whole) for whole in ipaddress.collapse_addresses(covered))


def test_the_stacks_commands_and_settings_work_together(config, postgres_server, tmp_path, pytestconfig):
    """Only addresses, folders and programs' paths differ: here the stack's network is 127.0.0.1 alone."""
    ports = {"9090": free_port(), "8080": free_port(), "6379": free_port(), "5432": postgres_server[0]}
    programs = {
        "glossator": Path(sys.executable).with_name("glossator"),
        "label-studio": label_studio_program(),
        "redis-server": require("redis-server", "apt install redis-server"),
        "python3": sys.executable,
    }
    other_loopback = list(ipaddress.ip_network("127.0.0.0/8").address_exclude(ipaddress.ip_network("127.0.0.1/32")))

    def local(value):
        value = re.sub(
            r"\b(glossator|label-studio|postgres|redis|localhost)(?=:\d{4}\b)|^postgres$|^0\.0\.0\.0$",
            "127.0.0.1",
            value,
        )
        value = re.sub(r"\b(9090|8080|6379|5432)\b", lambda port: str(ports[port[0]]), value)
        value = value.replace("127.0.0.0/8", ",".join(map(str, other_loopback)))
        return value.replace("/label-studio/data", str(tmp_path / "label-studio"))

    def process(name, command=None):
        service = config["services"][name]
        program, *arguments = command or service["command"]
        settings = {key: local(value) for key, value in service.get("environment", {}).items()}
        return [programs.get(program, program), *map(local, arguments)], {
            **settings,
            "GLOSSATOR_DATA_DIR": str(tmp_path),
        }

    def succeeds(name, command=None):
        arguments, settings = process(name, command)
        result = subprocess.run(arguments, env={**os.environ, **settings}, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout or True

    # The fixture's own user is also called glossator, so it stands in for the one that the stack creates.
    with psycopg.connect(
        host="127.0.0.1", port=ports["5432"], user="glossator", dbname="postgres", autocommit=True
    ) as db:
        for statement in config["configs"]["databases"]["content"].splitlines():
            db.execute(statement.replace("CREATE USER glossator", "ALTER USER glossator"))
    model_cache(tmp_path).symlink_to(pytestconfig.cache.mkdir("models"))
    with ExitStack() as stack:
        for name in ("redis", "label-studio", "glossator", "worker"):
            arguments, settings = process(name)
            arguments += ["--bind", "127.0.0.1"] if name == "redis" else []
            stack.enter_context(running(arguments, settings, tmp_path / f"{name}.log"))
        for name in ("postgres", "redis", "glossator", "worker", "label-studio"):
            eventually(lambda name=name: succeeds(name, config["services"][name]["healthcheck"]["test"][1:]), 600)
        assert "Connected project 1" in succeeds("connect")
        assert "connected already" in succeeds("connect")

        settings = process("glossator")[1]
        studio = Studio(StudioAccess(settings["LABEL_STUDIO_URL"], settings["LABEL_STUDIO_API_KEY"]))
        first, second = studio.import_tasks(1, [{"text": TEXT}] * 2)
        value = {"start": 0, "end": len(DAMP), "labels": ["Evidence"]}
        result = [{"from_name": "label", "to_name": "text", "type": "labels", "value": value}]
        studio.call("POST", f"/api/tasks/{first}/annotations/", {"result": result})
        eventually(lambda: "version 1: serving" in succeeds("glossator", ["glossator", "status"]))
        (prediction,) = studio.call("GET", f"/api/tasks/{second}/")["predictions"]
        assert [item["value"] for item in prediction["result"]] == [{**value, "text": DAMP}]
        assert "A test event arrived" in succeeds("glossator", ["glossator", "doctor"])
        with pytest.raises(StudioError, match="403"):
            studio.save_webhook(None, 1, f"http://127.0.0.2:{ports['9090']}/webhook", {})
