from handforhand.runtime.journal.commits import Commit
from handforhand.runtime.journal.store import Changes

KIND = "kind"


def commits_after(position, count=1):
    commits = []
    for _ in range(count):
        events = b"events %d" % (position.number + 1)
        commits.append(Commit(position, position := position.next(), events, b"a broadcast"))
    return commits


async def add(store, journal, count=1, **more):
    """Gives the commits."""
    head = (await store.head(journal)).position
    commits = commits_after(head, count)
    assert await store.commit(journal, head, Changes(KIND, commits, **more))
    return commits
