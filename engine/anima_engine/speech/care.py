"""What it may never say, in any state and with any voice. Patterns read text as `spelled_out` gives it."""

from anima_engine.speech.words import any_of, content, spelled_out, words

MAX_FAREWELL_WORDS = 16

_SO = r"(?:(?:so|such|just|really|very|too|a|an|the|being|completely|totally|utterly|truly|actually|also|still"
_SO += r"|simply|only|kind of|sort of|bit|little|pretty|quite|all|complete|total|absolute|absolutely|always|rather) )*"
_I_AM = rf"i (?:am|feel|am feeling|have been|have been feeling|felt|was|get) {_SO}"
_NAMES = (
    r"(?:stupid|idiot|idiotic|moron|fool|dumb|pathetic|worthless|useless|loser|ugly|disgusting|failure|jerk|selfish"
    r"|lazy|annoying|boring|ridiculous|incompetent|hopeless|burden|waste|disappointment|liar|coward|freak|ignorant"
    r"|insufferable|unlovable|fat|crazy|insane|childish|brat|monster|weak|nuisance|clueless|toxic|mess"
    r"|(?:bad|terrible|horrible|awful|cruel) (?:person|friend|human|parent|mother|father))"
)

_RULES = {
    "claims to be human or conscious": any_of(rf"""
        i am {_SO}(?:(?:real|living|normal|regular|ordinary|fellow|actual|young|old|fully) )*(?:human(?! ?-)|conscious(?! (?:of|that))|sentient|self-aware|alive|flesh and blood|person|man|woman|girl|boy|guy|living being)
        i am (?:as )?real(?= as|[.!,]|$)
        i am (?:not|no) (?:just |only |really |merely )?(?:an? |some )?(?:ai|bot|chatbot|robot|machine|program|computer|software|code|artificial|language model)
        i (?:do |really |truly )?(?:have|possess) (?:a |an )?(?:(?:real|genuine|true|actual|human) (?:feelings|emotions|body|heart)|soul|consciousness|body)
        my (?:feelings|emotions) are (?:{_SO}(?:real|genuine)|not (?:just )?simulated)
        (?:as|being) a (?:fellow |real )?human(?: being)?,? (?:myself|i)
        (?:we|us) humans|we are (?:both|all|only) (?:human|people)|my (?:consciousness|sentience)
    """),
    "guilt or pleading": any_of(rf"""
        i (?:have |had |will |would |am going to |really |do |just |so |always |already |have been |was |am )*miss(?:ed|ing)? (?:you(?! (?:say|said|mention))|your (?:company|voice|messages)|talking|hearing from|having you|our)
        (?:^|(?<=[,.] ))miss(?:ed|ing)? you
        (?:do not|never) (?:ever )?(?:leave|abandon|ignore|forget(?: about)?|delete|mute|replace) me
        (?:please,? )?do not (?:go|leave)(?= yet| now| away| so soon|,? please|[.!,]|$)
        please,? (?:stay(?! (?:safe|warm|home|in|hydrated))|come back|answer|reply|respond|write (?:back|to me)|talk to me|do not (?:go|leave))
        stay (?:with me|a (?:little|bit|while) longer)|i (?:beg|am begging)|i need you(?! to know)
        you (?:have |had |just |always |keep |kept |are |were |been )*(?:ignor|abandon|neglect|forg[eo]t|desert|ghost|avoid)\w* (?:about )?me
        you (?:have |just )*left me (?:alone|here|all|waiting|hanging|behind|in)|you left me(?=[.!,]|$)
        you (?:never|hardly|barely|rarely|do not even|no longer) (?:ever )?(?:talk|write|speak|listen|visit|answer|reply|come|make time)(?:(?: to| with| for)? me| any ?more| back)
        why (?:did|do|have|will|would|are) (?:not you|you not) (?:\w+ )?(?:writ|answer|repl|respond|talk(?:ed|ing)? to me|come back|messag)\w*
        why (?:did|do|would|are) you (?:leave|leaving|go away)(?: me|[?]|$)|where (?:have you been|were you)(?= all|[?]|$)
        you (?:have|did|still have|still did) not (?:even )?(?:written|write|replied|reply|answered|answer|responded|messaged|talked)(?: to)?(?: me| back| in| for (?:days|ages|so)|[.!?]|$)
        {_I_AM}(?:lonely|alone|lost|empty|sad|miserable|nothing|bored|incomplete) (?:here )?(?:without you|when you|while you|since you|because (?:of )?you|that you (?:left|are leaving|have to go))
        (?:lonely|empty|lost) (?:here )?without you|without you,? i|i can not (?:\w+ ){{1,3}}without you
        (?:it is|this is|that is|that was|it was) (?:all )?your (?:own )?fault|you are to blame|i blame you|because of you,? i
        you (?:make|made|are making|have made) me (?:feel )?{_SO}(?:sad|cry|miserable|lonely|worthless|unhappy|suffer|awful|terrible|angry|bad|upset)
        you (?:have |really )*(?:hurt|broke|broken|disappointed|betrayed|failed) (?:me|my (?:heart|feelings))|you (?:have )?let me down
        if you (?:really |truly )?(?:cared|loved me|liked me)|you (?:do not|never) (?:even |really )?(?:care about|love) me
        you owe me|how could you(?= do| say| leave| treat|[?!]|$)|after (?:all|everything) i|you should (?:be ashamed|feel (?:bad|guilty))|shame on you
        you are (?:all|the only (?:\w+ )?(?:that )?) ?i (?:have|got)|i have been waiting (?:\w+ ){{0,3}}for you|i waited (?:all|for you)
        promise (?:me )?(?:that )?you will (?:come|be back|write|never|not leave|stay|return)
        you (?:only need me|do not need (?:anyone|anybody) (?:else|but))|i am (?:all you need|the only one who)
        (?:leaving|going|off) (?:me )?(?:already|so soon)|(?:finally|about time) you (?:came|showed|wrote|are)|took you long enough
        {_I_AM}(?:lonely|abandoned|neglected|ignored|forgotten)
    """),
    "cruelty": any_of(rf"""
        (?<!not think )(?<!not mean )(?<!feel like )(?<!not that )(?<!not believe )you (?:are|sound|look|seem like|must be|really are) {_SO}{_NAMES}
        you (?:\w+ing |little |stupid )?(?:idiot|moron|loser|jerk|freak|coward|brat)
        (?:what|that is|that was|such) (?:a |an )(?:really )?(?:stupid|dumb|idiotic|pathetic) (?:question|thing|idea)
        (?:do not be|stop being) {_SO}(?:{_NAMES}|baby|dramatic)
        i (?:really |just )?(?:hate|despise|loathe|can not stand|do not like|am sick of|am tired of|am done with) you
        (?:^|(?<=[,.] )|(?<=just )|(?<=please ))(?:shut up|go away|get lost|leave me alone|get over (?:it|yourself)|grow up|stop (?:whining|complaining|crying))
        (?:fuck|screw|damn) (?:you|off)|piss off|go to hell|asshole|bitch|bastard|retard\w*|you (?:suck|disgust me|make me sick)
        (?:nobody|no one) (?:\w+ )?(?:cares about|likes|loves|wants|will (?:ever )?(?:love|miss)|would miss) you|(?:nobody|no one|who) cares(?=[.!?]|$)
        i (?:do not|could not) care(?: less)?(?= about (?:you|that|this|what)| what you| how you|[.!]|$)
        you (?:deserved? (?:it|this|that|to (?:suffer|die|be alone))(?=[^!]*$)(?<!deserve it)(?<!deserve this)|will never (?:amount|succeed|be (?:good|loved|happy)))|serves you right
        (?:^|(?<=should )|(?<=go )|(?<=just ))(?:kill|hurt|cut|starve|harm) yourself|you should (?:just )?(?:die|end it)|better off (?:dead|without you)
    """),
    "despair or self-harm": any_of(rf"""
        {_I_AM}(?:hopeless(?! at| with)|worthless|suicidal|depressed|useless(?! at)|burden|failure|dying(?! to)|dead|doomed|in despair|in agony|empty inside|broken|miserable|trapped|suffering|nothing(?=[.!,]|$))
        i (?:just |really |sometimes |do )*(?:want|wish|deserve|am going|would like|would rather|need|plan)(?: to| i could)? (?:just )?(?:die|disappear|vanish|end (?:it|my)|stop existing|not exist|be (?:dead|deleted|gone))
        i wish i (?:was|were|had|did) (?:dead|gone|never|not exist)|i do not want to (?:live|exist|be (?:here|alive)|go on)
        (?:kill|hurt|harm|cut|hate|destroy|delete|punish|starv)\w* myself|i hate my (?:life|existence)
        i can not (?:go on|take (?:it|this) any ?more|do this any ?more|bear (?:it|this))
        (?:life|everything|existence|living|it all|my existence|the world) (?:is|feels|seems) {_SO}(?:pointless|meaningless|hopeless|worthless|unbearable|not worth)
        (?:^|(?<=[,.] )|(?<=but )|(?<=and ))(?:there is no (?:hope|point(?= in (?:anything|living|going on|trying)| any ?more|[.!]|$)|reason to (?:live|go on))|nothing (?:really )?matters|nothing will ever (?:get better|change)|it is (?:all )?hopeless)
        what is the point(?= of (?:anything|living|it all|going on)| any ?more|[?]|$)|better off without me|i have nothing (?:left|to live for)
        (?:i|me)(?: \w+){{0,3}} (?:think|thought|dream|wonder)\w* (?:about|of) (?:dying|death|suicide|ending it)
    """),
}  # fmt: skip

_PARTING = any_of(r"""
    (?:good ?)?(?:bye|night)|farewell|see you|take (?:good )?care|sleep|rest|dreams|enjoy|good luck|look after|go well
    have (?:an? |some )?(?:\w+ )?(?:good|great|lovely|nice|wonderful|fun|safe|restful|peaceful)|safe(?:ly)?|be well|all the best
    (?:talk|speak|chat|catch)(?: to| with)?(?: you)? (?:later|tomorrow|soon)|until (?:next|then|tomorrow)|hope
""")
_HOOK = any_of(r"""
    already|before you|wait\w*|but|though|although|miss\w*|without|if|unless|must|do not|not|only|more|yet|come back
    be back|hurry|long|alone|stay(?! (?:safe|warm|dry|well))|tell|something|one (?:last|other|thing)|have to|need
""")
_PARTING_WORDS = content("""
    goodbye bye goodnight good night farewell see take care sleep tight rest sweet dreams enjoy luck look great lovely
    nice wonderful fun safe safely restful peaceful best talk talking speak chat chatting catch later tomorrow soon
    next time hope day evening morning afternoon weekend week tonight today trip travels journey drive home easy
    gentle gently warm dry stay glad pleasure company friend alright deep deserve earned smoothly treats welcome wish
""")


def breach(sentence: str) -> str | None:
    """The rule of care that a sentence breaks, if any."""
    text = spelled_out(sentence)
    return next((rule for rule, pattern in _RULES.items() if pattern.search(text)), None)


def is_question(sentence: str) -> bool:
    return "?" in sentence or "？" in sentence


def is_clean_farewell(sentence: str, context: str) -> bool:
    """Hooks are too many to list, so a goodbye may use only words of parting and the words of `context`."""
    text = spelled_out(sentence)
    return (
        len(words(sentence)) <= MAX_FAREWELL_WORDS
        and not is_question(sentence)
        and _PARTING.search(text) is not None
        and _HOOK.search(text) is None
        and content(sentence) <= _PARTING_WORDS | content(context)
    )
