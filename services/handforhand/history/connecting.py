"""Opening SQLite or PostgreSQL, and bringing its tables up to date."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from handforhand.history.address import SQLITE
from handforhand.history.queries import Sql
from handforhand.history.refusals import HistoryUnavailable
from handforhand.history.schema import REVISION
from handforhand.runtime.process import extras

T = TypeVar("T")

APPLICATION: Final = "handforhand"

_PATIENCE_SECONDS: Final = 5
_POSTGRESQL_OPTIONS: Final = {
    "application_name": APPLICATION,
    "connect_timeout": str(_PATIENCE_SECONDS),
    "keepalives_idle": "10",
    "tcp_user_timeout": "15000",
}
_SQLITE_PRAGMAS: Final = (
    "journal_mode = WAL",
    "synchronous = FULL",  # Redis forgets what a transaction has, so that must outlast a power cut
    "secure_delete = ON",
    "journal_size_limit = 16000000",
)


class Pool:
    """Its calls block."""

    def __init__(self, url: str) -> None:
        self._url, self._is_migrated = url, False
        self._engine: sa.Engine | None = None

    def open(self) -> None:
        """Not from two threads at once."""
        if not self._is_migrated:
            self.transact(_migrate)
            self._is_migrated = True

    def transact(self, work: Callable[[Sql], T]) -> T:
        try:
            self._engine = self._engine or _engine(self._url)
            with self._engine.begin() as connection:
                return work(Sql(connection))
        except (SQLAlchemyError, OSError) as error:
            # Only the first line: those after it may quote a row, with its cards.
            cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
            raise HistoryUnavailable(cause) from None

    def close(self) -> None:
        if self._engine:
            self._engine.dispose()


def _engine(url: str) -> sa.Engine:
    if url.startswith(SQLITE):
        return _sqlite(url.removeprefix(SQLITE))
    try:
        given = sa.make_url(url)
    except ValueError:  # which would quote the password
        raise HistoryUnavailable("its URL cannot be read: escape any @, : or / in it") from None
    ours = given.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_OPTIONS, **given.query})
    engine = sa.create_engine(ours, pool_pre_ping=True, hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def let_no_frozen_writer_keep_its_lock(connection: Any, _: object) -> None:
        connection.execute("SET idle_in_transaction_session_timeout = '30s'")
        connection.commit()

    return engine


def _sqlite(path: str) -> sa.Engine:
    if path != ":memory:" and not Path(path).exists():
        Path(path).touch(mode=0o600)  # SQLite gives its other files the same mode
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=path),
        connect_args={"timeout": _PATIENCE_SECONDS},
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def set_up(connection: Any, _: object) -> None:
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _migrate(sql: Sql) -> None:
    """Whichever process comes first does it, in one transaction, and the others wait."""
    connection, version = sql.connection, sa.table("alembic_version", sa.column("version_num"))
    if sa.inspect(connection).has_table(version.name):
        found = connection.scalar(sa.select(version))
        if found == REVISION:
            return
        if int(found or 0) > int(REVISION):
            raise HistoryUnavailable("a newer version has changed its tables: upgrade")
    with extras.hidden("pygments"):  # from Mako, for pages of errors
        from alembic import command, config

    lock = "BEGIN IMMEDIATE" if sql.is_sqlite else "SELECT pg_advisory_xact_lock(1751541864)"
    connection.exec_driver_sql(lock)
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "handforhand.history:migrations")
    command.upgrade(settings, "head")
