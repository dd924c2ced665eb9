"""What Redis and its scripts do, on dictionaries. Nothing here expires."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import assert_never

from handforhand.runtime.journal import collections
from handforhand.runtime.journal.commits import FORMAT, START, Position
from handforhand.runtime.journal.history import (
    SHARDS,
    STAMP,
    Appended,
    FeedElement,
    Listing,
    Numbered,
    shard_of,
)
from handforhand.runtime.journal.store import PAGE, Head, Moved, SetAlarm, Snapshot
from handforhand.runtime.process.registry import Noted, TimeMarks
from handforhand.views import storage


def writes(method):
    method.writes = True
    return method


def durable(method):
    """A write that waits for the store's replicas, if any are waited for."""
    method.durable = True
    return writes(method)


@dataclass
class Journal:
    position: Position = START
    format: int = 0
    condemned: bool = False
    deleted: bool = False
    moved: Moved = Moved.NOTHING
    log: list = field(default_factory=list)
    snapshot: Snapshot | None = None
    fallback: bytes | None = None
    players: dict = field(default_factory=dict)
    devices: dict = field(default_factory=dict)
    takeovers: int = 0
    guest_list: dict = field(default_factory=dict)
    chat: bytes = b""


class Memory:
    """The calls of LiveStore and Registry, each answered at once."""

    def __init__(self):
        self._journals = defaultdict(Journal)
        self._receipts = {}
        self._alarms = defaultdict(dict)
        self._numbered, self._appended = defaultdict(dict), defaultdict(list)
        self._directories = defaultdict(set)
        self._feed = [[] for _ in range(SHARDS)]
        self._last_stamps, self._database_id = {}, ""
        self._marks, self._clock_history = TimeMarks(0, 0), b""
        self._beats = defaultdict(dict)
        self._revoked, self._revocations = {}, 0
        self._links, self._link_receipts = {}, set()
        self._tokens, self._browsers = defaultdict(dict), defaultdict(dict)

    # JournalStore

    @durable
    def commit(self, journal, head, changes):
        its = self._journals[journal]
        if its.position != head or its.deleted or its.format > FORMAT:
            return False
        for other, position in changes.rests_on:
            found = [each.position for each in self.commits(other, position.number)[:1]]
            if not found or (found[0].number == position.number and found[0] != position):
                return False
        if its.moved is Moved.ALL and not changes.commits:
            return True
        its.log += changes.commits
        its.position, its.format = changes.commits[-1].position if changes.commits else head, FORMAT
        for kept in changes.kept:
            self._keep(journal, kept)
        for digest, receipt in changes.receipts.items():
            self._receipts[journal, digest] = receipt
        for name, set_alarm in changes.alarms.items():
            if set_alarm.alarm.message:
                self._alarms[changes.kind][journal, name] = set_alarm
            else:
                self._alarms[changes.kind].pop((journal, name), None)
        its.fallback = changes.fallback or its.fallback
        if changes.snapshot:
            its.snapshot = changes.snapshot
            its.log = [each for each in its.log if each.position.number >= changes.oldest_commit]
        return True

    @durable
    def mend(self, journal, last):
        its = self._journals[journal]
        if not its.log or its.log[-1].position != last or its.format > FORMAT:
            return False
        its.position, its.format = last, FORMAT
        return True

    def head(self, journal):
        its = self._journals[journal]
        return Head(its.position, its.format, its.condemned, its.deleted, its.moved)

    def snapshot(self, journal):
        return self._journals[journal].snapshot

    def fallback(self, journal):
        return self._journals[journal].fallback

    def commits(self, journal, first):
        log = self._journals[journal].log
        start = max(0, first - log[0].position.number) if log else 0
        return log[start : start + PAGE]

    def last_commit(self, journal):
        return next(reversed(self._journals[journal].log), None)

    def receipts(self, journal, digests):
        return {d: self._receipts[journal, d] for d in digests if (journal, d) in self._receipts}

    @writes
    def claim_alarms(self, kind, now, until):
        due = [alarm for alarm, _ in self.alarms_to_claim(kind, now)]
        for alarm in due:
            self._alarms[kind][alarm.journal, alarm.name] = SetAlarm(alarm, until)
        return due

    @writes
    def settle_alarm(self, kind, alarm, claim_at):
        alarms, name = self._alarms[kind], (alarm.journal, alarm.name)
        if name in alarms and alarms[name].alarm == alarm:
            if claim_at:
                alarms[name] = SetAlarm(alarm, claim_at)
            else:
                del alarms[name]

    def alarms_to_claim(self, kind, by):
        return [each for each in self._alarms[kind].values() if each.claim_at <= by]

    @writes
    def clear_alarms(self, kind, journals):
        self._alarms[kind] = {n: a for n, a in self._alarms[kind].items() if n[0] not in journals}

    @durable
    def condemn(self, journal, notice):
        its = self._journals[journal]
        if its.format and not its.condemned:
            its.condemned = True
            self._feed[shard_of(journal)].append(notice)

    @durable
    def delete(self, journal, collections, listings=()):
        self.unlist(journal, listings)
        self._journals[journal] = Journal(deleted=True)
        for collection in collections:
            self._numbered.pop((journal, collection), None)
            self._appended.pop((journal, collection), None)

    def chat(self, journal):
        return self._journals[journal].chat

    @durable
    def replace_chat(self, journal, old, new, kept_for):
        its = self._journals[journal]
        if its.deleted or its.chat != old:
            return False
        its.chat = new
        return True

    def _keep(self, journal, kept):
        match kept:
            case Numbered(collection, number, record):
                self._numbered[journal, collection][number] = record
            case Appended(collection, records):
                self._appended[journal, collection] += records
            case Listing(directory, _, True):
                self._directories[directory].add(kept.line(journal))
            case Listing():
                self.unlist(journal, [kept])
            case FeedElement(data):
                self._feed[shard_of(journal)].append(data)
            case _:
                assert_never(kept)

    # History

    def numbered(self, journal, collection, numbers):
        return list(map(self._numbered[journal, collection].get, numbers))

    def numbers(self, journal, collection):
        return list(self._numbered[journal, collection])

    def appended(self, journal, collection, start, stop):
        return self._appended[journal, collection][start:stop]

    def length(self, journal, collection):
        return len(self._appended[journal, collection])

    def lines(self, directory, before, most):
        older = (line for line in self._directories[directory] if not before or line < before)
        return sorted(older, reverse=True)[:most]

    def is_listed(self, directory, journal):
        return any(line.endswith(f".{journal}") for line in self._directories[directory])

    def count_listed(self, directory):
        return len(self._directories[directory])

    @writes
    def unlist(self, journal, listings):
        for listing in listings:
            self._directories[listing.directory].discard(listing.line(journal))

    def feed_lengths(self):
        return list(map(len, self._feed))

    def feed(self, shard, start, stop):
        return self._feed[shard][start:stop]

    def feed_stamp(self, shard, number):
        found = self.feed(shard, number, number + 1)
        return found[0][:STAMP] or self._last_stamps.get((shard, number), b"") if found else None

    @writes
    def scrub_feed(self, event):
        part = self._feed[shard_of(event)]
        part[:] = [e[:STAMP] if e.startswith(event.encode(), STAMP) else e for e in part]

    # Letting go of what history has

    def database_id(self):
        return self._database_id

    @durable
    def name_database(self, id):
        self._database_id = self._database_id or id
        return self._database_id == id

    def count_moved(self, journal, collection):
        return self._appended[journal, collection].count(b"")

    def count_feed_moved(self, shard):
        return self._feed[shard].count(b"")

    def all_receipts(self, journal):
        return {digest: data for (its, digest), data in self._receipts.items() if its == journal}

    @writes
    def drop_receipts(self, journal, digests):
        for digest in digests:
            self._receipts.pop((journal, digest), None)

    @durable
    def drop_numbered(self, journal, collection, numbers):
        self._mark(journal, Moved.SOME)
        for number in numbers:
            self._numbered[journal, collection].pop(number, None)

    @durable
    def drop_appended(self, journal, collection, stop):
        records = self._appended[journal, collection]
        if any(records[: max(0, stop)]):
            self._mark(journal, Moved.SOME)
            records[:stop] = [b""] * len(records[:stop])

    @writes
    def drop_feed(self, shard, stop, last):
        part = self._feed[shard]
        if stop > len(part) or part[stop - 1][:STAMP] != last[:STAMP]:
            return False
        part[:stop] = [b""] * stop
        self._last_stamps = {k: stamp for k, stamp in self._last_stamps.items() if k[0] != shard}
        self._last_stamps[shard, stop - 1] = last[:STAMP]
        return True

    @durable
    def leave_marker(self, event, head):
        if not self._is_at(event, head):
            return False
        for collection in collections.ALL:
            self._numbered.pop((event, collection), None)
            self.drop_appended(event, collection, self.length(event, collection))
        condemned = self._journals[event].condemned
        self._journals[event] = Journal(head, FORMAT, condemned, moved=Moved.ALL)
        return True

    @durable
    def drop_part(self, part, head):
        if not self._is_at(part, head):
            return False
        self.delete(part, collections.ALL)
        self._journals[part].moved = Moved.ALL
        return True

    @durable
    def unlist_if_at(self, event, head, listing):
        if self._is_at(event, head):
            self.unlist(event, [listing])
        return self._is_at(event, head)

    def _is_at(self, journal, head):
        its = self._journals[journal]
        return its.position == head and not its.deleted and its.format <= FORMAT

    def _mark(self, journal, moved):
        if (its := self._journals[journal]).format:
            its.moved = max(its.moved, moved)

    # Erasing

    @durable
    def rewrite_numbered(self, journal, collection, number, old, new):
        if self.numbered(journal, collection, [number]) == [old]:
            self._numbered[journal, collection][number] = new

    @durable
    def rewrite_appended(self, journal, collection, index, old, new):
        if self.appended(journal, collection, index, index + 1) == [old]:
            self._appended[journal, collection][index] = new

    @durable
    def rewrite_feed(self, shard, index, old, new):
        if self.feed(shard, index, index + 1) == [old]:
            self._feed[shard][index] = new

    @durable
    def rewrite_receipt(self, journal, digest, old, new):
        if self._receipts.get((journal, digest)) == old:
            self._receipts[journal, digest] = new

    def rewrite_files(self):
        pass

    # Registry

    def time_marks(self):
        return self._marks

    def clock_history(self):
        return self._clock_history

    @writes
    def raise_time_marks(self, marks, history):
        self._clock_history = history
        self._marks = TimeMarks(*map(max, self._marks, marks))

    @writes
    def beat(self, service, address, now, forget_before):
        beats = self._beats[service] | {address: now}
        self._beats[service] = {a: at for a, at in beats.items() if at > forget_before}

    @writes
    def leave(self, service, address):
        self._beats[service].pop(address, None)

    def heartbeats(self, service):
        return self._beats[service].copy()

    @writes
    def report_players(self, event, here, gone, now):
        its = self._journals[event]
        its.players = {p: at for p, at in its.players.items() if p not in gone}
        its.players |= dict.fromkeys(here, now)

    def count_players(self, event, since):
        return sum(at >= since for at in self._journals[event].players.values())

    @durable
    def revoke(self, token, now, until):
        self._revoked = {t: at for t, at in self._revoked.items() if at > now} | {token: until}
        self._revocations += 1

    def revocations(self):
        return self._revocations

    def revoked(self):
        return self._revoked.copy()

    @writes
    def note_tokens(self, roll, noted, now, most):
        kept = self._tokens[roll]
        for name, new in noted.items():
            kept[name] = Noted(new.record, max(new.expires_at, kept.get(name, new).expires_at))
        last = sorted(kept, key=lambda name: kept[name].expires_at)[-most:]
        self._tokens[roll] = {name: kept[name] for name in last if kept[name].expires_at > now}

    def tokens(self, roll, cursor, prefix, count=None):
        return {name: it for name, it in self._tokens[roll].items() if name.startswith(prefix)}, 0

    @writes
    def forget_tokens(self, roll, names):
        for name in names:
            self._tokens[roll].pop(name, None)

    @writes
    def note_browser(self, player, browser, now, since):
        noted = sorted((self._browsers[player] | {browser: now}).items(), key=lambda it: it[::-1])
        self._browsers[player] = {each: at for each, at in noted[-5:] if at > since}

    def browsers(self, player, since):
        return [browser for browser, at in self._browsers[player].items() if at >= since]

    @writes
    def forget_browsers(self, player):
        self._browsers.pop(player, None)

    def link(self, player):
        return self._links.get(player, b"")

    def links(self, cursor, count=None):
        return self._links.copy(), 0

    @durable
    def replace_link(self, player, old, new, receipt=""):
        if self.link(player) != old:
            return False
        self._links[player] = new
        if not new:
            del self._links[player]
        if receipt:
            self._link_receipts.add(receipt)
        return True

    def has_link_receipt(self, receipt):
        return receipt in self._link_receipts

    def guest_list(self, event, fields):
        return [self._journals[event].guest_list.get(field, b"") for field in fields]

    @durable
    def change_guest_list(self, event, read, written):
        its = self._journals[event]
        if not its.format or its.moved is Moved.ALL:
            return None
        if self.guest_list(event, read) != list(read.values()):
            return False
        its.guest_list |= written
        return True

    @writes
    def claim_seat(self, event, link, device, resumes):
        its = self._journals[event]
        if not its.format or its.moved is Moved.ALL:
            return 0
        if its.devices.get(link, device) != device:
            if resumes:
                return None
            its.takeovers += 1
        its.devices[link] = device
        return its.takeovers

    def capacity(self):
        return storage.Capacity(storage.Memory(0, 0, False), False, None, None)

    def takeovers(self, event):
        return self._journals[event].takeovers

    def devices(self, event, links):
        return list(map(self._journals[event].devices.get, links))
