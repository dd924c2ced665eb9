"""The API's messages as tables for people."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

from handforhand.cli import times
from handforhand.cli.printing import blinds, money, print_table, say
from handforhand.cli.remote.showing import words
from handforhand.cli.remote.showing.words import cash, figure, who, word
from handforhand.v1 import table_pb2
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.ledger_pb2 import LedgerKind, LedgerLine
from handforhand.v1.settings_pb2 import Step

Row = Mapping[str, str]

_TEXT: Final = (
    "Id Name State Starts Player Notes Time Kind Reference By Command Detail Reason Goods Lapses "
    "Position Cards Blinds Accepted Event URL"
)


def rows(listed: Iterable[Row], none: str = "", footer: str = "") -> None:
    """Columns with nothing in them are left out. `none` is said if there are no rows."""
    table = list(listed)
    if table:
        headings = [heading for heading in table[0] if any(row[heading] for row in table)]
        cells = ([row[heading] for heading in headings] for row in table)
        print_table(headings, cells, footer, text=_TEXT.split())
    elif none:
        say(none)


def entry(of: pb.Entry, currency: str) -> Row:
    return {
        "Place": figure(of.place),
        **who(of),
        "Stack": figure(of.stack),
        "Table": words.table_number(of.table_id),
        "Seat": figure(of.seat),
        "Prize": cash(of.prize, currency),
        "Bounty": cash(of.bounty, currency),
        "Bounties won": cash(of.bounties_won, currency),
        "Knockouts": figure(of.knockouts),
        "Rebuys": figure(of.rebuys),
        "Add-on": "yes" * of.added_on,
        "Notes": ", ".join(words.remarks(of)),
    }


def ledger_line(line: LedgerLine, names: Mapping[str, str] | None = None) -> Row:
    name = (names or {}).get(line.player_id, "")
    return {
        "Time": words.when(line.time),
        "Player": line.player_id or "(the house)",
        "Name": name * (name != line.player_id),
        "Entry": figure(line.entry_id),
        "Kind": word(LedgerKind, line.kind) + ", reversed" * line.reversal,
        "Amount": money(line.amount, line.currency),
        "Reference": line.reference,
    }


def steps(given: Sequence[Step], now: int | None) -> Iterator[Row]:
    level = 0
    for index, step in enumerate(given):
        level += not step.is_break
        yield {
            "Level": "Break" if step.is_break else str(level),
            "Blinds": "" if step.is_break else blinds(step.blinds),
            "Length": times.countdown(step.duration.ToMilliseconds()),
            "Notes": "under way" * (index == now),
        }


def seat(of: table_pb2.Seat) -> Row:
    notes = {
        "folded": of.folded,
        "sitting out": of.away,
        words.owing(of): of.owes_blind,
        f"loses the seat at {words.when(of.absence_deadline)}": of.HasField("absence_deadline"),
        "leaves when the hand ends": of.leaving,
        f"{of.pending_chips:+,} chips when the hand ends": of.pending_chips,
    }
    return {
        "Seat": str(of.seat),
        **who(of),
        "Stack": f"{of.stack:,}",
        "Bet": figure(of.bet),
        "Position": word(table_pb2.Position, of.position) if of.position else "",
        "Cards": " ".join(of.cards),
        "Notes": ", ".join(note for note, holds in notes.items() if holds),
    }


def buy_in(terms: table_pb2.TableSettings) -> str:
    return " to ".join(money(n, terms.currency) for n in (terms.min_buy_in, terms.max_buy_in))


def print_seats(table: table_pb2.Table) -> None:
    name, hand = table.settings.name or f"Table {figure(table.number)}".strip(), table.hand
    say(f"{name} ({table.id}): {word(table_pb2.TableState, table.state)}.")
    if table.state == table_pb2.TABLE_STATE_STOPPED:
        say(words.mending(table.id))
        if not table.seats:  # they cannot be read until then
            return
    if table.HasField("settings"):
        say(stakes(table.settings), *_limits(table.settings))
    if table.HasField("next_settings"):
        say(f"Other settings come when this hand ends. {stakes(table.next_settings)}")
    if hand.id and not hand.ended:
        board = f" Board {' '.join(hand.board)}." * bool(hand.board)
        turn = f" Seat {hand.turn.seat} is to act." * hand.HasField("turn")
        say(f"Hand {hand.number}, at {blinds(hand.blinds)}. Pot {hand.pot:,}.{board}{turn}")
    say("")
    rows(map(seat, table.seats), "Nobody is seated.")
    if table.alternates:
        say("", f"Waiting for a seat: {', '.join(a.display_name for a in table.alternates)}.")


def stakes(terms: table_pb2.TableSettings) -> str:
    price = f"{blinds(terms.blinds)}, at {money(1, terms.currency)} a chip"
    return f"{terms.table_size} seats. Blinds {price}. Buy-in {buy_in(terms)}."


def _limits(terms: table_pb2.TableSettings) -> Iterator[str]:
    absence, back = (t.ToMilliseconds() for t in (terms.absence_limit, terms.return_time))
    yield f"Whoever is away or broke for {times.span(absence)} is cashed out."
    if back:
        yield f"Whoever is back within {times.span(back)} brings at least what they left with."
    if (rake := terms.rake).basis_points:
        hands = "each hand that sees a flop" if rake.no_flop_no_drop else "every hand"
        cap = f", up to {money(rake.cap, terms.currency)}" * bool(rake.cap)
        yield f"The rake is {rake.basis_points / 100:g}% of {hands}{cap}."


def print_deal(deal: pb.Deal, currency: str) -> None:
    kind = "ICM" if deal.kind == pb.DEAL_KIND_ICM else word(pb.DealKind, deal.kind)
    outlook = {
        pb.DEAL_STATE_PROPOSED: " The hand under way may change the amounts.",
        pb.DEAL_STATE_OFFERED: f" It lapses at {words.when(deal.expire_time)}.",
    }
    say(f"Deal {deal.id} ({kind}): {word(pb.DealState, deal.state)}.{outlook.get(deal.state, '')}")
    shares = (
        {
            **who(share),
            "Stack": f"{share.stack:,}",
            "Amount": money(share.amount, currency),
            "Accepted": "yes" * share.accepted,
        }
        for share in deal.shares
    )
    left = deal.left_to_play_for
    rows(shares, footer=f"{money(left, currency)} is left to play for." * bool(left))
