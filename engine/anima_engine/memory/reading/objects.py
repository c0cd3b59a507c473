"""Readers for what follows a verb. Each gives the end of its object and a key, or None if it is not of its sort."""

from collections.abc import Callable
from typing import NamedTuple

from anima_engine.memory.reading.kin import role
from anima_engine.memory.reading.lexicon import is_known_name, is_known_place, listed, stem, wordset
from anima_engine.memory.reading.phrases import head, is_proper, key, phrase_end, starts_time, with_attachments
from anima_engine.memory.reading.words import Word, Words, at, joined


class Object(NamedTuple):
    end: int
    key: str


Reader = Callable[[Words, int], Object | None]

_JUDGEMENTS = wordset(
    "terrible awful bad good great horrible lousy hard slow fast quick better worse decent crap shit useless "
    "rubbish nervous total real natural regular amazing poor careful safe free secret fake glorified unpaid personal"
) - {"personal"}
_NOT_JOBS = wordset(
    "pessimist optimist realist idealist perfectionist tourist racist sexist narcissist feminist socialist communist "
    "capitalist atheist buddhist cyclist masochist sadist minimalist pacifist nihilist specialist finalist hobbyist "
    "guitarist pianist violinist bassist magician purist egoist terrorist activist conformist extremist"
)
_LIGHT_VERBS = wordset("play eat watch listen drink go do be")
_EMPTY_VERBS = wordset(
    "say admit ask think tell break interrupt bother be feel get have know hear see let keep believe seem sound "
    "complain disappoint lie talk chat bring put mention need imagine pretend wait try lose wake miss"
)
_STUDENTS = wordset("student freshman sophomore undergrad undergraduate postgrad major fresher")
_SCHOOLS = wordset("university uni college school academy institute polytechnic")
_SORTS_OF_PERSON = ("night owl", "early bird", "only child", "morning person", "dog person", "cat person")


def _phrase(words: Words, start: int) -> Words:
    return words[start : phrase_end(words, start)]


def _placelike(each: Word) -> bool:
    return each.capital or (each.parts == "?" and each.text.isalpha()) or is_known_place(each.text)


def anything(words: Words, start: int) -> Object | None:
    """A thing that can be named: not a pronoun, "this song" or "the way"."""
    phrase = _phrase(words, start)
    if not phrase or not key(phrase):
        return None
    noun = head(phrase)
    titled = noun.capital or any(map(is_proper, phrase))
    if noun.base in listed("vague") and not titled and (noun.form != "ing" or noun.parts[0] == "n"):
        return None
    end = start + len(phrase)
    if at(words, end).text == "of" or (titled and at(words, end + 1).capital):
        end = with_attachments(words, end)
    return Object(end, key(words[start:end]))


def activity(words: Words, start: int) -> Object | None:
    """ "swimming in the sea", "to bake bread", "going to gigs"."""
    infinitive = at(words, start).text == "to"
    verb = at(words, start + infinitive)
    if "v" not in verb.parts or (verb.form != "ing") != infinitive or verb.base in _EMPTY_VERBS:
        return None
    after = start + infinitive + 1
    after += at(words, after).text in ("out", "up", "outside", "outdoors", "alone", "abroad")
    end = with_attachments(words, phrase_end(words, after) if not starts_time(words, after) else after)
    if at(words, end).text in listed("pronouns", "determiners") - {"every", "most", "all", "a"}:
        return None
    if end == after and verb.base in _LIGHT_VERBS | {"make", "take", "spend", "use", "look"}:
        return None
    named = words[after:end] if verb.base in _LIGHT_VERBS else words[start:end]
    return Object(end, key(named)) if key(named) else None


def taste(words: Words, start: int) -> Object | None:
    first = at(words, start)
    if first.text == "to" or (first.form == "ing" and first.parts[0] == "v" and not first.capital):
        found = activity(words, start)
    else:
        found = anything(words, start)
    if found is None:
        return None
    if found.end - start == 1 and first.parts[0] == "a" and not first.capital and first.text not in _COLOURS:
        return None if first.text not in listed("languages", "nationalities") else found
    following = at(words, found.end)
    aimed = any(each.text in ("you", "your", "yours") for each in words[found.end : found.end + 3])
    pointed = first.text == "the" and following.text in listed("prepositions") and following.text != "of"
    leads_on = following.form in ("ing", "ed") or following.text in ("to", "like", "being")
    if aimed or leads_on or (pointed and at(words, found.end + 1).text in ("this", "that", "it")):
        return None
    if following.text in ("on", "in", "with", "about", "without") and not starts_time(words, found.end + 1):
        end = with_attachments(words, found.end)
        return Object(end, key(words[start:end]) if first.form != "ing" else found.key)
    if first.text == "my" and following.parts[0] == "a":
        return Object(found.end + 1, found.key)
    return found


_COLOURS = wordset("red orange yellow green blue purple pink black white grey gray brown teal turquoise classical")


def place(words: Words, start: int) -> Object | None:
    """A named place, or a phrase that ends in one: "Leeds", "a small town near Cork", "Portland, Oregon"."""
    start_of_name = start + (at(words, start).text in ("outside", "near")) + (at(words, start + 1).text == "of")
    end = max(phrase_end(words, start_of_name), start_of_name + _placelike(at(words, start_of_name)))
    if end == start_of_name or at(words, start).text in ("my", "our"):
        return None
    first = head(words[start:end])
    if not _placelike(first):
        if first.base in listed("dwellings") or first.field == "location":
            end = with_attachments(words, end)
        elif not (is_known_name(first.text) and words[start].parts != "f" and end - start > 1):
            return None
    if at(words, end).text == "," and is_known_place(at(words, end + 1).text) and not at(words, end + 2).finite:
        end = phrase_end(words, end + 1) if phrase_end(words, end + 1) > end + 1 else end
    names = [each for each in words[start:end] if _placelike(each) or (each is first and is_known_name(each.text))]
    names = [each for each in names if each.base not in listed("dwellings", "vague")]
    return Object(end, key(names[:1] if "," in joined(words[start:end]) else names)) if key(names) else None


def dwelling(words: Words, start: int) -> Object | None:
    phrase = _phrase(words, start)
    if phrase and head(phrase).base in listed("dwellings") | {"sea", "beach", "campus", "basement"}:
        return Object(start + len(phrase), key([head(phrase)]))
    return None


def company(words: Words, start: int) -> Object | None:
    """Those one lives with."""
    phrase = _phrase(words, start)
    if not any(role(each.text) or is_proper(each) or each.text == "family" for each in phrase):
        return None
    end = start + len(phrase)
    more = company(words, end + 1) if at(words, end).text in ("and", ",") else None
    return Object(more.end if more else end, key(phrase))


def _is_job(each: Word) -> bool:
    trained = each.field in ("person", "") and each.base.endswith(("ist", "ician", "grapher", "keeper", "smith"))
    return each.base in listed("jobs") or (trained and each.base not in _NOT_JOBS)


def _described(words: Words, start: int) -> Words:
    """The phrase after "a", without an age: "a 34 year old nurse" gives "nurse"."""
    phrase = _phrase(words, start)
    return phrase[1:] if phrase and phrase[0].text in ("a", "an", "the") else ()


def job(words: Words, start: int) -> Object | None:
    phrase = _described(words, start)
    if not phrase:
        phrase = _phrase(words, start)
        if not phrase or not (phrase[-1].form == "s" or phrase[-1].text in ("head", "ceo", "cto", "manager")):
            return None
    end = phrase_end(words, start)
    if any(each.text in _JUDGEMENTS or role(each.text) for each in phrase[:-1]) and phrase[-1].base == "owner":
        return None
    if any(each.text in _JUDGEMENTS or each.text in ("former", "retired", "aspiring", "ex") for each in phrase):
        return None
    if not _is_job(phrase[-1]) and not (phrase[-1].text == "head" and at(words, end).text == "of"):
        return None
    if words[start].text == "the" and at(words, end).text not in ("at", "of", "for"):
        return None
    if at(words, end).text in ("to", "'s") or at(words, end + 1).text in ("heart", "disguise", "spirit"):
        return None
    return Object(with_attachments(words, end) if at(words, end).text == "of" else end, key(phrase[-1:]))


def any_job(words: Words, start: int) -> Object | None:
    """After "work as", any noun is a job."""
    phrase = _phrase(words, start)
    return (
        Object(start + len(phrase), key(phrase[-1:])) if phrase and head(phrase).base not in listed("vague") else None
    )


def employer(words: Words, start: int) -> Object | None:
    phrase = _phrase(words, start)
    if not phrase or starts_time(words, start) or head(phrase).text in ("desk", "pace", "table", "living", "home"):
        return None
    noun = head(phrase)
    named = noun.capital or noun.parts == "?" or (len(phrase) == 1 and is_known_name(noun.text))
    brand = len(phrase) == 1 and noun.text in ("amazon", "apple", "target", "shell", "boots", "subway")
    if named or brand or noun.base in listed("workplaces") | _SCHOOLS or noun.field == "group":
        end = with_attachments(words, start + len(phrase)) if noun.base in _SCHOOLS else start + len(phrase)
        return Object(end, key(phrase))
    if phrase[0].parts == "f" and noun.field in ("artifact", "location") and phrase[0].text in ("a", "an"):
        return Object(start + len(phrase), key(phrase))
    return None


def trade(words: Words, start: int) -> Object | None:
    if at(words, start).text == "it" and at(words, start + 1).parts == "f":
        return Object(start + 1, "it")
    phrase = _phrase(words, start)
    bare = phrase and phrase[0].parts != "f" and head(phrase).form != "s" and not starts_time(words, start)
    idiom = wordset("silence bed peace vain progress mysterious pyjama theory general")
    if bare and head(phrase).base not in idiom | listed("vague") and not _placelike(head(phrase)):
        return Object(start + len(phrase), key(phrase))
    return None


def student(words: Words, start: int) -> Object | None:
    phrase = _described(words, start)
    if not phrase or any(each.text in _JUDGEMENTS for each in phrase):
        return None
    end = start + 1 + len(phrase)
    in_school = phrase[-1].text in ("junior", "senior", "year") and at(words, end).text in ("in", "at")
    if phrase[-1].text in _STUDENTS or in_school:
        return Object(with_attachments(words, end), key(phrase))
    return None


def school(words: Words, start: int) -> Object | None:
    phrase = _phrase(words, start)
    if phrase and (head(phrase).base in _SCHOOLS | {"grade", "kindergarten"} or head(phrase).text in ("mit", "ucla")):
        return Object(with_attachments(words, start + len(phrase)), key(phrase))
    return None


def field_of_study(words: Words, start: int) -> Object | None:
    found = anything(words, start)
    if found is None or words[start].text in ("the", "my") or starts_time(words, start):
        return None
    if head(words[start : found.end]).parts[0] in "ar" and words[found.end - 1].text not in listed("languages"):
        return None
    return Object(with_attachments(words, found.end), found.key)


def identity(words: Words, start: int) -> Object | None:
    """ "a single mum of two", "an only child", "left-handed", "half Irish"."""
    index = start + (at(words, start).text in ("a", "an"))
    if joined(words[index : index + 2]) in _SORTS_OF_PERSON:
        return Object(index + 2, joined(words[index : index + 2]))
    phrase = _described(words, start)
    if not phrase:
        alone = at(words, start + 1).parts == "f" or starts_time(words, start + 1)
        return Object(start + 1, words[start].text) if alone and at(words, start).text in listed("traits") else None
    noun, end = phrase[-1], start + 1 + len(phrase)
    if noun.text in ("man", "woman") and not any(each.text in listed("traits") or each.parts == "#" for each in phrase):
        return None
    owner = noun.text == "owner" and any(role(each.text) for each in phrase)
    if (noun.text in listed("identities") or owner) and not any(each.text in _JUDGEMENTS for each in phrase):
        counted = at(words, end).text in ("of", "to") and at(words, end + 1).parts == "#"
        return Object(max(end + 2, phrase_end(words, end + 1)) if counted else end, key([noun]))
    return None


def pastime(words: Words, start: int) -> Object | None:
    """A game, sport, instrument or craft."""
    first = at(words, start)
    if first.form == "ing" and first.base in listed("pastime verbs") | {"play", "do"}:
        return activity(words, start)
    phrase = _phrase(words, start)
    if phrase and (stem(head(phrase).text) in listed("pastimes", "pastime verbs") or head(phrase).text == "games"):
        named = phrase[:-1] if len(phrase) > 1 and phrase[-1].form == "s" and "lesson" in phrase[-1].text else phrase
        return Object(with_attachments(words, start + len(phrase)), key(named))
    return None


def played(words: Words, start: int) -> Object | None:
    phrase = _phrase(words, start)
    titled = bool(phrase) and (head(phrase).capital or head(phrase).parts == "?") and not starts_time(words, start)
    return pastime(words, start) or (Object(start + len(phrase), key(phrase)) if titled else None)


def possession(words: Words, start: int) -> Object | None:
    phrase = _phrase(words, start)
    if not phrase or phrase[0].text == "the" or (phrase[0].text == "my" and at(phrase, 1).text not in ("own", "first")):
        return None
    noun = head(phrase)
    if noun.base in listed("possessions") or noun.text in listed("possessions"):
        return Object(with_attachments(words, start + len(phrase)), key([noun]))
    return None


def food(words: Words, start: int) -> Object | None:
    found = anything(words, start)
    if found is None or starts_time(words, start) or words[start].text in ("a", "the", "my"):
        return None
    noun = head(words[start : found.end])
    return found if noun.field in ("food", "animal", "plant", "substance", "artifact") else None


def one_of(*classes: str, extra: str = "") -> Reader:
    """A reader of phrases whose last word is in one of the word classes."""

    def reader(words: Words, start: int) -> Object | None:
        first = start + (at(words, start).text in ("a", "an"))
        allowed = listed(*classes) | wordset(extra)
        for index in range(first, first + 4):
            each, following = at(words, index), at(words, index + 1)
            if each.text in allowed or each.base in allowed:
                if following.base in allowed and following.parts != "f":
                    continue
                end = index + 1 + (following.text == "'s")
                compound = following.parts[0] == "n" and not starts_time(words, end) and following.base != "diet"
                return None if compound else Object(end + (following.base == "diet"), key([each]))
            if each.parts == "f" and each.text not in ("'s", "very", "really"):
                break
        return None

    return reader


def nothing(words: Words, start: int) -> Object:
    """For claims that the verb alone makes."""
    return Object(start, "")
