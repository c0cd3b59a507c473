"""The words of a line that tell what it is about."""

import re
import unicodedata

GIST_CHARACTERS = 2000

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han and Hangul
_MARKS = "\u0300-\u036f\u0900-\u0963\u0970-\u0dff"  # accents and Indic vowel signs, which \w leaves out
_CONTRACTION = r"(?:'(t)\b|'(?:s|m|d|re|ve|ll)\b)?"
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_MARKS}])+){_CONTRACTION}")
_ASCII_WORD = re.compile(rf"([a-z0-9]+){_CONTRACTION}")
"""The same for plain text, in half the time. Forgetting reads every line again."""

_GRAMMAR = """
    a an the this that these those some any each every all both either other another such own same no not nor
    i me my mine myself you your yours yourself he him his himself she her hers herself it its itself
    we us our ours ourselves they them their theirs themselves im ive u ur ya
    am is are was were be been being do does did doing done have has had having
    can cannot could will would shall should may might must gonna wanna gotta dont cant didnt
    and or but if so as than then because cause while though although also too very just only even ever yet still
    of to in on at by for with from about into onto over under up down out off through during before after since
    around between again there here now what whats which who whom whose when where why how
    more most much many lot lots something anything everything thing things stuff kind kinds type types sort
    get gets got getting let lets
"""
_CHATTER = """
    hey hi hello oh ah wow yeah yep yes yup nope nah ok okay well hmm um haha lol thanks thank please
    really totally definitely absolutely actually super pretty quite sure
"""
_EVERYDAY = """
    good great nice fine bad better best worse awesome amazing cool lovely wonderful glad happy sad sorry hard easy
    big small little long short new old first last next right wrong real true whole different one two three few bit
    day days today tonight tomorrow yesterday morning afternoon evening night week weeks weekend month months
    year years time times hour hours minute minutes moment ago soon later lately recently always never often
    sometimes usually already anymore back away together maybe probably perhaps anyway enough else without
    go goes going went gone come comes coming came make makes making made take takes taking took give gave put
    keep kept try tried trying start started stop stopped use used need needs needed want wants wanted
    like likes liked love loves loved hate hates enjoy enjoys prefer stand favourite favorite
    think thinks thinking thought know knows knew feel feels feeling felt guess mean means hope wish wonder
    say says said saying tell tells telling told talk talks talked talking ask asked hear heard listen chat chatting
    see saw seen look looks looking seem seems sound sounds find found help happen happened happens happening
    call called name named remember forget way people person someone anyone everyone nothing life idea
    bye goodbye goodnight welcome care share sharing mind finally honestly basically literally kinda
    tired bored excited exciting proud sweet funny fun interesting inspiring beautiful weird strange awful terrible
    upset angry scared nervous worried lonely calm busy alright home ugh wait luck lucky
"""
_IRREGULAR = """
    become/became begin/began/begun bite/bitten bleed/bled blow/blew/blown break/broke/broken bring/brought build/built
    burn/burnt buy/bought catch/caught choose/chose/chosen come/came deal/dealt dig/dug draw/drew/drawn dream/dreamt
    drink/drank drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found
    fly/flew/flown forget/forgot/forgotten forgive/forgave/forgiven freeze/froze/frozen give/gave/given go/went/gone
    grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held keep/kept know/knew/known lead/led learn/learnt
    leave/left lend/lent lose/lost make/made mean/meant meet/met pay/paid ride/rode/ridden run/ran say/said
    see/saw/seen sell/sold send/sent shoot/shot sing/sang/sung sit/sat sleep/slept speak/spoke/spoken spend/spent
    steal/stole/stolen swim/swam take/took/taken teach/taught tell/told think/thought throw/threw/thrown
    wake/woke/woken wear/wore/worn win/won write/wrote/written
    child/children/kid foot/feet tooth/teeth man/men woman/women mouse/mice
    mother/mum/mom father/dad grandmother/grandma/granny grandfather/grandpa/grandad favourite/favorite colour/color
"""
_FORMS = {form: family.split("/") for family in _IRREGULAR.split() for form in family.split("/")}
FILLER = frozenset((_GRAMMAR + _CHATTER).split())
"""Never indexed."""
EVERYDAY = frozenset(_EVERYDAY.split())
"""Searchable, but two lines that share only these are not about the same thing."""


def words(text: str) -> list[str]:
    """In lower case, without contractions. A script that has no spaces is cut into overlapping pairs."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    if text.isascii():
        return ["not" if negated else word for word, negated in _ASCII_WORD.findall(text)]
    found: list[str] = []
    for run, word, negated in _WORD.findall(text):
        if run:
            found.extend(run[start : start + 2] for start in range(max(1, len(run) - 1)))
        else:
            found.append("not" if negated else word)
    return found


def telling(text: str) -> list[str]:
    return [word for word in words(text) if word not in FILLER]


def forms(word: str) -> list[str]:
    """A word and those forms of it that stemming does not join: a question has "buy" where its answer has "bought"."""
    return _FORMS.get(word, [word])


def gist(text: str) -> str:
    """What is embedded. Without its filler a line takes less than half the time, and is found as often."""
    opening = text[:GIST_CHARACTERS]
    return " ".join(telling(opening)) or opening


def cues(text: str) -> set[str]:
    """The words that tie a text to a subject, without a plural's s."""
    return {word.removesuffix("s") for word in telling(text) if word not in EVERYDAY and len(word) > 1}
