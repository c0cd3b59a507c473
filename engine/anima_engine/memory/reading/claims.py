"""The table of things that one can say of a person, and the statements that a predicate makes by it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from anima_engine.memory.reading import objects as o
from anima_engine.memory.reading.lexicon import listed
from anima_engine.memory.reading.phrases import head, is_proper, key, phrase_end, starts_time, with_attachments
from anima_engine.memory.reading.statement import Kind
from anima_engine.memory.reading.words import Words, at, joined


@dataclass(frozen=True, slots=True)
class Claim:
    verb: str  # a pattern for the start of the predicate's core
    reader: o.Reader
    kind: Kind
    slot: str  # the key of the object is added to it
    ends: tuple[str, ...] = ()
    over: bool = False  # the verb itself says that it has ended: "quit"
    negated: bool = False  # it applies to the negated verb, and to that alone
    many: bool = False  # its object may be a list
    lasting: bool = False  # it says nothing where the clause is about today


_LIKE = (
    r"love|like|adore|enjoy|prefer|be (?:into|obsessed with|addicted to|fond of|keen on|passionate about|interested in"
    r"|(?:crazy|mad|nuts) (?:about|for)|big (?:on|into)|fascinated by|hooked on|a (?:\w+ )?(?:fan|lover) of"
    r"|(?:a )?sucker for)|(?:got|gotten|be getting) into|have a (?:soft spot|weakness|passion|thing) for|support|root for"
)
_DISLIKE = r"hate|dislike|detest|loathe|despise|(?:gone|went) off"
_FEAR = r"be (?:\w+ly )?(?:afraid|scared|terrified|frightened|petrified) of|have an? (?:\w+ )?(?:fear|phobia) of"
_WORK = r"(?:work|be working|started working|be employed)(?: (?:part-time|full-time|remotely|nights|weekends))?"
_HIRED = (
    r"(?:got|have|landed|started|took|accepted|found) (?:an?|my|the) (?:\w+ |part-time )?(?:job|position|role|internship)"
    r"|(?:got|was) (?:hired|promoted)"
)
_MOVED = r"(?:moved|relocated|emigrated)(?: (?:back|over|out|up|down|here|house))?(?: from \w+(?: \w+)?)?"
_LIVE = r"(?:live|be living|be based|be located|reside|settled)(?: (?:out|up|down|over|here|alone|right))?"
_DEGREE = r"(?:an?|my|her|his) (?:\w+ )?(?:phd|masters|master 's|degree|doctorate|mba|bachelors|bachelor 's|msc|ba|ma)"
_JOBLESS = (
    r"(?:quit|lost|left|resigned from) (?:my|her|his) job|(?:got|was|be) (?:fired|sacked|laid off|made redundant|let go)"
    r"(?! up)|resigned(?! myself)|handed in (?:my|her|his) notice|be (?:unemployed|jobless|between jobs|out of work)"
    r"|(?:be )?retired(?! to| for the)"
)
_QUIT = r"quit|gave up|given up|stopped|dropped"
_HOME, _ROLE = ("home:place:*",), ("work:role:*", "work:status:*")
_PLACE = ("work:place:*", "work:status:*")
_HABIT = re.compile(
    r"\b(?:(?:every|each|most) (?:other |single )?(?:\w*day|morning|evening|night|week|weekend|month|summer|winter)s?"
    r"|(?:on|at) (?:the )?(?:\w+days|weekends)|(?:once|twice|\w+ times|\w+ days) (?:a|per) (?:day|week|month)|daily"
    r"|regularly|for fun|as a hobby|in (?:my|her|his) (?:spare|free) time|competitively)\b"
)
_PLANNED_VERBS = "move|start|study|apply|adopt|buy|sell|learn|retire|quit|run|visit|travel|open|propose|build|marry"


def _habit(words: Words, start: int) -> o.Object | None:
    """The rest of a clause that says how often: "(I) go to the gym three times a week"."""
    verb = words[start - 1]
    often = _HABIT.search(joined(words[start:]))
    if not often or verb.form == "ed" or verb.parts == "f" or "v" not in verb.parts:
        return None
    middle = words[start : start + joined(words[start:])[: often.start()].count(" ")]
    if any(each.text in listed("pronouns") or each.text in (",", "this", "that") for each in middle) or len(middle) > 6:
        return None
    leisure = verb.base in listed("pastime verbs") or any(each.base in listed("pastimes") for each in middle)
    if not leisure and verb.base not in ("go", "walk", "play", "practise", "practice", "train", "drink", "make"):
        return None
    named = middle if verb.base in ("go", "play", "drink") and middle else [verb]
    return o.Object(start + len(middle) + often[0].count(" ") + 1, key(named)) if key(named) else None


def _pursuit(words: Words, start: int) -> o.Object | None:
    """The object, if any, of a verb that is itself a pastime: "(I) knit", "(I) paint miniatures"."""
    end = with_attachments(words, start if starts_time(words, start) else phrase_end(words, start))
    if at(words, end).text not in (".", ",", "and", "for", "since", "anymore", "a", "too", "sometimes"):
        return None
    if end > start and (head(words[start:end]).base in listed("vague") or words[start].text in ("the", "my")):
        return None
    return o.Object(end, key(words[start - 1 : start]))


def _plan(words: Words, start: int) -> o.Object | None:
    """An undertaking, with its date where that stays true: "in June", but not "next week"."""
    end = with_attachments(words, start if starts_time(words, start) else phrase_end(words, start))
    if (
        at(words, end).text in listed("pronouns")
        or at(words, end).text in ("this", "that")
        and not starts_time(words, end)
    ):
        return None
    if (end == start and words[start - 1].parts == "f") or head(words[:end]).base in listed("vague"):
        return None
    if end == start and words[start - 1].base not in ("retire", "propose", "marry", "move", "expect"):
        return None
    named = key(words[start:end]) or key(words[start - 1 : start])
    dated = at(words, end).text == "in" and at(words, end + 1).text in listed("times") | {"may"}
    return o.Object(end + 2 * (dated and at(words, end + 1).text not in ("next", "last")), named)


def _journey(words: Words, start: int) -> o.Object | None:
    found = o.place(words, start)
    if found is None or at(words, start).parts[0] == "v" or not any(map(is_proper, words[start : found.end])):
        return None
    return _plan(words, start)


def _fan(words: Words, start: int) -> o.Object | None:
    phrase = words[start : phrase_end(words, start)]
    if len(phrase) < 3 or phrase[-1].text not in ("fan", "supporter", "lover", "addict", "nerd", "enthusiast", "buff"):
        return None
    liked = key([each for each in phrase[:-1] if each.text not in ("big", "huge", "massive", "lifelong", "total")])
    return o.Object(start + len(phrase), liked) if liked else None


def _intolerant(words: Words, start: int) -> o.Object | None:
    first = start + (at(words, start).text in ("a", "an"))
    for index in range(first + 1, first + 4):
        if at(words, index - 1).parts == "f":
            break
        if at(words, index).base in ("allergy", "intolerance", "intolerant"):
            return o.Object(index + 1, key(words[index - 1 : index]))
    return None


def _business(words: Words, start: int) -> o.Object | None:
    found = o.employer(words, start)
    ours = at(words, start).text in ("a", "an", "my", "our")
    return (
        found if found and ours and head(words[start : found.end]).base in listed("workplaces") | {"business"} else None
    )


def _vehicle(words: Words, start: int) -> o.Object | None:
    found = o.anything(words, start) if at(words, start).text in ("a", "an") else None
    return found if found and words[found.end - 1].text not in ("bargain", "wedge") else None


def _named(name: str) -> o.Reader:
    return lambda words, start: o.Object(start, name)


def _about_now(name: str) -> o.Reader:
    """For a claim whose verb must end the clause or lead to its length: "I'm married", not "married to my job"."""

    def reader(words: Words, start: int) -> o.Object | None:
        following = at(words, start)
        if following.text == "to" and not is_proper(at(words, start + 1)) and at(words, start + 1).text != "a":
            return None
        if following.text in ("in", "with") and following.parts == "f" and name == "engaged":
            return o.Object(start, name) if starts_time(words, start + 1) else None
        if following.parts != "f" and not starts_time(words, start):
            return None
        return o.Object(with_attachments(words, start) if following.text == "to" else start, name)

    return reader


@cache
def claims() -> tuple[tuple[re.Pattern[str], Claim], ...]:
    """In order of precedence: a predicate makes the first claim that fits it."""
    language, diet = o.one_of("languages"), o.one_of("diets")
    condition = o.one_of("conditions")
    apart = ("relationship:*", "person:partner:*")
    table = (
        Claim(rf"{_LIVE} (?:in|near|on|outside(?: of)?|just outside|close to)", o.place, Kind.HOME, "home:place", _HOME),
        Claim(rf"{_MOVED} (?:to|into)", o.place, Kind.HOME, "home:place", ("home:*", "plan:move:*")),
        Claim(r"lived in|moved (?:away from|out of|from)", o.place, Kind.HOME, "home:place", over=True),
        Claim(rf"(?:{_LIVE}|{_MOVED}|rent) (?:in|into|to|on|by|near)|rent", o.dwelling, Kind.HOME, "home:sort", ("home:sort:*",)),
        Claim(r"(?:live|be living|moved (?:back )?in)(?: at home)? with", o.company, Kind.HOME, "home:with", ("home:with:*",)),
        Claim(r"(?:live|be living) (?:alone|by myself|on (?:my|her|his) own)", _named("nobody"), Kind.HOME, "home:with", ("home:with:*",)),
        Claim(r"(?:be|come|hail) from", o.place, Kind.ORIGIN, "origin:from", ("origin:from:*",)),
        Claim(r"(?:was )?born (?:and (?:raised|bred) )?in", o.place, Kind.ORIGIN, "origin:born", ("origin:born:*",)),
        Claim(r"(?:grew up|(?:was )?raised|was brought up) (?:in|on|near|outside)", lambda words, start: o.place(words, start) or o.dwelling(words, start), Kind.ORIGIN, "origin:raised"),
        Claim(rf"(?:{_WORK}|{_HIRED}) as|(?:got|was) promoted to", o.any_job, Kind.WORK, "work:role", _ROLE),
        Claim(r"worked as", o.any_job, Kind.WORK, "work:role", over=True),
        Claim(rf"(?:{_WORK}|{_HIRED}) (?:at|for|with|in)|started at", o.employer, Kind.WORK, "work:place", _PLACE, lasting=True),
        Claim(rf"(?:{_WORK}|{_HIRED}) in", o.trade, Kind.WORK, "work:field", ("work:field:*", "work:status:*")),
        Claim(r"be in|work|do", o.one_of("trades", extra="army navy military"), Kind.WORK, "work:field", ("work:field:*",), lasting=True),
        Claim(r"work (?:from home|remotely|nights|(?:the )?night shifts?|part-time|full-time|weekends)", _named("hours"), Kind.WORK, "work:manner", lasting=True),
        Claim(r"be (?:self-employed|self employed|freelance)|work for myself|freelance", _named("self"), Kind.WORK, "work:place", _PLACE),
        Claim(r"be an? (?:retired|former)", o.any_job, Kind.WORK, "work:status", ("work:*",)),
        Claim(_JOBLESS, _named("none"), Kind.WORK, "work:status", ("work:*",)),
        Claim(r"worked (?:at|for)", o.employer, Kind.WORK, "work:place", over=True, lasting=True),
        Claim(r"be|became|qualified as", o.job, Kind.WORK, "work:role", _ROLE, many=True, lasting=True),
        Claim(r"teach", o.field_of_study, Kind.WORK, "work:teach"),
        Claim(r"teach at", o.employer, Kind.WORK, "work:place", _PLACE),
        Claim(r"run|own|manage|opened", _business, Kind.WORK, "work:business"),
        Claim(r"be", o.student, Kind.STUDY, "study:role", ("study:role:*",)),
        Claim(r"be (?:studying|training) to (?:be|become)", o.any_job, Kind.STUDY, "study:subject"),
        Claim(rf"study|be (?:studying|majoring in)|major in|(?:be (?:doing|getting|pursuing|finishing)|started) {_DEGREE} in", o.field_of_study, Kind.STUDY, "study:subject", lasting=True),
        Claim(rf"(?:be (?:doing|getting|pursuing|finishing|working on)|started) {_DEGREE}", _named("degree"), Kind.STUDY, "study:role"),
        Claim(r"be in (?:my|her|his) \w+ year (?:of|at|in)", o.field_of_study, Kind.STUDY, "study:role", ("study:role:*",)),
        Claim(r"be in|go to|attend|started", o.school, Kind.STUDY, "study:place", ("study:place:*",), lasting=True),
        Claim(r"(?:study|be studying) at", o.employer, Kind.STUDY, "study:place", ("study:place:*",), lasting=True),
        Claim(rf"graduated from|dropped out of|graduated with {_DEGREE} in", o.anything, Kind.STUDY, "study:done", ("study:role:*", "study:place:*", "study:subject:*")),
        Claim(rf"have {_DEGREE} in|majored in", o.anything, Kind.STUDY, "study:done"),
        Claim(r"(?:can )?speak(?: (?:a little|a bit of|some))?|be (?:fluent|bilingual) in|be a native", language, Kind.LANGUAGE, "language", many=True),
        Claim(r"(?:be|started) (?:learning|teaching myself|trying to learn)(?: to speak)?", language, Kind.LANGUAGE, "language:learning", many=True),
        Claim(r"be|went|gone|became|turned|eat|keep|follow|be (?:on|doing)", diet, Kind.DIET, "diet:kind", ("diet:kind:veg*", "diet:kind:pesc*"), lasting=True),
        Claim(r"(?:can )?(?:eat|drink)|can have", o.food, Kind.DIET, "diet:without", negated=True, many=True),
        Claim(r"(?:drink|smoke|drive)(?= ,| and|$| at all)", lambda words, start: o.Object(start, key(words[:start][-1:])), Kind.DIET, "diet:without", negated=True),
        Claim(rf"(?:{_QUIT}|cut out)(?: eating| drinking)?", o.one_of(extra="smoking drinking vaping alcohol meat dairy sugar caffeine coffee gluten"), Kind.DIET, "diet:without"),
        Claim(r"be (?:\w+ly )?(?:allergic|intolerant) to|have an? (?:\w+ )?allergy to", o.anything, Kind.ALLERGY, "allergy", many=True),
        Claim(r"be|have", _intolerant, Kind.ALLERGY, "allergy"),
        Claim(r"have|be|suffer from|(?:(?:was|got|be) )?diagnosed with|(?:struggle|live) with|get", condition, Kind.HEALTH, "health", many=True, lasting=True),
        Claim(r"wear", o.one_of(extra="glasses contacts aids hijab"), Kind.HEALTH, "health"),
        Claim(_FEAR, o.taste, Kind.DISLIKE, "fear", many=True, lasting=True),
        Claim(_DISLIKE, o.taste, Kind.DISLIKE, "taste", many=True, lasting=True),
        Claim(rf"{_LIKE}|can (?:stand|bear|abide|stomach)|care for", o.taste, Kind.DISLIKE, "taste", negated=True, many=True, lasting=True),
        Claim(r"can (?:get enough of|live without)", o.taste, Kind.LIKE, "taste", negated=True, many=True),
        Claim(_LIKE, o.taste, Kind.LIKE, "taste", many=True, lasting=True),
        Claim(r"be", _fan, Kind.LIKE, "taste"),
        Claim(r"(?:be|got) married", _about_now("married"), Kind.IDENTITY, "relationship", ("relationship:*", "plan:wedding:*")),
        Claim(r"(?:be|got) engaged", _about_now("engaged"), Kind.IDENTITY, "relationship", ("relationship:*",)),
        Claim(r"be (?:newly )?(?:single|widowed|separated)|(?:be|got) divorced|be (?:getting|going through) a divorce", _about_now("single"), Kind.IDENTITY, "relationship", apart),
        Claim(r"be (?:\w+ (?:weeks|months) pregnant|expecting (?:a baby|twins|(?:my|our) \w+ (?:child|baby))|having a baby)", _named("pregnant"), Kind.IDENTITY, "identity"),
        Claim(r"be \w+ (?:years?|months|days) sober", _named("sober"), Kind.IDENTITY, "identity"),
        Claim(r"be", o.identity, Kind.IDENTITY, "identity"),
        Claim(r"be", o.one_of("nationalities", "languages"), Kind.ORIGIN, "origin:people", many=True),
        Claim(r"be getting married", lambda words, start: _plan(words, start), Kind.PLAN, "plan:wedding"),
        Claim(r"(?:be (?:moving|relocating)|be (?:going|planning|about) to move|plan to move|be planning on moving)(?: back)? to", _journey, Kind.PLAN, "plan:move", ("plan:move:*",)),
        Claim(rf"(?:be (?:going|planning|about)|plan|decided|intend) to (?:{_PLANNED_VERBS})|(?:be planning|plan) on \w+ing", _plan, Kind.PLAN, "plan:to", lasting=True),
        Claim(r"be (?:saving(?: up)? (?:for|to buy)|training for|planning|applying (?:to|for))|signed up for", _plan, Kind.PLAN, "plan:to", lasting=True),
        Claim(r"be (?:going|flying|travelling|traveling|off|heading) to|be visiting|booked (?:a trip|flights|a holiday) to", _journey, Kind.PLAN, "plan:trip", lasting=True),
        Claim(r"be (?:writing|building|renovating|restoring|working on)", o.one_of(extra="novel book memoir thesis dissertation screenplay album game app house boat"), Kind.HOBBY, "hobby:project", lasting=True),
        Claim(r"(?!have|be)\w+", _habit, Kind.HOBBY, "hobby"),
        Claim(r"(?:can )?play(?: a lot of)?", o.played, Kind.HOBBY, "hobby", many=True, lasting=True),
        Claim(r"(?:be|started) (?:learning|teaching myself)(?: (?:how )?to(?: play)?)?|(?:took|taken|picked) up|started|(?:do|practi[sc]e|go|take|be taking)(?: a lot of)?", o.pastime, Kind.HOBBY, "hobby", many=True, lasting=True),
        Claim(_QUIT, o.pastime, Kind.HOBBY, "hobby", over=True, lasting=True),
        Claim(r"(?:knit|sew|crochet|paint|draw|sketch|bake|garden|sing|write|collect|volunteer|coach|surf|ski|climb|hike|meditate|brew|grow|swim|dance)", _pursuit, Kind.HOBBY, "hobby", lasting=True),
        Claim(r"(?:be|sing|play \w+|play) in", o.one_of(extra="band choir orchestra club league"), Kind.HOBBY, "hobby", lasting=True),
        Claim(r"have|own|bought|got(?: myself)?", o.possession, Kind.POSSESSION, "has", many=True),
        Claim(r"sold", lambda words, start: o.possession(words, start + (at(words, start).text in ("my", "our"))), Kind.POSSESSION, "has", over=True),
        Claim(r"drive|ride", _vehicle, Kind.POSSESSION, "has:vehicle", ("has:vehicle:*",)),
    )  # fmt: skip
    return tuple((re.compile(rf"(?:{claim.verb})(?= |$)"), claim) for claim in table)


def listed_objects(claim: Claim, words: Words, start: int) -> Iterator[tuple[int, o.Object]]:
    """Each object of the verb, with its start. A comma continues a list only if "and" closes it."""
    held: list[tuple[int, o.Object]] = []
    link = "and"
    while found := claim.reader(words, start):
        held.append((start, found))
        following = at(words, found.end)
        if link != ",":
            if link == "and" and start > 0 and following.finite and held[0][0] != start:
                return
            yield from held
            held = []
        link = following.text
        if not claim.many or link not in (",", "and", "or"):
            break
        start = found.end + 1
        if link == "," and at(words, start).text in ("and", "or"):
            link, start = "and", start + 1
    if len(held) > 1:
        yield from held
