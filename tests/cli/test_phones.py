"""Which address the links of `serve` have. Nothing here listens beyond this machine."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from handforhand.cli.serve import whole
from handforhand.cli.serve.phones import where_to_meet
from handforhand.launcher.ports import LOOPBACK
from handforhand.runtime.process.settings import ServiceSettings, Tls

EVERYWHERE = "0.0.0.0"


@pytest.fixture
def interfaces(monkeypatch):
    """A laptop with Docker, a tunnel and an unplugged cable, and what a test adds."""
    found = {"lo": LOOPBACK, "docker0": "172.17.0.1", "tun0": "10.8.0.2", "eth0": "192.168.9.9"}

    def addresses():
        return {
            name: [SimpleNamespace(family=socket.AF_INET, address=its, broadcast=name != "tun0")]
            for name, its in found.items()
        }

    def stats():
        return {name: SimpleNamespace(isup=name != "eth0") for name in found}

    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    monkeypatch.setattr(psutil, "net_if_stats", stats)
    return found


def url(host=EVERYWHERE, **settings):
    return where_to_meet(host, 8080, ServiceSettings("", "", "", **settings))[1]


def test_links_have_the_machines_address_on_the_rooms_network(interfaces, capsys, tmp_path):
    assert url() == ""
    interfaces["wlan0"] = "192.168.1.7"
    assert url() == "http://192.168.1.7:8080"
    assert url(LOOPBACK) == url(tls=Tls(cert=tmp_path)) == ""
    assert capsys.readouterr().err == ""


def test_of_two_networks_it_says_which_it_took(interfaces, capsys):
    interfaces |= {"eth1": "10.0.0.5", "wlan0": "192.168.1.7"}
    assert url() == "http://192.168.1.7:8080"
    assert "--public-url http://10.0.0.5:8080" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("given", "is_doubted"),
    [
        ("http://192.168.1.20:8080", True),
        ("http://192.168.1.7:8080", False),
        ("http://192.168.1.20", False),  # a proxy
        ("http://poker.example.com:8080", False),
    ],
)
def test_a_url_that_is_given_is_kept(interfaces, capsys, given, is_doubted):
    interfaces["wlan0"] = "192.168.1.7"
    assert url(public_url=given) == given
    assert ("this machine is 192.168.1.7" in capsys.readouterr().err) == is_doubted


def test_a_port_that_links_name_is_not_given_up_for_another(monkeypatch):
    with socket.create_server((LOOPBACK, 0)) as taken:
        monkeypatch.setattr(whole, "USUAL_HTTP_PORT", usual := taken.getsockname()[1])
        settings = ServiceSettings("", "", "", port=50051, public_url=f"http://a.example:{usual}")
        assert whole.http_port(LOOPBACK, settings) == usual
