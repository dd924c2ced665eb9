"""French, Spanish and German words in English, so that the rest need know only that."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Final

# In lower case and without accents. An underscore is a space.
_FOREIGN: Final = {
    "level": "niveau niv palier nivel ronda stufe runde",
    "levels": "niveaux niveles rondas stufen runden",
    "small": "petite petit petites pb pequena pequeno pequenas chica cp klein kleiner kleine",
    "big": "grosse gros grosses grande grandes gb cg gross grosser",
    "blind": "blinde ciega",
    "blinds": "blindes ciegas",
    "break": "pause pausa descanso receso entracte",
    "breaks": "pauses pausen pausas descansos",
    "dinner": "diner dejeuner repas cena comida almuerzo abendessen mittagessen",
    "duration": "duree durees duracion dauer lange",
    "time": "temps horaire tiempo horario zeit uhrzeit",
    "hour": "heure hora stunde",
    "hours": "heures horas stunden std",
    "minutes": "minuto minutos minuten",
    "seconds": "seconde secondes segundo segundos seg sekunde sekunden sek",
    "start": "debut depart inicio comienzo beginn anfang",
    "starting": "initial inicial iniciales anfangs",
    "end": "fin ende bis",
    "total": "totale totaux cumul cumule cumulee ecoule acumulado transcurrido gesamt summe",
    "average": "moyen moyenne promedio durchschnitt",
    "stack": "tapis pila",
    "chips": "jetons fichas puntos",
    "player": "joueur jugador",
    "players": "joueurs jugadores spieler",
    "rebuy": "recave recaves recompra recompras",
    "registration": "inscription inscriptions inscripcion registro anmeldung registrierung",
    "tournament": "tournoi torneo turnier",
    "prizes": "gains prix classement premio premios puesto preise platz auszahlung",
    "notes": "commentaire commentaires remarque remarques notas observaciones bemerkung hinweis",
    "day": "jour journee dia tag",
    "type": "tipo typ",
    "number": "numero nummer",
    "every": "chaque toutes_les tous_les cada todos_los todos jede jeder jeden alle",
    "after": "apres despues tras nach",
    "per": "par por pro je",
    "of": "de du des del",
    "the": "le la el der die",
    "and": "et und",
    "no": "non sans pas_de aucun aucune sin ninguno ninguna nein kein keine keiner ohne",
    "yes": "oui vrai si ja wahr",
}
_ENGLISH: Final = {
    word.replace("_", " "): meaning for meaning, words in _FOREIGN.items() for word in words.split()
}
_WORD: Final = re.compile(rf"(?<![a-z])({'|'.join(sorted(_ENGLISH, reverse=True))})(?![a-z])")
_IN_A_COMPOUND: Final = re.compile(
    r"(?<=[a-z]{3})(?<!uhr)(?=(pause|stufe|dauer|lange|zeit)n?\b)"
    r"|((?<=start)|(?<=anfangs))(?=stack|chips)"
)


def plain(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=4096)
def english(text: str) -> str:
    """Word for word, in lower case, and with `camelCase` and `Kaffeepause` as two words."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-zA-Z])|_", " ", text)
    parted = _IN_A_COMPOUND.sub(" ", plain(parted).casefold())
    return _WORD.sub(lambda found: _ENGLISH[found[0]], parted)


def says(pattern: str, spelling: Callable[[str], str] = english) -> Callable[[str], bool]:
    """A test of whether a text has the pattern in it, whatever its language."""
    search = re.compile(pattern).search
    return lambda text: bool(search(spelling(text)))


def in_any(*meanings: str) -> str:
    """A pattern, for text that must stay as it is written."""
    return "|".join(word for meaning in meanings for word in (meaning, *_FOREIGN[meaning].split()))
