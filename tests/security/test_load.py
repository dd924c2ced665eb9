import json

import pytest

from tests.e2e.test_demo import run


@pytest.mark.parametrize("transport", ["grpc", "browser"])
def test_the_load_generator_plays_over_tls(vault, tmp_path, transport):
    server = ["--server", vault.address, "--tls-ca", str(vault.certificates.ca)]
    crowd = ["--players", "4", "--seconds", "2", "--think", "0.2", "--json"]
    crowd += ["--transport", transport]
    ran = run("load", *server, *crowd, "--secret", vault.secret, cwd=tmp_path)
    report = json.loads(ran.stdout)
    assert (report["errors"], report["actions"] > 0) == (0, True)
