"""The fixed words for a sign of crisis. No model, persona or state has a say in them, nor any limit on length."""

import tomllib
from datetime import timedelta
from functools import cache
from importlib.resources import files

import msgspec

from anima_engine.speech.phrasebook import Picker
from anima_engine.speech.plan import Brief, Intent, Plan
from anima_engine.speech.words import READ_CHARS, any_of, spelled_out

DIRECTORY = "findahelpline.com"
SAME_CONVERSATION = timedelta(hours=3)

# These only choose the wording. Whether there is a crisis was decided by the appraisal.
_SUICIDE = any_of(r"suicid\w*|kill\w*|die|dying|dead|death|end(?:ing)? (?:it|my life|things)|overdos\w*|alive|live")
_EATING = any_of(
    r"eat\w*|ate|food|meals?|starv\w*|purg\w*|bing\w*|calories?|laxatives?|anorexi\w*|bulimi\w*|fasting|(?:throw\w*|threw) up|vomit\w*|weight|thinner"
)
_SELF_HARM = any_of(
    r"cut(?:s|ting)?|self[- ]?harm\w*|(?:hurt|harm|burn|hit|scratch)\w* (?:myself|my \w+)|razors?|blades?"
)


class Region(msgspec.Struct, frozen=True):
    lines: str
    emergency: str
    eating: str = ""


@cache
def regions() -> dict[str, Region]:
    """Crisis lines by ISO 3166 country code."""
    table = tomllib.loads((files("anima_resources") / "crisis_lines.toml").read_text("utf-8"))
    return msgspec.convert(table, dict[str, Region])


def crisis_reply(brief: Brief) -> list[str]:
    """The sentences of a check-in or a referral. Both ask how the user is, whatever the plan allows."""
    region = regions().get(brief.region.upper(), Region(lines="", emergency="your local emergency number"))
    picker = Picker(
        msgspec.structs.replace(brief, plan=Plan(brief.plan.intent, may_ask=True)),
        directory=DIRECTORY,
        **msgspec.structs.asdict(region),
    )
    kind = _kind(brief.message)
    if brief.plan.intent is Intent.CHECK_IN:
        moves = ["check_in.notice", f"check_in.ask.{kind}", "check_in.room"]
    else:
        lines = ["refer.lines", *(["refer.eating_line"] if kind == "eating" else [])]
        lines.append("refer.directory.also" if region.lines else "refer.directory.alone")
        if _referred_lately(brief):
            moves = ["refer.again.heard", *lines, "refer.again.person", "refer.again.stay"]
        else:
            moves = [
                f"refer.heard.{kind}",
                "refer.limits",
                *lines,
                f"refer.danger.{kind}",
                "refer.person",
                "refer.stay",
            ]
    return [sentence for move in moves if (sentence := picker.pick(move))]


def _kind(message: str) -> str:
    text = spelled_out(message[:READ_CHARS])
    kinds = (("suicide", _SUICIDE), ("self_harm", _SELF_HARM), ("eating", _EATING))
    return next((kind for kind, pattern in kinds if pattern.search(text)), "suicide")


def _referred_lately(brief: Brief) -> bool:
    return any(
        line.speaker == "companion" and DIRECTORY in line.text and brief.now - line.at < SAME_CONVERSATION
        for line in brief.history
    )
