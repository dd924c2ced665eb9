"""What a service needs to know. The command line gives each as a flag and as a variable."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class ServiceSettings:
    redis_url: str = field(repr=False)
    broker_url: str = field(repr=False)
    secret: str = field(repr=False)  # signs tokens, and proves the services to each other
    wait_for_replicas: int = 0  # of Redis, before a commit is acknowledged
    host: str = "127.0.0.1"
    port: int = 0  # 0 is any free one: the services find each other through Redis
    advertise: str = ""  # the host by which other services reach this one, if it is not `host`
