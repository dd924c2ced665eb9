"""Chat as the API tells it, and how a speaker stands in each kind of event."""

from handforhand.engine.chat import Remark
from handforhand.engine.room.state import Room
from handforhand.engine.silences import EVERYONE
from handforhand.engine.tournament.formats.stages import LAST
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import PlayerId
from handforhand.internal.v1.internal_pb2 import Speaker
from handforhand.v1.chat_pb2 import ChatLine, Voice
from handforhand.v1.chat_service_pb2 import Silences
from handforhand.views import ids, stages, wire


def line(remark: Remark, name: str) -> ChatLine:
    return ChatLine(
        id=remark.id,
        time=wire.timestamp(remark.at),
        voice=wire.enum(Voice, remark.voice),
        speaker_id=remark.speaker,
        display_name=name,
        text=remark.text,
    )


def silences(silenced: tuple[str, ...]) -> Silences:
    speakers = [each for each in silenced if each != EVERYONE]
    return Silences(everyone=EVERYONE in silenced, speaker_ids=speakers)


def in_tournament(id: str, t: Tournament, player: PlayerId) -> Speaker:
    speaker = Speaker(whole_event_id=stages.id_of(id, LAST) if t.settings.stage else "")
    if entry := t.latest(player):
        speaker.display_name, speaker.playing = entry.name, entry.finish is None
        speaker.table_id = ids.within(id, entry.table)
    return speaker


def in_room(id: str, room: Room, player: PlayerId) -> Speaker:
    if guest := room.guest(player):
        return Speaker(display_name=guest.name, playing=True, table_id=id)
    return Speaker(display_name=room.line[player].name) if player in room.line else Speaker()
