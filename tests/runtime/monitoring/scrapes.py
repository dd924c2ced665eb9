from prometheus_client.parser import text_string_to_metric_families

from tests.gateway.http.curl import Curl


class Scrape:
    def __init__(self, url):
        self.text = Curl(url).get("/metrics").body.decode()
        families = text_string_to_metric_families(self.text)
        self.samples = [sample for family in families for sample in family.samples]

    def __call__(self, name, **labels):
        """The sum of the samples that have those labels. None if there are none."""
        values = [
            sample.value
            for sample in self.samples
            if sample.name == f"handforhand_{name}" and labels.items() <= sample.labels.items()
        ]
        return sum(values) if values else None
