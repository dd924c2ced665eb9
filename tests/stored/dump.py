"""A Redis as plain JSON and a history as SQL, which no version of the server has a say in."""

import base64
import re
import sqlite3
from contextlib import closing

_OF_A_GAME = re.compile(r"hfh:\{\d+\}:")
_PASSING = re.compile(r":receipt:|:presence$")
_OF_THE_STORE = "hfh:history", "hfh:identity", "hfh:signing-secret"


def keys_of(redis):
    names = (key.decode() for key in redis.scan_iter("hfh:*", 1000))
    return sorted(name for name in names if _OF_A_GAME.match(name) and not _PASSING.search(name))


def dump(redis):
    return {key: _read(redis, key) for key in keys_of(redis)}


def dump_all(redis):
    """Receipts, links and revocations too. Only who is alive, connected or calling is left out."""
    names = sorted(key.decode() for key in redis.scan_iter("hfh:{*", 1000))
    return {key: _read(redis, key) for key in names if not re.search(":presence$|:tokens:", key)}


def dump_whole(redis):
    """With what ties it to its history, and what it signs with."""
    return dump_all(redis) | {key: _read(redis, key) for key in _OF_THE_STORE}


def load(redis, dumped):
    for key, stored in dumped.items():
        ((kind, items),) = stored.items()
        if kind == "hash":
            redis.hset(key, mapping=_decoded(items))
        elif kind == "string":
            redis.set(key, base64.b64decode(items))
        elif kind == "list":
            redis.rpush(key, *map(base64.b64decode, items))
        elif kind == "zset":
            redis.zadd(key, items)
        else:
            for id, fields in items.items():
                redis.xadd(key, _decoded(fields), id)


def dump_history(path):
    with closing(sqlite3.connect(path)) as database:
        return "".join(f"{statement}\n" for statement in database.iterdump())


def load_history(path, dumped):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as database:
        database.executescript(dumped)


def _read(redis, key):
    match redis.type(key).decode():
        case "hash":
            return {"hash": _encoded(redis.hgetall(key))}
        case "string":
            return {"string": base64.b64encode(redis.get(key)).decode()}
        case "list":
            return {"list": [base64.b64encode(item).decode() for item in redis.lrange(key, 0, -1)]}
        case "zset":
            scored = redis.zrange(key, 0, -1, withscores=True)
            return {"zset": {member.decode(): int(score) for member, score in scored}}
        case "stream":
            return {"stream": {id.decode(): _encoded(fields) for id, fields in redis.xrange(key)}}
        case kind:
            raise TypeError(f"{key} is a {kind}")


def _encoded(fields):
    return {name.decode(): base64.b64encode(value).decode() for name, value in fields.items()}


def _decoded(fields):
    return {name: base64.b64decode(value) for name, value in fields.items()}
