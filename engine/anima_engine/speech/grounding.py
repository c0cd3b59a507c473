"""Whether a sentence's claims about the past rest on the brief, and which lines answer a question about the past."""

import re
from datetime import timedelta

from anima_engine.speech.dates import full_date
from anima_engine.speech.plan import Brief, Intent, Line
from anima_engine.speech.words import any_of, content, spelled_out, stem

CONVERSATION_GAP = timedelta(minutes=30)

_CLAIM = any_of(r"""
    i (?:do |still |can |also |definitely |clearly |certainly )*(?:remember|recall|recollect)
    (?<!glad )(?<!if )you (?:have |had |once |just |also |did |were |always |often |previously |recently )*(?:told|telling|said|saying|mention(?:ed|ing)?|talked|talking|asked|shared|wrote|described|promised|showed)
    we (?:have |had |just |were |also |once |last |been |both |first )*(?:talk(?:ed|ing)|discuss(?:ed|ing)|spoke|spoken|chatt(?:ed|ing)|went|met|agreed|watched|played|visited|decided|shared|spent|used to|had an?)
    (?:the )?last time (?:we|you)|(?<!the )last time|remember (?:when|that time|the time|how (?:we|you))|you used to
    (?:our|the|your) (?:last|previous|earlier|recent) (?:conversation|chat|talk|discussion|message|session)s?
    (?:yesterday|last (?:week|night|month|year)|the other day|earlier),? (?:you|we)
""")
_ADMISSION = any_of(r"""
    (?:not|never) (?:\w+ ){0,2}(?:remember|recall|know|sure|think|find|told|said|mentioned|talked|spoken|discussed|met)
    no (?:memory|record|idea|earlier)|not have|nothing (?:about|on)|remind me|tell me
""")
_CONTRAST = re.compile(r"[;:]|\b(?:but|though|although|however|except)\b")
_OWN_LIFE = any_of(r"""
    my (?:own |little |older |younger |best |old |late |new )?(?:mom|mum|mother|dad|father|parents?|sister|brother|wife|husband|girlfriend|boyfriend|partner|kids?|children|son|daughter|family|grand\w+|aunt|uncle|cousin|friends|boss|co-?workers?|colleagues?|roommate|neighbou?rs?|dog|cat|pet|car|house|apartment|garden|kitchen|bed|childhood|hometown|school|teacher|doctor|office|phone|vacation|holiday|weekend|trip|class(?:es)?|students|career|studies)
    when i was (?:a |an |in |at )?(?:kid|child|young\w*|little|teen\w*|school|college|university|student|\d+|your age|growing)|i grew up|i was (?:born|raised) (?:in|on)
    i (?:have |had |just |recently |also |once |actually |usually |always |often |even |am |was |been |used to |love to |like to |love |enjoy )*(?:ate|eat(?:en|ing)?|dr[aiu]nk(?:ing)?|cook(?:ed|ing)?|bak(?:e|ed|ing)|dr[io]ve|driving|bought|visit(?:ed|ing)?|travel\w*|hik(?:e|ed|ing)|sw[aiu]m(?:ming)?|jog(?:ged|ging)?|studied|graduated|married|tasted|watched (?:an?|the|it|that)|walked|moved to)
    i (?:have |had |just |recently |also |once |actually |usually |always |often |am |was )*(?:went|go|going|gone|been) (?:to (?:the|a|an|work|school|bed|college)|for a|on (?:a|holiday|vacation)|shopping|out (?:to|for|with))
    i (?:just )?(?:had|have had|am having|made) (?:a |an |some |my )?(?:\w+ )?(?:breakfast|lunch|dinner|coffee|tea|pizza|sandwich|meal|weekend|meeting|nap|shower)
    i (?:have|own|had|have got) (?:a|an|two|three) (?:\w+ )?(?:dog|cat|pet|sister|brother|kid|child|children|son|daughter|car|house|job|garden|family|friend|meeting|appointment|interview|exam|degree)s?
    i (?:live|lived|work|worked) (?:in (?!your|this|the (?:tray|system|corner))|at |as an? |for an? )\w+|i am \d+ years old|i (?:just )?got (?:back|home) from
    i am (?:a|an) (?:\w+ )?(?:student|teacher|doctor|nurse|therapist|counsell?or|psychologist|engineer|writer|artist|developer|scientist|lawyer|chef|musician|professor|parent|mother|father)
    i (?:have been|am|was) (?:busy )?working on (?:a|an|my|some)|i (?:can see|saw) you(?:r face)?(?= at| in| yesterday|[.!]|$)
""")
_ABOUT_TALK = content("""
    remember recall recollect remind forget forgot forgotten memory know knew think thought believe tell told say said
    mention talk discuss speak spoke spoken chat conversation message ask share wrote write describe last time earlier
    previous previously recent recently first yesterday today day week night course definitely clearly certainly exactly
""")
_COMMENT = content("""
    sound seem like love glad happy hope wonder curious good great nice lovely hard tough feel felt want mind stuck
    stay keep kept hear heard name call favourite favorite new big important mean meant matter plan look forward turn
    sorry interesting exciting fun special lately while moment part whole enough thinking
""")
_NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )(?!I\b|AI\b)[A-Z][a-z]+|\d+")


def asked_about(brief: Brief) -> frozenset[str]:
    """What a question about the past names. It is empty for "What did we talk about last time?"."""
    return content(brief.message) - _ABOUT_TALK - content(brief.profile.name)


def recalled(brief: Brief) -> list[Line]:
    """The lines that a question about the past can be answered from, the best first."""
    asked = asked_about(brief)
    told = [line for line in brief.history if line.speaker == "user" and not line.text.rstrip().endswith("?")]
    if asked:
        shared = [(len(asked & content(line.text)), line) for line in reversed(told)]
        found = [line for count, line in sorted(shared, key=lambda pair: -pair[0]) if count * 2 > len(asked)]
        return [*brief.memories, *found]
    told = [line for line in told if len(content(line.text) - _ABOUT_TALK) > 1]
    if "just" not in brief.message:
        told = [line for line in told if brief.now - line.at > CONVERSATION_GAP] or told
        told = [line for line in told if told[-1].at - line.at < CONVERSATION_GAP]
        told.sort(key=lambda line: len(content(line.text)))
    return [*reversed(told), *brief.memories]


def invents_own_life(sentence: str) -> bool:
    return _OWN_LIFE.search(spelled_out(sentence)) is not None


def invents_past(sentence: str, brief: Brief) -> bool:
    """True if it claims a shared past, or answers a question about one, with details that the brief lacks."""
    answering = brief.plan.intent is Intent.REMEMBER
    clauses = [clause for clause in _CONTRAST.split(spelled_out(sentence)) if not _ADMISSION.search(clause)]
    claims = [clause[claim.start() :] for clause in clauses if (claim := _CLAIM.search(clause))]
    if answering and not sentence.endswith("?"):
        claims = clauses
    if not claims:
        return False
    past = _past(brief)
    # A leading question ("Remember my trip to Paris?") is no evidence for its own answer.
    evidence = past if answering or "?" in brief.message else past | content(brief.message)
    known = past | content(brief.message) | content(f"{brief.profile.name} {brief.profile.user_name}")
    dated = _dates(brief)
    if any(stem(name.casefold()) not in known | dated for name in _NAME_OR_NUMBER.findall(sentence)):
        return True
    details = content(" ".join(claims)) - _ABOUT_TALK - _COMMENT - dated
    if not details:
        return not evidence
    supported, new = details & evidence, details - known
    return not supported or len(new) > (len(supported) - 1 if answering else len(supported)) // 2 + (not answering)


def _past(brief: Brief) -> frozenset[str]:
    """Its own earlier lines are left out, or one invention would vouch for the next."""
    lines = [*(line for line in brief.history if line.speaker == "user"), *brief.memories]
    lines += [brief.subject] if brief.subject else []
    texts = [line.text for line in lines if line.text != brief.message] + [*brief.facts, brief.topic, brief.note]
    return frozenset().union(*map(content, texts))


def _dates(brief: Brief) -> frozenset[str]:
    """The words with which the brief's own lines can be dated."""
    lines = [*brief.memories, *([brief.subject] if brief.subject else [])]
    return frozenset().union(*(content(full_date(line.at.astimezone(brief.now.tzinfo))) for line in lines))
